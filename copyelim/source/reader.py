"""Parse one module of the user's text, and map the parser's positions back to it.

The bindings never see the user's text, but a private draft: ASCII, without large constants and locations, in their own
spelling, and with whatever else they reject masked.
"""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source import masks, opaque
from copyelim.source.bindings import Bindings, load_bindings
from copyelim.source.bulk import Bulk
from copyelim.source.chunks import starts_with_banner
from copyelim.source.draft import Draft, Edit
from copyelim.source.limits import check_limits
from copyelim.source.locations import Locations
from copyelim.source.repairs import MISSING_OP, repairs
from copyelim.source.respeller import respellings
from copyelim.source.scan import Malformed

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_POSITION = re.compile(r'"-":(\d+):(\d+)')
_WORD = re.compile(r'"?([\w$.]*)')
_OP_ON_LINE = re.compile(r'[ \t]*(?:%[^=\n]*=\s*)?"?(\w+\.[\w$.]+)')
_DISPATCH_TYPES = ("!flow.dispatch.tensor", "!iree_tensor_ext.dispatch.tensor")
_NO_DIALECT = re.compile(r"Dialect `(\w+)' not found")
_WAY_OUT = (
    "print the file with --mlir-print-op-generic, or pass --opt-tool with the path of your compiler's *-opt program"
)
_MAX_REPAIRS = 100
_MAX_MESSAGE = 1000


class _Failure(NamedTuple):
    line: int
    column: int
    message: str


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
    written: Draft
    """The user's own spelling, without large constants. Its `code` is the place to look for a way of writing."""

    def offset(self, line: int, column: int) -> int:
        """The index into `text` of the token that the parser located here, or -1 for an op that it lacks."""
        return self.draft.original_index(self.draft.index(line, column))

    def origin(self, start: int, end: int) -> str | None:
        """The `loc(...)` that the user wrote at the end of the op in `text[start:end]`."""
        return self.locations.ending_at(self.text, start, end)

    def spell(self, printed: str) -> str:
        """A type, attribute or op name as the bindings print it, in the spelling of the user's compiler."""
        printed = self.bulk.restore(printed)
        printed = masks.unmask(printed)
        return printed.replace(*self._dispatch_types) if ".dispatch.tensor<" in printed else printed

    @functools.cached_property
    def _dispatch_types(self) -> tuple[str, str]:
        old, new = _DISPATCH_TYPES
        return (new, old) if old in self.written.code else (old, new)


def read(text: str, name: str, options: Options, first_line: int = 1) -> Parsed:
    """Parse and verify `text`, which starts at `first_line` of the file `name`."""
    bindings = load_bindings(options.bindings)
    bulk = Bulk(text)
    draft = Draft(text).edited(bulk.edits)
    check_limits(draft, name)
    draft = draft.edited(_escapes(draft.text))
    locations = Locations(draft)
    draft = draft.edited(locations.removals())
    parsed = Parsed(text, name, first_line, None, bindings, draft, bulk, locations, draft)
    if options.opt_tool:
        _convert(parsed, options.opt_tool)
    _edit(parsed, respellings(parsed.draft, bindings))
    # Tensors get bufferized, and not every pass loads the dialects whose ops it creates.
    failure = _parse(parsed, complete="tensor<" in parsed.draft.text)
    if failure and (dialect := _NO_DIALECT.match(failure.message)) and bindings.has_dialect(dialect[1]):
        failure = _parse(parsed)
    for _ in range(_MAX_REPAIRS):
        if not failure or not _repair(parsed, failure.message):
            break
        failure = _parse(parsed)
    if failure:
        raise CopyelimError(_explain(parsed, failure, bool(options.opt_tool)))
    return parsed


def _convert(parsed: Parsed, tool: str) -> None:
    from copyelim.source import opt_tool  # Spares every other run the import of subprocess.

    try:
        parsed.draft = opt_tool.to_generic(parsed.draft, tool)
    except opt_tool.Rejected as error:
        raise CopyelimError(f"{_place(parsed, parsed.offset(error.line, error.column))}: {error}") from None


def _repair(parsed: Parsed, message: str) -> bool:
    """Answer a diagnostic, if possible. Dialects word their own about attributes, so any may be about one."""
    draft, bindings = parsed.draft, parsed.bindings
    return _edit(parsed, repairs(draft, message, bindings, starts_with_banner(parsed.text))) or _edit(
        parsed, masks.mask_attributes(draft, bindings)
    )


def _edit(parsed: Parsed, edits: Iterator[Edit]) -> bool:
    """Apply the edits up to the first malformed op, and tell whether there were any."""
    found: list[Edit] = []
    with contextlib.suppress(Malformed):
        found.extend(edits)
    parsed.draft = parsed.draft.edited(found)
    return bool(found)


def _escapes(text: str) -> Iterator[Edit]:
    """The parser counts columns in bytes, so they equal characters only in ASCII."""
    for found in () if text.isascii() else _NOT_ASCII.finditer(text):
        yield Edit(*found.span(), "".join(f"\\{byte:02X}" for byte in found[0].encode(errors="surrogateescape")))


def _parse(parsed: Parsed, complete: bool = True) -> _Failure | None:
    """Set `parsed.module`, or give the first error."""
    ir = parsed.bindings.ir
    _edit(parsed, opaque.open_scopes(parsed.draft, parsed.bindings))
    try:
        parsed.module = ir.Module.parse(parsed.draft.text, parsed.bindings.context(complete=complete))
    except ir.MLIRError as error:
        first = next(iter(error.error_diagnostics), None)
        position = _POSITION.search(str(first.location)) if first else None
        line, column = map(int, position.groups()) if position else (0, 0)
        return _Failure(line, column, first.message if first else str(error))
    return None


def _place(parsed: Parsed, index: int) -> str:
    text, index = parsed.text, max(index, 0)
    line, column = parsed.first_line + text.count("\n", 0, index), index - text.rfind("\n", 0, index)
    return f"{parsed.name}:{line}:{column}"


def _explain(parsed: Parsed, failure: _Failure, converted: bool) -> str:
    text, bindings = parsed.text, parsed.bindings
    index = max(0, min(parsed.offset(failure.line, failure.column), len(text)))
    way_out = f"install MLIR bindings nearer to its version than {bindings.description}" if converted else _WAY_OUT
    if bindings.hides_iree:
        way_out = f"try --bindings iree, or {way_out}"
    missing = _WORD.match(text, index) if MISSING_OP.match(failure.message) else None
    if missing and "." in missing[1]:
        message = f"{bindings.description} does not know the syntax of '{missing[1]}'"
    else:
        message = f"unexpected '{missing[1]}'" if missing else masks.unmask(failure.message).strip()[:_MAX_MESSAGE]
        if message == "unexpected character":
            message += f" {text[index : index + 1]!a}"
        op = _OP_ON_LINE.match(text, text.rfind("\n", 0, index) + 1, index + _MAX_MESSAGE)
        if op and op[1] not in message:
            message += f" (in '{op[1]}')"
        way_out = f"if your compiler reads this file, {way_out}"
    return f"{_place(parsed, index)}: {message}\n  = {way_out}"
