"""How well the elements of a region are aligned."""

from __future__ import annotations

from copyelim.alias.buffer import Buffer, Irregular
from copyelim.alias.expr import Expr
from copyelim.alias.region import Region, alignment, long_strides
from copyelim.ir.syntax import integers
from copyelim.ir.types import element_alignment, memref, usual_bytes

_OF_MALLOC = 16


def stated_alignment(buffer: Buffer) -> int:
    """What the IR promises of the buffer's first element. A rewrite may raise an allocation's."""
    op = buffer.value.op if buffer.is_local else None
    natural = (
        element_alignment(memref(buffer.value.type).element) if Irregular.MISALIGNED not in buffer.irregular else 1
    )
    return max(natural, buffer.alignment, integers(op.attrs.get("alignment", "1"))[0] if op else 1)


def byte_offsets(region: Region) -> list[Expr]:
    """Where the region starts in its buffer, and its strides."""
    unit = usual_bytes(memref(region.root.value.type).element)
    return [unit * step for step in (region.offset, *long_strides(region))]


def is_aligned(region: Region, type_: str) -> bool:
    """Whether a memref of this type may load its elements from `region`."""
    root, wanted = region.root, element_alignment(memref(type_).element)
    start = max(stated_alignment(root), _OF_MALLOC if root.is_complete and not root.is_stack else 1)
    return alignment([start, *byte_offsets(region)]) % wanted == 0
