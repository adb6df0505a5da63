"""The cf dialect."""

from __future__ import annotations

import re
from collections.abc import Sequence

from copyelim.ir import edit
from copyelim.ir.edit import Template
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import integers, print_attributes
from copyelim.ops.emit import typed_list
from copyelim.ops.registry import BRANCHES, MODELS, nothing, register, signature

register(
    MODELS,
    *signature("cf", "br", ".*"),
    *signature("cf", "cond_br", "i.*", "branch_weights"),
    *signature("cf", "switch", "i.*", "case_values case_operand_segments"),
)(nothing)
register(MODELS, *signature("cf", "assert", "i", "msg"))(lambda op, builder: builder.abort(op))
BRANCHES["cf.br"] = lambda op: [op.operands]
BRANCHES["cf.cond_br"] = lambda op: op.segments()[1:]


@register(BRANCHES, "cf.switch")
def _switch(op: Op) -> list[list[Value]]:
    _, default, rest = op.segments()
    cases = iter(rest)
    return [default, *([next(cases) for _ in range(count)] for count in integers(op.attrs["case_operand_segments"]))]


def is_jump(terminator: Op) -> bool:
    return terminator.kind == "cf.br"


def can_print(terminator: Op) -> bool:
    """Whether `branch` can make one like it. The loader leaves out a long list of cases."""
    return terminator.kind in BRANCHES and (
        terminator.kind != "cf.switch" or len(_cases(terminator)) == len(terminator.successors) - 1
    )


def _cases(switch: Op) -> tuple[int, ...]:
    listed = re.match(r"dense<([-\d, \[\]]+)>", switch.attrs.get("case_values", ""))
    return integers(listed[1]) if listed else ()


def branch(condition: Value | None, edges: Sequence[tuple[Block, list[Value]]], like: Op | None) -> tuple[Op, Template]:
    """A new terminator. If `like` is a switch, it has the same cases."""
    operands, targets = [condition] if condition else [], []
    for number, (_, passed) in enumerate(edges):
        listed = typed_list(range(len(operands), len(operands) + len(passed))).lstrip()
        targets.append(f"{{s[{number}]}}" + f"({listed})" * bool(listed))
        operands += passed
    name, syntax, raw = "cf.cond_br" if condition else "cf.br", " {0}," * bool(condition) + f" {', '.join(targets)}", ""
    if like and like.kind == "cf.switch":
        cases = (f"{case}: {target}" for case, target in zip(("default", *_cases(like)), targets, strict=True))
        name, syntax = like.name, f" {{0}} : {{t[0]}}, [{', '.join(cases)}]"
        raw = print_attributes({key: value for key, value in like.attrs.items() if key == "case_values"})
    elif like and "branch_weights" in like.attrs:
        syntax = f" {{0}} weights({list(integers(like.attrs['branch_weights']))}), {', '.join(targets)}"
    op = edit.create(name, operands, [], raw)
    op.successors = [block for block, _ in edges]
    return op, Template(syntax)
