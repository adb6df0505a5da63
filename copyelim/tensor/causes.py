"""Why bufferization makes a copy, from its own analysis."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from copyelim.ir.nodes import Op, Value
from copyelim.results import Step
from copyelim.tensor import ops, reasons
from copyelim.tensor.draft import argument_attributes
from copyelim.tensor.memory import is_parameter
from copyelim.tensor.oracle import LOOP_ALLOCATIONS, State
from copyelim.tensor.pipelines import Rejected
from copyelim.tensor.predict import Conflict, Decisions, decisions
from copyelim.tensor.work import Module

_FARTHEST = 64


@dataclass(frozen=True, slots=True)
class Cause:
    reason: str
    message: str
    witness: tuple[Step, ...] = ()
    help: str | None = None


class Causes:
    def __init__(self, module: Module, state: State) -> None:
        self.module = module
        self.source = module.source
        self.state = state

    def copied_operands(self, op: Op, count: int) -> list[int]:
        """The operands that are out of place, of an op that makes `count` copies besides those of its nature."""
        updated = [
            index
            for index, operand in enumerate(op.operands)
            if ops.is_tensor(operand) and not ops.is_blank(operand) and ops.needs_contents(op, index)
        ]
        if len(updated) <= count and ops.is_structured(op):  # That settles it without running the analysis.
            return updated
        return [index for index in updated if index in self._decisions.out_of_place.get(op, ())]

    def of(self, op: Op, index: int, is_inherent: bool) -> Cause:
        source = self.source
        value = op.operands[index] if index >= 0 else op.result
        name, made = source.name(value), (self._definition(value),)
        if is_inherent:
            return Cause(reasons.UNSEEN, f"the producer of {name} never saw this destination", made)
        if op.name == ops.ALLOCATE:
            return Cause(reasons.EXPLICIT, f"the op asks for a copy of {name}")
        if ops.is_structured(op) or index in self._decisions.out_of_place.get(op, ()):
            if read_only := self._read_only(op, value):
                return read_only
            if conflict := _evident_conflict(op, index) or self._conflict(op):
                return self._clobbered(conflict)
            return Cause(reasons.CONFLICT, f"{name} cannot be updated in place, since its old value is needed", made)
        if op.name in ("scf.yield", "scf.condition") and op.block.owner.name in ops.LOOPS:
            message = f"{name} is not in the buffer that the iteration received"
            needs = f"bufferization fails here unless it is given {LOOP_ALLOCATIONS}"
            return Cause(reasons.LAYOUT, message, made, needs)
        return Cause(reasons.LAYOUT, f"`{source.op_name(op)}` cannot use the buffer of {name} as it is laid out", made)

    @functools.cached_property
    def _decisions(self) -> Decisions:
        try:
            return decisions(self.state.draft, self.state.pipeline, self.state.context)
        except Rejected:
            return Decisions({}, ())

    @functools.cached_property
    def _conflicts_at(self) -> dict[Op, Conflict]:
        """The conflict in which an op writes, or else one in which it reads."""
        conflicts = self._decisions.conflicts[::-1]
        return {conflict.read: conflict for conflict in conflicts} | {
            conflict.write: conflict for conflict in conflicts
        }

    def _conflict(self, op: Op) -> Conflict | None:
        """A view or a loop is copied for the sake of a write further down."""
        pending = [op]
        for near in pending:
            if near in self._conflicts_at:
                return self._conflicts_at[near]
            arguments = (argument for block in near.blocks() for argument in block.args)
            for value in filter(ops.is_tensor, (*arguments, *near.results)) if len(pending) < _FARTHEST else ():
                pending += (user for user, _ in ops.uses(value))
        return None

    def _clobbered(self, conflict: Conflict) -> Cause:
        source, definition, write, read = self.source, conflict.definition, conflict.write, conflict.read
        if isinstance(definition, Op) and len(definition.results) == 1:
            definition = definition.result
        name = source.name(definition) if isinstance(definition, Value) else f"a tensor of {source.where(definition)}"
        if read is write:
            reader = "it still has to read"
        else:
            reader = f"{source.where(read)} reads {'in the next iteration' if read.pos < write.pos else 'afterwards'}"
        witness = source.step("definition", definition), source.step("write", write), source.step("read", read)
        return Cause(reasons.CONFLICT, f"{source.where(write)} would overwrite {name}, which {reader}", witness)

    def _read_only(self, op: Op, value: Value) -> Cause | None:
        home = self.module.memory(op).home(value)
        while value is not home and value.op and value.op.name in ops.VIEWS:
            value = value.op.operands[0]
        if not home or value is not home:
            return None
        help_ = None
        if is_parameter(home):
            if not self.state.pipeline.enables("bufferize-function-boundaries"):
                help_ = "with bufferize-function-boundaries, arguments are updated in place"
            elif "bufferization.writable = false" not in argument_attributes(home):
                return None
        elif home.op and home.op.name == ops.TO_TENSOR and "writable" not in home.op.attrs:
            help_ = "if the memref may be overwritten, mark the `to_tensor` as `writable`"
        elif not home.op or not (
            home.op.name == "arith.constant" or "<readonly:" in "".join(v.type for v in home.op.operands)
        ):
            return None
        message = f"{self.source.name(home)} is read-only, and is updated from here on"
        return Cause(reasons.READ_ONLY, message, (self._definition(home), self.source.step("write", op)), help_)

    def _definition(self, value: Value) -> Step:
        return self.source.step("definition", value)


def _evident_conflict(op: Op, index: int) -> Conflict | None:
    """The op updates a value that is read below it. One-Shot Bufferize may name a more roundabout conflict."""
    value = op.operands[index]
    if op.name in ops.VIEWS or op.name == ops.INSERT:
        return None
    later: Op | None = op.next
    for _ in range(_FARTHEST):
        if not later:
            break
        uses = (at for at, operand in enumerate(later.operands) if operand is value)
        if later.name != "tensor.dim" and any(not ops.overwrites(later, at) for at in uses):
            return Conflict(value, op, later)
        later = later.next
    return None
