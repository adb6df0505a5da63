"""The memory side of the cost model: whether keeping a buffer for longer raises the peak."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Poly, bounds
from copyelim.alias.program import Program
from copyelim.alias.region import Region
from copyelim.alias.summary import piles_up
from copyelim.ir.nodes import Op, walk_between
from copyelim.ir.types import memref, usual_bytes
from copyelim.ops import func

Bytes = Counter[object]
"""A sum of multiples of sizes that are only known at run time. Any of them may be far larger than the others."""

_CONSTANT = 1


class Span(NamedTuple):
    """More memory that is held from `first` to just before `last`."""

    extra: Bytes
    first: Op
    last: Op


def size(region: Region) -> Bytes:
    unit = usual_bytes(memref(region.root.value.type).element) * region.width
    factor = math.prod(size for size in region.sizes if isinstance(size, int))
    return Counter({math.prod(size for size in region.sizes if not isinstance(size, int)): unit * factor})


def raises_peak(program: Program, spans: Sequence[Span], allowance: Bytes, start: Op, stop: Op) -> Span | None:
    """A span in which the peak may rise by more than `allowance`: the copy, and any buffer that goes.

    The statements from `start` to `stop` hold all spans. What they surely allocate shows how high the peak is at least.
    """
    if _fits(_sum(*(span.extra for span in spans)), allowance):
        return None
    least, most = Bytes(), Bytes()
    reached = [allowance]
    wanted: list[tuple[Bytes, Span]] = []
    for op in walk_between(start, stop):
        made = _made_by(op) if op.results else []
        if not (made or op.accesses or func.callee_name(op) or any(op is span.first for span in spans)):
            continue
        for buffer in made:
            most.update({buffer: 1} if piles_up(buffer, start.block) else size(buffer.region))
            if _is_sure(buffer, spans):
                least.update(size(buffer.region))
        if made and not any(_fits(_sum(least, allowance), level) for level in reached):
            reached = [*(level for level in reached if not level <= _sum(least, allowance)), _sum(least, allowance)]
        for access in (access for access in op.accesses if access.frees):
            if access.covers and op.block is access.root.value.block:
                most.subtract(size(access.root.region))
            if not start.pos < access.root.value.block.start < stop.end or _is_sure(access.root, spans):
                least.subtract(size(access.root.region))
        if held := [span for span in spans if span.first.pos <= op.pos < span.last.pos]:
            total = _sum(most, _during(program, op), *(span.extra for span in held))
            if not wanted or not total <= wanted[-1][0]:
                wanted.append((total, held[0]))
    return next((span for total, span in wanted if not any(_fits(total, level) for level in reached)), None)


def _made_by(op: Op) -> list[Buffer]:
    roots = (result.view.root for result in op.results if result.view and result.view.root.value is result)
    return [root for root in roots if root.is_local]


def _is_sure(buffer: Buffer, spans: Sequence[Span]) -> bool:
    """Whether it is allocated in every run that gets to the spans."""
    return all(buffer.value.block.encloses(span.last.block) for span in spans)


def _during(program: Program, op: Op) -> Bytes:
    """At most how much an op allocates while it runs."""
    callee = program.symbols.get(func.callee_name(op) or "")
    summary = program.summaries.get(callee) if callee else None
    if summary and summary.allocates is not None:
        return Counter({_CONSTANT: summary.allocates})
    return Counter({op: 1} if callee or any(access.opaque for access in op.accesses) else {})


def _sum(*terms: Bytes) -> Bytes:
    """Unlike `+`, it keeps what is negative."""
    total = Bytes()
    for term in terms:
        total.update(term)
    return total


def _fits(amount: Bytes, limit: Bytes) -> bool:
    """Whether `amount <= limit` for all values of the sizes."""
    excess = amount.copy()
    excess.subtract(limit)
    most = (bounds(key)[1] if isinstance(key, Poly) else math.inf for key in excess)
    terms = zip(excess.items(), most, strict=True)
    return sum(count if key == _CONSTANT else count * top if count > 0 else 0 for (key, count), top in terms) <= 0
