"""The memory side of the cost model: whether keeping a buffer for longer raises the peak."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

from copyelim.alias.expr import Expr, bounds
from copyelim.alias.program import Program
from copyelim.alias.region import Region
from copyelim.ir.nodes import Op
from copyelim.ir.types import memref, usual_bytes
from copyelim.ops import func

Bytes = Counter[object]
"""A sum of multiples of sizes that are only known at run time. Any of them may be far larger than the others."""

_CONSTANT = frozenset[object]()
_LARGEST_BOUND = 1 << 20
"""A looser bound says little about a size."""


class Heap:
    """Questions about one rewrite, which may raise the peak by as much as the copy that it removes."""

    def __init__(self, program: Program, copied: Region) -> None:
        self.program = program
        self.allowance = self.size(copied)

    def size(self, region: Region) -> Bytes:
        factor: float = usual_bytes(memref(region.root.value.type).element) * region.width
        unknown: list[Expr] = []
        for size in region.sizes:
            most = bounds(size)[1]
            if isinstance(size, int) or most <= _LARGEST_BOUND:
                factor *= most
            else:
                unknown.append(size)
        return Counter({math.prod(unknown) if unknown else _CONSTANT: int(factor)})

    def rises(self, extra: Bytes, first: Op, last: Op, start: Op, stop: Op) -> bool:
        """Whether the peak may rise too much if `extra` more bytes are held from `first` to just before `last`.

        The statements from `start` to `stop` hold those, and show how high the peak is at least.
        """
        if extra <= self.allowance:
            return False
        level: Bytes = Counter()
        reached: list[Bytes] = [Counter()]
        wanted: list[Bytes] = []
        for op in _ops(start, stop):
            during = self._during(op)
            for result in op.results:
                if result.view and result.view.root.is_local and result.view.root.value is result:
                    level.update(self.size(result.view.root.region))
            _keep_highest(reached, level.copy())
            for access in op.accesses:
                if access.frees and access.covers and access.op.block is access.root.value.block:
                    level.subtract(self.size(access.root.region))
            if first.pos <= op.pos < last.pos:
                total = level.copy()
                for term in (during, extra):
                    total.update(term)
                total.subtract(self.allowance)
                _keep_highest(wanted, total)
        return not all(any(total <= peak for peak in reached) for total in wanted)

    def _during(self, op: Op) -> Bytes:
        """At most how much an op allocates while it runs."""
        callee = self.program.symbols.get(func.callee_name(op) or "")
        summary = self.program.summaries.get(callee) if callee else None
        if summary and summary.allocates is not None:
            return Counter({_CONSTANT: summary.allocates})
        return Counter({op: 1} if callee else {})


def _keep_highest(levels: list[Bytes], new: Bytes) -> None:
    if not any(new <= level for level in levels):
        levels[:] = [*(level for level in levels if not level <= new), new]


def _ops(start: Op, stop: Op) -> Iterator[Op]:
    op: Op | None = start
    while op and op.pos <= stop.pos:
        yield from op.walk()
        op = op.next
