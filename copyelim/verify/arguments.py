"""What a function's code requires of its arguments, read from its generic form.

Sibling regions reuse the names of values, so a name stands for all the values that have it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from copyelim.verify.symbols import Symbol

_OP = re.compile(r'^ *(?:(%\w+)(?::\d+)? = )?"([\w.]+)"\(([^)]*)\)(.*)', re.MULTILINE)
_VALUE = re.compile(r"%\w+")
_BLOCK = re.compile(r"^ *\^\w+\(.*", re.MULTILINE)
_RESTRICT = re.compile(r"[{ ]restrict[,}]")
_VIEW = re.compile(r"memref\.(\w*(view|cast|shape)|transpose|assume_alignment|extract_strided_metadata)")
_MAKES_INDEX = re.compile(r'"(arith\.index_cast|index\.cast)\w*".* -> (\w+<[^>]*)?index>?$', re.MULTILINE)


@dataclass(frozen=True)
class _Op:
    result: str
    name: str
    operands: list[str]
    rest: str


def promised_distinct(function: Symbol, reached: Sequence[Symbol]) -> set[int] | None:
    """The arguments that `restrict` or `memref.distinct_objects` is about. None if that may be any of them."""
    found: set[int] = set()
    for symbol in reached:
        if symbol.op == "memref.global":
            continue
        ops, parameters = _ops(symbol), _parameters(symbol) if symbol is function else []
        block_arguments = _VALUE.findall("".join(_BLOCK.findall(symbol.text)))
        pending = [value for op in ops for value in _promised(op)]
        for value in pending:
            if value in parameters:
                found.add(parameters.index(value))
            elif value in block_arguments:
                return None
            for op in (op for op in ops if op.result == value):
                if _VIEW.fullmatch(op.name):
                    pending += {op.operands[0]}.difference(pending)
                elif op.name not in ("memref.alloc", "memref.alloca", "memref.distinct_objects"):
                    return None
    is_recursive = any(function.name in symbol.references for symbol in reached)
    return None if found and is_recursive else found


def may_be_negative(function: Symbol, position: int, *, is_index: bool, code: str) -> bool:
    """Whether an integer argument cannot become a size or a step. No check would tell that a negative one is wrong."""
    ops, parameter = _ops(function), _parameters(function)[position]
    makes_index = bool(_MAKES_INDEX.search(code))
    derived = [parameter]
    for value in derived:
        for op in (op for op in ops if value in op.operands and op.name != "func.return"):
            if op.name.startswith(("arith.", "index.", "math.")):
                derived += [op.result] if op.result not in derived and not op.name.endswith((".cmpi", ".cmp")) else []
            elif is_index or makes_index or (op.name == "scf.for" and value == op.operands[2]):
                return False
    return True


def _ops(symbol: Symbol) -> list[_Op]:
    found = _OP.findall(symbol.text)
    return [_Op(result, name, _VALUE.findall(operands), rest) for result, name, operands, rest in found]


def _parameters(function: Symbol) -> list[str]:
    entry = _BLOCK.match(function.text.split("\n", 2)[1])
    return _VALUE.findall(entry[0]) if entry else []


def _promised(op: _Op) -> list[str]:
    if op.name == "memref.distinct_objects":
        return op.operands
    return op.operands[-1:] if op.name.startswith("bufferization.") and _RESTRICT.search(op.rest) else []
