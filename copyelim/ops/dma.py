"""Transfers by DMA, in the memref and affine dialects.

A transfer goes on until it is waited for, so its buffers escape, and every wait may touch all that has escaped.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.access import Needs
from copyelim.alias.region import entire
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref
from copyelim.ops.registry import MODELS, register, signature

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

STARTS = [
    *signature("memref", "dma_start", "(mi*){3}"),
    *signature("affine", "dma_start", "(mi*){3}", "src_map dst_map tag_map"),
]


@register(MODELS, *STARTS)
def _start(op: Op, builder: Builder) -> None:
    """The source, the target and the tag. A count of elements says how far it goes, not the operands' shapes."""
    source, *others = (index for index, operand in enumerate(op.operands) if is_memref(operand.type))
    for index in (source, *others):
        builder.access(op, index, reads=index != others[0], writes=index != source, needs=Needs.IDENTITY, narrow=entire)
        builder.capture(op, op.operands[index])


@register(MODELS, *signature("memref", "dma_wait", "mi*"), *signature("affine", "dma_wait", "mi*", "tag_map"))
def _wait(op: Op, builder: Builder) -> None:
    builder.access(op, 0, reads=True, writes=True, needs=Needs.IDENTITY)
    builder.reach(op, builder.graph.world, reads=True, writes=True)
