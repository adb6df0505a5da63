"""Remove the barriers that stood around a removed copy, if they no longer order anything."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from copyelim.alias.access import Access, Copy
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.program import Program
from copyelim.alias.threads_races import Intervals, Races, placed
from copyelim.ir.edit import Journal, is_attached
from copyelim.ir.nodes import Block, Op, Position
from copyelim.ops import gpu
from copyelim.ops.kernel import Kernel, Level, is_barrier
from copyelim.passes.editor import Editor

_MAX_PAIRS = 10_000


def around(kernel: Kernel, copies: Iterable[Copy]) -> list[Op]:
    """The barriers that begin and end the intervals of these copies."""
    intervals, found = Intervals(kernel, Level.WORKGROUP), []
    for op in (end.op for copy in copies for end in (copy.read, copy.write)):
        found += [barrier for barrier in kernel.barriers_within(*intervals.around(op)) if intervals.common(barrier, op)]
    return found


def sweep(program: Program, journal: Journal) -> None:
    """Run this last: a barrier that orders nothing now may be what a later rewrite needs."""
    for barrier in sorted(filter(is_attached, program.loose_barriers), key=lambda op: op.pos):
        function = barrier
        while function not in program.builders:
            function = function.block.owner
        builder = program.builders[function]
        kernel = builder.graph.kernel_at(barrier.block)
        if kernel and kernel.is_entry and not _frames_copy(barrier) and not _orders(builder.graph, kernel, barrier):
            kernel.forget(barrier)
            editor = Editor(journal, builder)
            editor.erase(barrier)
            editor.tidy()
    program.loose_barriers.clear()


def _frames_copy(barrier: Op) -> bool:
    """Later passes know a cooperative copy by the barriers on both sides of it."""
    for copy, other in ((barrier.prev, barrier.next), (barrier.next, barrier.prev)):
        is_copy = copy and any(access.copy and not access.narrow for access in copy.accesses)
        if is_copy and not (other and is_barrier(other)):
            return True
    return False


def _orders(graph: Graph, kernel: Kernel, barrier: Op) -> bool:
    """Whether an access before the barrier may conflict with one after it."""
    races = Races(Proof(graph), kernel)
    before: list[tuple[Access, Block]] = []
    after: list[tuple[Access, Block]] = []
    for op in _ops_within(kernel.body, *Intervals(kernel, Level.GRID).around(barrier)):
        if gpu.relies_on_barriers(op):
            return True
        for access in op.accesses:
            if access.frees or not races.is_shared(access.root, Level.THREAD):
                continue
            intervals = races.intervals(access.root)
            for side, scope in ((before, intervals.path(op, barrier)), (after, intervals.path(barrier, op))):
                side += [(access, scope)] if scope else []
    if len(before) * len(after) > _MAX_PAIRS or any(access.index < 0 for access, _ in (*before, *after)):
        return True
    for (first, reach), (second, other_reach) in itertools.product(before, after):
        scope = min(reach, other_reach, key=lambda block: block.start)
        if races.conflict(placed(first), placed(second), Level.THREAD, scope):
            return True
    return bool(races.proof.disjoint)


def _ops_within(block: Block, start: Position, stop: Position) -> Iterator[Op]:
    for op in block:
        if op.pos > stop:
            return
        if op.end >= start:
            yield op
            for inner in op.blocks():
                yield from _ops_within(inner, start, stop)
