"""The cf dialect."""

from __future__ import annotations

from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers
from copyelim.ops.registry import BRANCHES, MODELS, nothing, register, signature

register(
    MODELS,
    *signature("cf", "br", ".*"),
    *signature("cf", "cond_br", "i.*"),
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
