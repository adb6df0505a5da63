"""Find the write and the read for whose sake an operand is copied.

One-Shot Bufferize can name a conflict too, but which one of several it names depends on heap addresses.
"""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops
from copyelim.tensor.slices import slice_of

Use = tuple[Op, int]
_FARTHEST = 256


@dataclass(frozen=True, slots=True)
class Conflict:
    """If nothing were copied, `write` would destroy `value` before `read` is done with it."""

    value: Value
    write: Op
    read: Op
    is_next_iteration: bool = False


class Conflicts:
    """Valid while the IR does not change."""

    def __init__(self) -> None:
        self._uses: dict[Value, list[Use]] = {}

    def of(self, op: Op, index: int) -> Conflict | None:
        """For an operand that is out of place."""
        whole = op.operands[index]
        while whole.op and whole.op.name in ops.VIEWS:
            whole = whole.op.operands[0]
        own = self._through_views(op.result) if op.name in ops.VIEWS else [(op, index)]
        if write := next((use for use in own if not ops.only_reads(*use)), None):
            return self._read_later(whole, write) or self._read_again(whole, write) or self._overwritten(whole, write)
        # A slice that is only read is copied to keep it from a write to the whole.
        writes = (user for user, at in self._from(whole, op) if not ops.only_reads(user, at))
        writer = next(writes, None)
        return Conflict(op.result, writer, own[-1][0]) if writer and own and own[-1][0].pos >= writer.pos else None

    def _read_later(self, whole: Value, write: Use) -> Conflict | None:
        writer = write[0]
        for user, index in self._from(whole, writer):
            is_carried_in = writer.name in ops.LOOPS and user is writer
            if (user, index) != write and not is_carried_in and _reads(user, index, writer.operands[write[1]]):
                return Conflict(user.operands[index], writer, user)
        return None

    def _read_again(self, whole: Value, write: Use) -> Conflict | None:
        """The write is in a loop that the value comes into from outside."""
        writer, loop, owner = write[0], None, write[0].block.owner
        while owner.name and not owner.encloses(ops.definer(whole)):
            loop, owner = owner if owner.name in ops.LOOPS else loop, owner.block.owner
        if not loop:
            return None
        readers = (
            user for user, index in self._from(whole, loop) if user is not loop and not ops.overwrites(user, index)
        )
        return Conflict(whole, writer, next(readers, writer), is_next_iteration=True)

    def _overwritten(self, whole: Value, write: Use) -> Conflict | None:
        """The write's own result would share a buffer that is written again while that result is needed."""
        first, index = write
        result = next((value for value in first.results if ops.destination(value) == index), None)
        writes = (user for user, at in self._from(whole, first) if user is not first and not ops.only_reads(user, at))
        if result and (second := next(writes, None)) and (read := next(self._from(result, second), None)):
            return Conflict(result, second, read[0])
        return None

    def _from(self, value: Value, op: Op) -> Iterator[Use]:
        """The uses of the value and its views, from `op` on."""
        uses = self._through_views(value)
        start = bisect.bisect_left(uses, op.pos, key=lambda use: use[0].pos)
        return itertools.islice(map(uses.__getitem__, range(start, len(uses))), _FARTHEST)

    def _through_views(self, value: Value) -> list[Use]:
        if value not in self._uses:
            found, pending = [], [value]
            while pending:
                for user, index in ops.uses(pending.pop()):
                    if user.name in ops.VIEWS:
                        pending.append(user.result)
                    elif user.name != "tensor.dim":
                        found.append((user, index))
            self._uses[value] = sorted(found, key=lambda use: (use[0].pos, use[1]))
        return self._uses[value]


def _reads(op: Op, index: int, written: Value) -> bool:
    """An `insert_slice` does not read the part of its destination that it replaces."""
    if op.name in (ops.INSERT, ops.PARALLEL_INSERT) and index == 1:
        slice_ = written.op
        return not (slice_ and slice_.name == ops.EXTRACT and slice_of(slice_).key == slice_of(op).key)
    return not ops.overwrites(op, index)
