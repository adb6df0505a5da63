"""The static counts that a summary compares before and after."""

from __future__ import annotations

from collections.abc import Iterable

from copyelim.alias.graph import Graph
from copyelim.ir.edit import is_attached
from copyelim.results import Totals


def count(graphs: Iterable[Graph]) -> Totals:
    buffers = [buffer for graph in graphs for buffer in graph.allocated]
    return Totals(allocations=sum(1 for buffer in buffers if buffer.value.op and is_attached(buffer.value.op)))
