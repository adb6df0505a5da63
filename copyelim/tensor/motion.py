"""Move the ops that make a value up to where it is needed."""

from __future__ import annotations

import re

from copyelim.ir.nodes import Op, Value, defined_before, walk_between
from copyelim.tensor import memory, ops
from copyelim.tensor.reasons import OVERLAP, Blocked
from copyelim.tensor.slices import meaning
from copyelim.tensor.work import Work

_MOST_OPS = 48
_HARMLESS = memory.VIEWS | ops.VIEWS | {ops.EMPTY, ops.ALLOCATE, ops.FILL, ops.SUBSPAN}
_CLAIMS = ("memref.cast", "memref.assume_alignment")
"""These state something of a memref that its shape does not show."""
_SCALAR = re.compile(r"(arith|index|affine)\.(?!.*(div|rem|load|store|for|if|parallel))|(tensor|memref)\.dim$")
_DIVIDES_BY_VARIABLE = re.compile(r"\b(floordiv|ceildiv|mod) (?![1-9])")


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
        if not _is_total(op):
            require_no_guard(work, before, op)
        moving[op] = None
        pending += ops.captured(op)
    for op in sorted(moving, key=lambda op: op.pos):
        if not work.unit.holds(op):
            raise Blocked
        work.edits.move(op, before)


def require_no_guard(work: Work, first: Op, last: Op) -> None:
    """Check that no op from `first` to `last` may stop the program: an assertion, a call or an unknown op."""
    for op in walk_between(first, last):
        if op is not last and memory.touched(op) is None and not memory.checks_element(op):
            guard = "the assertion" if op.name == "cf.assert" else f"`{work.source.op_name(op)}`"
            raise Blocked(f"the write cannot move above {guard} at {work.source.where(op)}", OVERLAP, op)


def _is_total(op: Op) -> bool:
    """Whether the op is defined for all operands that it may get, so that it needs no guard."""
    if op.name in ("tensor.dim", "memref.dim"):
        return ops.shaped(op.operands[0].type).plain and isinstance(meaning(op.operands[1]), int)
    if op.name.startswith("affine."):
        return op.kind in ("affine.apply", "affine.min", "affine.max") and not _DIVIDES_BY_VARIABLE.search(op.raw)
    if op.name in (ops.FILL, ops.COLLAPSE) or _SCALAR.match(op.kind):
        return True
    types = [ops.shaped(value.type) for value in (*op.operands, *op.results) if not isinstance(meaning(value), int)]
    return op.kind not in _CLAIMS and all(type_.plain and None not in type_.shape for type_ in types)


def _is_harmless(op: Op) -> bool:
    """Whether the op touches no elements that others can see, so it may pass any other."""
    if op.name in (ops.FILL, ops.ALLOCATE):
        return all(ops.is_blank(operand) for operand in filter(ops.is_tensor, op.operands))
    if op.kind in _HARMLESS or op.kind in memory.ALLOCATIONS or op.kind == "memref.get_global":
        return op.name != memory.RESHAPE
    return bool(_SCALAR.match(op.kind)) and memory.touched(op) == [] and not any(map(ops.is_tensor, op.results))


def _has_no_effects(first: Op, last: Op) -> bool:
    return all(memory.touched(op) == [] or memory.checks_element(op) for op in walk_between(first, last))


def _too_late(work: Work, value: Value, before: Op) -> Blocked:
    source = work.source
    message = f"{source.name(value)} is not available yet when {source.where(before)} computes the source"
    return Blocked(message, at=value.op)
