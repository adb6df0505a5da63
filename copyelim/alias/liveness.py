"""Follow a region's contents forwards to who reads them, and backwards to who wrote them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Cover, Proof
from copyelim.alias.region import Region
from copyelim.ir.nodes import Block, Op, Position, defined_before
from copyelim.ops.registry import control

_NEAREST_WRITES = 16


class Reader(NamedTuple):
    """An op that may see a value. Without an access, it hands the buffer on to where we cannot follow."""

    op: Op
    access: Access | None = None


class Writer(NamedTuple):
    """A write that may reach a point: from earlier in `scope`, or else from an earlier iteration of `loop`."""

    access: Access
    scope: Block
    loop: Op | None = None


def by_statement(accesses: Iterable[Access], block: Block) -> Iterator[tuple[Op, list[Access]]]:
    """Group ordered accesses by the op of `block` that holds them."""
    for statement, group in itertools.groupby(accesses, lambda access: block.statement(access.op)):
        yield statement, list(group)


def reader_after(proof: Proof, region: Region, block: Block, start: Position) -> Reader | None:
    """Who may read what `region` holds at position `start` of `block`. None means that it is dead there."""
    graph, root = proof.graph, region.root
    body = graph.function.body
    if root.origin in (Origin.ARGUMENT, Origin.GLOBAL) and not any(root.writes.near(region, start, body.stop)):
        return Reader(next(iter(graph.returns), body.terminator))
    while True:
        cover = Cover(proof, region, block)
        for _, accesses in by_statement(graph.touching(region, start, block.stop), block):
            for access in accesses:
                if access.reads and _sees(proof, access, region, block, start):
                    return Reader(access.op, access)
            if any(cover.add(access) or _ends(access, root, block) for access in accesses):
                return None
        if _is_outermost(graph, root, block):
            return Reader(block.terminator) if _outlives(graph, root, block) else None
        parent = block.parent
        if control(parent).repeats:
            for access in graph.touching(region, parent.before, parent.end):
                if access.reads and _sees(proof, access, region, parent.block, parent.pos, parent):
                    return Reader(access.op, access)
        block, start = parent.block, parent.end


def _sees(proof: Proof, read: Access, region: Region, scope: Block, start: Position, loop: Op | None = None) -> bool:
    if read.root is region.root and is_rewritten(proof, read, scope, start):
        return False
    return proof.clash(region, read.region, scope, loop, ordered=True)


def _ends(access: Access, root: Buffer, block: Block) -> bool:
    return access.frees and access.covers and access.root is root and access.op.block is block


def _is_outermost(graph: Graph, root: Buffer, block: Block) -> bool:
    """Whether the buffer's name means nothing, or other memory, outside one run of `block`."""
    if block is graph.function.body:
        return True
    if block is not graph.scope(root):
        return False
    # A value of one block of a control-flow graph can be used in its siblings.
    items = root.accesses.items
    return not block.is_unordered or not items or (block.start < items[0].op.pos <= items[-1].op.pos <= block.stop)


def _outlives(graph: Graph, root: Buffer, block: Block) -> bool:
    """Whether the buffer can still be reached after the end of its outermost block."""
    if not root.is_local or root.escape or (block.is_unordered and root in graph.flows):
        return True
    made = root.value.op or root.value.block.first
    assert made
    for choice in graph.choices(root):
        inside = block.encloses(choice.value.block) and not defined_before(choice.value, made)
        if not inside and block is not graph.function.body:
            return True
    return False


def is_rewritten(proof: Proof, read: Access, scope: Block, start: Position) -> bool:
    """Whether all that `read` sees was written after `start`, in the same run of `scope`."""
    op = read.op
    while True:
        block = op.block
        cover = None
        writes = read.root.writes.near(read.region, max(start, block.start), op.pos, backwards=True)
        for write in itertools.islice(writes, _NEAREST_WRITES):
            if write.covers and write.op is not op:
                cover = cover or Cover(proof, read.region, block)
                if cover.add(write):
                    return True
        if block is scope:
            return False
        op = block.parent


def writers_before(proof: Proof, region: Region, op: Op) -> Iterator[Writer]:
    """The writes and frees that may have touched `region` before `op` runs, nearest first.

    The caller stops where earlier ones no longer matter. If there is none, the buffer is as it first was.
    """
    graph = proof.graph
    while True:
        block = op.block
        for access in graph.touching(region, block.start, op.pos, writes=True, backwards=True):
            if access.op is not op and proof.clash(access.region, region, block):
                yield Writer(access, block)
        if _is_outermost(graph, region.root, block):
            return
        op = block.parent
        if control(op).repeats:
            for access in graph.touching(region, op.before, op.end, writes=True):
                if proof.clash(access.region, region, op.block, op, ordered=True):
                    yield Writer(access, op.block, op)


def write_between(proof: Proof, region: Region, first: Op, second: Op) -> Access | None:
    """A write to `region` that may run between `first` and `second`, which is in the same block or inside it."""
    scope = first.block
    statement = scope.statement(second)
    repeats, inner = False, second
    while inner is not statement:
        inner = inner.block.parent
        repeats = repeats or control(inner).repeats
    for access in proof.graph.touching(region, first.end, statement.end if repeats else second.pos, writes=True):
        if access.op is not second and proof.clash(access.region, region, scope):
            return access
    return None
