"""Find the ops of a given name in a draft, and their parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from copyelim.source.draft import Draft, Edit
from copyelim.source.scan import Malformed, Span, after, close, expect, expect_group, group, items, type_at

_HEAD_MARK = re.compile(r"[:{(\[<}]")
_OUTLINE_MARK = re.compile(r"[(\[{<:}^]|(?<![\w$.%@#!-])(?:[A-Za-z_]\w*\.[A-Za-z_]|return\b|call\b)")
_REGION = re.compile(r'\{\s*(?:[\^%]|"[^"]*"\s*\(|[\w.]+\s+[%@\w]|[\w.]+\.yield\b)')


class Site(NamedTuple):
    """One occurrence of an op's name. In generic form, the span includes the quotes."""

    draft: Draft
    name: str
    start: int
    end: int
    generic: bool

    def renamed(self, name: str) -> Edit:
        return Edit(self.start, self.end, f'"{name}"' if self.generic else name)

    def insert(self, index: int, text: str) -> Edit:
        """Invented text, which stands for the op's name."""
        return Edit(index, index, text, self.start)


def find(draft: Draft, name: str) -> Iterator[Site]:
    """Each place where the op, type or attribute `name` is written."""
    code, word = draft.code, re.escape(name)
    alone = "" if name[0] in "#!" else rf"(?<![\w$.%@^#!]{word})"
    for found in re.finditer(rf"{word}{alone}(?![\w$.])", code):
        start, end = found.span()
        if code[start - 1 : start] != '"':
            yield Site(draft, name, start, end, False)
        elif after(code, end + 1, "("):
            yield Site(draft, name, start - 1, end + 1, True)


def head_end(site: Site) -> int:
    """Where the operands of an op in custom syntax end: at its attribute dictionary, or at the colon."""
    code, index = site.draft.code, site.end
    while (mark := _HEAD_MARK.search(code, index)) and mark[0] in "([<":
        index = close(code, mark.start())
    return mark.start() if mark else index


def colon(site: Site) -> int:
    """The index after the colon that introduces the types of an op in custom syntax."""
    for mark, span in _outline(site):
        if mark == ":" and site.draft.code[span.end : span.end + 1] != ":" != site.draft.code[span.start - 1]:
            return span.end
    raise Malformed


def dictionaries(site: Site) -> Iterator[Span]:
    """The attribute dictionaries of an op in custom syntax."""
    return (span for mark, span in _outline(site) if mark == "{" and not is_region(site.draft.code, span))


def is_region(code: str, braces: Span) -> bool:
    return _REGION.match(code, braces.start) is not None


def _outline(site: Site) -> Iterator[tuple[str, Span]]:
    """The op's outermost brackets and colons, up to the next op's name or the end of the block."""
    code, index = site.draft.code, site.end
    while (mark := _OUTLINE_MARK.search(code, index)) and mark[0] in ("(", "[", "{", "<", ":"):
        index = mark.end() if mark[0] == ":" else close(code, mark.start())
        yield mark[0], Span(mark.start(), index)


class Operands(NamedTuple):
    """An `ins(...)` or `outs(...)` clause."""

    values: list[Span]
    types: list[Span]
    span: Span


def operands(code: str, index: int, keyword: str) -> Operands:
    """The clause that comes next; an empty one if it is left out."""
    opened = after(code, index, keyword)
    parentheses = group(code, opened, "(") if opened else None
    if not parentheses:
        return Operands([], [], Span(index, index))
    start, end = parentheses.inside
    colon = code.find(":", start, end)
    values, types = (items(code, Span(start, colon)), items(code, Span(colon + 1, end))) if colon >= 0 else ([], [])
    if len(values) != len(types) or (colon < 0 and code[start:end].strip()):
        raise Malformed
    return Operands(values, types, Span(opened - len(keyword), parentheses.end))


class GenericOp(NamedTuple):
    """The parts of an op in generic form."""

    operands: Span
    properties: Span | None
    """The dictionary inside `<...>`."""
    regions: Span | None
    attributes: Span | None
    operand_types: Span
    result_types: Span


def _generic_head(site: Site) -> tuple[Span, Span | None, Span | None]:
    code = site.draft.code
    uses = expect_group(code, site.end, "(")
    successors = group(code, uses.end, "[")
    angles = group(code, (successors or uses).end, "<")
    return uses, angles, group(code, (angles or successors or uses).end, "(")


def regions(site: Site) -> Span | None:
    """The parentheses around the regions of an op in generic form."""
    return _generic_head(site)[2]


def generic_op(site: Site) -> GenericOp:
    code = site.draft.code
    uses, angles, regions = _generic_head(site)
    attributes = group(code, (regions or angles or uses).end, "{")
    types = expect_group(code, expect(code, (attributes or regions or angles or uses).end, ":"), "(")
    arrow = expect(code, types.end, "->")
    results = group(code, arrow, "(") or type_at(code, arrow)
    return GenericOp(uses, angles and group(code, angles.start + 1, "{"), regions, attributes, types, results)
