"""The tables that the dialect modules fill in. Nothing outside `copyelim.ops` knows an op by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from copyelim.ir.nodes import Block, Op, Value

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder
    from copyelim.alias.expr import Expr
    from copyelim.ops.views import ViewKind

Model = Callable[[Op, "Builder"], None]
_Function = TypeVar("_Function")


@dataclass(frozen=True)
class Control:
    """How an op runs its regions. The default is all that can be said of an unknown op."""

    repeats: bool = True
    parallel: bool = True
    exhaustive: bool = False
    """Exactly one region runs, once. A region without blocks does nothing."""
    is_sealed: bool = False
    """Its region may hold no further ops."""
    counters: Callable[[Op], Sequence[Expr] | None] | None = None
    """The induction variables of a loop that runs its body once for each of their values."""


@dataclass(frozen=True)
class Signature:
    """All that a model has taken into account. An op with any other operand or attribute is unknown."""

    operands: re.Pattern[str]
    """Matches one letter for each operand: `m`emref, `t`ensor, `v`ector, `i`nteger, to`k`en, `p`ointer, or else `x`."""
    attributes: frozenset[str] | None
    """None admits any."""


SIGNATURES: dict[str, Signature] = {}
"""By an op's name, or by its dialect for the model of all the rest."""
MODELS: dict[str, Model] = {}
"""What an op does to memory."""
DIALECTS: dict[str, Model] = {}
"""The model for the rest of a dialect's ops."""
FALLBACKS: dict[str, Model] = {}
"""For those of a dialect's ops that do not fit their signature, where that is more than any unknown op does."""
VIEWS: dict[str, ViewKind] = {}
CONTROL: dict[str, Control] = {}
INCOMING: dict[str, Callable[[Op, Value], list[Value] | None]] = {}
"""The values that an op may hand to one of its results or block arguments."""
BRANCHES: dict[str, Callable[[Op], list[list[Value]]]] = {}
"""The operands that a terminator passes to each successor."""
INDEX: dict[str, Callable[[Op, Value], Expr | None]] = {}
"""The expression for an index result or block argument of an op."""
MOVABLE: set[str] = set()
"""Ops that can run earlier, and can go when their results are unused."""
MAY_TRAP: set[str] = set()
"""Movable ops that some operands make undefined."""

_UNKNOWN = Control()
_BRANCH = Control(parallel=False)


def control(op: Op) -> Control:
    return _BRANCH if op.successors else CONTROL.get(op.kind, _UNKNOWN)


def repeats_within(block: Block, scope: Block) -> bool:
    """Whether one run of `scope` may run a block inside it several times."""
    while block is not scope and not control(block.parent).repeats:
        block = block.parent.block
    return block is not scope


def register(table: dict[str, _Function], *names: str) -> Callable[[_Function], _Function]:
    def add(function: _Function) -> _Function:
        table.update(dict.fromkeys(names, function))
        return function

    return add


def signature(dialect: str, names: str, operands: str = "", attributes: str | None = "") -> list[str]:
    """State the signature of some ops of one dialect, and give their full names."""
    found = prefixed(dialect, names) or [dialect]
    named = None if attributes is None else frozenset(attributes.split())
    SIGNATURES.update(dict.fromkeys(found, Signature(re.compile(operands), named)))
    return found


def nothing(op: Op, builder: Builder) -> None:
    """The model of an op that neither touches memory nor makes a memref."""


def prefixed(dialect: str, names: str) -> list[str]:
    return [f"{dialect}.{name}" for name in names.split()]
