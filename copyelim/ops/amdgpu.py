"""Memory that an AMD GPU reaches through a buffer descriptor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.access import Needs
from copyelim.alias.region import Region, overrun
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref
from copyelim.ops.gpu import threads_at
from copyelim.ops.registry import MODELS, MOVABLE, register, signature

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

MOVABLE.add("amdgpu.fat_raw_buffer_cast")
_RAW_ATTRIBUTES = "boundsCheck indexOffset"
_RAW_ATOMICS = " ".join(f"raw_buffer_atomic_{name}" for name in ("fadd", "fmax", "smax", "umin", "cmpswap"))


@register(
    MODELS, *signature("amdgpu", f"raw_buffer_load raw_buffer_store {_RAW_ATOMICS}", "[ixv]*mi*", _RAW_ATTRIBUTES)
)
def _raw_buffer(op: Op, builder: Builder) -> None:
    """It goes by address, and the hardware checks that against the size of this very memref."""
    threads_at(op, builder)
    index = next(index for index, operand in enumerate(op.operands) if is_memref(operand.type))
    reads, writes = not op.kind.endswith("store"), not op.kind.endswith("load")
    builder.access(op, index, reads=reads, writes=writes, needs=Needs.IDENTITY, narrow=overrun)
    if reads and writes:  # It may be what synchronises with another thread.
        builder.touch_world(op)


def _through_fat_pointer(op: Op, source: Region) -> Region:
    return source._replace(base=source.offset) if "resetOffset" in op.raw else source


@register(MODELS, *signature("amdgpu", "fat_raw_buffer_cast", "mi*", "boundsCheck resetOffset masked__syntax"))
def _fat_pointer(op: Op, builder: Builder) -> None:
    threads_at(op, builder)
    builder.require(op, op.operands[0])
    if any(value.type in ("i32", "i64") for value in op.operands):  # Beyond `validBytes`, writes are dropped.
        builder.choice(op.result, op.operands[:1])
    else:
        builder.view(op.result, op.operands[0], _through_fat_pointer)
