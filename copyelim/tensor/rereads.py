"""Keep the other readers of a tensor that is computed in a slice from looking like a conflict.

One-Shot Bufferize takes an insertion to clobber its whole buffer. It makes one exception, for the very value that was
inserted. So that value must be read back from the latest state once another slice is written, and a view of it must be
read before its own insertion or be taken from the result.
"""

from __future__ import annotations

from collections.abc import Sequence

from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.tensor import ops, safety
from copyelim.tensor.build import Builder
from copyelim.tensor.nesting import within
from copyelim.tensor.ops import shaped
from copyelim.tensor.slices import slice_of
from copyelim.tensor.work import Work


def spare_readers(work: Work, result: Value, placed: Sequence[Op]) -> None:
    """`placed` are those insertions on the way to `result` whose sources are computed in place."""
    states = []
    while result.op and result.op.name == ops.INSERT and result.op in work.owners:
        states.append(result)
        result = result.op.operands[1]
    for insert in placed:
        _read_back(work, insert, states)
    for insert in placed:
        if not insert.location:
            _sink(work, insert)
        for user, _ in list(ops.uses(insert.operands[0])):
            if user.name == ops.EXTRACT and work.unit.holds(user) and not work.source.is_kept(user):
                _slice_the_whole(work, insert, user, states)


def _sink(work: Work, insert: Op) -> None:
    """Move a new insertion below the readers of its source's views, unless its result is needed earlier."""
    views = [user.result for user in insert.operands[0].users if user.name in ops.VIEWS]
    block, below = insert.block, [user for _, user, _ in safety.aliases(views)]
    if not below or not all(block.encloses(op.block) for op in below):
        return
    last = max(map(block.statement, below), key=lambda op: op.pos)
    is_in_time = all(user.pos > last.end for user in insert.result.users)
    if last.pos > insert.pos and last.next and is_in_time and work.unit.holds(last.next):
        work.edits.move(insert, last.next)


def _latest(insert: Op, states: Sequence[Value], reader: Op) -> Value:
    return next((state for state in states if defined_before(state, reader)), insert.result)


def _read_back(work: Work, insert: Op, states: Sequence[Value]) -> None:
    source = insert.operands[0]
    for user, index in list(ops.uses(source)):
        if user.pos < insert.pos or user is insert or not work.unit.holds(user):
            continue
        latest = _latest(insert, states, user)
        if latest is not insert.result and user.name != ops.PARALLEL_INSERT:
            reread = Builder(work, user).extract(latest, slice_of(insert), source.type)
            work.edits.assign(work.rereads, reread, source)
            work.stand_in(reread, source)
            work.edits.set_operand(user, index, reread)


def _slice_the_whole(work: Work, insert: Op, extract: Op, states: Sequence[Value]) -> None:
    """`--canonicalize` would fold a slice of all that was inserted back into the source, but not a part of it."""
    around = slice_of(insert)
    if not around.is_dense or len(around.sizes) != len(shaped(extract.operands[0].type).shape):
        return
    made: dict[Value, Value] = {}
    for user, index in list(ops.uses(extract.result)):
        if defined_before(insert.result, user) and work.unit.holds(user) and user.name != ops.PARALLEL_INSERT:
            latest = _latest(insert, states, user)
            if latest not in made or not defined_before(made[latest], user):
                build = Builder(work, user)
                made[latest] = build.extract(latest, within(build, around, slice_of(extract)), extract.result.type)
                work.stand_in(made[latest], extract.result)
            work.edits.set_operand(user, index, made[latest])
    if made:
        work.prune([extract.result])
