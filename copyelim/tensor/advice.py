"""What, other than the tensor rules, avoids a copy. Each piece of advice is tried before it is given."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from copyelim.ir.edit import Journal
from copyelim.ir.nodes import Op
from copyelim.passes.buffers import BufferPass
from copyelim.results import Status
from copyelim.source.load import load
from copyelim.source.reader import read
from copyelim.source.spans import Spans
from copyelim.tensor.oracle import IDENTITY_LAYOUT, State
from copyelim.tensor.pipelines import Rejected
from copyelim.tensor.work import Module


@dataclass(frozen=True, slots=True)
class Advice:
    text: str
    is_upstream: bool


def advice(module: Module, state: State, copiers: Sequence[Op]) -> dict[Op, Advice]:
    found: dict[Op, Advice] = {}
    own, now = state.pipeline, state.prediction
    flags = {
        "--eliminate-empty-tensors": state.eliminating,
        f"the option {IDENTITY_LAYOUT}": own.adding(IDENTITY_LAYOUT),
        "--canonicalize --cse before bufferization": state.cleaned,
        "the option analysis-heuristic=top-down": own.adding("analysis-heuristic=top-down"),
    }
    for flag, pipeline in flags.items() if not state.draft.is_dispatch else ():
        open_ = [op for op in copiers if op not in found]
        outcome = state.under(pipeline) if open_ else Rejected("")
        if not isinstance(outcome, Rejected) and outcome.total < now.total:
            found.update((op, Advice(f"{flag} avoids this copy", True)) for op in open_ if not outcome.count(op))
    if open_ := [op for op in copiers if op not in found]:
        verdicts = _after_bufferization(module, state)
        for op in open_:
            if verdicts.get(op) and verdicts[op] <= {Status.REMOVABLE, Status.GUARDED}:
                guard = ", behind a guard" if Status.GUARDED in verdicts[op] else ""
                found[op] = Advice(f"only rewriting after bufferization removes it{guard}: see --bufferize", False)
    return found


def _after_bufferization(module: Module, state: State) -> dict[Op, set[Status]]:
    """What the buffer rules make of each op's copies."""
    text = state.bufferizer.bufferize(state.draft, state.pipeline)
    parsed = read(text, "the bufferized module", dataclasses.replace(module.options, opt_tool=None))
    verdicts: dict[Op, set[Status]] = {}
    for finding in BufferPass(load(parsed.module), Spans(parsed), Journal(), module.options).run():
        if op := state.draft.op_at(finding.origin or ""):
            verdicts.setdefault(op, set()).add(finding.status)
    return verdicts
