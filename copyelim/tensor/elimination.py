"""What upstream's `eliminate-empty-tensors` would get wrong.

It builds a tensor in the memref that it is later copied to, and does not look at other accesses to that memref. So no
rule may lead a `tensor.empty` to a memref which is touched meanwhile.
"""

from __future__ import annotations

from collections.abc import Iterator

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops
from copyelim.tensor.lifetimes import derived_users
from copyelim.tensor.memory import Memory

_WRITES_SOURCE = (ops.INSERT, ops.PARALLEL_INSERT, ops.MATERIALIZE)


def hazards(memory: Memory) -> dict[tuple[Op, Value], Op]:
    """For each `tensor.empty` and memref that the pass would wrongly join, an access that would notice."""
    found: dict[tuple[Op, Value], Op] = {}
    body, sinks = memory.function.body, dict(_sinks(memory) if memory.has_accesses else ())
    for sink, buffer in sinks.items():
        tensors = _built_in_place(sink.operands[0])
        empties = [tensor.op for tensor in tensors if tensor.op and tensor.op.name == ops.EMPTY]
        written = [tensor for tensor in tensors if not ops.is_blank(tensor)]
        if not (empties and written):
            continue
        span = [ops.statement(body, op) for op in (*map(ops.definer, written), *derived_users(written, [sink]))]
        first, last = (end(span, key=lambda op: op.pos) for end in (min, max))
        if access := memory.first_access(buffer, first, last, sinks):
            found.update({(empty, buffer): access for empty in empties})
    return found


def _sinks(memory: Memory) -> Iterator[tuple[Op, Value]]:
    """The ops that copy a tensor to a memref which the pass can name, each with that memref."""
    for op in memory.function.walk():
        if ops.is_store(op):
            yield from [(op, op.operands[1])] if "restrict" in op.attrs else ()
        elif op.name in _WRITES_SOURCE and (backing := memory.backing(op.operands[1])) and not ops.is_tensor(backing):
            yield op, backing


def _built_in_place(tensor: Value) -> dict[Value, None]:
    """The tensors that the pass may put in the buffer of this one."""
    found, pending = {tensor: None}, [tensor]
    for value in pending:
        op, earlier = ops.definer(value), [ops.updated(value)]
        if value.op and (op.name in ops.VIEWS or op.name in _WRITES_SOURCE):
            earlier.append(op.operands[0])
        elif value.op and op.name == "scf.if":
            earlier += (block.terminator.operands[value.index] for block in op.blocks())
        elif value.op and op.name == "scf.forall":
            earlier += (inner.operands[0] for inner in op.body.terminator.walk() if inner.name == ops.PARALLEL_INSERT)
        elif value.op and op.name in ops.LOOPS:
            earlier.append(op.body.terminator.operands[value.index - len(op.results)])
        for other in earlier:
            if other and other not in found and ops.is_tensor(other):
                found[other] = None
                pending.append(other)
    return found
