"""Index values as polynomials over symbols. Equal values written differently get equal expressions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from enum import Enum, auto

from copyelim.ir.nodes import Block, Value

_serial = itertools.count()
_MAX_TERMS = 64
_MAX_WEIGHT = 512
_MAX_INDEX = 1 << 63
_MAX_FACTOR = 1 << 40
"""No stride is so large. A hash multiplies by such numbers, and means to wrap around."""
_SAMPLE_SIZE = 4096


class Kind(Enum):
    OPAQUE = auto()
    COUNTER = auto()
    """A loop's induction variable. Its arguments are the lower bound, the upper bound and the step."""
    MIN = auto()
    MAX = auto()
    DIV = auto()
    """Division by a positive constant, rounding down."""


class Symbol:
    """An integer that is only known at run time, between `low` and `high`."""

    __slots__ = ("args", "axis", "blocks", "derived", "high", "id", "kind", "low", "sample", "value", "weight")

    def __init__(self, kind: Kind, args: tuple[Expr, ...], blocks: frozenset[Block], low: float, high: float) -> None:
        self.id = next(_serial)
        self.kind = kind
        self.args = args
        self.blocks = blocks
        """Each run of one of these blocks may give the symbol another value."""
        self.derived: dict[object, Symbol] = {}
        """Symbols whose youngest input this is, each made once. A global table would keep the IR alive."""
        self.weight: int = 1 + sum(symbol.weight for arg in args for symbol in symbols(arg))
        """How many symbols it has when written out. That bounds the time of any walk over it."""
        self.low = low
        self.high = high
        self.sample = _sample(kind, args, low, high)
        """A value that it takes: in the first iteration of every loop."""
        self.value: Value | None = None
        self.axis: int | None = None
        """With `value`, names the symbol in reports: the value itself, or this dimension of it."""

    def __lt__(self, other: Symbol) -> bool:
        return self.id < other.id


Monomial = tuple[Symbol, ...]


class Poly:
    """A polynomial with at least one symbol. Constants are plain ints, which keeps static shapes fast."""

    __slots__ = ("_bounds", "_hash", "terms")

    def __init__(self, terms: dict[Monomial, int]) -> None:
        self.terms = terms
        self._hash = 0
        self._bounds: tuple[float, float] | None = None

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __add__(self, other: Expr) -> Expr:
        if isinstance(other, int):
            return _sum(self.terms, (((), other),)) if other else self
        return _sum(self.terms, other.terms.items())

    def __mul__(self, other: Expr) -> Expr:
        if isinstance(other, int):
            if other in (0, 1):
                return self if other else 0
            return Poly({monomial: factor * other for monomial, factor in self.terms.items()})
        pairs = itertools.product(self.terms.items(), other.terms.items())
        return _sum({}, ((tuple(sorted(m + n)), a * b) for (m, a), (n, b) in pairs))

    def __neg__(self) -> Expr:
        return self * -1

    def __sub__(self, other: Expr) -> Expr:
        return self + -other

    def __rsub__(self, other: Expr) -> Expr:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


Expr = int | Poly


def _sum(start: dict[Monomial, int], more: Iterable[tuple[Monomial, int]]) -> Expr:
    terms = dict(start)
    for monomial, factor in more:
        if total := terms.get(monomial, 0) + factor:
            terms[monomial] = total
        else:
            del terms[monomial]
    return Poly(terms) if len(terms) > (() in terms) else terms.get((), 0)


def _of(symbol: Symbol) -> Poly:
    return Poly({(symbol,): 1})


def opaque(value: Value, low: float = -math.inf, high: float = math.inf, axis: int | None = None) -> Poly:
    """A new symbol for `value`, or for one of its dimensions."""
    symbol = Symbol(Kind.OPAQUE, (), frozenset([value.block]), low, high)
    symbol.value, symbol.axis = value, axis
    return _of(symbol)


def counter(value: Value, start: Expr, stop: Expr, step: Expr) -> Poly:
    """The induction variable of a loop with a positive step."""
    low, high = bounds(start)[0], bounds(stop)[1] - 1
    if isinstance(start, int) and isinstance(step, int) and step > 0 and high < math.inf:
        high -= (high - start) % step
    symbol = Symbol(Kind.COUNTER, (start, stop, step), frozenset([value.block]), low, max(low, high))
    symbol.value = value
    return _of(symbol)


def _derive(kind: Kind, args: tuple[Expr, ...], low: float, high: float) -> Poly:
    inputs = [inner for arg in args for inner in symbols(arg)]
    known, key = max(inputs).derived, (kind, args if kind is Kind.DIV else frozenset(args))
    if key not in known:
        known[key] = Symbol(kind, args, frozenset(block for inner in inputs for block in inner.blocks), low, high)
    return _of(known[key])


def minimum(*args: Expr) -> Expr:
    return _extreme(Kind.MIN, args)


def maximum(*args: Expr) -> Expr:
    return _extreme(Kind.MAX, args)


def _extreme(kind: Kind, args: tuple[Expr, ...]) -> Expr:
    if len(args) == 1:
        return args[0]
    sign, pick = (1, min) if kind is Kind.MIN else (-1, max)
    kept: list[Expr] = []
    for arg in args:
        if not any(at_most(other * sign, arg * sign) for other in kept):
            kept = [*(other for other in kept if not at_most(arg * sign, other * sign)), arg]
    lows, highs = zip(*map(bounds, kept), strict=True)
    return kept[0] if len(kept) == 1 else _derive(kind, tuple(kept), pick(lows), pick(highs))


def floor_div(dividend: Expr, divisor: int) -> Expr:
    if isinstance(dividend, int):
        return dividend // divisor
    if all(factor % divisor == 0 for monomial, factor in dividend.terms.items() if monomial):
        return _sum({}, ((m, factor // divisor) for m, factor in dividend.terms.items() if factor // divisor))
    low, high = (end if math.isinf(end) else end // divisor for end in bounds(dividend))
    return int(low) if low == high else _derive(Kind.DIV, (dividend, divisor), low, high)


def ceil_div(dividend: Expr, divisor: int) -> Expr:
    return floor_div(dividend + (divisor - 1), divisor)


def modulo(dividend: Expr, divisor: int) -> Expr:
    return dividend - floor_div(dividend, divisor) * divisor


def bounds(expr: Expr) -> tuple[float, float]:
    """Constants that the value lies between."""
    if isinstance(expr, int):
        return expr, expr
    if expr._bounds:
        return expr._bounds
    low: float = 0
    high: float = 0
    for monomial, factor in expr.terms.items():
        least: float = factor
        most: float = factor
        for symbol in monomial:
            corners = [a * b if a and b else 0 for a in {least, most} for b in (symbol.low, symbol.high)]
            least, most = min(corners), max(corners)
        low, high = low + least, high + most
    expr._bounds = low, high
    return low, high


def sample(expr: Expr) -> int:
    """The value when every symbol has its sample value."""
    if isinstance(expr, int):
        return expr
    total = 0
    for monomial, term in expr.terms.items():
        for symbol in monomial:
            term *= symbol.sample
        total += term
    return total


def _sample(kind: Kind, args: tuple[Expr, ...], low: float, high: float) -> int:
    if kind is Kind.OPAQUE:
        return int(max(low, min(high, _SAMPLE_SIZE if low == 0 else 0)))
    values = [sample(arg) for arg in args]
    if kind is Kind.DIV:
        return values[0] // values[1]
    return values[0] if kind is Kind.COUNTER else min(values) if kind is Kind.MIN else max(values)


def at_most(left: Expr, right: Expr) -> bool:
    """Whether `left <= right` follows from the symbols' bounds alone."""
    if isinstance(left, int):
        return left <= (right if isinstance(right, int) else bounds(right)[0])
    if isinstance(right, int):
        return bounds(left)[1] <= right
    return left == right or bounds(right - left)[0] >= 0


def symbols(expr: Expr) -> Iterable[Symbol]:
    return () if isinstance(expr, int) else itertools.chain.from_iterable(expr.terms)


def is_small(expr: Expr) -> bool:
    """Repeated products and nested divisions grow without limit, and may wrap. Then the value gets a symbol."""
    if isinstance(expr, int):
        return -_MAX_INDEX <= expr < _MAX_INDEX
    is_short = sum(symbol.weight for symbol in symbols(expr)) <= _MAX_WEIGHT and sum(map(len, expr.terms)) <= _MAX_TERMS
    if not is_short or any(abs(factor) >= _MAX_FACTOR for monomial, factor in expr.terms.items() if monomial):
        return False
    return all(abs(end) < _MAX_INDEX or abs(end) == math.inf for end in (*bounds(expr), expr.terms.get((), 0)))


def varies_in(symbol: Symbol, scope: Block) -> bool:
    """Whether the symbol can take several values during one run of `scope`."""
    return any(block is not scope and scope.encloses(block) for block in symbol.blocks)


def is_fixed_in(expr: Expr, scope: Block) -> bool:
    return isinstance(expr, int) or not any(varies_in(symbol, scope) for symbol in symbols(expr))
