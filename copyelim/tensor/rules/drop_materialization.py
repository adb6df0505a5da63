"""Drop a `materialize_in_destination` that changes nothing or is overwritten, and fold chains of them.

```mlir
%staged = bufferization.materialize_in_destination %x in %scratch : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
bufferization.materialize_in_destination %old in writable %out : (tensor<8xf32>, memref<8xf32>) -> ()
bufferization.materialize_in_destination %staged in writable %out : (tensor<8xf32>, memref<8xf32>) -> ()
```

becomes

```mlir
bufferization.materialize_in_destination %x in writable %out : (tensor<8xf32>, memref<8xf32>) -> ()
```

A chain may also pass through a `memref.alloc` that is then read by one `to_tensor` or one `memref.copy`. The stores of
IREE dispatches are treated alike.

Conditions:

- No-op: the source is the destination's own tensor, and nothing writes the destination in between.
- Overwritten: a later op in the same block writes the same destination, and nothing may read it in between.
- Chain: nothing else uses the intermediate destination, and the source cannot overlap the final one. Neither can
  a memref that the source is derived from, and nothing touches that memref while the value is in use.
"""

from __future__ import annotations

from copyelim.ir.nodes import Op
from copyelim.tensor import ops, safety
from copyelim.tensor.build import Builder
from copyelim.tensor.memory import only_reader, place
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.snapshots import require_unchanged
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work


def apply(work: Work, op: Op) -> None:
    if ops.is_store(op):
        reader = only_reader(op)
        if reader and reader.name == "memref.copy":
            work.attempt(Site(reader), lambda: _skip_staging(work, op, reader))
        else:
            work.attempt(Site(op), lambda: _drop_store(work, op))
    elif op.name == ops.MATERIALIZE:
        work.attempt(Site(op), lambda: _drop_tensor(work, op))


def _drop_tensor(work: Work, op: Op) -> str:
    (source, target), memory, name = op.operands, work.module.memory(op), work.source.name
    if source is target:
        work.replace(op, source)
        return f"{name(source)} is materialized in itself"
    users = list(ops.uses(op.result))
    if len(users) != 1 or users[0][0].block is not op.block:
        raise Blocked
    [(user, index)] = users
    if user.name == ops.MATERIALIZE and index == 1:
        if backing := memory.backing(target):
            safety.require_untouched(work, backing, op, user)
        work.replace(op, target)
        return f"{work.source.where(user)} overwrites {name(op.result)} before anything reads it"
    if not (user.name == ops.MATERIALIZE or ops.is_store(user)) or memory.backing(target):
        raise Blocked
    for tensor in (source, target):
        work.require_ordinary(tensor)
    if backing := memory.backing(source):
        final = user.operands[1]
        written = memory.backing(final) if ops.is_tensor(final) else final
        is_promised = ops.is_tensor(backing) and "restrict" in user.attrs
        if written and not is_promised and memory.may_overlap(backing, written):
            raise Blocked
        safety.require_untouched(work, backing, op, user, user)
    work.replace(op, source)
    return f"{name(target)} only passes {name(source)} on to {work.source.where(user)}"


def _drop_store(work: Work, store: Op) -> str:
    (source, target), name = store.operands[:2], work.source.name
    load, reader = source.op, only_reader(store)
    if load and load.name in ops.LOADS and place(load) == place(store):
        if not safety.is_only_read(source):
            raise Blocked
        safety.require_untouched(work, target, load, ops.statement(load.block, store), store)
        message = f"{name(source)} is {name(target)} itself"
    elif reader and reader.name == ops.TO_TENSOR and reader.result.type == source.type:
        if work.module.memory(store).backing(source):
            raise Blocked
        work.require_ordinary(source)
        require_unchanged(work.source, work.module.memory(store), source, reader.results, store)
        work.replace(reader, source)
        message = f"{name(target)} only passes {name(source)} on to {work.source.where(reader)}"
    else:
        message = f"{work.source.where(_overwriter(work, store))} overwrites {name(target)} before anything reads it"
        # With one user fewer, the source's producer may be fused into another.
        require_unchanged(work.source, work.module.memory(store), source, [source], store)
    work.erase(store)
    work.erase_allocation(store.operands[1])
    return message


def _overwriter(work: Work, store: Op) -> Op:
    target, memory = store.operands[1], work.module.memory(store)
    last = work.unit.before.prev if work.unit.before and work.unit.before.block is store.block else store.block.last
    later = memory.first_access(target, store, last or store, [store])
    if later:
        work.require_modelled(later)
    if not later or not ops.is_store(later) or later.block is not store.block or place(later) != place(store):
        raise Blocked
    # A tensor that lives in this memory would be read without a trace in the range.
    has_tensors = any(op.results for op in memory.bridges(target))
    if has_tensors or (next(memory.tenants(target), None) and not memory.is_restricted(target)):
        raise Blocked
    return later


def _skip_staging(work: Work, store: Op, copy: Op) -> str:
    source, staging = store.operands
    final = copy.operands[1]
    if work.module.memory(store).backing(source) or ops.shaped(final.type) != ops.shaped(source.type):
        raise Blocked
    work.require_values(source)
    for buffer in safety.memory_behind(work, source):
        safety.require_untouched(work, buffer, store, copy, store)
    work.expect(Builder(work, copy, Site(store)).materialize(source, final), 1)
    work.erase(copy)
    work.erase(store)
    work.erase_allocation(store.operands[1])
    name = work.source.name
    return f"{name(staging)} only passes {name(source)} on; it can be materialized in {name(final)} directly"
