"""Let the readers of a concatenation read its operands, where one of those would have to be copied into it.

```mlir
%joined = tensor.concat dim(1) %x, %h : (tensor<4x16xf32>, tensor<4x8xf32>) -> tensor<4x24xf32>
%y = linalg.matmul ins(%joined, %w : ...) outs(%zero : tensor<4x32xf32>) -> tensor<4x32xf32>
```

becomes

```mlir
%top = tensor.extract_slice %w[0, 0] [16, 32] [1, 1] : tensor<24x32xf32> to tensor<16x32xf32>
%sum = linalg.matmul ins(%x, %top : ...) outs(%zero : tensor<4x32xf32>) -> tensor<4x32xf32>
%rest = tensor.extract_slice %w[16, 0] [8, 32] [1, 1] : tensor<24x32xf32> to tensor<8x32xf32>
%y = linalg.matmul ins(%h, %rest : ...) outs(%sum : tensor<4x32xf32>) -> tensor<4x32xf32>
```

The concatenation goes, and its buffer with it. What becomes of a reader depends on its loop along the joined dimension:

| reader | becomes |
| --- | --- |
| reduces along it | one op for each part, which goes on from the last one's result |
| is elementwise or transposes, and has up to 4 equal parts | one `linalg.generic` that selects the part by index |
| any other linalg op | one op for each part, which writes its slice of the result |
| a `tensor.dim` | the same op on the parts |
| an `extract_slice`, or an `expand_shape` that cuts no part in two | a view of each part, and so on for its readers |

Conditions:

- `produce-into-slice` cannot compute every operand in place, and there are at most 8 of them.
- Every reader is in the table and in the same block, has one result, no side effect and no attribute of your own.
- A reduction keeps its order, so floating-point results stay the same to the bit: the loop is its outermost.
- A contraction or convolution that passes over an operand again for each part gets parts of at least 8.
- No reader walks down the columns of a part whose pitch maps to far fewer cache sets than the concatenation's.
- No part is selected by index if it is a large slice with rows of less than half a cache line.
- At most one reader writes its result in slices.
- If a part lives in memory that others can see, nothing touches that memory before the last reader. A memref that a
  part is derived from stays untouched while anything derived from the concatenation is in use.
"""

from __future__ import annotations

import math

from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import groups, integers
from copyelim.tensor import ops, remake, safety, speed
from copyelim.tensor.build import Builder
from copyelim.tensor.loops import Loops, loops_of
from copyelim.tensor.ops import shaped
from copyelim.tensor.parts import Parts, choose_in_body, run_on_each, spliced
from copyelim.tensor.reasons import STRIDED, Blocked
from copyelim.tensor.slices import Slice, meaning, mixed, slice_of
from copyelim.tensor.snapshots import require_unchanged
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work

_MOST_PARTS = 8
_MOST_CHOICES = 4
_SHORTEST_PASS = 8


def apply(work: Work, op: Op) -> None:
    if op.name == ops.CONCAT and work.copies(op) and len(op.operands) <= _MOST_PARTS:
        work.attempt(Site(op, tuple(range(len(op.operands)))), lambda: _dissolve(work, op))


def _dissolve(work: Work, concat: Op) -> str:
    axis = integers(concat.attrs["dim"])[0]
    parts = Parts(concat.result, tuple(_uncast(operand, axis) for operand in concat.operands), axis)
    others = {spliced(shaped(value.type).shape, parts.axis) for value in (parts.whole, *parts.values)}
    if len(others) > 1 or 0 in parts.lengths or not shaped(parts.whole.type).plain:
        raise Blocked
    first = min(parts.whole.users, key=lambda op: op.pos, default=None)
    if not first:
        raise Blocked
    for part in parts.values:
        work.require_ordinary(part)
        if backing := work.module.memory(concat).backing(part):
            _require_no_snapshot(work, concat, backing)
    require_unchanged(work.source, work.module.memory(concat), concat.result, concat.results, concat)
    name, where = work.source.name(parts.whole), work.source.where(first)
    if _read(work, parts) > 1:
        raise Blocked
    work.discard(concat)
    return f"{name} is only put together to be read; {where} can read its parts where they are"


def _uncast(part: Value, axis: int) -> Value:
    """The part before a cast that only forgets its length, as in an exported `roll`."""
    if not part.op or part.op.name != ops.CAST:
        return part
    source = shaped(part.op.operands[0].type)
    forgets_length = source.plain and spliced(source.shape, axis, None) == shaped(part.type).shape
    return part.op.operands[0] if forgets_length else part


def _require_no_snapshot(work: Work, concat: Op, backing: Value) -> None:
    """The concatenation is a private copy of memory that others can see. Nobody may depend on that."""
    if not safety.is_only_read(concat.result):
        raise Blocked
    last = max((user for _, user, _ in safety.aliases([concat.result])), key=lambda op: op.pos)
    if work.module.memory(concat).first_access(backing, concat, ops.statement(concat.block, last)):
        raise Blocked


def _read(work: Work, parts: Parts) -> int:
    """Take every user off the whole. Gives the number of those that now write their result in slices."""
    sliced = 0
    while parts.whole.users:
        user = min(parts.whole.users, key=lambda op: op.pos)
        if user.block is not parts.whole.block or not work.unit.holds(user):
            raise Blocked
        if user.name in (ops.EXPAND, ops.EXTRACT):
            views = (_expanded if user.name == ops.EXPAND else _sliced)(work, user, parts)
            if len(views.values) == 1 and views.values[0].type == user.result.type:
                work.replace(user, views.values[0])
                continue
            sliced += _read(work, views)
            work.discard(user)
            work.prune(views.values)
        elif user.name == "tensor.dim":
            work.replace(user, _size(work, user, parts))
        else:
            sliced += _compute(work, user, parts)
    return sliced


def _compute(work: Work, op: Op, parts: Parts) -> bool:
    loops = loops_of(op)
    if not loops or op.operands[-1] is parts.whole or ops.is_copy(op) or not ops.is_pure(op):
        raise Blocked
    if work.has_foreign_attribute(op) or not all(shaped(v.type).plain for v in op.operands if ops.is_tensor(v)):
        raise Blocked
    loop = _loop_along(op, loops, parts)
    readings = (own for value, own in zip(op.operands, loops.subscripts, strict=True) if value is parts.whole)
    if any(speed.thrashes(parts, own) for own in readings):
        raise Blocked(f"{work.source.where(op)} would miss the cache at the pitch of a part", STRIDED, op)
    work.require_ordinary(op.operands[-1])
    work.delegate("own-fill", op)
    if _can_choose(work, op, loops, loop, parts):
        choose_in_body(work, op, loops, loop, parts)
        return False
    if not (remake.is_self_contained(op) or (op.name == "linalg.generic" and remake.has_printable_body(work, op))):
        raise Blocked
    is_repeated = loops.reductions and any(own and loop not in own for own in loops.subscripts[:-1])
    is_written = loop in loops.subscripts[-1]
    if (is_repeated or not is_written) and min(length or 0 for length in parts.lengths) < _SHORTEST_PASS:
        raise Blocked
    if not is_written and (loop != loops.reductions[0] or not any(argument.users for argument in op.body.args[-1:])):
        raise Blocked
    run_on_each(work, op, loops, loop, parts)
    return is_written


def _loop_along(op: Op, loops: Loops, parts: Parts) -> int:
    """The one loop that runs along the joined dimension, and along no other dimension of the same operand."""
    found = {own[parts.axis] for value, own in zip(op.operands, loops.subscripts, strict=True) if value is parts.whole}
    loop = found.pop()
    if found or loop is None or loop in loops.sliding or any(own.count(loop) > 1 for own in loops.subscripts):
        raise Blocked
    return loop


def _can_choose(work: Work, op: Op, loops: Loops, loop: int, parts: Parts) -> bool:
    """Each part's element is loaded for each of the result's, which only a few parts and no reduction make cheap."""
    operands = zip(op.operands, loops.subscripts, strict=True)
    extents = {shaped(value.type).shape[own.index(loop)] for value, own in operands if loop in own}
    is_regular = len(set(parts.lengths)) == 1 and None not in (*parts.lengths, *extents)
    is_elementwise = not loops.reductions and not loops.sliding and loop in loops.subscripts[-1]
    is_cheap = len(parts.values) <= _MOST_CHOICES and not speed.has_short_strided_rows(parts)
    return is_regular and is_elementwise and is_cheap and remake.has_printable_body(work, op)


def _expanded(work: Work, expand: Op, parts: Parts) -> Parts:
    """The parts as the view shows them, joined along the first of the new dimensions that is longer than 1."""
    shape, reassociation = shaped(expand.result.type).shape, groups(expand.attrs["reassociation"])
    group = reassociation[parts.axis]
    axis = next((own for own in group if shape[own] != 1), group[0])
    row = math.prod(shape[own] or 0 for own in group if own > axis)
    lengths = [length // row for length in parts.lengths if length and row and not length % row]
    if len(lengths) < len(parts.values) or shape[axis] is None or work.source.is_kept(expand):
        raise Blocked
    build, views = Builder(work, expand), {}
    for part, length in zip(parts.values, lengths, strict=True):
        sizes = spliced(mixed(expand.attrs["static_output_shape"], expand.operands[1:]), axis, length)
        if part not in views:
            views[part] = build.expand(part, str(list(map(list, reassociation))), ops.resized(part.type, sizes), sizes)
    return Parts(expand.result, tuple(views[part] for part in parts.values), axis)


def _sliced(work: Work, extract: Op, parts: Parts) -> Parts:
    """What the slice takes from each part that it touches."""
    wanted, axis, start = slice_of(extract), parts.axis, 0
    first, count, step = (meaning(indices[axis]) for indices in wanted.parts)
    if not (isinstance(first, int) and isinstance(count, int) and isinstance(step, int)):
        raise Blocked
    if first < 0 or count < 1 or step < 1:
        raise Blocked
    shape, build, pieces = shaped(extract.result.type).shape, Builder(work, extract), list[Value]()
    for part, length in zip(parts.values, parts.lengths, strict=True):
        if length is None:
            break
        taken = min(count, len(range(first, start + length, step)))
        offsets = spliced(wanted.offsets, axis, first - start)
        if taken == count and not pieces:
            only = build.extract(part, Slice(offsets, wanted.sizes, wanted.strides), extract.result.type)
            return Parts(extract.result, (only,), axis)
        if len(shape) != len(wanted.sizes) and taken:
            break
        if taken:
            sizes = spliced(wanted.sizes, axis, taken)
            pieces.append(build.extract(part, Slice(offsets, sizes, wanted.strides), ops.resized(part.type, sizes)))
        first, count, start = first + taken * step, count - taken, start + length
        if not count:
            return Parts(extract.result, tuple(pieces), axis)
    raise Blocked


def _size(work: Work, dim: Op, parts: Parts) -> Value:
    build, axis = Builder(work, dim), meaning(dim.operands[1])
    if not isinstance(axis, int) or not 0 <= axis < len(shaped(parts.whole.type).shape):
        raise Blocked
    return build.index(
        build.sum(*(build.size(part, axis) for part in parts.values[: None if axis == parts.axis else 1]))
    )
