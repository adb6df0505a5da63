"""The static counts that a summary compares before and after."""

from __future__ import annotations

import math
from collections.abc import Iterable

from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import bounds
from copyelim.alias.graph import Graph
from copyelim.ir.edit import is_attached
from copyelim.ir.types import memref, usual_bytes
from copyelim.ops.kernel import Level, is_barrier, space_level
from copyelim.results import Totals


def count(graphs: Iterable[Graph]) -> Totals:
    allocations = workgroup_bytes = barriers = 0
    for graph in graphs:
        buffers = [buffer for buffer in graph.allocated if _exists(buffer)]
        allocations += len(buffers)
        if graph.kernels:
            workgroup_bytes += sum(map(_workgroup_bytes, (*buffers, *graph.named.values())))
            barriers += sum(map(is_barrier, graph.function.walk()))
    return Totals(allocations, workgroup_bytes, barriers)


def _exists(buffer: Buffer) -> bool:
    op = buffer.value.op
    return is_attached(op) if op else buffer.value in buffer.value.block.args and is_attached(buffer.value.block.owner)


def _workgroup_bytes(buffer: Buffer) -> int:
    """At most how large a buffer in workgroup memory is. A size without any bound counts as 1."""
    value = buffer.value
    if space_level(value.type) is not Level.WORKGROUP or not (buffer.is_local or buffer.symbol):
        return 0
    most = (bounds(size)[1] for size in buffer.region.sizes)
    elements = math.prod(max(int(size), 0) if size < math.inf else 1 for size in most)
    return elements * usual_bytes(memref(value.type).element)
