"""The scf dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.expr import Expr, Kind
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import is_memref
from copyelim.ops.arith import conjuncts
from copyelim.ops.index import evaluate, index, indices, mixed
from copyelim.ops.registry import CONTROL, INCOMING, INDEX, MODELS, Control, register, signature
from copyelim.ops.unknown import on_values

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_ANNOTATIONS = "loop_annotation llvm.loop_annotation"


@register(
    MODELS,
    *signature("scf", "for parallel", ".*", f"unsignedCmp unroll_loop mapping {_ANNOTATIONS}"),
    *signature("scf", "forall", ".*", "staticLowerBound staticUpperBound staticStep mapping unroll_loop"),
    *signature("scf", "if while", ".*", _ANNOTATIONS),
    *signature("scf", "index_switch", "i", "cases"),
    *signature("scf", "execute_region", "", "no_inline"),
    *signature("memref", "alloca_scope"),
)
def structured(op: Op, builder: Builder) -> None:
    """An op that does nothing but run its regions."""
    for region in op.regions:
        builder.enter(region)
    for result in op.results:
        if is_memref(result.type):
            builder.choose(result)


@register(MODELS, *signature("scf", "yield condition", ".*"), *signature("memref", "alloca_scope.return", ".*"))
def hand_over(op: Op, builder: Builder) -> None:
    """A terminator. Its memrefs escape unless the op around it says where they go."""
    if op.operands and op.block.owner.kind not in INCOMING:
        for operand in op.operands:
            if is_memref(operand.type):
                builder.capture(op, operand)


MODELS.update(dict.fromkeys(signature("scf", "reduce reduce.return forall.in_parallel", ".*"), on_values))


@register(INCOMING, "scf.for")
def carried(op: Op, value: Value) -> list[Value]:
    slot = value.index - len(op.results) - (not value.op)
    return [op.operands[slot], op.body.terminator.operands[slot]]


@register(INCOMING, "scf.if", "scf.index_switch", "scf.execute_region", "memref.alloca_scope")
def yielded(op: Op, value: Value) -> list[Value]:
    return [block.terminator.operands[value.index] for block in op.blocks() if not block.terminator.successors]


@register(INCOMING, "scf.while")
def _while(op: Op, value: Value) -> list[Value]:
    before, after = op.blocks()
    if value.owner is before:
        return [op.operands[value.index], after.terminator.operands[value.index]]
    return [before.terminator.operands[1 + value.index]]


@register(INDEX, "scf.for")
def _for_counter(op: Op, value: Value) -> Expr | None:
    if value is not op.body.args[0] or "unsignedCmp" in op.attrs:
        return None
    return expr.counter(value, *indices(op.operands[:3]))


@register(INDEX, "scf.forall")
def _forall_counter(op: Op, value: Value) -> Expr:
    names = "staticLowerBound", "staticUpperBound", "staticStep"
    limits = (mixed(op.attrs[name], dynamic)[value.index] for name, dynamic in zip(names, op.segments(), strict=False))
    return expr.counter(value, *evaluate(limits))


@register(INDEX, "scf.parallel")
def _parallel_counter(op: Op, value: Value) -> Expr | None:
    return (
        None
        if value.op or "unsignedCmp" in op.attrs
        else expr.counter(value, *indices(group[value.index] for group in op.segments()[:3]))
    )


def _counters(values: Sequence[Value]) -> list[Expr] | None:
    counters = [index(value) for value in values]
    known = all(symbol.kind is Kind.COUNTER for counter in counters for symbol in expr.symbols(counter))
    return counters if known else None


def first_counter(op: Op) -> list[Expr] | None:
    return _counters(op.body.args[:1])


def all_counters(op: Op) -> list[Expr] | None:
    return _counters([argument for argument in op.body.args if argument.type == "index"])


CONTROL["scf.for"] = Control(parallel=False, counters=first_counter)
CONTROL["scf.while"] = Control(parallel=False)
CONTROL["scf.forall"] = CONTROL["scf.parallel"] = Control(counters=all_counters)
for _name in ("scf.if", "scf.index_switch", "scf.execute_region", "memref.alloca_scope"):
    CONTROL[_name] = Control(repeats=False, parallel=False, exhaustive=True)


def is_structured(op: Op) -> bool:
    return op.kind.startswith("scf.")


def branch_condition(op: Op) -> Value | None:
    """The condition of a two-way branch, whose first region runs when it holds."""
    return op.operands[0] if op.kind == "scf.if" else None


def runs_only_if(op: Op, flag: Value | None) -> bool:
    """Whether `op` stands directly in a branch that is taken only when `flag` holds."""
    branch = op.block.owner
    condition = branch_condition(branch)
    return condition is not None and op.block is branch.body and flag in conjuncts(condition)
