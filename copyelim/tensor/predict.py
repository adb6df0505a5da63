"""Bufferize a draft with the real passes, and trace each copy back to the tensor op that caused it."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import is_memref, usual_bytes
from copyelim.source.load import load_text
from copyelim.tensor import ops
from copyelim.tensor.bufferizer import Bufferizer
from copyelim.tensor.draft import Draft
from copyelim.tensor.memory import base
from copyelim.tensor.pipelines import Pipeline
from copyelim.tensor.subviews import is_ambiguous

_TYPICAL_SIZE = 64
_TYPICAL_TRIPS = 8
_BRIDGES = (ops.TO_TENSOR, "bufferization.to_buffer", "bufferization.to_memref")


@dataclass(frozen=True, slots=True)
class Copy:
    """One copy in the bufferized draft."""

    source_type: str
    target_type: str
    cost: int
    """Bytes, with a guess for each dynamic size and each loop."""


@dataclass(frozen=True)
class Prediction:
    """What bufferization makes of a draft."""

    copies: dict[Op, list[Copy]] = field(default_factory=dict)
    left: dict[Op, None] = field(default_factory=dict)
    """The ops that stay on tensors."""
    footprint: set[tuple[object, Value | Op, int]] = field(default_factory=set)
    """What callers can see: the arguments whose buffers are written, and the results that are not fresh."""
    ambiguous: list[Op] = field(default_factory=list)
    """The slices whose subviews may be lowered wrongly."""

    def count(self, op: Op) -> int:
        return len(self.copies.get(op, ()))

    @functools.cached_property
    def total(self) -> int:
        return sum(map(len, self.copies.values()))

    @functools.cached_property
    def cost(self) -> int:
        return sum(copy.cost for copies in self.copies.values() for copy in copies)


def predict(draft: Draft, pipeline: Pipeline, bufferizer: Bufferizer) -> Prediction:
    """Raises `Rejected` if the draft does not bufferize."""
    found = Prediction()
    for op in load_text(bufferizer.bufferize(draft, pipeline)).walk():
        if not op.operands:
            continue
        if ops.is_copy(op) and op.operands[0] is op.operands[1]:
            continue
        if is_ambiguous(op) and (site := draft.op_at(op.location)):
            found.ambiguous.append(site)
        written = (draft.argument_at(base(buffer).location) for buffer in _written(op))
        found.footprint.update(("written", argument, 0) for argument in written if argument)
        if op.name == "func.return" and (site := draft.op_at(op.location)):
            found.footprint.update((what, site, index) for index, what in _shared_results(op, draft))
        if ops.is_copy(op) and (site := draft.op_at(op.location)):
            found.copies.setdefault(site, []).append(Copy(op.operands[0].type, op.operands[1].type, _cost(op)))
        elif _is_left(op) and (site := draft.op_at(op.location)):
            found.left[site] = None
    return found


def out_of_place(draft: Draft, pipeline: Pipeline, bufferizer: Bufferizer) -> dict[Op, list[int]]:
    """The operands that One-Shot Bufferize's analysis gives a new buffer."""
    found = {}
    for op in load_text(bufferizer.bufferize(draft, pipeline.adding("test-analysis-only"))).walk():
        if '"false"' in op.raw and (site := draft.op_at(op.location)) and op.name == site.name:
            verdicts = re.findall(r"\w+", op.attrs.get("__inplace_operands_attr__", ""))
            found[site] = [index for index, verdict in enumerate(verdicts) if verdict == "false"]
    return found


def _is_left(op: Op) -> bool:
    """Calls, returns and the ops at their borders keep their tensors when function boundaries are not bufferized."""
    return ops.has_tensors(op) and op.name not in _BRIDGES and not op.name.startswith("func.")


def _written(op: Op) -> list[Value]:
    if op.name in ("memref.copy", "memref.store", "affine.store", "vector.store", "vector.transfer_write"):
        return op.operands[1:2]
    return op.operands[-len(op.body.terminator.operands) :] if op.name.startswith("linalg.") and op.regions else []


def _shared_results(return_: Op, draft: Draft) -> Iterator[tuple[int, object]]:
    """Each result that is an argument, a global or an earlier result, and which."""
    bases = [base(value) for value in return_.operands]
    for index, root in enumerate(bases):
        if not is_memref(root.type):
            continue
        if argument := draft.argument_at(root.location):
            yield index, argument
        elif root.op and root.op.name == "memref.get_global":
            yield index, "global"
        elif bases.index(root) < index:
            yield index, bases.index(root)


def _cost(copy: Op) -> int:
    type_ = ops.shaped(copy.operands[0].type)
    cost = usual_bytes(type_.element) * math.prod(_TYPICAL_SIZE if size is None else size for size in type_.shape)
    owner = copy.block.owner
    while owner.name:
        cost *= _TYPICAL_TRIPS if owner.name in ops.LOOPS else 1
        owner = owner.block.owner
    return cost
