"""Why bufferization makes a copy, given which operands its analysis put out of place."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from copyelim.ir.nodes import Op, Value
from copyelim.results import Step
from copyelim.tensor import ops, reasons
from copyelim.tensor.conflicts import Conflict, Conflicts
from copyelim.tensor.draft import argument_attributes
from copyelim.tensor.memory import is_parameter
from copyelim.tensor.oracle import LOOP_ALLOCATIONS, State
from copyelim.tensor.pipelines import Rejected
from copyelim.tensor.predict import out_of_place
from copyelim.tensor.work import Module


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
        self._conflicts = Conflicts()

    def copied_operands(self, op: Op, count: int) -> list[int]:
        """The operands that are out of place, of an op that makes `count` copies besides those of its nature."""
        updated = [
            index
            for index, operand in enumerate(op.operands)
            if ops.is_tensor(operand) and not ops.is_blank(operand) and ops.needs_contents(op, index)
        ]
        if len(updated) <= count and ops.is_structured(op):  # That settles it without running the analysis.
            return updated
        return [index for index in updated if index in self._out_of_place.get(op, ())]

    def of(self, op: Op, index: int, is_inherent: bool) -> Cause:
        source = self.source
        value = op.operands[index] if index >= 0 else op.result
        name, made = source.name(value), (self._definition(value),)
        if is_inherent:
            return Cause(reasons.UNSEEN, f"the producer of {name} never saw this destination", made)
        if op.name == ops.ALLOCATE:
            return Cause(reasons.EXPLICIT, f"the op asks for a copy of {name}")
        if ops.is_structured(op) or index in self._out_of_place.get(op, ()):
            if read_only := self._read_only(op, value):
                return read_only
            if conflict := self._conflicts.of(op, index):
                return self._clobbered(conflict)
            return Cause(reasons.CONFLICT, f"{name} cannot be updated in place, since its old value is needed", made)
        if op.name in ("scf.yield", "scf.condition") and op.block.owner.name in ops.LOOPS:
            message = f"{name} is not in the buffer that the iteration received"
            needs = f"bufferization fails here unless it is given {LOOP_ALLOCATIONS}"
            return Cause(reasons.LAYOUT, message, made, needs)
        return Cause(reasons.LAYOUT, f"`{source.op_name(op)}` cannot use the buffer of {name} as it is laid out", made)

    @functools.cached_property
    def _out_of_place(self) -> dict[Op, list[int]]:
        try:
            return out_of_place(self.state.draft, self.state.pipeline, self.state.bufferizer)
        except Rejected:
            return {}

    def _clobbered(self, conflict: Conflict) -> Cause:
        source, value, write, read = self.source, conflict.value, conflict.write, conflict.read
        if conflict.is_next_iteration:
            reader = f"{source.where(read)} reads in the next iteration"
        else:
            reader = "it still has to read" if read is write else f"{source.where(read)} reads afterwards"
        message = f"{source.where(write)} would overwrite {source.name(value)}, which {reader}"
        return Cause(
            reasons.CONFLICT, message, (self._definition(value), source.step("write", write), source.step("read", read))
        )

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
