"""Apply the tensor rules to a module, keeping only what the real bufferizer confirms.

Each round makes every attempt that the rules offer, bufferizes the result, and tries again without the attempts that
failed. A round that is kept lowers the number of copies or of materializations, so the rounds end; and the last one
finds nothing in the very IR that is written out, so a second run finds nothing either.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterable

from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op
from copyelim.passes import TENSOR_RULES
from copyelim.passes.buffers import BufferPass
from copyelim.results import Finding
from copyelim.source.spans import Spans
from copyelim.tensor import ops
from copyelim.tensor.bufferizer import Bufferizer
from copyelim.tensor.draft import draft
from copyelim.tensor.exposure import harmless_calls
from copyelim.tensor.findings import Credit, Ledger
from copyelim.tensor.oracle import State, culprits, first_state, nearest
from copyelim.tensor.pipelines import Rejected, users_pipeline
from copyelim.tensor.source import Site, Source
from copyelim.tensor.tidy import in_vain, tidy
from copyelim.tensor.units import Unit, units
from copyelim.tensor.work import Attempt, Module, Work

_MOST_TRIALS = 12
_MOST_TRIED_ALONE = 6
_BUFFERIZED_TO_LINALG = (ops.PAD, "tensor.generate", "tensor.splat")


class TensorPass:
    """Edits `module` through the journal of `buffers`. It can run again after that pass has run."""

    def __init__(self, module: Op, spans: Spans, buffers: BufferPass) -> None:
        options, programs = buffers.options, buffers.programs
        self.top = module
        bindings, context = spans.parsed.bindings, spans.parsed.module.context
        self.bufferizer = Bufferizer(bindings, context)
        self.pipeline = users_pipeline(options.bufferize_options, bindings, context)
        called = {function for program in programs for function in program.functions if program.is_called(function)}
        harmless = {call for program in programs for call in harmless_calls(program.call_sites)}
        has_linalg = any(op.name.startswith("linalg.") or op.name in _BUFFERIZED_TO_LINALG for op in module.walk())
        self.module = Module(Source(spans, buffers.frozen), buffers.journal, options, called, harmless, has_linalg)
        self.ledger = Ledger(self.module)
        self._is_first_run = True

    def run(self) -> bool:
        """Whether anything changed."""
        self.module.memories.clear()
        with contextlib.closing(self.bufferizer):
            changed = again = self._sweep(units(self.top))
            self._is_first_run = False
            while again:  # Edits move the cuts of a long function, and a copy may have sat on one.
                again = self._sweep(unit for unit in units(self.top) if unit.is_entangled)
        return changed

    def findings(self) -> list[Finding]:
        return self.ledger.findings()

    def _sweep(self, chosen: Iterable[Unit]) -> bool:
        changes = list(map(self._improve, chosen))
        everywhere = Work(self.module, Unit((self.top,), ()), {}, set())
        everywhere.prune([result for op in dict.fromkeys(self.module.leftovers) for result in op.results])
        self.module.leftovers.clear()
        return any(changes)

    def _improve(self, unit: Unit) -> bool:
        state = first = first_state(draft(unit, self.module.source.updates_outs), self.pipeline, self.bufferizer)
        try:
            state.prediction  # noqa: B018
        except Rejected as rejected:
            if self._is_first_run:
                self.ledger.reject(unit, state, rejected)
            return False
        if self._is_first_run:
            self.ledger.open(unit, state)
        while better := self._round(unit, state) or (state is not first and self._tidy(unit, state)):
            state = better
        if self._is_first_run:
            self.ledger.advise(first, state)
        return state is not first

    def _round(self, unit: Unit, state: State) -> State | None:
        banned: set[Attempt] = set()
        for _ in range(_MOST_TRIALS):
            outcome = self._trial(unit, state, banned)
            if isinstance(outcome, State):
                return outcome
            if not outcome:
                break
            banned |= outcome
        # Two attempts may spoil each other.
        ordered = sorted(banned, key=lambda attempt: (attempt.site.op.pos, attempt.site.operands, attempt.rule))
        for attempt in ordered if 1 < len(banned) <= _MOST_TRIED_ALONE else ():
            if isinstance(outcome := self._trial(unit, state, banned - {attempt}), State):
                return outcome
        return None

    def _trial(self, unit: Unit, state: State, banned: set[Attempt]) -> State | set[Attempt]:
        """The new state if the attempts all hold. Otherwise they are undone, and those to blame are given."""
        work = self._work(unit, state, banned)
        self._attempt_all(work, state)
        self.ledger.note(work.obstacles)
        if not work.attempts:
            return set()
        after = self._state_of(unit, state)
        if failed := culprits(work, state, after):
            work.edits.undo(0)
            self.ledger.disappoint(attempt.site for attempt in failed)
            return failed
        self._credit(work, state, after)
        return after

    def _tidy(self, unit: Unit, state: State) -> State | None:
        banned: set[Attempt] = set()
        for _ in range(_MOST_TRIALS):
            work = self._work(unit, state, banned)
            tidy(work, state)
            if not work.attempts:
                break
            after = self._state_of(unit, state)
            if not (failed := culprits(work, state, after) or in_vain(work, state, after)):
                return after
            work.edits.undo(0)
            banned |= failed
        return None

    def _work(self, unit: Unit, state: State, banned: set[Attempt]) -> Work:
        return Work(self.module, unit, {op: len(copies) for op, copies in state.prediction.copies.items()}, banned)

    def _state_of(self, unit: Unit, earlier: State) -> State:
        return State(draft(unit, self.module.source.updates_outs), earlier.pipeline, self.bufferizer)

    def _attempt_all(self, work: Work, state: State) -> None:
        sites = [op for op in state.draft.ops if work.copies(op) or op.name == ops.MATERIALIZE or ops.is_store(op)]
        sites = [op for op in sites if work.unit.holds(op) and not work.source.is_kept(op)]
        for name in TENSOR_RULES:
            for op in sites:
                if is_attached(op) and not work.is_settled(op):
                    work.delegate(name, op)

    def _credit(self, work: Work, before: State, after: State) -> None:
        """Record which rule prevented the copies of each written op."""
        written = self.module.written
        gone = Counter(written(Site(op)).op for op, copies in before.prediction.copies.items() for _ in copies)
        gone.subtract(written(Site(op)).op for op, copies in after.prediction.copies.items() for _ in copies)
        credits = {attempt: Credit(attempt.rule, message) for attempt, message in work.attempts.items()}
        for attempt, credit in credits.items():
            site = written(attempt.site)
            is_no_op = not before.prediction.count(attempt.site.op)
            for operand in site.operands or (None,):
                if gone[site.op] > 0 or is_no_op:
                    self.ledger.credit(site.op, operand, credit)
                    gone[site.op] -= 1
        if rest := +gone:
            closest = nearest(work, {op: credits[owner] for op, owner in work.owners.items() if owner in credits})
            for op in rest.elements():
                self.ledger.credit(op, None, closest.get(op) or next(iter(credits.values())))
