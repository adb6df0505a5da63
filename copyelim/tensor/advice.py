"""What, other than the tensor rules, avoids a copy. Each piece of advice is tried before it is given."""

from __future__ import annotations

from collections.abc import Sequence

from copyelim.ir.nodes import Op
from copyelim.tensor.oracle import IDENTITY_LAYOUT, State
from copyelim.tensor.pipelines import Rejected
from copyelim.tensor.work import Module


def advice(module: Module, state: State, copiers: Sequence[Op]) -> dict[Op, str]:
    found: dict[Op, str] = {}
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
            found.update((op, f"{flag} avoids this copy") for op in open_ if not outcome.count(op))
    return found
