"""The expression that an index value stands for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from copyelim.alias.expr import Expr, is_small, opaque
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import DYNAMIC, integers
from copyelim.ops.registry import INDEX


def index(value: Value) -> Expr:
    if value.expr is not None:
        return value.expr
    pending = [value]  # Chains of arithmetic can be far longer than Python's stack.
    waiting = {value}
    while pending:
        current = pending[-1]
        op = current.owner if isinstance(current.owner, Op) else current.owner.owner
        rule = INDEX.get(op.kind) if current.type == "index" else None
        missing = [v for v in op.operands if v.expr is None and v.type == "index"] if rule else []
        if missing and missing[0] not in waiting:
            pending.append(missing[0])
            waiting.add(missing[0])
            continue
        expr = rule(op, current) if rule and not missing else None
        current.expr = expr if expr is not None and is_small(expr) else opaque(current)
        pending.pop()
    assert value.expr is not None
    return value.expr


def indices(values: Iterable[Value]) -> list[Expr]:
    return [index(value) for value in values]


def mixed(static: str, dynamic: Sequence[Value]) -> list[Value | int]:
    """Merge an array attribute with the operands that stand in for its `?` entries."""
    operands = iter(dynamic)
    return [next(operands) if entry == DYNAMIC else entry for entry in integers(static)]


def evaluate(entries: Iterable[Value | int]) -> list[Expr]:
    return [entry if isinstance(entry, int) else index(entry) for entry in entries]
