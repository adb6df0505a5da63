"""The gpu dialect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.ir.nodes import Op
from copyelim.ops.registry import DIALECTS, register
from copyelim.ops.unknown import unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder


def prepare(function: Op, builder: Builder) -> None:
    """Note whether a function is device code, before its body is recorded."""
    builder.graph.on_device = (
        function.name not in ("func.func", "util.func") or function.block.owner.name == "gpu.module"
    )


@register(DIALECTS, "gpu", "nvgpu", "nvvm", "amdgpu", "rocdl")
def _device_op(op: Op, builder: Builder) -> None:
    builder.graph.on_device = True
    unknown(op, builder)
