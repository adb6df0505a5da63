"""Whether a temporary's live range and its host can share memory.

Walk the statements of the range, keeping the writes that only one of the two would have seen. A read by the other
side that overlaps such a write is a conflict. A copy between the two brings them level again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from copyelim.alias.access import Access, Copy
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import is_fixed_in
from copyelim.alias.liveness import reader_after
from copyelim.alias.overlap import Cover, Proof, contains, may_flow
from copyelim.alias.region import Region
from copyelim.ir.nodes import Op
from copyelim.ops.kernel import mapped_level
from copyelim.ops.memref import is_plain_free
from copyelim.ops.registry import control
from copyelim.passes.guard import MAX_PAIRS
from copyelim.passes.merge.web import Web

_Placed = tuple[Access, Region]


class Conflict(NamedTuple):
    """After the merge, `reader` would see `write`, or would run at the same time."""

    write: Access
    reader: Op
    read: Access | None = None
    loop: Op | None = None
    """The parallel loop whose iterations would race."""


@dataclass
class Sharing:
    """One attempt to put a web into a host region."""

    proof: Proof
    web: Web
    host: Region
    moved: dict[Access, Region]
    """Where each access of the web would land."""
    levelling: Collection[Copy]
    """The copies that would move elements onto themselves."""
    hoisted: Collection[Op]
    """Statements that will have run before the web starts."""
    sunk: list[Op] = field(default_factory=list)
    """Frees of the host that must wait for the web's end."""
    leaves_changes: bool = False
    """Whether the host ends up with values that it did not get before."""
    too_many_arguments: bool = False
    """Whether the search was given up, because no guard could test all the arguments in the range."""

    def conflict(self) -> Conflict | None:
        return self._within_range() or self._between_iterations()

    @property
    def writes(self) -> bool:
        return any(access.writes and access.copy not in self.levelling for access in self.moved)

    def _within_range(self) -> Conflict | None:
        proof, block = self.proof, self.web.block
        unseen: tuple[dict[Region, tuple[Access, Cover]], ...] = {}, {}
        """Writes by the temporary that the host must not see, and the reverse."""
        for statement, sides in self._statements():
            if conflict := self._within_statement(statement, *sides):
                return conflict
            for side, others in zip(sides, reversed(unseen), strict=True):
                for read, region in side:
                    for written, (write, _) in others.items() if read.reads else ():
                        if proof.clash(written, region, block):
                            return Conflict(write, read.op, read)
            for side, others in zip(sides, reversed(unseen), strict=True):
                self._overwrite(side, others)
            for side, own in zip(sides, unseen, strict=True):
                for write, region in side:
                    if write.writes and write.copy not in self.levelling:
                        own[region] = write, Cover(proof, region if region.root is self.host.root else self.host, block)
        self.leaves_changes = bool(unseen[0])
        return None if self.sunk else self._afterwards(unseen[0])

    def _statements(self) -> Iterator[tuple[Op, tuple[list[_Placed], list[_Placed]]]]:
        """In order, the accesses of each statement to the temporary and to the host."""
        web, graph = self.web, self.proof.graph
        found: dict[Op, tuple[list[_Placed], list[_Placed]]] = {}
        for access, region in self.moved.items():
            found.setdefault(web.block.statement(access.op), ([], []))[0].append((access, region))
        arguments: set[Buffer] = set()
        stop = max([web.stop.end, *(copy.op.end for copy in self.levelling)])
        for access in graph.touching(self.host, web.start.before, stop, writes=not self.writes):
            statement = web.block.statement(access.op)
            if access in self.moved or statement in self.hoisted:
                continue
            if access.root is self.host.root:
                if is_plain_free(statement) and access.root.is_local and web.stop.next:
                    self.sunk.append(statement)
                    continue
                if not self.proof.clash(self.host, access.region, web.block):
                    continue
            elif (pairs := graph.overlapping(self.host.root, access.root)) == []:
                continue
            elif pairs:
                arguments.add(access.root)
                if len(arguments) > MAX_PAIRS:
                    self.too_many_arguments = True
                    return iter(())
            found.setdefault(statement, ([], []))[1].append((access, access.region))
        return iter(sorted(found.items(), key=lambda item: item[0].pos))

    def _within_statement(self, statement: Op, guests: list[_Placed], hosts: list[_Placed]) -> Conflict | None:
        for access, region in hosts:
            if access.frees and self.proof.clash(self.host, region, self.web.block):
                return Conflict(access, self.web.accesses[-1].op, self.web.accesses[-1])
        for writers, others in ((guests, hosts), (hosts, guests)) if guests and hosts else ():
            for write, written in writers:
                if not write.writes or write.copy in self.levelling:
                    continue
                for other, region in others:
                    vanishes = other.writes and other.copy in self.levelling
                    if not vanishes and may_flow(self.proof, write, written, other, region, statement.block):
                        return Conflict(write, other.op, other)
        return None

    def _overwrite(self, side: list[_Placed], others: dict[Region, tuple[Access, Cover]]) -> None:
        """Forget the other side's writes that this side has now written over."""
        for write, region in side:
            if not write.covers or not others:
                continue
            if write.op.block is self.web.block and contains(region, self.host):
                others.clear()
            for written in [written for written, (_, cover) in others.items() if cover.add(write, region)]:
                del others[written]

    def _afterwards(self, changes: dict[Region, tuple[Access, Cover]]) -> Conflict | None:
        """What the temporary has left in the host must be dead."""
        block = self.web.block
        if len(changes) > 8 or not all(_is_fixed(region, self) for region in changes):
            changes = {self.host: next(iter(changes.values()))}
        for region, (write, _) in changes.items():
            if reader := reader_after(self.proof, region, block, self.web.stop.end):
                return Conflict(write, reader.op, reader.access)
        return None

    def _between_iterations(self) -> Conflict | None:
        """The temporary was private to an iteration of each parallel loop around it. So must the host region be."""
        graph, block = self.proof.graph, self.web.block
        # A choice that is made in each iteration may still pick a buffer that they all share.
        names = (self.host.root, *(graph.leaves(self.host.root) if self.writes else ()))
        outermost = min(map(graph.scope, names), key=lambda scope: scope.start)
        while block is not outermost and block is not graph.function.body:
            loop, block = block.parent, block.parent.block
            if not control(loop).parallel or loop in graph.kernels or mapped_level(loop):  # See `races`.
                continue
            # Overlapping arguments raced before as well, so the assumptions of this proof are dropped.
            proof = Proof(graph)
            for access in graph.touching(self.host, loop.pos, loop.end, writes=not self.writes):
                if proof.clash(self.host, access.region, block, loop):
                    return Conflict(self.web.accesses[0], access.op, access, loop)
        return None


def _is_fixed(region: Region, sharing: Sharing) -> bool:
    return all(is_fixed_in(expr, sharing.web.block) for expr in (region.offset, *region.sizes))
