"""Make a tensor of a memref itself, where a private copy of it is made only to be read as a tensor.

```mlir
%block = memref.alloc() : memref<128xf32>
memref.copy %view, %block : memref<128xf32, strided<[1], offset: ?>> to memref<128xf32>
%t = bufferization.to_tensor %block restrict writable : memref<128xf32> to tensor<128xf32>
```

becomes

```mlir
%t = bufferization.to_tensor %view restrict : memref<128xf32, strided<[1], offset: ?>> to tensor<128xf32>
```

This is how Triton's CPU path loads a block.

Conditions:

- The allocation has no other use, and the tensor is never updated.
- Nothing touches the source's memory while the tensor, or any that is derived from it, is in use: folding and fusion
  move reads down. Only the last use may be a store to the very same memref.
- No such tensor is returned or passed to a call.
- The source's elements are aligned.
- No other tensor may overlap the source. That follows from the IR or from `--distinct-args`.
- Both are in one memory space, and the copy does not pack a strided tile for an op that reads it many times.
"""

from __future__ import annotations

from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import MemRef, memref
from copyelim.source.respell_linalg import NAMED_ELEMENTWISE
from copyelim.tensor import ops, safety
from copyelim.tensor.build import Builder
from copyelim.tensor.lifetimes import lifetime
from copyelim.tensor.memory import only_reader, place, view_key
from copyelim.tensor.reasons import EXPLICIT, OVERLAP, Blocked
from copyelim.tensor.snapshots import ends_in_store, require_kept
from copyelim.tensor.source import Site
from copyelim.tensor.squeeze import require_collapsible
from copyelim.tensor.work import Work

_ONE_PASS = frozenset(("linalg.generic", "linalg.map", "linalg.reduce", "linalg.elementwise", *NAMED_ELEMENTWISE))


def apply(work: Work, op: Op) -> None:
    load = only_reader(op) if op.name == "memref.copy" else None
    if load and load.name == ops.TO_TENSOR and ops.shaped(op.operands[0].type) == ops.shaped(load.result.type):
        work.attempt(Site(op), lambda: _read_source(work, op, load))


def _read_source(work: Work, copy: Op, load: Op) -> str:
    (source, staging), name = copy.operands, work.source.name
    readers = _readers(work, load.result)
    type_ = memref(source.type)
    if type_.space or not type_.plain or type_.strides[-1:] not in ((), (1,)):
        raise Blocked(f"the copy moves {name(source)} to contiguous memory in the default space", EXPLICIT)
    if not _is_contiguous(type_) and (reuser := next((op for op in readers if not _reads_once(op, copy)), None)):
        raise Blocked(f"the copy packs {name(source)} for {work.source.where(reuser)}", EXPLICIT, reuser)
    safety.require_only_tensor(work, source, copy)
    safety.require_regular(work, source, is_written=False)
    safety.require_untouched(work, source, copy, load, copy)
    life = lifetime(load.results, load)
    is_written_back = ends_in_store(life) and place(life.last) == (view_key(source), None)
    require_kept(work.source, work.module.memory(copy), source, life, [copy, life.last] if is_written_back else [copy])
    tensor = Builder(work, load).to_tensor(source, load.result.type, writable=False)
    work.replace(load, tensor)
    require_collapsible(work, tensor, copy)
    work.erase(copy)
    work.erase_allocation(staging)
    return f"{name(staging)} is only read, as a tensor; {work.source.where(load)} can take {name(source)} directly"


def _readers(work: Work, tensor: Value) -> list[Op]:
    readers = []
    for _, user, index in safety.aliases([tensor]):
        if ops.only_reads(user, index):
            readers.append(user)
        elif user.name not in ops.VIEWS:
            raise Blocked(f"{work.source.where(user)} updates or keeps {work.source.name(tensor)}", OVERLAP, user)
    return readers


def _is_contiguous(type_: MemRef) -> bool:
    dense = MemRef(type_.shape, type_.element).strides
    pairs = zip(type_.shape, type_.strides, dense, strict=True)
    return not type_.layout or all(size == 1 or (own is not None and own == wanted) for size, own, wanted in pairs)


def _reads_once(op: Op, copy: Op) -> bool:
    """Whether the op passes over its operands once for each time that the copy runs."""
    is_elementwise = all(loops == subscripts for loops, subscripts in ops.indexing_maps(op))
    has_no_reuse = op.name in _ONE_PASS or bool(ops.moved_operands(op))
    return is_elementwise and has_no_reuse and op.block is copy.block
