"""Judge a trial by bufferizing the unit before and after it."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import TypeVar

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops
from copyelim.tensor.bufferizer import Bufferizer
from copyelim.tensor.draft import Draft
from copyelim.tensor.pipelines import Pipeline, Rejected
from copyelim.tensor.predict import Prediction, predict
from copyelim.tensor.work import Attempt, Work

T = TypeVar("T")
IDENTITY_LAYOUT = "function-boundary-type-conversion=identity-layout-map"
LOOP_ALLOCATIONS = "allow-return-allocs-from-loops"


class State:
    """A unit at one moment, and what each pipeline makes of it."""

    def __init__(self, draft: Draft, pipeline: Pipeline, bufferizer: Bufferizer) -> None:
        self.draft = draft
        self.pipeline = pipeline
        self.bufferizer = bufferizer
        self._outcomes: dict[Pipeline, Prediction | Rejected] = {}

    def under(self, pipeline: Pipeline) -> Prediction | Rejected:
        if pipeline not in self._outcomes:
            try:
                self._outcomes[pipeline] = predict(self.draft, pipeline, self.bufferizer)
            except Rejected as rejected:
                self._outcomes[pipeline] = rejected
        return self._outcomes[pipeline]

    @functools.cached_property
    def prediction(self) -> Prediction:
        """Under the user's own options. Raises `Rejected`."""
        outcome = self.under(self.pipeline)
        if isinstance(outcome, Rejected):
            raise outcome
        return outcome

    @property
    def cleaned(self) -> Pipeline:
        """What most compilers run: cleanups first, and plain memrefs at function boundaries."""
        return self.pipeline.after("canonicalize,cse").adding(IDENTITY_LAYOUT)

    @property
    def eliminating(self) -> Pipeline:
        return self.pipeline.after("eliminate-empty-tensors")


def first_state(draft: Draft, pipeline: Pipeline, bufferizer: Bufferizer) -> State:
    """A loop that yields a new buffer is an error by default. With the option that allows it, it is a copy."""
    state = State(draft, pipeline.adding("allow-unknown-ops"), bufferizer)
    outcome = state.under(state.pipeline)
    if isinstance(outcome, Rejected) and "is not equivalent to" in outcome.message:
        return State(draft, state.pipeline.adding(LOOP_ALLOCATIONS), bufferizer)
    return state


def culprits(work: Work, before: State, after: State) -> set[Attempt]:
    """The attempts that failed to prevent their copy, or that made things worse in some pipeline."""
    others = [before.cleaned] if before.draft.is_dispatch else [before.cleaned, before.eliminating]
    footprint = before.prediction.footprint
    for pipeline in (before.pipeline, *others):
        new = after.under(pipeline)
        is_flawless = isinstance(new, Prediction) and not (new.total or new.ambiguous or new.footprint ^ footprint)
        if is_flawless and pipeline is not before.pipeline:
            continue
        if isinstance(old := before.under(pipeline), Rejected):
            continue
        if isinstance(new, Rejected):
            return _blame(work, filter(None, [after.draft.op_at(new.location)]))
        if brought := [op for op in new.ambiguous if op not in old.ambiguous]:
            return _blame(work, brought)
        surplus = [op for op in new.copies if new.count(op) > work.copies(op)]
        if pipeline is before.pipeline:
            surplus += (op for op in old.copies if new.count(op) < old.count(op) and work.source.is_kept(op))
            if surplus:
                return _blame(work, surplus)
        else:
            # Copies may shift among the user's ops, as when CSE merges two fills, but none may come from an edit.
            surplus = [op for op in surplus if new.count(op) > old.count(op)]
            if new.total > old.total or new.cost > old.cost:
                return _blame(work, surplus)
            if brought := [op for op in surplus if op in work.owners or op.name.startswith("func.")]:
                return _blame(work, brought)
        if changed := {subject for _, subject, _ in new.footprint ^ old.footprint}:
            near = (op for subject in changed for op in (subject.users if isinstance(subject, Value) else [subject]))
            return _blame(work, near)
    return set()


def _blame(work: Work, witnesses: Iterable[Op]) -> set[Attempt]:
    owners = {op: attempt for op, attempt in work.owners.items() if attempt in work.attempts}
    closest = nearest(work, owners)
    return {closest[op] for op in witnesses if op in closest} or set(work.attempts)


def nearest(work: Work, labels: Mapping[Op, T]) -> dict[Op, T]:
    """Spread labels along tensors, so that each op of the unit has that of the closest labelled op."""
    found, pending, seen = dict(labels), sorted(labels, key=lambda op: op.pos), set()
    for op in pending:
        arguments = (argument for block in op.blocks() for argument in block.args)
        for value in filter(ops.is_tensor, (*op.operands, *op.results, *arguments)):
            if value in seen or (value.op and value.op.name == ops.EMPTY and len(value.users) > 2):
                continue
            seen.add(value)
            for neighbour in (ops.definer(value), *value.users):
                if neighbour not in found and work.unit.holds(neighbour) and not ops.is_function(neighbour):
                    found[neighbour] = found[op]
                    pending.append(neighbour)
    return found
