"""Edits without a finding, for a unit that is rewritten anyway. They spare other pipelines than the user's a copy."""

from __future__ import annotations

import functools

from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op
from copyelim.tensor import ops
from copyelim.tensor.nesting import flatten, nested_in
from copyelim.tensor.oracle import State
from copyelim.tensor.pipelines import Rejected
from copyelim.tensor.source import Site
from copyelim.tensor.work import Attempt, Work

_OWN_FILL = "own-fill"


def tidy(work: Work, state: State) -> None:
    _keep_fills_apart(work, state)
    _flatten_slices(work, state)


def in_vain(work: Work, before: State, after: State) -> set[Attempt]:
    """The new fills, unless they prevent a copy after CSE and change nothing without it."""
    fills = {attempt for attempt in work.attempts if attempt.rule == _OWN_FILL}
    old, new = (state.under(before.cleaned) for state in (before, after))
    helps = not isinstance(old, Rejected) and not isinstance(new, Rejected) and new.total < old.total
    return set() if helps and after.prediction.total == before.prediction.total else fills


def _keep_fills_apart(work: Work, state: State) -> None:
    """Forestall the copies that appear once CSE has merged equal fills."""
    merged = state.under(state.cleaned)
    for op in () if isinstance(merged, Rejected) else merged.copies:
        if not state.prediction.count(op) and not work.source.is_kept(op):
            work.expected[op] = 1
            work.delegate(_OWN_FILL, op)
            work.expected[op] = 0


def _flatten_slices(work: Work, state: State) -> None:
    """A slice that the rules put in a slice has one more copy to itself, which not every pipeline erases."""
    for outer in (op for op in state.draft.ops if op.name == ops.INSERT and is_attached(op) and work.unit.holds(op)):
        inners = nested_in(work, outer)
        if inners and not work.source.is_kept(outer) and not ops.definer(inners[0].operands[1]).location:
            work.attempt(Site(outer), functools.partial(_flattened, work, outer))


def _flattened(work: Work, outer: Op) -> str:
    flatten(work, outer)
    return ""
