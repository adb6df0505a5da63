"""Compute the source of a copy later, where its destination cannot be had, or written, any earlier."""

from __future__ import annotations

from collections.abc import Callable

from copyelim.ir.nodes import Op, walk_between
from copyelim.tensor import ops, safety
from copyelim.tensor.chain import Chain, trace
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.work import Work


def now_or_later(work: Work, sink: Op, action: Callable[[], str]) -> str:
    """Run the action. If an op between the producer and `sink` stops it, move the producer below and run it again."""
    mark = work.edits.mark()
    try:
        return action()
    except Blocked as first:
        work.edits.undo(mark)
        if not first.at or first.at.pos >= sink.pos:
            raise
        try:
            _delay(trace(work, sink), first.at)
            return action()
        except Blocked:
            raise first from None


def _delay(chain: Chain, obstacle: Op) -> None:
    work, last = chain.work, chain.block.statement(chain.sink)
    moving = dict.fromkeys(sorted(map(chain.block.statement, chain.ops), key=lambda op: op.pos))
    first = next(iter(moving), last)
    if obstacle.pos < first.pos or any(op.encloses(obstacle) for op in moving):
        raise Blocked
    passed = [op for op in walk_between(first, last) if op.block is chain.block and op not in moving and op is not last]
    for op in moving:
        users = (ops.statement(chain.block, user) for result in op.results for user in result.users)
        if not ops.is_pure(op) or any(user not in moving and user.pos < last.pos for user in users):
            raise Blocked
        if work.source.redefines(work.module.text_of(op), passed):
            raise Blocked
        for tensor in filter(ops.is_tensor, ops.captured(op)):
            work.require_values(tensor)
            for backing in safety.memory_behind(work, tensor):
                safety.require_untouched(work, backing, op, last, chain.sink)
    for op in moving:
        work.claim(op)
        work.edits.move(op, last)
