"""Fold the repeated and whole-size `extract_slice` and `insert_slice` ops that make a tile take a round trip.

```mlir
%a = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
%b = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
%tile = scf.for ... iter_args(%x = %b) -> tensor<?xf32> { ... }
%whole = tensor.insert_slice %tile into %a[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
%r = tensor.insert_slice %whole into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
```

becomes

```mlir
%b = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
%tile = scf.for ... iter_args(%x = %b) -> tensor<?xf32> { ... }
%r = tensor.insert_slice %tile into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
```

It also folds a slice that is read straight back, one that is written back unchanged, and one that is written twice.
A `collapse_shape` that only drops dimensions of size 1 from a slice becomes part of the slice.

Conditions:

- Offsets and sizes are the same constants or the same computations.
- No tensor moves into or out of memory that a memref names.
"""

from __future__ import annotations

from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.tensor import ops
from copyelim.tensor.build import Builder
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.slices import drops_unit_dimensions, is_whole, slice_of
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work

_MOST_OPS = 32
_SLICES = (ops.EXTRACT, ops.INSERT, ops.PARALLEL_INSERT)


def apply(work: Work, op: Op) -> None:
    if work.copies(op) and op.name == ops.COLLAPSE:
        work.attempt(Site(op), lambda: _reduce_rank(work, op))
    elif work.copies(op) and (op.name in _SLICES or op.name in ops.LOOPS or ops.is_structured(op)):
        work.attempt(Site(op), lambda: _fold_around(work, op))


def _reduce_rank(work: Work, collapse: Op) -> str:
    """A slice can drop dimensions of size 1 itself, whatever the layout."""
    extract = collapse.operands[0].op
    if not extract or extract.name != ops.EXTRACT or not drops_unit_dimensions(extract.result, collapse.result):
        raise Blocked
    work.replace(
        collapse, Builder(work, collapse).extract(extract.operands[0], slice_of(extract), collapse.result.type)
    )
    return f"the slice at {work.source.where(extract)} can drop the dimensions of size 1 itself"


def _fold_around(work: Work, site: Op) -> str:
    web = _web(work, site)
    folded = [op for op in web if op.name in _SLICES and is_attached(op) and _fold(work, op)]
    if not folded:
        raise Blocked
    work.expect(site, -1)
    for op in filter(is_attached, web):
        work.claim(op)
    return (
        f"the slices at {', '.join(dict.fromkeys(map(work.source.where, folded)))} only take the tile on a round trip"
    )


def _web(work: Work, site: Op) -> list[Op]:
    """The slice ops that the site's tensors pass through. Insertions come first: folding them leaves slices unused."""
    found, pending = {site: None}, [site]
    for op in pending:
        sliced = op.operands[:2] if op.name in _SLICES else op.operands[len(op.operands) - len(op.results) :]
        for value in filter(ops.is_tensor, (*sliced, *op.results)):
            for near in (value.op, *(value.users if len(value.users) < _MOST_OPS else ())):
                updates = near is value.op and ops.destination(value) is not None and op.name in _SLICES
                if near and near not in found and (near.name in _SLICES or updates) and work.unit.holds(near):
                    found[near] = None
                    pending.append(near)
        if len(found) > _MOST_OPS:
            break
    return sorted(found, key=lambda op: (op.name == ops.EXTRACT, op.pos))


def _fold(work: Work, op: Op) -> bool:
    if work.source.is_kept(op) or not op.results:
        return False
    value = _same_as_extract(op) if op.name == ops.EXTRACT else _same_as_insert(op)
    if value and value.type == op.result.type and _has_same_home(work, op, value):
        work.replace(op, value)
        return True
    earlier = op.operands[1].op if op.name == ops.INSERT else None
    if not earlier or earlier.name != ops.INSERT or list(ops.uses(earlier.result)) != [(op, 1)]:
        return False
    if not _same_slice(earlier, op) or work.module.memory(op).is_in_memref(op.result):
        return False
    work.set_operand(op, 1, earlier.operands[1])
    work.discard(earlier)
    return True


def _same_as_extract(op: Op) -> Value | None:
    source = op.operands[0]
    if is_whole(slice_of(op), source):
        return source
    if source.op and source.op.name == ops.INSERT and _same_slice(source.op, op):
        return source.op.operands[0]
    users = sorted(source.users, key=lambda user: user.pos) if len(source.users) < _MOST_OPS else ()
    twins = (user.result for user in users if user.name == ops.EXTRACT and _same_slice(user, op))
    return next((twin for twin in twins if defined_before(twin, op)), None)


def _same_as_insert(op: Op) -> Value | None:
    source, target = op.operands[:2]
    if source.op and source.op.name == ops.EXTRACT and source.op.operands[0] is target and _same_slice(source.op, op):
        return target
    return source if is_whole(slice_of(op), target) else None


def _same_slice(one: Op, other: Op) -> bool:
    return slice_of(one).key == slice_of(other).key


def _has_same_home(work: Work, op: Op, value: Value) -> bool:
    """Memory that others can see must get the same writes, and no tensor may start to depend on it."""
    memory = work.module.memory(op)
    for tensor in (op.result, value):
        work.require_ordinary(tensor)
    return memory.backing(op.result) is memory.backing(value)
