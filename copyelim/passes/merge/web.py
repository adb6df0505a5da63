"""The live range of the value that a temporary holds at a copy: the accesses that must move together."""

from __future__ import annotations

from dataclasses import dataclass

from copyelim.alias.access import Access
from copyelim.alias.liveness import Reader, by_statement, is_rewritten, reader_after, writers_before
from copyelim.alias.overlap import Cover, Proof
from copyelim.alias.region import Region
from copyelim.ir.nodes import Block, Op


@dataclass(slots=True)
class Web:
    """Accesses, in order, that see no value written by any other access, and whose values no other access sees."""

    block: Block
    accesses: list[Access]

    @property
    def start(self) -> Op:
        return self.block.statement(self.accesses[0].op)

    @property
    def stop(self) -> Op:
        return self.block.statement(self.accesses[-1].op)


def later_uses(proof: Proof, region: Region, op: Op) -> list[Access] | Reader:
    """The accesses after `op` that belong with what `region` holds there, or a reader outside the block."""
    block = op.block
    found: list[Access] = []
    pending: list[Access] = []
    """Accesses that start a new value, unless a later read sees both them and the old one."""
    cover, since = Cover(proof, region, block), op.end
    for statement, group in by_statement(proof.graph.touching(region, op.end, block.stop), block):
        accesses = [access for access in group if not access.frees and proof.clash(region, access.region, block)]
        if any(access.reads and not is_rewritten(proof, access, block, since) for access in accesses):
            fresh = _fresh_writes(statement, accesses)
            found += [*pending, *(access for access in accesses if access not in fresh)]
            pending, accesses = [], fresh
            cover, since = Cover(proof, region, block), statement.before if fresh else statement.end
        pending += accesses
        if any(cover.add(access) for access in accesses):
            return found
    if block is proof.graph.scope(region.root) and region.root not in proof.graph.flows and block.parent is block.owner:
        return found
    return reader_after(proof, region, block, block.stop) or found


def earlier_uses(proof: Proof, region: Region, op: Op) -> list[Access] | Access:
    """The accesses before `op` that belong with what `region` holds there, or a write outside the block."""
    block = op.block
    found: list[Access] = []
    cover = Cover(proof, region, block)
    for statement, group in by_statement(proof.graph.touching(region, block.start, op.before, backwards=True), block):
        accesses = [access for access in group if not access.frees and proof.clash(region, access.region, block)]
        fresh = _fresh_writes(statement, accesses)
        if fresh and any(map(Cover(proof, region, block).add, fresh)):
            return (found + fresh)[::-1]
        found += accesses
        if any(access.reads and not is_rewritten(proof, access, block, statement.before) for access in accesses):
            cover = Cover(proof, region, block)
        elif any(cover.add(access) for access in accesses):
            return found[::-1]
    assert block.first
    outside = next(writers_before(proof, region, block.first), None)
    return outside.access if outside else found[::-1]


def _fresh_writes(statement: Op, accesses: list[Access]) -> list[Access]:
    """The writes of a single op that reads through none of them. They can go to another buffer than its reads."""
    writes = [access for access in accesses if access.writes]
    return writes if all(access.op is statement and not access.reads for access in writes) else []
