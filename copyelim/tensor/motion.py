"""Move the ops that make a value up to where it is needed."""

from __future__ import annotations

import re

from copyelim.ir.nodes import Op, Value, defined_before, walk_between
from copyelim.tensor import memory, ops
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.work import Work

_MOST_OPS = 48
_HARMLESS = memory.VIEWS | ops.VIEWS | {ops.EMPTY, ops.ALLOCATE, ops.FILL, ops.SUBSPAN}
_SCALAR = re.compile(r"(arith|index|affine)\.(?!.*(div|rem|load|store|for|if|parallel))|(tensor|memref)\.dim$")


def hoist(work: Work, value: Value, before: Op) -> None:
    """Make `value` available just above `before`."""
    moving: dict[Op, None] = {}
    pending = [value]
    while pending:
        needed = pending.pop()
        op = needed.op
        if defined_before(needed, before) or op in moving:
            continue
        if not op or op is before or op.block is not before.block or len(moving) == _MOST_OPS:
            raise _too_late(work, value, before)
        if not _is_harmless(op) and not (ops.is_pure(op) and _has_no_effects(before, op)):
            raise _too_late(work, value, before)
        moving[op] = None
        pending += ops.captured(op)
    for op in sorted(moving, key=lambda op: op.pos):
        if not work.unit.holds(op):
            raise Blocked
        work.edits.move(op, before)


def _is_harmless(op: Op) -> bool:
    """Whether the op touches no elements that others can see, so it may pass any other."""
    if op.name in (ops.FILL, ops.ALLOCATE):
        return all(ops.is_blank(operand) for operand in filter(ops.is_tensor, op.operands))
    if op.kind in _HARMLESS or op.kind in memory.ALLOCATIONS or op.kind == "memref.get_global":
        return op.name != "memref.reshape"
    return bool(_SCALAR.match(op.kind)) and memory.touched(op) == [] and not any(map(ops.is_tensor, op.results))


def _has_no_effects(first: Op, last: Op) -> bool:
    return all(
        memory.touched(op) == [] or (op.name == "cf.assert" and op.block.owner.name.startswith("linalg."))
        for op in walk_between(first, last)
    )


def _too_late(work: Work, value: Value, before: Op) -> Blocked:
    source = work.source
    message = f"{source.name(value)} is not available yet when {source.where(before)} computes the source"
    return Blocked(message, at=value.op)
