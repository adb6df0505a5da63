"""Just enough of MLIR's grammar to find brackets, lists, types and aliases in `Draft.code`."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from copyelim.source.draft import Draft

_PAIRS = {"(": re.compile(r"[()]"), "[": re.compile(r"[\[\]]"), "{": re.compile(r"[{}]")}
_FLAT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_ANGLES = re.compile(r"->|[<>(\[{]")
_LIST_MARKS = re.compile(r"[,<(\[{]")
_SPACE = re.compile(r"\s*")
_TYPE_NAME = re.compile(r"\s*([!#]?[\w$.]+)(?:\s*(?=<))?")
# A pattern that starts with one fixed character is searched many times faster.
_ALIAS_DEFINITIONS = [re.compile(rf"{sigil}[A-Za-z_][\w$-]*(?=\s*=)") for sigil in "#!"]
_VALUE_TOKEN = re.compile(r'\s*(?:"[^"]*"|[-+]?[#!@]?[\w$.]*(?:(?<=\d[eE])[-+]\d+)?)')
_VALUE_GOES_ON = re.compile(r"\s*(?:::|:|->)")
_SHAPED = re.compile(r"(?:memref|tensor)\s*<((?:\s*(?:\d+|\?)\s*x)*)")
VALUE_USE = re.compile(r"%[\w$.-]+(?:#\d+)?")
ALIAS_USE = re.compile(r"[#!][A-Za-z_][\w$-]*(?![\w$.<-])")


class Malformed(Exception):
    """The text is not of the expected form. It is left for the parser to judge."""


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    @property
    def inside(self) -> Span:
        return Span(self.start + 1, self.end - 1)


def close(code: str, start: int) -> int:
    """The index after the bracket that closes the one at `start`."""
    if flat := _FLAT.match(code, start):
        return flat.end()
    opener, depth = code[start], 0
    if opener != "<":
        for mark in _PAIRS[opener].finditer(code, start):
            depth += 1 if mark[0] == opener else -1
            if not depth:
                return mark.end()
        raise Malformed
    # Inside other brackets, `<` and `>` may be comparisons.
    while found := _ANGLES.search(code, start):
        start = close(code, found.start()) if found[0] in _PAIRS else found.end()
        depth += (found[0] == "<") - (found[0] == ">")
        if not depth:
            return start
    raise Malformed


def skip(code: str, index: int) -> int:
    """The first index from here that is not white space."""
    found = _SPACE.match(code, index)
    return found.end() if found else index


def after(code: str, index: int, token: str) -> int:
    """The index after `token` if that comes next, or else 0."""
    index = skip(code, index)
    return index + len(token) if code.startswith(token, index) else 0


def expect(code: str, index: int, token: str) -> int:
    if end := after(code, index, token):
        return end
    raise Malformed


def group(code: str, index: int, opener: str) -> Span | None:
    """The brackets that come next, if they are of this kind."""
    start = index if code.startswith(opener, index) else after(code, index, opener) - 1
    return Span(start, close(code, start)) if start >= 0 else None


def expect_group(code: str, index: int, opener: str) -> Span:
    if found := group(code, index, opener):
        return found
    raise Malformed


def items(code: str, span: Span) -> list[Span]:
    """The comma-separated items in `span`, without the space around them."""
    found, start, index = [], span.start, span.start
    while True:
        mark = _LIST_MARKS.search(code, index, span.end)
        if mark and mark[0] != ",":
            index = close(code, mark.start())
            continue
        end = start + len(code[start : mark.start() if mark else span.end].rstrip())
        if end > start:
            found.append(Span(skip(code, start), end))
        if not mark:
            return found
        start = index = mark.end()


def type_at(code: str, index: int) -> Span:
    """The type, or the named attribute, that comes next."""
    found = _TYPE_NAME.match(code, index)
    if not found:
        raise Malformed
    return Span(found.start(1), close(code, found.end()) if code.startswith("<", found.end()) else found.end())


def types_at(code: str, index: int) -> tuple[list[Span], int]:
    """The result types that come next, with or without parentheses, and where they end."""
    if parentheses := group(code, index, "("):
        return items(code, parentheses.inside), parentheses.end
    found = [type_at(code, index)]
    while index := after(code, found[-1].end, ","):
        found.append(type_at(code, index))
    return found, found[-1].end


def entries(code: str, dictionary: Span) -> dict[str, tuple[Span, Span]]:
    """For each key of a dictionary, the whole entry and its value, which is empty for a unit attribute."""
    found = {}
    for item in items(code, dictionary.inside):
        key, equals, _ = item.of(code).partition("=")
        value = skip(code, item.start + len(key) + 1) if equals else item.end
        found[key.strip().strip('"')] = item, Span(value, item.end)
    return found


@functools.lru_cache(maxsize=1)
def aliases(draft: Draft) -> dict[str, Span]:
    """The value of each attribute and type alias, in order of definition, except for locations."""
    code, found = draft.code, {}
    definitions = (name for pattern in _ALIAS_DEFINITIONS for name in pattern.finditer(code))
    for name in sorted(definitions, key=re.Match.start):
        start = skip(code, expect(code, name.end(), "="))
        if not code.startswith("loc(", start) and not code[max(0, name.start() - 8) : name.start()].rstrip().endswith(
            ":"
        ):
            found[name[0]] = Span(start, _value_end(code, start))
    return found


def _value_end(code: str, index: int) -> int:
    while token := _VALUE_TOKEN.match(code, index):
        index = token.end()
        while code[index : index + 1] in ("<", "(", "[", "{"):
            index = close(code, index)
        if not (more := _VALUE_GOES_ON.match(code, index)):
            break
        index = more.end()
    return index


def resolve(draft: Draft, span: Span) -> Span:
    """The definition of the alias at `span`, or `span` itself."""
    while ALIAS_USE.fullmatch(name := span.of(draft.code)):
        definition = aliases(draft).get(name)
        if not definition or definition.start >= span.start:
            break
        span = definition
    return span


def shape(draft: Draft, span: Span) -> tuple[str | None, str]:
    """The dimensions (as in `4x?x`) and element type of a ranked memref or tensor. Other types have no dimensions."""
    span = resolve(draft, span)
    found = _SHAPED.match(draft.code, span.start)
    if not found:
        return None, span.of(draft.text)
    return found[1], resolve(draft, type_at(draft.code, found.end())).of(draft.text)
