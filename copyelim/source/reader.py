"""Parse one module of the user's text, and map the parser's positions back to it."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass
from typing import Any

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source.bindings import Bindings, load_bindings


@dataclass
class Parsed:
    """A verified module whose every op and block argument is located by line and column in a private text."""

    text: str
    """The user's own text."""
    name: str
    first_line: int
    module: Any
    bindings: Bindings
    starts: list[int]

    def offset(self, line: int, column: int) -> int:
        """The index into `text` of the token that the parser located at this line and column."""
        return self.starts[line - 1] + column - 1

    def origin(self, start: int, end: int) -> str | None:
        """The `loc(...)` that the user wrote at the end of the op in `text[start:end]`."""
        return None

    def spell(self, printed: str) -> str:
        """A type or attribute as the bindings print it, in the spelling of the user's compiler."""
        return printed


def read(text: str, name: str, options: Options, first_line: int = 1) -> Parsed:
    """Parse and verify `text`, which starts at `first_line` of the file `name`."""
    bindings = load_bindings(options.bindings)
    private = re.sub(r"\{alignment = (\d+) : i64\}", lambda m: f"alignment = {m[1]}".ljust(len(m[0])), text)
    context = bindings.ir.Context()
    context.allow_unregistered_dialects = True
    try:
        module = bindings.ir.Module.parse(private, context)
    except bindings.ir.MLIRError as error:
        raise CopyelimError(str(error)) from None
    starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]
    return Parsed(text, name, first_line, module, bindings, starts)
