"""Ops that have a later pass differentiate a function.

Enzyme is not right for every program that computes the same. For a buffer that a loop allocates and carries on, its
reverse pass is valid when a `memcpy` fills the buffer. When stores do, even those of a `linalg.copy`, LLVM finds the
reverse pass undefined, and reduces it to `unreachable`. So no rewrite can be shown to be safe.
"""

from __future__ import annotations

from copyelim.ir.nodes import Op
from copyelim.ops.func import symbol_name

_DIALECTS = ("gradient.", "enzyme.")


def differentiates(op: Op) -> bool:
    """Whether the functions that the op names, and all that they call, get differentiated."""
    return op.name.startswith(_DIALECTS)


def takes_functions(op: Op) -> bool:
    """Whether the op differentiates a function that it is given as a value."""
    return op.name.startswith(_DIALECTS) and any(value.type.startswith(("(", "!llvm.ptr")) for value in op.operands)


def is_entry_point(symbol: Op) -> bool:
    """Whether a symbol is one of Enzyme's entry points, which are given the function as a value."""
    return "__enzyme_" in (symbol_name(symbol) or "")
