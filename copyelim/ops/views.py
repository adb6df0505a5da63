"""Ops that make one memref from another: the region and type they give, and how to undo them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from copyelim.alias import region as regions
from copyelim.alias.access import Needs
from copyelim.alias.buffer import Irregular
from copyelim.alias.expr import Expr, opaque
from copyelim.alias.region import Region
from copyelim.ir import layout
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import groups, parse_attributes
from copyelim.ir.types import MemRef, element_bytes, memref
from copyelim.ops import affine
from copyelim.ops.index import evaluate, index, mixed
from copyelim.ops.memref import is_address, is_plain_free
from copyelim.ops.registry import INCOMING, INDEX, MODELS, MOVABLE, VIEWS, prefixed, register, signature

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

Groups = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Reshape:
    """A new view to make: `expand` and `collapse` go by `groups`, and `permute` by their first members."""

    kind: str
    groups: Groups


def always(op: Op, source: Region) -> bool:
    return True


@dataclass(frozen=True)
class ViewKind:
    derive: Callable[[Op, Region], Region]
    """The result's region, given the source's."""
    retype: Callable[[Op, MemRef], MemRef | None]
    """The result's type for another source of the same shape, if the op accepts it."""
    fits: Callable[[Op, Region], bool] = always
    """Whether the op means the same on a source with this region."""
    inverse: Callable[[Op], Reshape | None] = lambda op: None
    """What gives the source back from the result."""


def _add(name: str, attributes: str, kind: ViewKind) -> None:
    (name,) = signature("memref", name, "mi*", attributes)
    VIEWS[name] = kind
    MOVABLE.add(name)
    MODELS[name] = lambda op, builder: builder.view(op.results[0], op.operands[0], kind.derive)


def slice_entries(op: Op) -> list[list[Expr]]:
    """The offsets, sizes and strides of a subview or a reinterpret_cast."""
    dynamic = map(index, op.operands[1:])
    return [[next(dynamic) if entry is None else entry for entry in part] for part in _static_entries(op.raw)]


@functools.lru_cache(maxsize=1 << 14)
def _static_entries(raw: str) -> list[tuple[int | None, ...]]:
    attrs = parse_attributes(raw)
    return [layout.statics(attrs[f"static_{part}"]) for part in ("offsets", "sizes", "strides")]


def _kept_dims(op: Op) -> tuple[int, ...]:
    source, result = op.operands[0].type, op.result.type
    return _match_dims(op.attrs["static_sizes"], op.attrs["static_strides"], source, result)


@functools.lru_cache(maxsize=1 << 12)
def _match_dims(sizes: str, steps: str, source: str, result: str) -> tuple[int, ...]:
    return layout.kept_dims(layout.statics(sizes), layout.statics(steps), memref(source), memref(result))


def _subview(op: Op, source: Region) -> Region:
    region = regions.window(source, *slice_entries(op))
    kept = _kept_dims(op)
    return region if len(kept) == len(region.sizes) else regions.select_dims(region, kept)


def _subview_type(op: Op, source: MemRef) -> MemRef | None:
    offsets, sizes, steps = (layout.statics(op.attrs[f"static_{part}"]) for part in ("offsets", "sizes", "strides"))
    return layout.safe_subview(source, offsets, sizes, steps, _kept_dims(op))


def _unslice(op: Op) -> Reshape | None:
    """A subview of everything can only have dropped dimensions of size 1."""
    source, kept = op.operands[0].view, _kept_dims(op)
    assert source
    if not regions.same_region(source.region, regions.window(source.region, *slice_entries(op))):
        return None
    rank = len(source.region.sizes)
    return Reshape(
        "expand",
        [range(start, stop) for start, stop in zip((0, *kept[1:]), (*kept[1:], rank), strict=True)] if kept else [],
    )


def _groups(op: Op) -> Groups:
    return groups(op.attrs["reassociation"])


def _expand(op: Op, source: Region) -> Region:
    return regions.expand(source, _groups(op), evaluate(mixed(op.attrs["static_output_shape"], op.operands[1:])))


def _collapse(op: Op, source: Region) -> Region:
    region = regions.collapse(source, _groups(op))
    if regions.can_collapse(source, _groups(op)):
        return region
    # A dynamic dimension may turn out to have size 1, and then its stride says nothing.
    strides = tuple(
        opaque(op.result) if stride is None else stride * source.width for stride in memref(op.result.type).strides
    )
    return region._replace(strides=strides)


def _permutation(op: Op) -> list[int]:
    return [dim or 0 for dim in affine.lanes(op.attrs["permutation"])[1] or ()]


def _reinterpret(op: Op, source: Region) -> Region:
    (offset,), sizes, strides = slice_entries(op)
    return regions.reinterpret(source, op.result, offset, sizes, strides)


def _same_identity_type(op: Op, source: MemRef) -> MemRef | None:
    """An op that goes by the pointer and not by the indices only takes the same kind of source."""
    return memref(op.result.type) if source == memref(op.operands[0].type) and not source.layout else None


def _source_is_whole(op: Op, _: Region) -> bool:
    source = op.operands[0].view
    result = op.result.view
    return bool(source and result and source.region.is_whole and result.region.box is not None)


def _typed_view(op: Op, source: Region) -> Region:
    result, dynamic = memref(op.result.type), iter(op.operands[2:])
    sizes = [index(next(dynamic)) if size is None else size for size in result.shape]
    return regions.typed_view(source, index(op.operands[1]), sizes, element_bytes(result.element) or 1)


_SLICE = "static_offsets static_sizes static_strides"
_add("subview", _SLICE, ViewKind(_subview, _subview_type, inverse=_unslice))
_add(
    "expand_shape",
    "reassociation static_output_shape",
    ViewKind(
        _expand,
        lambda op, source: layout.expand(source, _groups(op), memref(op.result.type).shape),
        inverse=lambda op: Reshape("collapse", _groups(op)),
    ),
)
_add(
    "collapse_shape",
    "reassociation",
    ViewKind(
        _collapse,
        lambda op, source: layout.collapse(source, _groups(op)),
        lambda op, source: regions.can_collapse(source, _groups(op), memref(op.operands[0].type).shape),
        lambda op: Reshape("expand", _groups(op)),
    ),
)
_add(
    "transpose",
    "permutation",
    ViewKind(
        lambda op, source: regions.select_dims(source, _permutation(op)),
        lambda op, source: layout.permute(source, _permutation(op)),
        inverse=lambda op: Reshape("permute", [[_permutation(op).index(dim)] for dim in sorted(_permutation(op))]),
    ),
)
_add("reinterpret_cast", _SLICE, ViewKind(_reinterpret, _same_identity_type, _source_is_whole))
_add("view", "", ViewKind(_typed_view, _same_identity_type, _source_is_whole))
MOVABLE.update(prefixed("memref", "cast assume_alignment extract_strided_metadata"))


@register(MODELS, "memref.subview")
def _slice(op: Op, builder: Builder) -> None:
    builder.view(op.results[0], op.operands[0], _subview)
    if not all(_static_entries(op.raw)[2]):  # A step of 0 repeats one element.
        builder.check_regular(op.result)


@register(MODELS, "memref.collapse_shape")
def _join_dimensions(op: Op, builder: Builder) -> None:
    builder.view(op.results[0], op.operands[0], _collapse)
    source = memref(op.operands[0].type)
    if source.layout and None in (*source.strides, *source.shape):  # Only at run time are the groups contiguous.
        builder.require(op, op.operands[0], Needs.STRIDES)


@register(MODELS, "memref.reinterpret_cast")
def _reinterpret_cast(op: Op, builder: Builder) -> None:
    builder.view(op.result, op.operands[0], _reinterpret)
    builder.require(op, op.operands[0], strays=True)
    builder.check_regular(op.result)


@register(MODELS, "memref.view")
def _view(op: Op, builder: Builder) -> None:
    source = builder.view_of(op.operands[0])
    if element_bytes(memref(op.result.type).element) and source.region.width == 1 and len(source.region.sizes) == 1:
        builder.view(op.result, op.operands[0], _typed_view)
        builder.check_regular(op.result)
    else:
        builder.choice(op.result, op.operands[:1])
        builder.graph.irregular |= Irregular.MISALIGNED
    builder.require(op, op.operands[0])


@register(MODELS, *signature("memref", "cast", "m"))
def _cast(op: Op, builder: Builder) -> None:
    source = op.operands[0]
    before, after = memref(source.type), memref(op.result.type)
    if not layout.implies(before, after):
        builder.require(op, source, Needs.STRIDES | Needs.OFFSET)
    elif before.layout and None not in before.strides and before.layout != after.layout:
        builder.check_regular(source)
    regains_rank = source.type.startswith("memref<*") and not op.result.type.startswith("memref<*")
    if regains_rank and len(builder.view_of(source).region.sizes) != len(memref(op.result.type).shape):
        builder.choice(op.result, [source])
    else:
        builder.view(op.result, source)


INCOMING["memref.cast"] = lambda op, _: None if "memref<*" in op.operands[0].type + op.result.type else op.operands


def renamed(op: Op) -> Value | None:
    """The memref that the op's result is the very same descriptor as."""
    return op.operands[0] if op.kind in ("memref.cast", "memref.assume_alignment") else None


def holds_for_any_allocation(op: Op) -> bool:
    """Whether an op that relies on a buffer's pointer means the same for any other allocation of its type."""
    return op.kind in ("memref.extract_strided_metadata", "memref.reinterpret_cast", "memref.assume_alignment")


def only_finds_base(op: Op) -> bool:
    """Whether an op asks for a memref's base buffer, just to free it, and for nothing else but sizes."""
    if op.kind != "memref.extract_strided_metadata":
        return False
    base, *layout_ = _layout_results(op)
    return all(map(is_plain_free, base.users)) and not any(result.users for result in layout_)


def _layout_results(op: Op) -> list[Value]:
    """The base buffer, the offset and the strides."""
    return [*op.results[:2], *op.results[1 + len(op.results) // 2 :]]


@register(MODELS, *signature("memref", "assume_alignment", "m", "alignment masked__syntax"))
def _assume_alignment(op: Op, builder: Builder) -> None:
    builder.require(op, op.operands[0])
    if op.results:
        builder.view(op.result, op.operands[0])


@register(MODELS, *signature("memref", "distinct_objects", "m+", "masked__syntax"))
def _distinct_objects(op: Op, builder: Builder) -> None:
    views = [builder.view_of(operand) for operand in op.operands]
    for operand, result in zip(op.operands, op.results, strict=True):
        builder.view(result, operand)
        builder.require(op, operand)
    if op.block is builder.graph.function.body:
        whole = [view.root for view in views if view.region.is_whole]
        builder.graph.disjoint.update(frozenset((a, b)) for a in whole for b in whole if a is not b)


@register(MODELS, *signature("memref", "memory_space_cast", "m"), *signature("memref", "reshape", "mm"))
def _some_view(op: Op, builder: Builder) -> None:
    builder.choice(op.result, op.operands[:1])
    builder.require(op, op.operands[0])
    if len(op.operands) > 1:
        builder.access(op, 1, reads=True, needs=Needs.TYPE)


@register(MODELS, *signature("memref", "extract_strided_metadata", "m"))
def _metadata(op: Op, builder: Builder) -> None:
    builder.view(op.results[0], op.operands[0], lambda op, source: regions.reinterpret(source, op.result, 0, (), ()))
    if any(result.users for result in _layout_results(op)):
        is_used = not all(is_plain_free(user) or is_address(user) for user in op.result.users)
        builder.require(op, op.operands[0], strays=is_used)


@register(INDEX, "memref.extract_strided_metadata")
def _metadata_value(op: Op, result: Value) -> Expr | None:
    view = op.operands[0].view
    if not view or view.region.width != 1:
        return None
    region = view.region
    return (region.offset - region.base, *region.sizes, *region.strides)[result.index - 1]
