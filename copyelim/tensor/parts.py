"""Two ways for a linalg op to read a tensor that exists only as its parts."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops, remake
from copyelim.tensor.build import Builder
from copyelim.tensor.loops import Loops, Subscripts
from copyelim.tensor.ops import shaped
from copyelim.tensor.slices import Index, Slice
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Parts:
    """`whole` is `values`, joined along `axis`."""

    whole: Value
    values: tuple[Value, ...]
    axis: int

    @property
    def lengths(self) -> list[int | None]:
        return [shaped(value.type).shape[self.axis] for value in self.values]


def choose_in_body(work: Work, op: Op, loops: Loops, loop: int, parts: Parts) -> None:
    """Cut `loop` into one over the parts, which are equally long, and one along each. The body selects the part."""
    build, generic = Builder(work, op, Site(op)), remake.Generic(work, op)
    count, length = len(parts.values), parts.lengths[0] or 0
    inner = loop + 1 if length > 1 else None
    which = functools.cache(lambda: generic.position(loop))

    def renumbered(old: int) -> int:
        return old + 1 if inner and old > loop else old

    def subscripts(own: Subscripts, *cut: int | None) -> Subscripts:
        new = tuple(None if old is None else renumbered(old) for old in own)
        return spliced(new, own.index(loop), *cut) if loop in own else new

    def expanded(tensor: Value, own: Subscripts) -> tuple[Value, Subscripts]:
        if not inner or loop not in own:
            return tensor, subscripts(own, loop)
        return _expand(build, tensor, own.index(loop), count, length), subscripts(own, loop, inner)

    def element(tensor: Value, own: Subscripts) -> Value:
        if tensor is not parts.whole:
            return generic.read(*expanded(tensor, own))
        chosen, *others = elements = [generic.read(part, subscripts(own, inner)) for part in parts.values]
        for at, other in enumerate(others, 1):
            chosen = chosen if other is elements[0] else generic.choose(which(), at, other, chosen)
        return chosen

    def position(old: int) -> Value:
        if old != loop or not inner:
            return generic.position(renumbered(old))
        start = generic.arithmetic("arith.muli", which(), length)
        return generic.arithmetic("arith.addi", start, generic.position(inner))

    inputs = list(map(element, op.operands[:-1], loops.subscripts))
    result = generic.finish(inputs, *expanded(op.operands[-1], loops.subscripts[-1]), position)
    assert result.op
    work.expect(result.op, work.copies(op))
    if inner:
        groups = _groups(len(loops.subscripts[-1]), loops.subscripts[-1].index(loop))
        result = build.collapse(result, groups, op.result.type)
    work.replace(op, result)


def run_on_each(work: Work, op: Op, loops: Loops, loop: int, parts: Parts) -> None:
    """Run the op once for each part. Each run goes on from the last one's result, or makes its own slice of it."""
    build, state, written = Builder(work, op, Site(op)), op.operands[-1], loops.subscripts[-1]
    if loop in written and _is_empty(state):
        state = build.empty(state.type, build.sizes(state))
    copies, lengths = work.copies(op), [build.size(part, parts.axis) for part in parts.values]
    for index, (part, length) in enumerate(zip(parts.values, lengths, strict=True)):
        start, operands = build.sum(*lengths[:index]), op.operands[:-1]
        for number, (tensor, own) in enumerate(zip(operands, loops.subscripts, strict=False)):
            if tensor is parts.whole:
                operands[number] = part
            elif loop in own:
                operands[number], _ = _band(build, tensor, own.index(loop), start, length)
        if loop in written:
            band, place = _band(build, state, written.index(loop), start, length)
            state = build.insert(_again(work, op, loops, [*operands, band], loop, start), state, place).result
        else:
            state = _again(work, op, loops, [*operands, state], loop, start)
        assert state.op
        work.expect(state.op, 0 if index else copies)
    work.replace(op, state)


def spliced(items: Sequence[T], index: int, *new: T) -> tuple[T, ...]:
    """The items, with `new` in the place of one."""
    return *items[:index], *new, *items[index + 1 :]


def _again(work: Work, op: Op, loops: Loops, operands: Sequence[Value], loop: int, start: Index) -> Value:
    """The op on slices, in which `loop` begins at `start`."""
    if remake.is_self_contained(op):
        return remake.twin(work, op, operands)
    generic = remake.Generic(work, op)

    def position(asked: int) -> Value:
        found = generic.position(asked)
        return generic.arithmetic("arith.addi", found, start) if asked == loop and start else found

    inputs = list(map(generic.read, operands[:-1], loops.subscripts))
    return generic.finish(inputs, operands[-1], loops.subscripts[-1], position)


def _band(build: Builder, tensor: Value, axis: int, start: Index, length: Index) -> tuple[Value, Slice]:
    """The slice that is all of the tensor, but for one dimension."""
    rank = len(shaped(tensor.type).shape)
    sizes = tuple(length if own == axis else build.size(tensor, own) for own in range(rank))
    place = Slice(spliced([0] * rank, axis, start), sizes, (1,) * rank)
    return build.extract(tensor, place, ops.resized(tensor.type, sizes)), place


def _expand(build: Builder, tensor: Value, axis: int, count: int, length: int) -> Value:
    sizes = spliced(build.sizes(tensor), axis, count, length)
    type_ = ops.resized(tensor.type, sizes)
    if _is_empty(tensor):
        return build.empty(type_, sizes)
    return build.expand(tensor, _groups(len(sizes) - 1, axis), type_, sizes)


def _groups(rank: int, axis: int) -> str:
    """The reassociation that makes two dimensions of one."""
    return str([[axis, axis + 1] if own == axis else [own + (own > axis)] for own in range(rank)])


def _is_empty(tensor: Value) -> bool:
    """Many ops may share one `tensor.empty`, and a view of it would be shared too."""
    return tensor.op is not None and tensor.op.name == ops.EMPTY
