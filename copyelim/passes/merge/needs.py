"""Whether the host gives each use what it needs of its memory."""

from __future__ import annotations

from copyelim.alias.access import Access, Needs
from copyelim.alias.alignment import byte_offsets, stated_alignment
from copyelim.alias.buffer import Origin, View
from copyelim.alias.expr import Expr
from copyelim.alias.region import Region, alignment, is_row_major
from copyelim.ir.types import MemRef, element_alignment, is_packed, memref
from copyelim.ops.memref import is_allocation
from copyelim.passes.merge.images import Image


def keeps_layout(access: Access, image: Image, host: View) -> bool:
    """For all that a use needs of its strides and offset, apart from its type."""
    old, new, type_ = access.view.region, image.region, memref(access.view.value.type)
    needs = access.needs
    if type_.element != "i1" and is_packed(type_.element):  # A later pass may pack several elements into each byte.
        needs |= Needs.STRIDES | Needs.OFFSET
    if Needs.STRIDES in needs and not _has_same_strides(old, new):
        return False
    if Needs.OFFSET in needs and _own_offset(old) * new.width != _own_offset(new) * old.width:
        return False
    return Needs.UNIT_STRIDE not in needs or not _has_unit_stride(type_) or _states_unit_stride(image, host)


def _states_unit_stride(image: Image, host: View) -> bool:
    """No cast on the way may be what states it: folding a cast into its user does not check what the user needs."""
    steps: list[tuple[MemRef | None, MemRef | None]] = [(image.made, image.type)]
    while image.source:
        image = image.source
        steps.append((image.made, image.type))
    while host.parent:
        if not host.derive:
            steps.append((memref(host.parent.value.type), memref(host.value.type)))
        host = host.parent
    return _has_unit_stride(steps[0][1]) and all(_has_unit_stride(old) >= _has_unit_stride(new) for old, new in steps)


def _has_unit_stride(type_: MemRef | None) -> bool:
    return type_ is not None and type_.strides[-1:] == (1,)


def _own_offset(region: Region) -> Expr:
    return region.offset - region.base


def _has_same_strides(old: Region, new: Region) -> bool:
    """The two may give different names to one size."""
    if is_row_major(old) and is_row_major(new):
        return True
    return [stride * new.width for stride in old.strides] == [stride * old.width for stride in new.strides]


def host_alignment(access: Access, image: Image) -> int | None:
    """How well the host's buffer must be aligned for one use. None if that cannot be had."""
    old, new = access.view.region, image.region
    offsets, wanted = byte_offsets(new), element_alignment(memref(access.view.value.type).element)
    if alignment(offsets) % wanted:
        return None
    if Needs.ALIGNMENT in access.needs:
        wanted = max(wanted, stated_alignment(old.root))
        if old.root.origin is not Origin.ALLOCATED or alignment([offsets[0] - byte_offsets(old)[0]]) % wanted:
            return None
    made = new.root.value.op
    return wanted if stated_alignment(new.root) >= wanted or (made and is_allocation(made)) else None


def can_cast(image: Image, wanted: MemRef) -> bool:
    """Whether the image provably has the layout that `wanted` states."""
    type_, region = image.type, image.region
    assert type_
    if type_ == wanted:
        return True
    if not wanted.plain or region.width != 1 or type_.space != wanted.space:
        return False
    if not wanted.layout and not is_row_major(region):
        return False
    facts = zip((type_.offset, *type_.strides), (region.offset - region.base, *region.strides), strict=True)
    return all(
        want is None or want == (known if static is None else static)
        for want, (static, known) in zip((wanted.offset, *wanted.strides), facts, strict=True)
    )
