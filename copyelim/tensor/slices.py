"""Slices and run-time sizes, compared by what they mean."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import DYNAMIC, integers
from copyelim.ir.types import Static
from copyelim.tensor import ops
from copyelim.tensor.ops import shaped

Index = int | Value
_DEPTH = 4
_FARTHEST = 64


@dataclass(frozen=True, slots=True)
class Dimension:
    """A size that no value of the program holds."""

    tensor: Value
    axis: int


@dataclass(frozen=True, slots=True)
class Slice:
    offsets: tuple[Index, ...]
    sizes: tuple[Index, ...]
    strides: tuple[Index, ...]

    @property
    def parts(self) -> tuple[tuple[Index, ...], ...]:
        return self.offsets, self.sizes, self.strides

    @property
    def values(self) -> list[Value]:
        return [index for part in self.parts for index in part if isinstance(index, Value)]

    @property
    def key(self) -> Hashable:
        """Equal for slices that select the same elements."""
        return tuple(tuple(map(meaning, part)) for part in self.parts)

    @property
    def is_dense(self) -> bool:
        return all(meaning(stride) == 1 for stride in self.strides)


def mixed(static: str, dynamic: Sequence[Value]) -> tuple[Index, ...]:
    """An array attribute, with its gaps filled by operands."""
    values = iter(dynamic)
    return tuple(next(values) if number == DYNAMIC else number for number in integers(static))


def slice_of(op: Op) -> Slice:
    """The slice of an op that has offsets, sizes and strides."""
    names = ("static_offsets", "static_sizes", "static_strides")
    return Slice(*(mixed(op.attrs[name], values) for name, values in zip(names, op.segments()[-3:], strict=True)))


def padding(pad: Op) -> tuple[tuple[Index, ...], tuple[Index, ...]]:
    _, low, high = pad.segments()
    return mixed(pad.attrs["static_low"], low), mixed(pad.attrs["static_high"], high)


def meaning(index: Index | Dimension, depth: int = _DEPTH) -> Hashable:
    """A number for a constant; otherwise something that is equal for values which CSE would merge."""
    if not isinstance(index, Value) or not index.op:
        return index
    op = index.op
    if op.name == "arith.constant" and index.type == "index":
        return integers(op.attrs["value"])[0]
    if not depth:
        return index
    if op.name == "tensor.dim" and isinstance(axis := meaning(op.operands[1], depth - 1), int):
        known = 0 <= axis < len(shaped(op.operands[0].type).shape)
        return meaning(size(op.operands[0], axis), depth - 1) if known else index
    if op.name.startswith("arith.") or op.kind in ("affine.apply", "affine.min", "affine.max"):
        return op.name, op.raw, index.type, index.index, tuple(meaning(operand, depth - 1) for operand in op.operands)
    return index


def size(tensor: Value, axis: int) -> Index | Dimension:
    """One size of a tensor, from the earliest op that fixes it."""
    for _ in range(_FARTHEST):
        shape, op = shaped(tensor.type).shape, tensor.op
        if (static := shape[axis]) is not None:
            return static
        if op and op.name in (ops.EMPTY, ops.ALLOCATE) and ops.is_blank(tensor):
            return op.operands[shape[:axis].count(None)]
        if op and op.name in (ops.EXTRACT, *ops.DISPATCH_LOADS):
            return [index for index in slice_of(op).sizes if isinstance(index, Value)][shape[:axis].count(None)]
        if op and op.name == ops.EXPAND:
            return mixed(op.attrs["static_output_shape"], op.operands[1:])[axis]
        if op and op.name == ops.PAD and all(side[axis] == 0 for side in padding(op)):
            tensor = op.operands[0]
        elif earlier := ops.updated(tensor):
            tensor = earlier
        else:
            break
    return Dimension(tensor, axis)


def has_same_shape(one: Value, other: Value) -> bool:
    """Whether two tensors of one type have equal sizes, whichever branches are taken."""
    if one.type != other.type or not shaped(one.type).plain:
        return False
    return all(len(_possible_sizes([one, other], axis)) == 1 for axis in range(len(shaped(one.type).shape)))


def _possible_sizes(tensors: list[Value], axis: int) -> set[Hashable]:
    found: set[Hashable] = set()
    for tensor in tensors:
        extent = meaning(size(tensor, axis))
        if isinstance(extent, Dimension) and extent.axis == axis and (op := extent.tensor.op) and op.name == "scf.if":
            yielded = (block.terminator.operands[extent.tensor.index] for block in op.blocks())
            tensors += (value for value in yielded if value not in tensors)
        else:
            found.add(extent)
    return found


def is_whole(part: Slice, tensor: Value) -> bool:
    """Whether the slice is all of the tensor."""
    return (
        part.is_dense
        and all(meaning(offset) == 0 for offset in part.offsets)
        and all(meaning(extent) == meaning(size(tensor, axis)) for axis, extent in enumerate(part.sizes))
    )


def drops_unit_dimensions(full: Value, reduced: Value) -> bool:
    """Whether the second shape is the first without some dimensions of size 1."""
    long, short = shaped(full.type).shape, shaped(reduced.type).shape
    remaining = iter(long)
    is_part = len(short) < len(long) and all(extent in remaining for extent in short)
    return is_part and [extent for extent in long if extent != 1] == [extent for extent in short if extent != 1]


def unit_groups(full: Sequence[Static], reduced: Sequence[Static]) -> list[list[int]]:
    """The reassociation that drops dimensions of size 1 from `full`, to leave `reduced`."""
    groups: list[list[int]] = []
    waiting: list[int] = []
    for axis, extent in enumerate(full):
        waiting.append(axis)
        if len(groups) < len(reduced) and extent == reduced[len(groups)]:
            groups.append(waiting)
            waiting = []
    if groups:
        groups[-1] += waiting
    return groups
