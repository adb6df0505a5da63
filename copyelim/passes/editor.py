"""The one place that changes a function while its graph stays in use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from copyelim.alias.access import Access, Copy
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.builder import Builder
from copyelim.ir import layout, types
from copyelim.ir.edit import Edits, Journal, is_attached
from copyelim.ir.nodes import Op, Value
from copyelim.ops import gpu, memref
from copyelim.ops.emit import Emitter, known_size
from copyelim.ops.registry import MOVABLE, control


class Editor(Edits):
    """Keeps the graph current, and sweeps up what a rewrite leaves unused."""

    def __init__(self, journal: Journal, builder: Builder, tracks: bool = True) -> None:
        super().__init__(journal)
        self.tracks = tracks
        """Off for changes to control flow and signatures, after which the graphs are built again."""
        self.builder = builder
        self.graph = builder.graph
        self.shared: dict[object, tuple[Value, ...]] = {}
        """Values that guards have computed at the function's entry."""
        self.entry_tail: Op | None = None
        """The last op of those."""
        self._loose: list[Value] = []
        """Values that have lost a user."""
        self._emptied: list[Op] = []

    def emit(self, before: Op) -> Emitter:
        return Emitter(self, before)

    def insert(self, op: Op, before: Op) -> Op:
        super().insert(op, before)
        if self.tracks:
            self.builder.learn(op)
        self._loose += op.results
        return op

    def move(self, op: Op, before: Op) -> None:
        accesses = [access for inner in op.walk() for access in inner.accesses] if self.tracks else []
        for access in accesses:
            self.builder.withdraw(access)
        super().move(op, before)
        for access in accesses:
            self.builder.restore(access)

    def erase(self, op: Op) -> None:
        if self.tracks:
            self.builder.forget(op)
        self._loose += [operand for inner in op.walk() for operand in inner.operands]
        self._emptied.append(op.block.owner)
        super().erase(op)

    def set_operand(self, op: Op, index: int, value: Value) -> None:
        self._loose.append(op.operands[index])
        super().set_operand(op, index, value)

    def retarget(self, access: Access, value: Value) -> None:
        """Make an access go to `value`."""
        self.builder.withdraw(access)
        self.set_operand(access.op, access.index, value)
        access.look_through(self.builder.view_of(value))
        self.builder.restore(access)

    def remove(self, copy: Copy) -> None:
        for op in dict.fromkeys((copy.write.op, copy.read.op)):
            self.erase(op)

    def split(self, clone: Copy) -> Copy:
        """Write an op that allocates and copies as two, keeping its buffer."""
        old, view = clone.op.result, clone.write.view
        emit = self.emit(clone.op)
        type_ = types.memref(old.type)
        new = emit.cast(emit.allocate_like(clone.read.view.value, layout.dense(type_).text), type_)
        self.graph.allocated.pop()
        new.view, view.value, view.root.value = view, new, new
        self.journal.stands_for[new] = old
        self.replace_uses(old, new)
        copy = emit.copy(clone.read.view.value, new)
        self.journal.stands_for[copy] = clone.op
        self.erase(clone.op)
        return self.graph.copies[copy]

    def hand_over(self, editors: Mapping[Op, Editor]) -> None:
        """Leave the tidying to the editors of the rebuilt graphs."""

        def editor_of(op: Op) -> Editor:
            while op not in editors:
                op = op.block.owner
            return editors[op]

        for value in self._loose:
            if value.op and is_attached(value.op):
                editor_of(value.op)._loose.append(value)
        for op in self._emptied:
            editor_of(op)._emptied.append(op)

    def tidy(self) -> None:
        while self._loose or self._emptied:
            if not self._loose:
                self._drop_if_empty(self._emptied.pop())
                continue
            value = self._loose.pop()
            op = value.op
            if op and op.kind in MOVABLE and is_attached(op) and not any(result.users for result in op.results):
                self.erase(op)
            elif value.view and value.view.root.origin is Origin.ALLOCATED:
                self._drop_if_unread(value.view.root)

    def _drop_if_empty(self, op: Op) -> None:
        kind = control(op)
        ends = kind.exhaustive or kind.counters
        if op in self.journal.lifted:
            return
        if ends and not op.results and is_attached(op) and all(block.first is block.last for block in op.blocks()):
            self.erase(op)

    def _drop_if_unread(self, buffer: Buffer) -> None:
        """Remove an allocation that is only filled and freed."""
        accesses, allocation = buffer.accesses.items, buffer.value.op
        if len(accesses) > len(buffer.writes.items) or buffer.escape or buffer in self.graph.flows:
            return
        if not all(access.fill is not None or access.frees for access in accesses):
            return
        for access in [access for access in accesses if not access.frees]:
            self.erase(access.op)
        if not allocation and not buffer.value.users:
            gpu.drop_attribution(self, buffer.value)
        if not allocation or not memref.is_allocation(allocation) or not is_attached(allocation):
            return
        for user in list(buffer.value.users):
            axis = memref.queried_axis(user)
            if axis is not None and isinstance(size := known_size(buffer.value, axis), Value):
                self.replace_uses(user.result, size)
        leftovers = _only_kept_for(buffer.value)
        for op in reversed(leftovers or ()):
            self.erase(op)


def _only_kept_for(value: Value) -> list[Op] | None:
    """All ops that depend on an allocation, if they merely view and free it."""
    found: dict[Op, None] = {}
    pending: list[Value] = [value]
    while pending:
        for user in pending.pop().users:
            if not (memref.is_plain_free(user) or user.kind in MOVABLE) or _is_needed(user.results):
                return None
            found[user] = None
            pending += user.results
    return sorted(found, key=lambda op: op.pos)


def _is_needed(results: Iterable[Value]) -> bool:
    return any(result.users and not result.view for result in results)
