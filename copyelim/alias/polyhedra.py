"""Ask isl about regions whose boxes cannot be compared directly.

Symbols that are fixed during one run of the scope are shared by all regions of a question. Each region gets its
own copy of the others. Questions are put as text with symbols numbered by first use, so the thousands of alike
loops in a model share one answer.
"""

from __future__ import annotations

import functools
import itertools
import math
import re
from collections.abc import Sequence
from typing import Any

from copyelim.alias.expr import Expr, Kind, Monomial, Symbol, varies_in
from copyelim.alias.region import Region
from copyelim.ir.nodes import Block

_OPERATIONS_PER_CHARACTER = 64
_MAX_OPERATIONS = 200_000
_MAX_UNRELATED_FACTORS = 8
_MAX_UNRELATED_FACTORS_TO_SUBTRACT = 2
"""A difference of sets must first eliminate their variables, which is far harder."""
_MAX_VARIABLES = 96


class OverBudget(Exception):
    """The question is too large to answer."""


class _Side:
    """The variables and constraints of one region. Without `shared`, of the symbols that all regions share."""

    def __init__(self, scope: Block, prefix: str, shared: _Side | None = None) -> None:
        self.scope = scope
        self.prefix = prefix
        self.shared = shared
        self.names: dict[Monomial, str] = {}
        self.variables: list[str] = []
        self.constraints: list[str] = []
        self.exact = True
        """Whether every solution of the constraints really occurs."""

    def term(self, expr: Expr) -> str:
        if isinstance(expr, int):
            return str(expr)
        return f"({' + '.join(f'{k}*{self._name(m)}' if m else str(k) for m, k in expr.terms.items())})"

    def variable(self) -> str:
        if len(self.variables) > _MAX_VARIABLES:
            raise OverBudget
        self.variables.append(f"{self.prefix}{len(self.variables)}")
        return self.variables[-1]

    def _name(self, monomial: Monomial) -> str:
        if self.shared and not any(varies_in(symbol, self.scope) for symbol in monomial):
            return self.shared._name(monomial)
        if monomial not in self.names:
            name = self.names[monomial] = self.variable()
            if len(monomial) == 1:
                self._define(name, monomial[0])
            else:
                self.exact = False
        return self.names[monomial]

    def _define(self, name: str, symbol: Symbol) -> None:
        args = [self.term(arg) for arg in symbol.args]
        if symbol.kind is Kind.COUNTER:
            self.constraints.append(f"{args[0]} <= {name} < {args[1]}")
            if not isinstance(symbol.args[2], int) or symbol.args[2] < 1:
                self.exact = False
            elif symbol.args[2] > 1:
                self.constraints.append(f"({name} - {args[0]}) mod {args[2]} = 0")
        elif symbol.kind is Kind.DIV:
            self.constraints.append(f"0 <= {args[0]} - {args[1]}*{name} < {args[1]}")
        elif symbol.kind is Kind.OPAQUE:
            self.exact = False
            self.constraints += [f"{name} >= {int(symbol.low)}"] if symbol.low > -math.inf else []
            self.constraints += [f"{name} <= {int(symbol.high)}"] if symbol.high < math.inf else []
        else:
            self.constraints.append(f"{name} = {symbol.kind.name.lower()}({', '.join(args)})")

    def place(self, region: Region, linear: bool) -> None:
        """Constrain the point `p0, p1, ...` to the region."""
        if linear:
            address = self.term(region.offset)
            for size, stride in zip((*region.sizes, region.width), (*region.strides, 1), strict=True):
                if size != 1:
                    index = self.variable()
                    self.constraints.append(f"0 <= {index} < {self.term(size)}")
                    address += f" + ({stride}*{index})"
            self.constraints.append(f"p0 = {address}")
            return
        self.exact &= region.exact
        for axis, (first, count, step) in enumerate(region.box or ()):
            start = self.term(first)
            self.constraints.append(f"{start} <= p{axis} < {start} + {self.term(count * step)}")
            if step != 1:
                self.constraints.append(f"(p{axis} - {start}) mod {step} = 0")

    def condition(self, *more: str) -> str:
        body = " and ".join([*self.constraints, *more]) or "true"
        return f"exists ({', '.join(self.variables)} : {body})" if self.variables else body


def _coordinates(regions: Sequence[Region]) -> tuple[bool, str] | None:
    """Whether to compare addresses and not boxes, and the point that is compared."""
    boxed = all(region.box is not None for region in regions)
    if not (boxed and all(region.exact for region in regions)) and all(map(_has_constant_strides, regions)):
        return True, "[p0]"
    return (False, f"[{', '.join(f'p{axis}' for axis in range(len(regions[0].box or ())))}]") if boxed else None


def _has_constant_strides(region: Region) -> bool:
    return all(isinstance(stride, int) or size == 1 for size, stride in zip(region.sizes, region.strides, strict=True))


def intersect(
    first: Region, second: Region, scope: Block, counters: Sequence[Expr] = (), ordered: bool = False
) -> bool:
    """Whether the regions may share an element.

    With `counters`, only different iterations of that loop count; if `ordered`, only a later one for `second`.
    """
    chosen = _coordinates([first, second])
    if not chosen:
        return True
    shared = _Side(scope, "s")
    sides = _Side(scope, "a", shared), _Side(scope, "b", shared)
    for side, region in zip(sides, (first, second), strict=True):
        side.place(region, chosen[0])
    pairs = [(sides[0].term(counter), sides[1].term(counter)) for counter in counters]
    apart = " or ".join(f"{a} < {b}" if ordered else f"{a} < {b} or {a} > {b}" for a, b in pairs)
    for side in sides:
        shared.variables += side.variables
        shared.constraints += side.constraints
    return not _is_subset(f"{{ {chosen[1]} : {shared.condition(*[f'({apart})'] * bool(apart))} }}", ())


def is_covered(region: Region, pieces: Sequence[tuple[Region, Sequence[Expr]]], scope: Block) -> bool:
    """Whether every element of `region` lies in a piece, each taken for all values of its loops' counters."""
    chosen = _coordinates([region, *(piece for piece, _ in pieces)])
    if not chosen:
        return False
    linear, point = chosen
    shared = _Side(scope, "s")
    wanted = _Side(scope, "a", shared)
    wanted.place(region, linear)
    conditions = []
    for piece, counters in pieces:
        side = _Side(scope, "b", shared)
        side.place(piece, linear)
        for counter in counters:
            side.term(counter)  # A loop without iterations writes nothing.
        if side.exact:
            conditions.append(side.condition())
    head = f"[{', '.join(shared.variables)}] -> {{ {point} : "
    whole = f"{head}{wanted.condition(*shared.constraints)} }}"
    return bool(conditions) and _is_subset(whole, tuple(f"{head}{condition} }}" for condition in conditions))


def _is_subset(whole: str, pieces: tuple[str, ...]) -> bool:
    answer = _ask(whole, pieces)
    if answer is None:
        raise OverBudget
    return answer


@functools.lru_cache(maxsize=1 << 14)
def _ask(whole: str, pieces: tuple[str, ...]) -> bool | None:
    """isl counts operations, and each takes longer as its numbers grow. So the budget follows the question's size."""
    question = whole + "".join(pieces)
    if _unrelated_factors(question) > (_MAX_UNRELATED_FACTORS_TO_SUBTRACT if pieces else _MAX_UNRELATED_FACTORS):
        return None
    isl, context = _isl()
    context.set_max_operations(min(_OPERATIONS_PER_CHARACTER * len(question), _MAX_OPERATIONS))
    context.reset_operations()
    try:
        left = isl.Set.read_from_str(context, whole)
        for piece in pieces:
            left = left.subtract(isl.Set.read_from_str(context, piece))
        return bool(left.is_empty())
    except isl.Error:
        return None


def _unrelated_factors(question: str) -> int:
    """How many factors are no multiple of the next smaller one. Nested strides have none; a knapsack has many."""
    factors = sorted({int(factor) for factor in re.findall(r"(\d+)\*", question)} - {0})
    return sum(large % small != 0 for small, large in itertools.pairwise(factors) if large > 64)


@functools.cache
def _isl() -> tuple[Any, Any]:
    import islpy  # Small files rarely need it.

    return islpy, islpy.Context()
