"""What the tensor rules need to know of the user's text."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import closing
from copyelim.results import Step
from copyelim.source.spans import Spans
from copyelim.tensor import ops

TAG = "copyelim.own"
"""The attribute that tells two `tensor.empty` ops apart, so that CSE does not merge them."""

_TO_TENSOR = re.compile(r"(?<!\")bufferization\.to_tensor\s+%[^:]*:\s*(?=memref\s*<)")
_NAME = re.compile(r"%[\w$.-]+")
_OUTS = re.compile(r"[\w$.]+\s*(\{[^{}]*\}\s*)?(ins\s*\([^()]*\)\s*)?outs\s*\(")


@dataclass(frozen=True, slots=True)
class Site:
    """An op that copies. `operands` says which of its copies are meant, where it has several."""

    op: Op
    operands: tuple[int, ...] = ()


class Source:
    """Names and places, also for what the rules have added."""

    def __init__(self, spans: Spans, frozen: Mapping[Op, Op]) -> None:
        self.frozen = frozen
        """Functions that no rule may change, and the op that is the cause."""
        self.origins: dict[Op, Site] = {}
        """For each new op, the written op whose work it does."""
        self.stand_ins: dict[Value, Value] = {}
        """For a new value that took the place of a written one, that one."""
        self.spans = spans
        self.text = spans.text
        self._names: dict[Block, set[str]] = {}
        self._tags = itertools.count(1 + max(map(int, re.findall(rf"{TAG} = (\d+)", self.text)), default=-1))

    def name(self, value: Value) -> str:
        return self.spans.name(self.stand_ins.get(value, value)) or "a new tensor"

    def position(self, op: Op) -> tuple[int, int]:
        return self.spans.line_and_column(self.spans.head(op)[1])

    def step(self, role: str, subject: Op | Value) -> Step:
        """An op, or a value, as a part of a witness."""
        text = f"`{self.op_name(subject)}`" if isinstance(subject, Op) else self.name(subject)
        location = (subject if isinstance(subject, Op) else subject.op or subject).location
        return Step(role, *self.spans.line_and_column(self.spans.offset(location)), text)

    def where(self, op: Op) -> str:
        """The op in a sentence."""
        op = self.origins[op].op if op in self.origins else op
        return f"line {self.position(op)[0]}" if op.location else f"a new `{op.name}`"

    def op_name(self, op: Op) -> str:
        """The name as written, which an older compiler may spell otherwise."""
        found = re.compile(r'"?(\w+\.[\w$.]+)').match(self.text, self.spans.head(op)[1]) if op.location else None
        return found[1] if found else op.name

    def new_tag(self) -> int:
        return next(self._tags)

    def is_kept(self, op: Op) -> bool:
        return self.is_marked(op) or (bool(self.frozen) and ops.function_of(op) in self.frozen)

    def is_marked(self, op: Op) -> bool:
        return bool(op.location) and self.spans.is_marked_to_keep(op)

    def updates_outs(self, op: Op) -> bool:
        """Whether the op is one that the bindings do not know, written in `ins(...) outs(...)` form."""
        if not op.location or not all(map(ops.is_tensor, op.results)) or _has_op(self.spans, op.name):
            return False
        outs = [value.type for value in op.operands[-len(op.results) :]]
        return outs == [value.type for value in op.results] and bool(_OUTS.match(self.text, self.spans.head(op)[1]))

    def redefines(self, op: Op, others: Iterable[Op]) -> bool:
        """Whether the op's regions use, for their own values, a name that one of the others defines."""
        if not op.regions or not op.location:
            return False
        inner = set(_NAME.findall(self.text, self.spans.head(op)[1], self.spans.end(op)))
        names = (self.spans.name(result) or "" for other in others for result in other.results)
        return any(name.partition("#")[0] in inner for name in names)

    def can_repeat(self, op: Op, block: Block) -> bool:
        """Whether the names that the op's regions define are free in `block`."""
        inner = {self.spans.name(value) for part in op.blocks() for value in part.args} - {None}
        while block.owner.name and op.name == "linalg.generic":  # A named op's body has no text.
            if block not in self._names:
                values = (*block.args, *(value for written in block for value in written.results))
                self._names[block] = {(self.spans.name(value) or "").partition("#")[0] for value in values}
            if inner & self._names[block]:
                return False
            block = block.owner.block
        return True

    @functools.cached_property
    def has_memory_spaces(self) -> bool:
        """Whether any tensor may be in one. Most texts are spared the search for each tensor's origin."""
        return "memory_space" in self.text or ops.TO_TENSOR in self.text

    @functools.cached_property
    def to_tensor_names_result(self) -> bool | None:
        """Whether `to_tensor` is written with its result type, as LLVM 20 began to. None if the text does not tell."""
        found = _TO_TENSOR.search(self.text)
        return re.compile(r"\s*to\b").match(self.text, closing(self.text, found.end())) is not None if found else None


def _has_op(spans: Spans, name: str) -> bool:
    return name.startswith(("linalg.", "tensor.")) or spans.parsed.bindings.has_op(name)
