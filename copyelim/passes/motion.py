"""Whether ops can run earlier in their block."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from copyelim.alias.access import Access
from copyelim.alias.buffer import Origin
from copyelim.alias.expr import at_most
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.region import Region
from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.ir.types import memref
from copyelim.ops.registry import CONTROL, MAY_TRAP, MOVABLE


def definitions(values: Iterable[Value], start: Op, clone: Op | None = None) -> list[Op] | None:
    """The ops to hoist, in order, so that `values` exist before `start`. None if one of them cannot move.

    `clone` is a copy that makes its own target. Only that allocation would move.
    """
    found: set[Op] = set()
    pending = list(values)
    while pending:
        value = pending.pop()
        op = value.op
        if defined_before(value, start) or op in found or _is_in_sibling_block(value, start):
            continue
        if not op or op.block is not start.block or (op.kind not in MOVABLE and op is not clone):
            return None
        found.add(op)
        if op is not clone or None in memref(value.type).shape:
            pending += op.operands
    return sorted(found, key=lambda op: op.pos)


def _is_in_sibling_block(value: Value, start: Op) -> bool:
    """A value from another block of a control-flow graph dominates all of a block that uses it."""
    block = value.block
    return any(start.block.encloses(user.block) for user in value.users) and not start.block.encloses(block)


def abort_between(graph: Graph, start: Op, stop: Op) -> Op | None:
    """An op from `start` on, and before `stop`, that may end the program."""
    return next((access.op for access in graph.aborts.between(start.before, stop.before)), None)


def is_surely_valid(region: Region, hoists: Iterable[Op]) -> bool:
    """Whether touching `region` is harmless even in a run that a failed check is about to end."""
    root = region.root
    if root.origin is not Origin.ALLOCATED or not region.exact or any(op.kind in MAY_TRAP for op in hoists):
        return False
    return all(
        at_most(0, first) and at_most(0, count) and at_most(first + (count - 1) * step + 1, size)
        for (first, count, step), size in zip(region.box or (), root.region.sizes, strict=True)
    )


def statement(graph: Graph, op: Op, start: Op, hoisted: Collection[Op]) -> list[Op] | None:
    """The ops to hoist so that `op`, which only fills and copies, runs before `start` with the same effect."""
    inside = list(op.walk())
    accesses = [access for inner in inside for access in inner.accesses]
    if op is start or op.results or not all(_only_moves_data(access, op) for access in accesses):
        return None
    if not all(inner.accesses or inner.kind in MOVABLE or _is_control_flow(inner) for inner in inside):
        return None
    outside = [value for inner in inside for value in inner.operands if not op.pos < value.block.start < op.end]
    hoists = definitions(outside, start)
    if hoists is None:
        return None
    moved = [*hoists, *inside]
    if abort_between(graph, start, op) and not all(is_surely_valid(access.region, moved) for access in accesses):
        return None
    proof = Proof(graph, strict=True)
    for access in accesses:
        for other in graph.touching(access.region, start.before, op.before, writes=not access.writes):
            if op.block.statement(other.op) not in hoisted and proof.clash(access.region, other.region, op.block):
                return None
    return [*hoists, op]


def _is_control_flow(op: Op) -> bool:
    return op.kind in CONTROL or op is op.block.last


def _only_moves_data(access: Access, statement: Op) -> bool:
    copy = access.copy
    return access.fill is not None or bool(copy and statement.encloses(copy.read.op) and statement.encloses(copy.op))
