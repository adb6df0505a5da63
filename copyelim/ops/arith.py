"""The arith and index dialects."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.expr import Expr
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers
from copyelim.ir.types import is_memref
from copyelim.ops.index import index, indices
from copyelim.ops.registry import INCOMING, INDEX, MAY_TRAP, MODELS, MOVABLE, prefixed, register, signature
from copyelim.ops.unknown import on_values

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_SLT, _ULT, _UGT = 2, 6, 8
_FAR_FROM_OVERFLOW = 1 << 62
_DIVISIONS = prefixed("arith", "divsi divui remsi remui ceildivsi ceildivui floordivsi")
_TOTAL = prefixed("arith", "constant addi subi muli minsi maxsi minui maxui index_cast index_castui cmpi andi ori xori")
MOVABLE.update(_TOTAL, _DIVISIONS, prefixed("arith", "extf truncf extsi extui trunci negf sitofp addf subf mulf divf"))
MOVABLE.update(prefixed("index", "constant add sub mul"), ["arith.select"])
MAY_TRAP.update(_DIVISIONS)


@register(MODELS, *signature("arith", "select", "..."))
def _select(op: Op, builder: Builder) -> None:
    if is_memref(op.result.type):
        builder.choose(op.result)
    else:
        on_values(op, builder)


INCOMING["arith.select"] = lambda op, _: op.operands[1:]


@register(INDEX, "arith.constant", "index.constant")
def _constant(op: Op, _: Value) -> Expr:
    return integers(op.attrs["value"])[0]


def _binary(function: Callable[[Expr, Expr], Expr], *names: str, unsigned: bool = False) -> None:
    def rule(op: Op, _: Value) -> Expr | None:
        left, right = indices(op.operands)
        return None if unsigned and not (expr.at_most(0, left) and expr.at_most(0, right)) else function(left, right)

    INDEX.update(dict.fromkeys(names, rule))


def _division(function: Callable[[Expr, int], Expr], *names: str, any_sign: bool = False) -> None:
    def rule(op: Op, _: Value) -> Expr | None:
        left, right = index(op.operands[0]), index(op.operands[1])
        usable = any_sign or expr.at_most(0, left)
        return function(left, right) if usable and isinstance(right, int) and right > 0 else None

    INDEX.update(dict.fromkeys(names, rule))


_binary(operator.add, "arith.addi", "index.add")
_binary(operator.sub, "arith.subi", "index.sub")
_binary(operator.mul, "arith.muli", "index.mul")
_binary(expr.minimum, "arith.minsi", "index.mins")
_binary(expr.maximum, "arith.maxsi", "index.maxs")
_binary(expr.minimum, "arith.minui", "index.minu", unsigned=True)
_binary(expr.maximum, "arith.maxui", "index.maxu", unsigned=True)
_division(expr.floor_div, "arith.divsi", "arith.divui")
_division(expr.floor_div, "arith.floordivsi", any_sign=True)
_division(expr.ceil_div, "arith.ceildivui")
_division(expr.ceil_div, "arith.ceildivsi", any_sign=True)
_division(expr.modulo, "arith.remsi", "arith.remui")


def constant_value(value: Value) -> str | None:
    """The literal, with its type, of a constant."""
    return value.op.attrs["value"] if value.op and value.op.kind == "arith.constant" else None


def computes_with(op: Op) -> bool:
    """Whether the op is plain integer arithmetic."""
    return op.kind in _TOTAL


def orders_addresses(condition: Value, is_address: Callable[[Op], bool]) -> bool:
    """Whether a condition is made of tests that one address lies below another."""
    op = condition.op
    while op and op.kind in ("arith.andi", "arith.ori"):
        op = op.operands[0].op
    if not op or op.kind != "arith.cmpi" or integers(op.attrs["predicate"])[0] not in (_ULT, _UGT):
        return False
    terms = [operand.op for operand in op.operands]
    terms = [term.operands[0].op if term and term.kind == "arith.addi" else term for term in terms]
    return all(term and is_address(term) for term in terms)


def counts_up(test: Op, increment: Op) -> bool:
    """Whether these are the ops with which `scf.for` would test and advance its counter."""
    if not compares(test) or integers(test.attrs["predicate"])[0] != _SLT or increment.kind != "arith.addi":
        return False
    stop, step = (integers(constant_value(op.operands[1]) or "1")[:1] or (0,) for op in (test, increment))
    return 0 < step[0] < _FAR_FROM_OVERFLOW and stop[0] < _FAR_FROM_OVERFLOW


def compares(op: Op) -> bool:
    return op.kind == "arith.cmpi"


def is_conjunction(op: Op) -> bool:
    return op.kind == "arith.andi"


def conjuncts(condition: Value) -> list[Value]:
    """Conditions that all hold whenever `condition` does, itself included."""
    found = [condition]
    for value in found:
        if value.op and is_conjunction(value.op):
            found += [operand for operand in value.op.operands if operand not in found]
    return found
