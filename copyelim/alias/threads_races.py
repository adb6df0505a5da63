"""Which accesses different threads may make with no barrier in between, and which of those conflict."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from copyelim.alias import polyhedra, threads
from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer
from copyelim.alias.overlap import Proof, contains
from copyelim.alias.region import Region
from copyelim.ir.nodes import Block, Op, Position
from copyelim.ops.kernel import Kernel, Level
from copyelim.ops.registry import control

_MAX_PAIRS = 50_000
LEVELS = Level.THREAD, Level.WORKGROUP


class Placed(NamedTuple):
    """An access, with the footprint and the place that it has or that a rewrite would give it."""

    access: Access
    region: Region
    at: Op


class Race(NamedTuple):
    write: Access
    other: Access
    among: Level


def placed(access: Access) -> Placed:
    return Placed(access, access.region, access.op)


class Intervals:
    """The paths through a kernel that pass no barrier, for memory of one level."""

    def __init__(self, kernel: Kernel, level: Level) -> None:
        self.kernel = kernel
        self.level = level
        self._reached: dict[tuple[Op, bool], dict[Block, Op]] = {}

    def _reach(self, start: Op, forwards: bool) -> dict[Block, Op]:
        """From the inside out, the statements around an op whose end, or beginning, no barrier separates from it."""
        if (start, forwards) not in self._reached:
            op, found = start, {start.block: start}
            while op.block is not self.kernel.body and self._reaches_edge(op, forwards):
                op = op.block.parent
                found[op.block] = op
            self._reached[start, forwards] = found
        return self._reached[start, forwards]

    def _reaches_edge(self, op: Op, forwards: bool) -> bool:
        return not self._stop(op, forwards)

    def _stop(self, op: Op, forwards: bool) -> Op | None:
        if forwards:
            return self.kernel.stop_after(op.block, op.end, self.level)
        return self.kernel.stop_before(op.block, op.pos, self.level)

    def path(self, first: Op, second: Op) -> Block | None:
        """The outermost block that a path from `first` to `second` goes through, or None if there is no path."""
        kernel, leaving, entering = self.kernel, self._reach(first, True), self._reach(second, False)
        for block in reversed(leaving):
            start, stop = leaving[block], entering.get(block)
            if not stop:
                continue
            called_again = block is kernel.body and not kernel.is_entry
            if called_again and self._reaches_edge(start, True) and self._reaches_edge(stop, False):
                return kernel.op.block
            if start is stop and self._leads_around(start, first, second):
                return block
            if start.pos < stop.pos and not kernel.waits_between(start, stop, self.level):
                return block
        return None

    def _leads_around(self, statement: Op, first: Op, second: Op) -> bool:
        """Whether one thread may leave a statement's `first` while another comes to its `second`."""
        if statement in (first, second) or (control(statement).repeats and not self.kernel.runs_at_once(statement)):
            return True
        return not any(block.encloses(first.block) and block.encloses(second.block) for block in statement.blocks())

    def common(self, first: Op, second: Op) -> Block | None:
        """The outermost block of a path in either direction."""
        found = filter(None, (self.path(first, second), self.path(second, first)))
        return min(found, key=lambda block: block.start, default=None)

    def around(self, op: Op) -> tuple[Position, Position]:
        """A range that holds every op with a path to or from `op`, the barriers at its ends included."""
        ends = [next(reversed(self._reach(op, forwards).values())) for forwards in (True, False)]
        outer = min(ends, key=lambda statement: statement.block.start)
        block = outer.block
        if block is self.kernel.body and not self.kernel.is_entry:
            return block.start, block.stop
        before, after = self._stop(outer, False), self._stop(outer, True)
        return before.before if before else block.start, after.end if after else block.stop


class Races:
    """Questions about one kernel. What they assume about overlapping arguments goes into `proof`."""

    def __init__(self, proof: Proof, kernel: Kernel) -> None:
        self.proof = proof
        self.graph = proof.graph
        self.kernel = kernel
        self._intervals = {level: Intervals(kernel, level) for level in (Level.GRID, Level.WORKGROUP)}

    def intervals(self, buffer: Buffer) -> Intervals:
        return self._intervals[min(threads.level_of(self.graph, self.kernel, buffer), Level.WORKGROUP)]

    def is_shared(self, buffer: Buffer, among: Level) -> bool:
        return threads.is_shared(self.graph, self.kernel, buffer, among)

    def scope(self, first: Placed, second: Placed, among: Level) -> Block | None:
        """The block in one run of which both may happen at once. Workgroups never wait for each other."""
        if among is Level.WORKGROUP:
            return self.kernel.body
        return self.intervals(first.region.root).common(first.at, second.at)

    def neighbours(self, one: Placed, among: Level) -> Iterator[Access]:
        """The accesses that may conflict with `one`, and some that do not."""
        start, stop = self.kernel.body.start, self.kernel.op.end
        if among is Level.THREAD:
            start, stop = self.intervals(one.region.root).around(one.at)
        # The footprint is one thread's, so it cannot narrow the search.
        found = self.graph.touching(one.region.root.region, start, stop, writes=not one.access.writes)
        return (access for access in found if not access.frees)

    def conflict(self, first: Placed, second: Placed, among: Level, scope: Block) -> Race | None:
        """Whether different threads, or workgroups, may touch one element through these, and one of them write it."""
        if not (first.access.writes or second.access.writes):
            return None
        if not (self.is_shared(first.region.root, among) and self.is_shared(second.region.root, among)):
            return None
        if not self.meet(first.region, second.region, among, scope, (first.at, second.at)):
            return None
        write, other = (first, second) if first.access.writes else (second, first)
        return Race(write.access, other.access, among)

    def meet(self, first: Region, second: Region, among: Level, scope: Block, at: tuple[Op, Op]) -> bool:
        ids = self.kernel.identity(among, *at)
        if ids == []:
            return False
        if first.root is not second.root:
            # Workgroups raced on overlapping arguments before as well, so nothing is assumed for them.
            return (self.proof if among is Level.THREAD else Proof(self.graph)).clash(first, second, scope)
        try:
            return threads.meet(self.kernel, among, ids, first, second, scope)
        except polyhedra.OverBudget:
            self.proof.gave_up = True
            return True

    def in_input(self, buffer: Buffer, vanishing: Access | None = None) -> Race | None:
        """Accesses to `buffer` whose order decides what a thread sees, though no barrier fixes it.

        A proof that follows the order of the text would lean on that order. The write `vanishing` may be overwritten
        by others at any time.
        """
        if buffer in self.kernel.race_free:
            return None
        own = self.graph.touching(buffer.region, self.kernel.body.start, self.kernel.op.end, writes=True)
        writes = [placed(access) for access in own if not access.frees and access.root is not self.graph.world.root]
        asked = 0
        for among in (level for level in LEVELS if self.is_shared(buffer, level)):
            for write in writes:
                for other in map(placed, self.neighbours(write, among)):
                    if buffer not in (write.region.root, other.region.root) and not self._may_be(write, other, buffer):
                        continue
                    if vanishing in (write.access, other.access) and not (write.access.reads or other.access.reads):
                        continue
                    if (asked := asked + 1) > _MAX_PAIRS:
                        self.proof.gave_up = True
                        return Race(write.access, other.access, among)
                    scope = self.scope(write, other, among)
                    harmful = scope and not self._is_harmless(write.access, other.access, among)
                    if scope and harmful and (race := self.conflict(write, other, among, scope)):
                        return race
        if not vanishing:
            self.kernel.race_free.add(buffer)
        return None

    def _may_be(self, first: Placed, second: Placed, buffer: Buffer) -> bool:
        return any(self.graph.overlapping(one.region.root, buffer) is None for one in (first, second))

    def _is_harmless(self, write: Access, other: Access, among: Level) -> bool:
        kernel = self.kernel
        if other.root is self.graph.world.root and not other.opaque:  # A wait only ends what an earlier op began.
            return True
        if kernel.loops_around(write.op.block, among) != kernel.loops_around(other.op.block, among):
            return among is Level.THREAD  # A loop over threads starts and ends for all of them together.
        if not self.is_collective(write, among):
            return False
        if write.op is other.op:
            return True
        # Whoever reads has written the same values before.
        is_earlier = write.op.end < other.op.pos and write.op.block.encloses(other.op.block)
        is_constant = write.covers and not write.reads
        return is_earlier and is_constant and not other.writes and contains(write.region, other.region)

    def is_collective(self, write: Access, among: Level) -> bool:
        """Whether an op is the same work for all, which they either repeat or will be made to share."""
        accesses = [*write.op.accesses, *([write.copy.read] if write.copy else ())]
        if write.opaque or (write.reads and not write.op.regions):
            return False
        return all(threads.is_uniform(self.kernel, access.region, among) for access in accesses)
