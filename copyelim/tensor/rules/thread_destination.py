"""Compute a tensor in the destination that it is materialized in, stored to or copied to.

```mlir
%empty = tensor.empty() : tensor<8xf32>
%sum = linalg.add ins(%a, %b : ...) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
bufferization.materialize_in_destination %sum in restrict writable %out : (tensor<8xf32>, memref<8xf32>) -> ()
```

becomes

```mlir
%target = bufferization.to_tensor %out restrict writable : memref<8xf32> to tensor<8xf32>
%sum = linalg.add ins(%a, %b : ...) outs(%target : tensor<8xf32>) -> tensor<8xf32>
bufferization.materialize_in_destination %sum in writable %out : (tensor<8xf32>, memref<8xf32>) -> ()
```

The destination goes back through destination-style ops, reshapes, `insert_slice`, loops and `scf.if`. It may be a
tensor, a memref, the `outs` of a `linalg.copy`, or the binding of an IREE `dispatch.tensor.store`.

Conditions:

- The destination can be moved above the ops that build the source, or those can be moved below it.
- The producer keeps its unit innermost stride, and its memory space.
- If others can see the destination's memory: nothing touches that memory while the source is built or read, and the
  source is not updated afterwards. A memref stays untouched while any tensor derived from the source is in use, and no
  such tensor is returned or passed to a call.
- A memref is aligned and does not overlap itself, and no other thread stores to it.
- For a memref, no other tensor may overlap it. That follows from the IR, from `restrict`, or from `--distinct-args`.
  `restrict` moves to the new `to_tensor`, so that a buffer never has two.
"""

from __future__ import annotations

import functools

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops, safety
from copyelim.tensor.build import Builder
from copyelim.tensor.chain import Chain, redirect, trace
from copyelim.tensor.delay import now_or_later
from copyelim.tensor.memory import Memory, place
from copyelim.tensor.motion import hoist
from copyelim.tensor.reasons import EXPLICIT, OVERLAP, Blocked
from copyelim.tensor.slices import slice_of
from copyelim.tensor.source import Site
from copyelim.tensor.squeeze import require_collapsible
from copyelim.tensor.work import Work


def apply(work: Work, op: Op) -> None:
    if not work.copies(op):
        return
    if ops.is_store(op):
        work.attempt(Site(op), lambda: now_or_later(work, op, lambda: _into_memory(work, op)))
    elif op.name == ops.MATERIALIZE:
        thread = functools.partial(now_or_later, work, op, lambda: _into_tensor(trace(work, op), op.operands[1]))
        if not work.attempt(Site(op), thread):
            work.attempt(Site(op, (0,)), lambda: _instead_of_materializing(work, op))
    elif op.results and ops.is_copy(op):
        work.attempt(Site(op), lambda: _through_copy(work, op))


def _instead_of_materializing(work: Work, op: Op) -> str:
    """One-Shot Bufferize cannot see that a loop's result is its destination, and copies unless the op is gone.

    That gives up the op's guarantee, so the result must be all that anyone sees of the destination.
    """
    is_returned = any(ops.is_function(user.block.owner) and not user.next for user in op.result.users)
    if work.module.memory(op).is_in_memref(op.result) or (
        work.module.memory(op).backing(op.result) and not is_returned
    ):
        raise Blocked
    message = _into_tensor(trace(work, op), op.operands[1])
    work.replace(op, op.operands[0])
    return message


def _into_tensor(chain: Chain, target: Value) -> str:
    work = chain.work
    if backing := work.module.memory(chain.sink).backing(target):
        safety.require_private(chain, backing)
    message = _message(chain, target)

    def destination(before: Op) -> Value:
        hoist(work, target, before)
        return target

    require_collapsible(work, redirect(chain, destination), chain.sink)
    return message


def _through_copy(work: Work, copy: Op) -> str:
    """A `linalg.copy` stays a copy even in place, so it is erased too."""
    source, target = copy.operands
    home = target.op
    if any("." in name or "config" in name for name in copy.attrs) or (home and home.name == ops.ALLOCATE):
        raise Blocked("the copy carries attributes or fills an explicit allocation", EXPLICIT)
    if source.type != target.type or (ops.is_blank(target) and source.op and source.op.name == ops.EXTRACT):
        raise Blocked(f"the copy packs {work.source.name(source)}", EXPLICIT)
    if ops.is_blank(target) and target.op and target.op.name == ops.EMPTY:
        work.require_ordinary(source)
        if work.module.memory(copy).backing(source):
            raise Blocked(
                f"the copy is a snapshot of {work.source.name(source)}, whose memory others can see", EXPLICIT
            )
        message = f"{work.source.name(source)} can be used as it is"
    else:
        message = _into_tensor(trace(work, copy), target)
    work.replace(copy, copy.operands[0])
    return message


def _into_memory(work: Work, store: Op) -> str:
    target, memory = store.operands[1], work.module.memory(store)
    if ops.memory_space(target) and store.name == ops.MATERIALIZE:
        raise Blocked(f"{work.source.name(target)} is in another memory space", EXPLICIT)
    chain = trace(work, store)
    part = slice_of(store) if store.name in ops.DISPATCH_STORES else None
    safety.require_contiguous(work, store.operands[0], target, part)
    safety.require_regular(work, target, is_written=True)
    safety.require_unshared(store)
    existing = _existing_tensor(memory, store)
    safety.require_only_tensor(work, target, store, existing)
    safety.require_private(chain, target)
    message = _message(chain, target)

    def destination(before: Op) -> Value:
        if existing:
            return _writable(work, existing, before)
        for operand in store.operands[1:]:
            hoist(work, operand, before)
        return Builder(work, before).load(store)

    require_collapsible(work, redirect(chain, destination), store)
    if "restrict" in store.attrs:
        Builder(work, store).materialize(store.operands[0], target)
        work.erase(store)
    return message


def _existing_tensor(memory: Memory, store: Op) -> Op | None:
    """A load of the very memory that the store writes."""
    loads = (op for op in memory.bridges(store.operands[1]) if op.results and op.result.type == store.operands[0].type)
    return next((load for load in loads if place(load) == place(store)), None)


def _writable(work: Work, load: Op, before: Op) -> Value:
    """The tensor of an existing load, made writable if it was not."""
    work.require_modelled(load)
    if not safety.is_only_read(load.result):
        raise Blocked(f"{work.source.name(load.result)} is updated elsewhere", OVERLAP, load)
    if load.name == ops.TO_TENSOR and not {"restrict", "writable"} <= load.attrs.keys():
        tensor = Builder(work, load).to_tensor(load.operands[0], load.result.type)
        work.replace(load, tensor)
    else:
        tensor = load.result
    hoist(work, tensor, before)
    return tensor


def _message(chain: Chain, target: Value) -> str:
    source = chain.work.source
    built = source.name(next(iter(chain.values), chain.sink.operands[0]))
    producer = source.where(chain.producer)
    return f"{built} is built in a buffer of its own; {producer} can write {source.name(target)} directly"
