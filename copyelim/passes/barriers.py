"""Remove the barriers that stood around a removed copy, if they no longer order anything."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from copyelim.alias import threads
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

_MEMORIES = Level.GRID, Level.WORKGROUP
_MAX_OPS = 400
"""A barrier between longer stretches of code stays."""


def around(kernel: Kernel, copies: Iterable[Copy]) -> list[Op]:
    """The barriers that begin and end the intervals of these copies."""
    intervals, found = Intervals(kernel, Level.WORKGROUP), []
    for op in (end.op for copy in copies for end in (copy.read, copy.write)):
        found += [barrier for barrier in kernel.barriers_within(*intervals.around(op)) if intervals.common(barrier, op)]
    return found


def sweep(program: Program, journal: Journal) -> bool:
    """Say whether any went. Run this last: a barrier that orders nothing now may be what a later rewrite needs."""
    loose, program.loose_barriers = sorted(filter(is_attached, program.loose_barriers), key=lambda op: op.pos), {}
    for barrier in loose:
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
    return not all(map(is_attached, loose))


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
    starts, stops = zip(*(Intervals(kernel, level).around(barrier) for level in _MEMORIES), strict=True)
    if not kernel.is_declared and (min(starts) == kernel.body.start or max(stops) == kernel.body.stop):
        return True  # Unseen callers may rely on it.
    ops = list(itertools.islice(_ops_around(barrier, min(starts), max(stops)), _MAX_OPS + 1))
    if len(ops) > _MAX_OPS or any(map(gpu.relies_on_barriers, ops)):
        return True
    sides: tuple[dict[object, tuple[Access, Block]], ...] = {}, {}
    """Before and after. Of accesses that are alike, one will do."""
    for access in (access for op in ops for access in op.accesses):
        if threads.may_be_lent(graph, kernel, access.root):
            return True
        if (access.frees and access.root.is_local) or not races.is_shared(access.root, Level.THREAD):
            continue
        op, intervals = access.op, races.intervals(access.root)
        for side, scope in zip(sides, (intervals.path(op, barrier), intervals.path(barrier, op)), strict=True):
            if scope and access.index < 0:
                return True
            if scope:
                side[access.region, access.writes, op.block, scope] = access, scope
    for (first, reach), (second, other_reach) in itertools.product(*(side.values() for side in sides)):
        scope = min(reach, other_reach, key=lambda block: block.start)
        if races.conflict(placed(first), placed(second), Level.THREAD, scope):
            return True
    return bool(races.proof.disjoint)


def _ops_around(barrier: Op, start: Position, stop: Position) -> Iterator[Op]:
    """The ops of a range of whole statements that holds the barrier."""
    first = barrier
    while first.block.start > start or first.block.stop < stop:
        first = first.block.parent
    while first.prev and first.prev.pos > start:
        first = first.prev
    op: Op | None = first
    while op and op.pos <= stop:
        yield from op.walk()
        # The other blocks of a control-flow graph count as part of the entry block's terminator.
        for block in op.block.owner.blocks() if op.successors else ():
            yield from (inner for own in block for inner in own.walk()) if block.parent is op else ()
        op = op.next
