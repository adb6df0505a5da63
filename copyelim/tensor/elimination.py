"""What upstream's `eliminate-empty-tensors` could get wrong.

It builds a tensor in the memory that it is later copied to, and does not look at other accesses to that memory. Folding
and inlining decide which `tensor.empty` it finds, so that may be any from which the copied tensor is derived.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import is_memref
from copyelim.tensor import ops
from copyelim.tensor.lifetimes import derived_users, sources_of
from copyelim.tensor.memory import Memory


class Hazard(NamedTuple):
    buffer: Value
    derivation: frozenset[tuple[Op, tuple[Value, ...]]]
    """The ops that lead to the copy, with their operands. The input's own hazard is one whose ops are as written."""


def hazards(memory: Memory) -> dict[Hazard, Op]:
    """The copies to memory that is touched while their source is built or read, each with such an access."""
    if not memory.has_accesses or not (sinks := list(_sinks(memory))):
        return {}
    found: dict[Hazard, Op] = {}
    body = memory.function.body
    harmless = {sink for sink, _, _ in sinks}.union(op for op in body.owner.walk() if op.name == "cf.assert")
    for sink, source, buffer in sinks:
        tensors = [tensor for tensor in sources_of(source) if tensor.op]
        written = [tensor for tensor in tensors if not ops.is_blank(tensor)]
        if len(written) in (0, len(tensors)):
            continue
        span = [ops.statement(body, op) for op in (*map(ops.definer, written), *derived_users(written, [sink]))]
        first, last = (end(span, key=lambda op: op.pos) for end in (min, max))
        if access := memory.first_access(buffer, first, last, harmless):
            derivation = frozenset((op, tuple(op.operands)) for op in (sink, *map(ops.definer, tensors)))
            found[Hazard(buffer, derivation)] = access
    return found


def _sinks(memory: Memory) -> Iterator[tuple[Op, Value, Value]]:
    """The ops that may copy a tensor to outside memory, each with that tensor and that memory."""
    everything = list(memory.function.walk())
    globals_ = [op.result for op in everything if op.name == "memref.get_global"]
    for op in everything:
        if ops.is_store(op):
            yield from [(op, op.operands[0], op.operands[1])] if "restrict" in op.attrs else ()
        elif op.name in (ops.INSERT, ops.PARALLEL_INSERT, ops.MATERIALIZE, "linalg.copy") and ops.is_tensor(
            op.operands[1]
        ):
            backing = memory.backing(op.operands[1])
            yield from [(op, op.operands[0], backing)] if backing and memory.names_memory else ()
        elif op.name == "func.call":
            buffers = [*(operand for operand in op.operands if is_memref(operand.type)), *globals_]
            yield from ((op, tensor, buffer) for tensor in filter(ops.is_tensor, op.operands) for buffer in buffers)
