"""Which elements of a buffer a memref or an access stands for.

A region is described twice. Offset, sizes and strides say which element each index means. A box in the buffer's
own coordinates says which elements are involved at all, and stays simple when the strides are not constant.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from copyelim.alias.expr import Expr, at_most, opaque
from copyelim.ir.nodes import Op, Value

if TYPE_CHECKING:
    from copyelim.alias.buffer import Buffer

Span = tuple[Expr, Expr, int]
"""The first coordinate, how many there are, and the distance between them."""


class Region(NamedTuple):
    root: Buffer
    offset: Expr
    sizes: tuple[Expr, ...]
    strides: tuple[Expr, ...]
    """Offset and strides count the buffer's elements, from its aligned pointer."""
    width: int
    """How many of the buffer's elements make one of ours. More than 1 in a view of bytes."""
    box: tuple[Span, ...] | None
    """Holds every element. None where the region may reach outside the buffer's own shape."""
    exact: bool
    """Whether the box holds nothing else."""
    axes: tuple[int | None, ...]
    """For each dimension, the axis of the box that it runs along, if it does."""
    fence: Value
    """A memref whose address range holds the region."""
    base: Expr = 0
    """Where the memref's own pointer is. Only a view of bytes moves it."""

    @property
    def is_whole(self) -> bool:
        return self.exact and self.box == self.root.region.box

    @property
    def elements(self) -> Expr:
        return math.prod(self.sizes)


def row_major(sizes: Sequence[Expr], innermost: Expr = 1) -> tuple[Expr, ...]:
    strides = []
    for size in reversed(sizes):
        strides.append(innermost)
        innermost = innermost * size
    return tuple(reversed(strides))


def window(
    source: Region, offsets: Sequence[Expr], sizes: Sequence[Expr], steps: Sequence[Expr] | None = None
) -> Region:
    """A slice of the same rank, which must lie inside `source`."""
    offset, exact = source.offset, source.exact
    box = list(source.box or ())
    strides, axes = list(source.strides), list(source.axes)
    for dim, (start, size) in enumerate(zip(offsets, sizes, strict=True)):
        step = steps[dim] if steps and size != 1 else 1
        if steps:
            strides[dim] = strides[dim] * steps[dim]
        if start == 0 and step == 1 and size == source.sizes[dim]:
            continue
        offset = offset + start * source.strides[dim]
        axis = axes[dim]
        if axis is not None and isinstance(step, int) and step > 0:
            first, _, distance = box[axis]
            box[axis] = first + start * distance, size, 1 if size == 1 else distance * step
        else:
            exact, axes[dim] = False, None
    boxed = None if source.box is None else tuple(box)
    return Region(
        source.root,
        offset,
        tuple(sizes),
        tuple(strides),
        source.width,
        boxed,
        exact,
        tuple(axes),
        source.fence,
        source.base,
    )


def select_dims(source: Region, dims: Sequence[int]) -> Region:
    """Permute the dimensions, or drop some of size 1."""
    return source._replace(
        sizes=tuple(source.sizes[dim] for dim in dims),
        strides=tuple(source.strides[dim] for dim in dims),
        axes=tuple(source.axes[dim] for dim in dims),
    )


def expand(source: Region, groups: Sequence[Sequence[int]], sizes: Sequence[Expr]) -> Region:
    """Split each dimension into a group of dimensions."""
    strides: list[Expr] = []
    axes: list[int | None] = []
    sizes = list(sizes)
    for dim, group in enumerate(groups):
        long = [member for member in group if sizes[member] != 1]
        if len(long) == 1:
            sizes[long[0]] = source.sizes[dim]
        strides += row_major([sizes[member] for member in group], source.strides[dim])
        axes += [source.axes[dim] if long == [member] else None for member in group]
    if not groups:
        strides, axes = [source.width] * len(sizes), [None] * len(sizes)
    return source._replace(sizes=tuple(sizes), strides=tuple(strides), axes=tuple(axes))


def collapse(source: Region, groups: Sequence[Sequence[int]]) -> Region:
    """Join each group of dimensions. The caller knows that `can_collapse` holds at run time."""
    long = [[dim for dim in group if source.sizes[dim] != 1] or [group[-1]] for group in groups]
    return source._replace(
        sizes=tuple(math.prod(source.sizes[dim] for dim in group) for group in long),
        strides=tuple(source.strides[group[-1]] for group in long),
        axes=tuple(source.axes[group[0]] if len(group) == 1 else None for group in long),
    )


def can_collapse(source: Region, groups: Sequence[Sequence[int]], shape: Sequence[object] = ()) -> bool:
    """An op goes by the `shape` of its operand's type, so it uses the stride of a `?` that happens to be 1."""
    for group in groups:
        long = [dim for dim in group if (shape or source.sizes)[dim] != 1]
        for outer, inner in itertools.pairwise(long):
            if source.strides[outer] != source.strides[inner] * source.sizes[inner]:
                return False
    return True


def is_row_major(region: Region) -> bool:
    """Whether it has the identity layout's strides, in dimensions of size 1 as well."""
    return list(region.strides) == list(row_major(region.sizes, region.width))


def is_contiguous(region: Region) -> bool:
    long = long_strides(region)
    return not long or (long[-1] == region.width and can_collapse(region, [range(len(region.sizes))]))


def reinterpret(source: Region, value: Value, offset: Expr, sizes: Sequence[Expr], strides: Sequence[Expr]) -> Region:
    """Any elements of the same buffer: the offset counts from its pointer and not from `source`."""
    whole = source.root.region
    width, axes = source.width, (None,) * len(sizes)
    offset, strides = source.base + offset * width, tuple(stride * width for stride in strides)
    region = Region(source.root, offset, tuple(sizes), strides, width, None, False, axes, value, source.base)
    if whole.box is None or not is_contiguous(whole):
        return region
    if region[:5] == whole[:5] and source.base == 0:
        return whole
    if offset == whole.offset and is_contiguous(region) and region.elements * width == whole.elements:
        return region._replace(box=whole.box, exact=True, fence=whole.fence)
    span = addresses(region)
    if source.root.is_complete or (
        span and at_most(whole.offset, span[0]) and at_most(span[1], whole.offset + whole.elements)
    ):
        return region._replace(box=whole.box, fence=whole.fence)
    return region


def typed_view(source: Region, shift: Expr, sizes: Sequence[Expr], width: int) -> Region:
    """Contiguous elements of `width` bytes each, in a contiguous run of bytes."""
    raw = window(source, [shift], [math.prod(sizes) * width])
    axes = (None,) * len(sizes)
    return raw._replace(sizes=tuple(sizes), strides=row_major(sizes, width), width=width, axes=axes, base=raw.offset)


def entire(_: Op, region: Region) -> Region:
    """The footprint of an access that may stray anywhere in its operand's allocation."""
    whole = region.root.region
    return whole if whole.root.is_complete else whole._replace(box=None, exact=False, offset=opaque(whole.root.value))


def overrun(op: Op, region: Region) -> Region:
    """The footprint of an access that goes by address from one of its operand's elements, and may leave the operand."""
    return region.root.region if region.box is not None and region.root.is_complete else entire(op, region)


def allocation(op: Op, region: Region) -> Region:
    """The footprint of a free or a return, which concern all of the allocation without straying."""
    return entire(op, region)


def alignment(offsets: Iterable[Expr]) -> int:
    """The greatest number that surely divides them all. 0 if they are all 0."""
    return math.gcd(
        *(k for offset in offsets for k in ([offset] if isinstance(offset, int) else offset.terms.values()))
    )


def long_strides(region: Region) -> list[Expr]:
    """The strides of the dimensions that may have several elements."""
    return [stride for size, stride in zip(region.sizes, region.strides, strict=True) if size != 1]


def addresses(region: Region) -> tuple[Expr, Expr] | None:
    """The first offset and the one past the last, where no stride can be negative."""
    stop = region.offset + region.width
    for size, stride in zip(region.sizes, region.strides, strict=True):
        if not at_most(0, stride):
            return None
        stop = stop + (size - 1) * stride
    return region.offset, stop


def same_mapping(left: Region, right: Region) -> bool:
    """Whether an index that is valid in both means the same element."""
    if left.root is not right.root or left.offset != right.offset or left.width != right.width:
        return False
    return len(left.sizes) == len(right.sizes) and all(
        a == b or m == 1 or n == 1
        for a, b, m, n in zip(left.strides, right.strides, left.sizes, right.sizes, strict=True)
    )


def same_region(left: Region, right: Region) -> bool:
    return left is right or (left.sizes == right.sizes and same_mapping(left, right))


def is_injective(region: Region) -> bool:
    """Whether different indices provably mean different elements."""
    if region.exact and region.box is not None:
        return True
    pairs = [(stride, size) for size, stride in zip(region.sizes, region.strides, strict=True) if size != 1]
    if all(isinstance(stride, int) for stride, _ in pairs):
        pairs.sort(key=lambda pair: abs(pair[0]) if isinstance(pair[0], int) else 0, reverse=True)
    reach: Expr = region.width
    for stride, size in reversed(pairs):
        if not at_most(reach, stride):
            return False
        reach = reach + stride * (size - 1)
    return True
