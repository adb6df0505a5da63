"""The bufferization dialect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.access import Accepts
from copyelim.alias.buffer import Origin
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref, memref
from copyelim.ops.memref import record_copy
from copyelim.ops.registry import DIALECTS, MODELS, register
from copyelim.ops.unknown import on_values, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder


def mixes_tensors(text: str) -> bool:
    """Whether a module's text may turn a memref into a tensor, or back, as written or once the tensor rules ran."""
    return any(
        op in text for op in ("bufferization.to_", "materialize_in_destination", "_from_buffer", "store_to_buffer")
    )


@register(MODELS, "bufferization.clone")
def _clone(op: Op, builder: Builder) -> None:
    type_ = memref(op.result.type)
    if not type_.plain or type_.layout:
        builder.define(op.result, Origin.RETURNED)
    else:
        source = builder.view_of(op.operands[0])
        dynamic = [axis for axis, size in enumerate(type_.shape) if size is None]
        builder.define(op.result, Origin.ALLOCATED, lambda: [source.region.sizes[axis] for axis in dynamic])
    read = builder.access(op, 0, reads=True, accepts=Accepts.SAME_TYPE)
    write = builder.reach(op, builder.view_of(op.result), writes=True)
    write.covers = True
    record_copy(read, write, builder)


@register(MODELS, "bufferization.dealloc")
def _dealloc(op: Op, builder: Builder) -> None:
    freed, _, retained = op.segments()
    for index in range(len(freed)):
        builder.free(op, index, always=False)
    for value in retained:
        builder.pin(value)


@register(DIALECTS, "bufferization")
def _between_tensors_and_memrefs(op: Op, builder: Builder) -> None:
    if any(is_memref(value.type) for value in (*op.operands, *op.results)):
        unknown(op, builder)
    else:
        on_values(op, builder)
