"""Tensors that are more than values, because some op may keep, write or free the buffer behind them.

The bufferizer does not see what becomes of a buffer after a `to_buffer` or a `dealloc_tensor`. So results depend on
which other tensors share that buffer, and no rule may change that.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from copyelim.ir.nodes import Op, Value
from copyelim.ops.signatures import UNMODELLED
from copyelim.tensor import ops

_BRANCHES = ("cf.br", "cf.cond_br", "cf.switch")


def may_expose(op: Op) -> bool:
    """Whether the op takes a tensor, and is not known to treat it as a value. A call is as good as its callee."""
    pending, seen = [op], set[Op]()
    for user in pending:
        if not any(map(ops.is_tensor, user.operands)) or _takes_values(user):
            continue
        if not (callee := _callee(user)):
            return True
        if callee not in seen:
            seen.add(callee)
            pending += callee.walk()
    return False


def exposed_by(users: Iterable[Op]) -> dict[Value, Op]:
    """Each tensor that may share a buffer with an operand of one of the ops, and that op."""
    found = {tensor: user for user in users for tensor in filter(ops.is_tensor, user.operands)}
    pending = list(found)
    for tensor in pending:
        for other in _neighbours(tensor):
            if ops.is_tensor(other) and other not in found:
                found[other] = found[tensor]
                pending.append(other)
    return found


def _takes_values(op: Op) -> bool:
    if ops.computes_values(op) or ops.is_store(op) or op.name in (ops.MATERIALIZE, ops.ALLOCATE, *_BRANCHES):
        return True
    is_return = op.name.endswith(".return") and ops.is_function(op.block.owner)
    return is_return or (op.kind != UNMODELLED and op.name.startswith(("scf.", "affine.")))


def _callee(call: Op) -> Op | None:
    """The function with a body that a `func.call` names."""
    if call.name != "func.call":
        return None
    name = call.attrs["callee"].removeprefix("@").strip('"')
    named = (op for op in ops.function_of(call).block if op.attrs.get("sym_name") == f'"{name}"')
    return next((op for op in named if any(op.blocks())), None)


def _neighbours(tensor: Value) -> Iterator[Value]:
    """The values that one op may put in the same buffer."""
    op = ops.definer(tensor)
    if not ops.is_function(op):
        yield from [op.operands[tensor.index - len(op.results)]] if ops.is_structured(op) else _passing_through(op)
    elif tensor.block is not op.body:
        yield from (
            value for block in op.blocks() if block.terminator.successors for value in block.terminator.operands
        )
    for user, index in ops.uses(tensor):
        if ops.only_reads(user, index):
            continue
        if ops.is_structured(user):
            yield user.results[index - len(user.operands)]
        elif user.successors:
            yield from (argument for block in user.successors for argument in block.args)
        elif user.name == ops.PARALLEL_INSERT or user.next:
            yield from _passing_through(user)
        elif not ops.is_function(user.block.owner):
            yield from _passing_through(user.block.owner)


def _passing_through(op: Op) -> Iterator[Value]:
    yield from (operand for index, operand in enumerate(op.operands) if not ops.only_reads(op, index))
    yield from op.results
    for block in op.blocks():
        yield from block.args
        yield from block.last.operands if block.last else ()
