"""Index expressions, against integer arithmetic."""

import itertools
import math
import operator
import random

import pytest

from copyelim.alias import expr
from copyelim.alias.expr import Kind
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ops import affine

RANGES = (-3, 4), (0, 5), (2, 6)
BINARY = [(f, f) for f in (operator.add, operator.sub, operator.mul)] + [(expr.minimum, min), (expr.maximum, max)]
DIVISIONS = [(expr.floor_div, operator.floordiv), (expr.modulo, operator.mod), (expr.ceil_div, lambda a, b: -(-a // b))]


def value():
    return Value("index", Block(Op("", [])), 0)


def evaluate(expression, values):
    if isinstance(expression, int):
        return expression
    return sum(k * math.prod(_symbol(s, values) for s in monomial) for monomial, k in expression.terms.items())


def _symbol(symbol, values):
    if symbol.kind is Kind.OPAQUE:
        return values[symbol]
    args = [evaluate(arg, values) for arg in symbol.args]
    return {Kind.MIN: min, Kind.MAX: max, Kind.DIV: operator.floordiv}[symbol.kind](*args)


def tree(rng, leaves, depth):
    """A random expression, and its value at each point."""
    if not depth:
        return rng.choice(leaves)
    left, ours = tree(rng, leaves, depth - 1)
    if rng.random() < 0.3:
        (symbolic, plain), divisor = rng.choice(DIVISIONS), rng.randint(1, 4)
        return symbolic(left, divisor), [plain(a, divisor) for a in ours]
    (symbolic, plain), (right, theirs) = rng.choice(BINARY), tree(rng, leaves, rng.randrange(depth))
    return symbolic(left, right), list(map(plain, ours, theirs))


@pytest.mark.parametrize("seed", range(4))
def test_values_bounds_and_order_agree_with_integers(seed):
    rng = random.Random(seed)
    unknowns = [expr.opaque(value(), *limits) for limits in RANGES]
    points = list(itertools.product(*((low, low + 1, (low + high) // 2, high) for low, high in RANGES)))
    names = [next(iter(expr.symbols(unknown))) for unknown in unknowns]
    leaves = [*zip(unknowns, zip(*points, strict=True), strict=True), *((k, [k] * len(points)) for k in (-2, 0, 3))]
    trees = [tree(rng, leaves, 3) for _ in range(60)]
    for expression, wanted in trees:
        assert [evaluate(expression, dict(zip(names, point, strict=True))) for point in points] == list(wanted)
        low, high = expr.bounds(expression)
        assert low <= min(wanted)
        assert max(wanted) <= high
    for (left, ours), (right, theirs) in itertools.product(trees, repeat=2):
        assert not expr.at_most(left, right) or all(map(operator.le, ours, theirs))


def test_equal_values_written_differently_are_equal():
    i, j = expr.opaque(value()), expr.opaque(value())
    assert (i + j) * (i - j) == i * i - j * j
    assert hash(i + 1 + j) == hash(j + i + 1)
    assert i + 4 - i == 4
    assert expr.minimum(i, j) == expr.minimum(j, i)
    assert expr.minimum(i, i + 1) == i
    assert expr.floor_div(4 * i + 6, 2) == 2 * i + 3
    assert expr.modulo(4 * i + 1, 4) == 1
    assert i != j


def test_counter_stops_at_its_last_step():
    assert expr.bounds(expr.counter(value(), 1, 12, 4)) == (1, 9)
    assert expr.bounds(expr.counter(value(), 0, expr.opaque(value(), low=0), 4)) == (0, math.inf)


def test_zero_times_an_unbounded_value_has_bounds():
    assert expr.bounds(expr.opaque(value(), 0, 3) * expr.opaque(value(), low=0)) == (0, math.inf)


@pytest.mark.parametrize(
    ("result", "wanted"),
    [
        ("-d0 floordiv 2", -4),
        ("-(d0 floordiv 2)", -3),
        ("d0 ceildiv 2 * 3", 12),
        ("s0 + d0 mod 4 * -2", -1),
        ("(d0 - s0 * 2) mod 4", 1),
    ],
)
def test_affine_maps_follow_mlirs_precedence(result, wanted):
    assert affine.apply(f"affine_map<(d0)[s0] -> ({result})>", [7, 5]) == [wanted]


def test_division_by_a_symbol_has_no_expression():
    assert affine.apply("affine_map<(d0)[s0] -> (d0 floordiv s0)>", [7, expr.opaque(value())]) is None
