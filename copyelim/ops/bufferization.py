"""The bufferization dialect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.access import Needs
from copyelim.alias.buffer import Origin
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref, memref
from copyelim.ops.memref import record_copy
from copyelim.ops.registry import DIALECTS, MODELS, register, signature
from copyelim.ops.unknown import on_values, touch_tensors, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder


@register(MODELS, *signature("bufferization", "clone", "m"))
def _clone(op: Op, builder: Builder) -> None:
    type_ = memref(op.result.type)
    if not type_.plain or type_.layout:
        builder.define(op.result, Origin.RETURNED)
    else:
        source = builder.view_of(op.operands[0])
        dynamic = [axis for axis, size in enumerate(type_.shape) if size is None]
        builder.define(op.result, Origin.ALLOCATED, lambda: [source.region.sizes[axis] for axis in dynamic])
    read = builder.access(op, 0, reads=True, needs=Needs.TYPE)
    write = builder.reach(op, builder.view_of(op.result), writes=True)
    write.covers = True
    record_copy(read, write, builder)


@register(MODELS, *signature("bufferization", "dealloc", "m*i*m*"))
def _dealloc(op: Op, builder: Builder) -> None:
    freed, _, retained = op.segments()
    for index in range(len(freed)):
        builder.free(op, index, always=False)
    for value in retained:
        builder.require(op, value)


@register(MODELS, *signature("bufferization", "to_tensor", "m", "restrict writable"))
def _to_tensor(op: Op, builder: Builder) -> None:
    """From here on, ops on tensors may read and write the memref."""
    builder.access(op, 0, reads=True, needs=Needs.IDENTITY)
    builder.capture(op, op.operands[0])


@register(MODELS, *signature("bufferization", "to_buffer to_memref", "t", "read_only"))
def _to_buffer(op: Op, builder: Builder) -> None:
    """The result is wherever the bufferizer puts the tensor, which may be in any memref that was made one."""
    touch_tensors(op, builder)
    builder.define(op.result, Origin.UNKNOWN)


@register(DIALECTS, "bufferization")
def _between_tensors_and_memrefs(op: Op, builder: Builder) -> None:
    if any(is_memref(value.type) for value in (*op.operands, *op.results)):
        unknown(op, builder)
    else:
        on_values(op, builder)
