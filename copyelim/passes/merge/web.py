"""The live range of the value that a temporary holds at a copy: the accesses that must move together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.liveness import Reader, by_statement, is_rewritten, reader_after, writers_before
from copyelim.alias.overlap import Cover, Proof, may_flow
from copyelim.alias.region import Region
from copyelim.ir.nodes import Block, Op, Position


@dataclass(slots=True)
class Web:
    """Accesses, in order, that see no value written by any other access, and whose values no other access sees."""

    block: Block
    accesses: list[Access]

    @property
    def start(self) -> Op:
        first = self.accesses[0]
        # Nothing may be hoisted to between the two halves of a vector copy.
        return self.block.statement(first.copy.read.op if first.copy else first.op)

    @property
    def stop(self) -> Op:
        return self.block.statement(self.accesses[-1].op)


def later_uses(proof: Proof, region: Region, op: Op) -> Iterator[Access | Reader]:
    """The accesses after `op` that belong with what `region` holds there. Then any reader outside the block."""
    block, root, graph = op.block, region.root, proof.graph
    pending: list[Access] = []
    """Accesses that start a new value, unless a later read sees both them and the old one."""
    cover, since = Cover(proof, region, block), op.end
    for statement, group in by_statement(graph.touching(region, op.end, block.stop), block):
        accesses = [access for access in group if not access.frees and proof.clash(region, access.region, block)]
        if any(access.reads and not _is_own(proof, access, root, block, since) for access in accesses):
            fresh = _fresh_writes(proof, statement, accesses)
            yield from pending
            yield from (access for access in accesses if access not in fresh)
            pending, accesses = [], fresh
            cover, since = Cover(proof, region, block), statement.before if fresh else statement.end
        pending += accesses
        if any(cover.add(access) for access in accesses):
            return
    ends_here = root.is_local and block is graph.scope(root) and not block.is_unordered and root not in graph.flows
    if not ends_here and (reader := reader_after(proof, region, block, block.stop)):
        yield reader


def earlier_uses(proof: Proof, region: Region, op: Op) -> Iterator[Access | Op]:
    """Backwards from `op`, the accesses that belong with what `region` holds there. Then any writer elsewhere."""
    block, root = op.block, region.root
    cover = Cover(proof, region, block)
    for statement, group in by_statement(proof.graph.touching(region, block.start, op.before, backwards=True), block):
        accesses = [access for access in group if not access.frees and proof.clash(region, access.region, block)]
        fresh = _fresh_writes(proof, statement, accesses)
        if fresh and any(map(Cover(proof, region, block).add, fresh)):
            yield from fresh
            return
        yield from accesses
        if any(access.reads and not _is_own(proof, access, root, block, statement.before) for access in accesses):
            cover = Cover(proof, region, block)
        elif any(cover.add(access) for access in accesses):
            return
    assert block.first
    if outside := next(writers_before(proof, region, block.first), None):
        yield outside.access.op
    elif root.origin is not Origin.ALLOCATED:
        yield root.value.op or proof.graph.function


def _is_own(proof: Proof, read: Access, root: Buffer, block: Block, since: Position) -> bool:
    """Whether a read sees only what has been written after `since`."""
    return read.root is root and is_rewritten(proof, read, block, since)


def _fresh_writes(proof: Proof, statement: Op, accesses: list[Access]) -> list[Access]:
    """The writes of a single op that never reads them back. They can go to another buffer than its reads."""
    writes = [access for access in accesses if access.writes]
    if not all(access.op is statement and not access.reads for access in writes):
        return []
    pairs = ((write, read) for write in writes for read in accesses if read.reads)
    return [] if any(may_flow(proof, w, w.region, r, r.region, statement.block) for w, r in pairs) else writes
