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
_DIRECT_CALL = re.compile(rf'"func\.call"\(.*callee = {_REFERENCE.pattern}')
_VALUE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(%\w+)')
_RESOURCE = re.compile(r"dense_resource<([^>]+)>")
_FUNCTION = re.compile(r'^( *)"[\w.]+"\(.*\bfunction_type = .*\(\{\n(?!\1\})', re.MULTILINE)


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
    def exported(self) -> bool:
        """Whether code outside the module can name it."""
        return self.public or self.has_c_interface

    @property
    def has_c_interface(self) -> bool:
        return self.op == "func.func" and "llvm.emit_c_interface" in self.text.rstrip().rpartition("\n")[2]

    @property
    def is_function(self) -> bool:
        """Whether this is a `func.func` with a body."""
        return self.op == "func.func" and not self.is_declaration

    @functools.cached_property
    def is_declaration(self) -> bool:
        """Whether this is a function, of any dialect, whose body is elsewhere."""
        return "function_type = " in self.header and not _FUNCTION.match(self.text)

    @functools.cached_property
    def references(self) -> frozenset[str]:
        return _references(self.text)

    @property
    def addresses_taken(self) -> frozenset[str]:
        """The symbols that it names other than to call them."""
        return _references(_DIRECT_CALL.sub("", self.text))

    def functions(self) -> list[str]:
        """The names of the functions with a body, of any dialect, that this op is or holds."""
        names = []
        for found in _FUNCTION.finditer(self.text):
            # Some ops print their name among the attributes that follow the body.
            name = _NAME.search(found[0]) or _NAME.search(self.text, self.text.find(f"\n{found[1]}}})", found.start()))
            names.append(name[1][1:-1] if name else self.name)
        return names


@dataclass(frozen=True)
class Module:
    """The symbols of a module, and the resources that follow it."""

    symbols: dict[str, Symbol]
    resources: str
    attributes: str
    """What the module op says of itself."""

    def entry_points(self) -> list[str]:
        """The functions that can be called from outside and, where none is public, those that no other calls."""
        functions = [symbol for symbol in self.symbols.values() if symbol.is_function]
        roots = _references(self.attributes).union(
            *(symbol.addresses_taken for symbol in self.symbols.values()),
            () if any(symbol.public for symbol in functions) else self.uncalled(),
        )
        return [symbol.name for symbol in functions if symbol.exported or symbol.name in roots]

    def uncalled(self) -> list[str]:
        """The functions that no other refers to."""
        functions = [symbol for symbol in self.symbols.values() if symbol.is_function]
        called = {name for symbol in functions for name in symbol.references - {symbol.name}}
        return [symbol.name for symbol in functions if symbol.name not in called]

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

    def definition(self, name: str) -> list[str]:
        """The `code` of a symbol and of all that it needs."""
        return [self.code(symbol.name) for symbol in self.reachable([name])]

    def code(self, name: str) -> str:
        """The text of one symbol with its resources, such that equal code in two modules compares equal."""
        text = self.symbols[name].text
        # The printer numbers values through the whole module.
        numbers: dict[str, int] = {}
        text = _VALUE.sub(
            lambda found: f"%{numbers.setdefault(found[1], len(numbers))}" if found[1] else found[0], text
        )
        blobs = (re.search(rf'(?<![\w$.-]){re.escape(key)}: *"\w*"', self.resources) for key in _RESOURCE.findall(text))
        return text + "".join(blob[0] for blob in blobs if blob)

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
    attributes, _, resources = rest.partition("\n")
    return Module(symbols, resources, body.partition("\n")[0] + attributes)


def _references(text: str) -> frozenset[str]:
    """The symbols that `text` names."""
    return frozenset(name.strip('"') for name in _REFERENCE.findall(text))
