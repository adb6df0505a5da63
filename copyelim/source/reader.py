"""Parse one module of the user's text, and map the parser's positions back to it.

The bindings never see the user's text, but a private draft: ASCII, without large constants and locations, in their own
spelling, and with whatever else they reject masked.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source import masks
from copyelim.source.bindings import Bindings, load_bindings
from copyelim.source.bulk import Bulk
from copyelim.source.draft import Draft, Edit
from copyelim.source.limits import check_limits
from copyelim.source.locations import Locations
from copyelim.source.scan import Malformed
from copyelim.source.spellings import respellings

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_POSITION = re.compile(r'"-":(\d+):(\d+)')
_WORD = re.compile(r'"?([\w$.]*)')
_OP_NAME = re.compile(r"(?:custom op |^)'([\w$.]+)'")
_MISSING_OP = re.compile(r"Dialect `\w+' not found for custom op|custom op '[^']*' is unknown")
_DISPATCH_TYPES = ("!flow.dispatch.tensor", "!iree_tensor_ext.dispatch.tensor")
_MASKS = (masks.mask_structured_ops, masks.mask_generic_ops, masks.mask_attributes, masks.mask_memref_parts)
_WAY_OUT = (
    "print the file with --mlir-print-op-generic, or pass --opt-tool with the path of your compiler's *-opt program"
)


@dataclass
class Parsed:
    """A verified module whose every op and block argument is located by line and column in a private text."""

    text: str
    """The user's own text."""
    name: str
    first_line: int
    module: Any
    bindings: Bindings
    draft: Draft
    bulk: Bulk
    locations: Locations

    def offset(self, line: int, column: int) -> int:
        """The index into `text` of the token that the parser located at this line and column."""
        return self.draft.original_index(self._line_starts[line - 1] + column - 1) if line else 0

    def origin(self, start: int, end: int) -> str | None:
        """The `loc(...)` that the user wrote at the end of the op in `text[start:end]`."""
        return self.locations.ending_at(self.text, start, end)

    def spell(self, printed: str) -> str:
        """A type, attribute or op name as the bindings print it, in the spelling of the user's compiler."""
        printed = self.bulk.restore(printed)
        printed = masks.unmask(printed)
        return printed.replace(*self._dispatch_types) if ".dispatch.tensor<" in printed else printed

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.draft.text.split("\n"))]

    @functools.cached_property
    def _dispatch_types(self) -> tuple[str, str]:
        old, new = _DISPATCH_TYPES
        return (new, old) if old in self.text else (old, new)


def read(text: str, name: str, options: Options, first_line: int = 1) -> Parsed:
    """Parse and verify `text`, which starts at `first_line` of the file `name`."""
    bindings = load_bindings(options.bindings)
    bulk = Bulk(text)
    draft = Draft(text).edited(bulk.edits)
    check_limits(draft, name)
    draft = draft.edited(_escapes(draft.text))
    locations = Locations(draft)
    draft = draft.edited(locations.removals())
    draft = draft.edited(respellings(draft, bindings))
    parsed = Parsed(text, name, first_line, None, bindings, draft, bulk, locations)
    failure = _parse(parsed)
    if failure:  # Finding what to mask is slow, and most files need none.
        for mask in _MASKS:
            with contextlib.suppress(Malformed):
                parsed.draft = parsed.draft.edited(mask(parsed.draft, bindings))
        failure = _parse(parsed) if parsed.draft is not draft else failure
    if failure:
        raise CopyelimError(_explain(parsed, failure))
    return parsed


def _escapes(text: str) -> Iterator[Edit]:
    """The parser counts columns in bytes, so they equal characters only in ASCII."""
    for found in () if text.isascii() else _NOT_ASCII.finditer(text):
        yield Edit(*found.span(), "".join(f"\\{byte:02X}" for byte in found[0].encode(errors="surrogateescape")))


def _parse(parsed: Parsed) -> list[tuple[str, str]]:
    """Set `parsed.module`, or give the location and message of each error."""
    ir = parsed.bindings.ir
    try:
        parsed.module = ir.Module.parse(parsed.draft.text, parsed.bindings.context())
    except ir.MLIRError as error:
        return [(str(found.location), found.message) for found in error.error_diagnostics] or [("", str(error))]
    return []


def _explain(parsed: Parsed, failure: list[tuple[str, str]]) -> str:
    location, message = failure[0]
    position = _POSITION.search(location)
    text = parsed.text
    index = min(parsed.offset(int(position[1]), int(position[2])), len(text)) if position else 0
    line, column = parsed.first_line + text.count("\n", 0, index), index - text.rfind("\n", 0, index)
    place = f"{parsed.name}:{line}:{column}"
    word = _WORD.match(text, index)
    if _MISSING_OP.match(message) and word:
        return f"{place}: {parsed.bindings.description} does not know the syntax of '{word[1]}'\n  = {_WAY_OUT}"
    message = masks.unmask(message).strip()
    return f"{place}: {message}\n  = if your compiler reads this file, {_WAY_OUT}"
