"""The affine dialect, and affine maps."""

from __future__ import annotations

import ast
import functools
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.expr import Expr
from copyelim.alias.region import Region
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers
from copyelim.ops import memref, scf
from copyelim.ops.index import evaluate, index, indices, mixed
from copyelim.ops.registry import CONTROL, INCOMING, INDEX, MODELS, MOVABLE, Control, nothing, register, signature

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_ARITHMETIC = [
    *signature("affine", "apply min max", "i*", "map"),
    *signature("affine", "linearize_index delinearize_index", "i*", "static_basis disjoint"),
]
MOVABLE.update(_ARITHMETIC)
MODELS.update(dict.fromkeys(_ARITHMETIC, nothing))


@functools.lru_cache(maxsize=1 << 12)
def _parse(affine_map: str) -> tuple[list[str], list[ast.expr]]:
    """The names of a map's inputs, and its results. With other operator signs, they are Python expressions."""
    inputs, _, results = affine_map[len("affine_map<") : -1].partition(" -> ")
    results = results.replace("floordiv", "//").replace("ceildiv", "@").replace("mod", "%")
    tree = ast.parse(f"[{results[1:-1]}]", mode="eval").body
    assert isinstance(tree, ast.List)
    return re.findall(r"\w+", inputs), tree.elts


def apply(affine_map: str, operands: Sequence[Expr]) -> list[Expr] | None:
    """The map's results. None if it divides by a value that is not constant."""
    names, results = _parse(affine_map)
    values = dict(zip(names, operands, strict=True))
    try:
        return [_evaluate(result, values) for result in results]
    except ArithmeticError:
        return None


def _evaluate(node: ast.expr, values: dict[str, Expr]) -> Expr:
    match node:
        case ast.Name(name):
            return values[name]
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand, values)
        case ast.BinOp(left, sign, right):
            a, b = _evaluate(left, values), _evaluate(right, values)
            if isinstance(sign, ast.Add | ast.Sub | ast.Mult):
                return a * b if isinstance(sign, ast.Mult) else a + b if isinstance(sign, ast.Add) else a - b
            if isinstance(b, int) and b > 0:
                return {ast.FloorDiv: expr.floor_div, ast.MatMult: expr.ceil_div, ast.Mod: expr.modulo}[type(sign)](
                    a, b
                )
    raise ArithmeticError


@functools.lru_cache(maxsize=1 << 12)
def lanes(affine_map: str) -> tuple[int, tuple[int | None, ...] | None]:
    """How many inputs a map has, and which of them each result is. None stands for a constant 0."""
    names, results = _parse(affine_map)
    if not all(isinstance(r, ast.Name) or (isinstance(r, ast.Constant) and r.value == 0) for r in results):
        return len(names), None
    return len(names), tuple(names.index(r.id) if isinstance(r, ast.Name) else None for r in results)


@register(INDEX, "affine.apply", "affine.min", "affine.max")
def _apply(op: Op, _: Value) -> Expr | None:
    results = apply(op.attrs["map"], indices(op.operands))
    return (expr.maximum if op.kind == "affine.max" else expr.minimum)(*results) if results else None


@register(INDEX, "affine.linearize_index")
def _linearize(op: Op, _: Value) -> Expr:
    positions, dynamic = op.segments()
    basis = evaluate(mixed(op.attrs["static_basis"], dynamic))
    total = index(positions[0]) if positions else 0
    for position, size in zip(positions[1:], basis[len(basis) - len(positions) + 1 :], strict=True):
        total = total * size + index(position)
    return total


@register(INDEX, "affine.delinearize_index")
def _delinearize(op: Op, result: Value) -> Expr | None:
    entries = mixed(op.attrs["static_basis"], op.operands[1:]) if "static_basis" in op.attrs else op.operands[1:]
    basis = evaluate(entries)[len(entries) - len(op.results) + 1 :]
    sizes = [size for size in basis if isinstance(size, int) and size > 0]
    if len(sizes) < len(basis):
        return None
    divisor = math.prod(sizes[result.index :])
    assert isinstance(divisor, int)
    quotient = expr.floor_div(index(op.operands[0]), divisor)
    return expr.modulo(quotient, sizes[result.index - 1]) if result.index else quotient


def subscripts(op: Op) -> list[Expr] | None:
    """The indices at which an affine load or store starts."""
    return apply(op.attrs["map"], indices(op.operands[1 if op.results else 2 :]))


def _element(op: Op, operand: Region) -> Region:
    return memref.element(operand, subscripts(op))


MODELS.update(dict.fromkeys(signature("affine", "prefetch", "mi*", "map isWrite localityHint isDataCache"), nothing))


@register(MODELS, *signature("affine", "load", "mi*", "map alignment"))
def _load(op: Op, builder: Builder) -> None:
    memref.load(op, builder, _element)


@register(MODELS, *signature("affine", "store", ".mi*", "map alignment"))
def _store(op: Op, builder: Builder) -> None:
    divides_by_symbol = bool(re.search(r"(div|mod) [^\d]", op.attrs["map"]))
    memref.store(op, builder, _element, covers=not divides_by_symbol)


@register(INDEX, "affine.for")
def _for_counter(op: Op, value: Value) -> Expr | None:
    if value is not op.body.args[0]:
        return None
    lower, upper, _ = op.segments()
    starts = apply(op.attrs["lowerBoundMap"], indices(lower))
    stops = apply(op.attrs["upperBoundMap"], indices(upper))
    if not starts or not stops:
        return None
    return expr.counter(value, expr.maximum(*starts), expr.minimum(*stops), integers(op.attrs["step"])[0])


def bound_syntax(affine_map: str, extreme: str, first: int) -> str:
    """A loop bound in a template, with operands numbered from `first`."""
    names, results = _parse(affine_map)
    dims, symbols = (", ".join(f"{{{first + i}}}" for i, name in enumerate(names) if name[0] == kind) for kind in "ds")
    return f"{extreme} " * (len(results) > 1) + f"{affine_map}({dims})" + f"[{symbols}]" * bool(symbols)


@register(INDEX, "affine.parallel")
def _parallel_counter(op: Op, value: Value) -> Expr | None:
    count, split = len(op.body.args), len(_parse(op.attrs["lowerBoundsMap"])[0])
    starts = apply(op.attrs["lowerBoundsMap"], indices(op.operands[:split]))
    stops = apply(op.attrs["upperBoundsMap"], indices(op.operands[split:]))
    if value.op or not starts or not stops or not len(starts) == len(stops) == count:
        return None
    return expr.counter(value, starts[value.index], stops[value.index], integers(op.attrs["steps"])[value.index])


_PARALLEL_ATTRIBUTES = "reductions lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps"
register(
    MODELS,
    *signature("affine", "for", ".*", "lowerBoundMap upperBoundMap step"),
    *signature("affine", "if", "i*", "condition"),
    *signature("affine", "parallel", "i*", _PARALLEL_ATTRIBUTES),
)(scf.structured)
register(MODELS, *signature("affine", "yield", ".*"))(scf.hand_over)
CONTROL["affine.for"] = Control(parallel=False, counters=scf.first_counter)
CONTROL["affine.parallel"] = Control(counters=scf.all_counters)
CONTROL["affine.if"] = CONTROL["scf.if"]
INCOMING["affine.for"] = scf.carried
INCOMING["affine.if"] = scf.yielded
