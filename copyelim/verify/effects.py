"""Refuse code with effects that a comparison of memory would miss, such as output or state in the C library."""

from __future__ import annotations

import re
from collections.abc import Iterable

from copyelim.verify.symbols import Symbol
from copyelim.verify.toolchain import CannotRun

# The C functions that only compute a number, and those that the runtime replaces.
_UNDERSTOOD = re.compile(
    r"(a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor|fma|fmax|fmin|fmod|hypot|ldexp"
    r"|log(2|10|1p|b)?|nearbyint|nextafter|pow|remainder|l{0,2}rint|l{0,2}round|roundeven|sqrt|tgamma|trunc)f?"
    r"|l{0,2}abs|malloc|free"
)
_OPAQUE_OP = re.compile(r'"(llvm\.(?:inline_asm|call_intrinsic))"\(')


def require_observable(symbols: Iterable[Symbol]) -> None:
    """Raise `CannotRun` unless all that this code does shows in its arguments, results and `memref` globals."""
    for symbol in symbols:
        if symbol.is_declaration and not _UNDERSTOOD.fullmatch(symbol.name):
            raise CannotRun(f"@{symbol.name} is declared but not defined, so what it does cannot be compared")
        if symbol.op == "llvm.mlir.global" and not re.search(r"[{ ]constant,", symbol.header):
            raise CannotRun(f"@{symbol.name} is a mutable llvm.mlir.global, which is not compared")
        if found := _OPAQUE_OP.search(symbol.text):
            raise CannotRun(f"what {found[1]} does cannot be compared")
