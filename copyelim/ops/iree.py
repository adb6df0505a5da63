"""IREE's dialects."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.buffer import Origin, View
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref
from copyelim.ops.registry import MODELS, register

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder


@register(MODELS, "hal.interface.binding.subspan")
def _subspan(op: Op, builder: Builder) -> None:
    builder.graph.on_device = True
    if is_memref(op.result.type):
        buffer = builder.named((op.attrs["binding"], op.result.type, *op.operands), op.result, Origin.ARGUMENT)
        op.result.view = View(buffer, op.result)
