"""Tensors that are more than values, because some op may keep, write or free the buffer behind them.

The bufferizer does not see what becomes of a buffer after a `to_buffer` or a `dealloc_tensor`. So results depend on
which other tensors share that buffer, and no rule may change that.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from copyelim.ir.nodes import Op, Value
from copyelim.ops.signatures import UNMODELLED
from copyelim.tensor import ops

_BRANCHES = ("cf.br", "cf.cond_br", "cf.switch")


def may_expose(op: Op, harmless: Container[Op]) -> bool:
    """Whether the op takes a tensor, and is not known to treat it as a value, as the `harmless` calls do."""
    return any(map(ops.is_tensor, op.operands)) and op not in harmless and not _takes_values(op)


def harmless_calls(call_sites: Mapping[Op, Sequence[tuple[Op, Op]]]) -> set[Op]:
    """A call is as good as its callee. `call_sites` has the callers and calls of each function with a body."""
    callees = {call: callee for callee, sites in call_sites.items() for _, call in sites}
    pending = [callee for callee in call_sites if any(may_expose(op, callees) for op in callee.walk())]
    exposing = set(pending)
    for callee in pending:
        for caller, call in call_sites.get(callee, ()):
            if caller not in exposing and any(map(ops.is_tensor, call.operands)):
                exposing.add(caller)
                pending.append(caller)
    return {call for call, callee in callees.items() if callee not in exposing}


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
