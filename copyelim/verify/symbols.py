"""Split a module in MLIR's generic form into its top-level symbols.

The toolchain prints that form one op to a line, whatever its version, so no parser of that version is needed.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

STRING = r'"(?:[^"\\]|\\.)*"'
_TOP_LEVEL = re.compile(r'^(?=  ["%])', re.MULTILINE)
_NAME = re.compile(rf"sym_name = ({STRING})")
_REFERENCE = re.compile(rf"@([\w$.-]+|{STRING})")


@dataclass(frozen=True)
class Symbol:
    """One top-level op. Its name keeps MLIR's escapes."""

    name: str
    text: str

    @functools.cached_property
    def header(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def op(self) -> str:
        return self.header.split('"')[1]

    @property
    def public(self) -> bool:
        return not re.search(r'sym_visibility = "(private|nested)"', self.header)

    @property
    def is_function(self) -> bool:
        """Whether this is a function with a body."""
        return self.op == "func.func" and self.text.rstrip().count("\n") > 1

    @functools.cached_property
    def references(self) -> frozenset[str]:
        return frozenset(name.strip('"') for name in _REFERENCE.findall(self.text))


@dataclass(frozen=True)
class Module:
    """The symbols of a module, and the resources that follow it."""

    symbols: dict[str, Symbol]
    resources: str

    def entry_points(self) -> list[str]:
        """The public functions or, where there is none, the private ones that no other calls."""
        functions = [symbol for symbol in self.symbols.values() if symbol.is_function]
        called = {name for symbol in functions for name in symbol.references - {symbol.name}}
        return [f.name for f in functions if f.public] or [f.name for f in functions if f.name not in called]

    def reachable(self, names: Iterable[str]) -> list[Symbol]:
        """These symbols and all that they refer to."""
        found: dict[str, Symbol] = {}
        pending = list(names)
        while pending:
            name = pending.pop()
            if name in self.symbols and name not in found:
                found[name] = self.symbols[name]
                pending += sorted(found[name].references)
        return list(found.values())

    def extract(self, names: Iterable[str]) -> str:
        """A module of just what these symbols need."""
        body = "".join(symbol.text for symbol in self.reachable(names))
        return f'"builtin.module"() ({{\n{body}}}) : () -> ()\n{self.resources}'


def split(generic: str) -> Module:
    """Split what `mlir-opt --mlir-print-op-generic --mlir-print-local-scope` prints."""
    body, _, rest = generic.partition("\n})")
    symbols = {}
    for number, text in enumerate(_TOP_LEVEL.split(body + "\n")[1:]):
        found = _NAME.search(text.partition("\n")[0])
        name = found[1][1:-1] if found else f"<op {number}>"
        symbols[name] = Symbol(name, text)
    return Module(symbols, rest.partition("\n")[2])


def nested_functions(module: Module) -> list[str]:
    """The functions inside other ops, such as nested modules and GPU modules, and those of other dialects."""
    pattern = re.compile(rf'"\w+\.func"\(.*?{_NAME.pattern}')
    others = (symbol for symbol in module.symbols.values() if symbol.op != "func.func")
    return [name[1:-1] for symbol in others for name in pattern.findall(symbol.text)]
