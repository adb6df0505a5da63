"""Edits that can be taken back, so that a rewrite can be tried on the real bufferizer before it is kept."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from copyelim.ir.edit import Edits, Journal, Template
from copyelim.ir.nodes import Op, Value

K = TypeVar("K")
V = TypeVar("V")


class UndoableEdits(Edits):
    """`mark` names the present state of the IR and the journal, and `undo` returns to it."""

    def __init__(self, journal: Journal, on_change: Callable[[Op], None]) -> None:
        super().__init__(journal)
        self._on_change = on_change
        self._log: list[Callable[[], None]] = []

    def mark(self) -> int:
        return len(self._log)

    def undo(self, mark: int) -> None:
        while len(self._log) > mark:
            self._log.pop()()

    def assign(self, table: dict[K, V], key: K, value: V) -> None:
        """Set an entry of any table, as one more edit."""
        self._save_entry(table, key)
        table[key] = value

    def new(
        self,
        name: str,
        operands: Sequence[Value],
        types: Sequence[str],
        template: Template,
        attributes: Mapping[str, str] | None = None,
    ) -> Op:
        return self._born(super().new(name, operands, types, template, attributes))

    def clone(self, op: Op, operands: Sequence[Value], types: Sequence[str]) -> Op:
        return self._born(super().clone(op, operands, types))

    def insert(self, op: Op, before: Op) -> Op:
        self._save_entry(self.journal.anchors, op)
        self._save(before, before.prev)
        return super().insert(op, before)

    def move(self, op: Op, before: Op) -> None:
        self._save(*op.walk(), op.prev, op.next, before, before.prev)
        super().move(op, before)

    def erase(self, op: Op) -> None:
        self._save(*op.walk(), op.prev, op.next)
        super().erase(op)

    def set_operand(self, op: Op, index: int, value: Value) -> None:
        self._save(op)
        super().set_operand(op, index, value)
        self._on_change(op)

    def _born(self, op: Op) -> Op:
        def vanish() -> None:
            for operand in op.operands:
                operand.users.pop(op, None)
            del self.journal.sources[op]
            op.prev = op.next = None

        self._log.append(vanish)
        return op

    def _save_entry(self, table: dict[K, V], key: K) -> None:
        saved = {key: table[key]} if key in table else {}

        def restore() -> None:
            table.pop(key, None)
            table.update(saved)

        self._log.append(restore)

    def _save(self, *ops: Op | None) -> None:
        tables: tuple[dict[Op, Any], ...] = (self.journal.sources, self.journal.anchors, self.journal.removed)
        for op in filter(None, ops):
            for table in tables:
                self._save_entry(table, op)
            self._log.append(self._snapshot(op))

    def _snapshot(self, op: Op) -> Callable[[], None]:
        block, operands, rescoped = op.block, list(op.operands), op in self.journal.rescoped
        links = op.prev, op.next, op.pos, op.end, block.first, block.last
        starts = [(inner, inner.start) for inner in op.blocks()]

        def restore() -> None:
            op.block = block
            op.prev, op.next, op.pos, op.end, block.first, block.last = links
            for inner, start in starts:
                inner.start = start
            if not rescoped:
                self.journal.rescoped.discard(op)
            if op.operands != operands:
                self._on_change(op)
            for operand in op.operands:
                operand.users.pop(op, None)
            op.operands = operands
            for operand in operands:
                operand.users[op] = None

        return restore
