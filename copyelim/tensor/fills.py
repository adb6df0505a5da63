"""Tensors that are as cheap to make again as to copy: fills, splat constants and broadcasts."""

from __future__ import annotations

import re

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops
from copyelim.tensor.build import Builder
from copyelim.tensor.ops import shaped
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.snapshots import require_unchanged
from copyelim.tensor.work import Work

_SPLAT = re.compile(r"dense<([-+.\w]+)> : tensor<.*")


def filler(tensor: Value) -> Op | None:
    """The op that can make the tensor again in any destination."""
    op = tensor.op
    if op and _is_broadcast(op):
        return op
    while op and op.name in ops.VIEWS:
        op = op.operands[0].op
    return op if op and shaped(tensor.type).plain and _is_uniform(op) else None


def fill_again(work: Work, op: Op, destination: Value, before: Op) -> Value:
    """Give `destination` the contents that a `filler` makes."""
    build = Builder(work, before)
    work.require_modelled(op)
    if op.name != ops.FILL and not _is_broadcast(op) and work.has_foreign_attribute(op):
        raise Blocked
    if _is_broadcast(op):
        if _input_may_change(work, op, before) or not work.source.can_repeat(work.module.text_of(op), before.block):
            raise Blocked
        return build.repeat(op, destination)
    if op.name == "arith.constant":
        element, literal = shaped(op.result.type).element, _SPLAT.sub(r"\1", op.attrs["value"])
        scalar = build.constant(literal if element == "i1" else f"{literal} : {element}", element)
        return build.fill(scalar, destination)
    if op.name == ops.FILL:
        return build.repeat(op, destination)
    return build.fill(_scalar(op), destination)


def _input_may_change(work: Work, op: Op, before: Op) -> bool:
    memory, tensor = work.module.memory(before), op.operands[0]
    backing = memory.backing(tensor)
    work.require_values(tensor)
    require_unchanged(work.source, memory, tensor, op.results, op)
    return backing is not None and memory.first_access(backing, op, ops.statement(op.block, before)) is not None


def _scalar(op: Op) -> Value:
    if op.name == "tensor.splat" or ops.forwards_input(op):
        return op.operands[0]
    return op.body.terminator.operands[0]


def _is_uniform(op: Op) -> bool:
    if op.name == "arith.constant":
        return _SPLAT.fullmatch(op.attrs["value"]) is not None
    if op.name == "tensor.splat":
        return True
    if len(op.results) != 1 or not (op.name == "tensor.generate" or _writes_all(op)):
        return False
    if ops.forwards_input(op):
        return op.operands[0].type == shaped(op.result.type).element
    return op.body.first is op.body.last and not op.encloses(ops.definer(_scalar(op)))


def _is_broadcast(op: Op) -> bool:
    if op.name not in ("linalg.broadcast", "linalg.generic") or not ops.forwards_input(op):
        return False
    source, result = (shaped(operand.type) for operand in op.operands)
    if not source.plain or not _writes_all(op):
        return False
    # A transposition costs more than a copy.
    loops, subscripts = next(iter(ops.indexing_maps(op)), ([], []))
    in_order = subscripts == [loop for loop in loops if loop in subscripts]
    return in_order and len(source.shape) < len(result.shape)


def _writes_all(op: Op) -> bool:
    return bool(op.regions) and ops.is_structured(op) and ops.overwrites(op, len(op.operands) - 1)
