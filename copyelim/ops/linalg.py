"""The linalg dialect. In generic form every structured op shows its body, which says whether it reads its outputs."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, NamedTuple

from copyelim.alias.access import Access, Needs
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers, parse_attributes, split_list
from copyelim.ir.types import memref
from copyelim.ops import affine, arith
from copyelim.ops.registry import DIALECTS, MODELS, nothing, prefixed, register, signature
from copyelim.ops.scf import hand_over
from copyelim.ops.unknown import on_values, touch_tensors

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

Lanes = tuple[int | None, ...] | None

_ELEMENTWISE = prefixed(
    "linalg",
    "fill copy map elementwise elemwise_unary elemwise_binary add sub mul div div_unsigned max min powf select "
    "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf",
)
_FIXED_LANES: dict[str, tuple[Lanes, ...]] = {
    "linalg.matmul": ((0, 2), (2, 1), (0, 1)),
    "linalg.batch_matmul": ((0, 1, 3), (0, 3, 2), (0, 1, 2)),
    "linalg.matvec": ((0, 1), (1,), (0,)),
    "linalg.vecmat": ((1,), (1, 0), (0,)),
    "linalg.dot": ((0,), (0,), ()),
}

_ATTRIBUTES = "indexing_maps iterator_types doc strides dilations cast kind fun permutation dimensions"

signature("linalg", "", ".*", f"{_ATTRIBUTES} linalg.memoized_indexing_maps")
register(MODELS, *signature("linalg", "index", "", "dim"))(nothing)
register(MODELS, *signature("linalg", "yield", ".*"))(hand_over)


class _Operand(NamedTuple):
    number: int
    is_output: bool
    lanes: Lanes
    pointwise: bool


@register(DIALECTS, "linalg")
def structured(op: Op, builder: Builder) -> None:
    """Any linalg op that has a body, named or not."""
    if op.kind == "linalg.fill" and not op.regions:  # One of our own, which has no body until it is parsed.
        write = builder.access(op, 1, writes=True, covers=True, needs=Needs.ELEMENTS)
        write.lanes, write.pointwise, write.fill = (
            tuple(range(len(memref(op.operands[1].type).shape))),
            True,
            op.operands[0],
        )
        return
    if not op.regions or not op.regions[0]:
        on_values(op, builder)
        return
    if op.results:
        touch_tensors(op, builder)
    arguments = op.body.args
    for index, is_output, lanes, pointwise in _operands(op.kind, op.raw, tuple(value.type for value in op.operands)):
        reads = not is_output or (index < len(arguments) and bool(arguments[index].users))
        access = builder.access(op, index, reads=reads, writes=is_output, covers=pointwise, needs=Needs.ELEMENTS)
        access.lanes, access.pointwise = lanes, pointwise
    builder.enter(op.regions[0])
    if op.accesses and op.accesses[-1].covers and op.body.terminator.operands[1:] == []:
        _recognise(op, op.accesses[-1], builder)


@functools.lru_cache(maxsize=1 << 14)
def _operands(name: str, raw: str, types: tuple[str, ...]) -> list[_Operand]:
    attrs = parse_attributes(raw)
    segments = attrs.get("operandSegmentSizes")
    inputs = integers(segments)[0] if segments else len(types) // 2 if name == "linalg.reduce" else len(types) - 1
    shapes = [memref(type_).shape if type_.startswith("memref<") else None for type_ in types]
    loops, all_lanes = loop_lanes(name, raw, [len(shape or ()) for shape in shapes])
    found = []
    for index, (shape, lanes) in enumerate(zip(shapes, all_lanes, strict=True)):
        if shape is not None:
            pointwise = index >= inputs and lanes is not None and _is_one_to_one(lanes, shape, loops)
            found.append(_Operand(index, index >= inputs, lanes, pointwise))
    return found


def loop_lanes(name: str, raw: str, ranks: list[int]) -> tuple[int, tuple[Lanes, ...]]:
    """How many loops the op has, and which of them index each operand."""
    attrs = parse_attributes(raw)
    rank = ranks[-1] if ranks else 0
    identity = tuple(range(rank))
    if maps := split_list(attrs.get("indexing_maps", "[]")[1:-1]):
        return affine.lanes(maps[0])[0], tuple(affine.lanes(affine_map)[1] for affine_map in maps)
    if name in _ELEMENTWISE:
        return rank, tuple(identity if own == rank else () if not own else None for own in ranks)
    if name == "linalg.transpose":
        permutation = integers(attrs["permutation"])
        return rank, (tuple(map(permutation.index, identity)), identity)
    if name == "linalg.broadcast":
        return rank, (tuple(dim for dim in identity if dim not in integers(attrs["dimensions"])), identity)
    if name == "linalg.reduce":
        kept = tuple(dim for dim in range(ranks[0]) if dim not in integers(attrs["dimensions"]))
        return ranks[0], (tuple(range(ranks[0])),) * (len(ranks) // 2) + (kept,) * (len(ranks) // 2)
    return -1, _FIXED_LANES.get(name, (None,) * len(ranks))


def _is_one_to_one(lanes: tuple[int | None, ...], shape: tuple[int | None, ...], loops: int) -> bool:
    if any(loop is None and size != 1 for loop, size in zip(lanes, shape, strict=True)):
        return False
    return loops >= 0 and sorted(loop for loop in lanes if loop is not None) == list(range(loops))


def _recognise(op: Op, write: Access, builder: Builder) -> None:
    """Note an op with one output that only fills it, or only copies into it."""
    body = op.body
    yielded = body.terminator.operands[0]
    working = [inner for inner in body if inner.kind != "linalg.index" or inner.result.users][:-1]
    is_bare = not working
    if op.kind == "linalg.fill":  # Its body may convert the value, as a new fill's would.
        write.fill = op.operands[0]
    elif yielded.owner is body and is_bare and yielded.index != write.index:
        source = op.operands[yielded.index]
        if not source.view:
            write.fill = source
        elif len(op.accesses) == 2 and op.accesses[0].lanes == write.lanes and None not in (write.lanes or ()):
            builder.copy(op.accesses[0], write)
    elif len(op.accesses) == 1:
        write.fill = _invariant(yielded, op, working)
    if isinstance(write.fill, Value) and write.fill.type.startswith("tensor<"):
        write.fill = None


def _invariant(yielded: Value, op: Op, working: list[Op]) -> Value | str | None:
    if yielded.block is not op.body:
        return None if working else yielded
    return arith.constant_value(yielded) if working == [yielded.op] else None


@register(MODELS, *signature("linalg", "softmax", "[mt]{2}", "dimension"))
@register(
    MODELS, *signature("linalg", "pack unpack", "[mt]{2}[ixv]*", "outer_dims_perm inner_dims_pos static_inner_tiles")
)
def _input_and_output(op: Op, builder: Builder) -> None:
    if not all(operand.type.startswith("memref<") for operand in op.operands[:2]) or op.results:
        on_values(op, builder)
        return
    builder.access(op, 0, reads=True, needs=Needs.TYPE)
    builder.access(op, 1, reads=True, writes=True, needs=Needs.TYPE)
