"""The user's own `loc(...)`: hidden from the parser, so that it locates everything in the text, and read on demand."""

from __future__ import annotations

import bisect
import contextlib
import functools
import re

from copyelim.source.draft import Draft, Edit
from copyelim.source.scan import Malformed, Span, close

_LOC = re.compile(r"loc(?<![\w$.%@^#!]loc)\s*(?=\()")
_DEFINED = re.compile(r"(#[\w$-]+)\s*=\s*$")
_PART = re.compile(r'"((?:[^"\\]|\\.)*)"(?:\s*:\s*(\d+)(?:\s*:\s*(\d+))?)?|#[\w$-]+')
_METADATA = re.compile(r"fused\s*<(?:[^<>]|<[^<>]*>)*>")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")


class Locations:
    """The locations in one draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._trailing: list[Span] = []
        self._aliases: dict[str, Span] = {}
        code = draft.code
        with contextlib.suppress(Malformed):
            for found in _LOC.finditer(code) if "loc(" in code or "loc (" in code else ():
                span = Span(found.start(), close(code, found.end()))
                before = code[max(0, span.start - 80) : span.start]
                mark = before.rstrip()[-1:]
                if mark == "=" and (alias := _DEFINED.search(before)):
                    self._aliases[alias[1]] = span
                elif mark not in ("=", "[", ",", "<", "("):  # Those precede a location used as an attribute.
                    self._trailing.append(span)

    def removals(self) -> list[Edit]:
        return [Edit(start, end, "") for start, end in self._trailing]

    def ending_at(self, text: str, start: int, end: int) -> str | None:
        """The source position named by the location that ends `text[start:end]` or directly follows it."""
        index = bisect.bisect_left(self._original_ends, start + len(text[start:end].rstrip()))
        if index == len(self._trailing):
            return None
        span = self._trailing[index]
        return None if text[end : self._draft.original_index(span.start)].strip() else self._resolve(span)

    @functools.cached_property
    def _original_ends(self) -> list[int]:
        return [self._draft.original_index(span.end - 1) + 1 for span in self._trailing]

    def _resolve(self, span: Span) -> str | None:
        """The first file position in a location, which for a call site is the callee's; or else its first name."""
        name, seen = None, set()
        pending = [self._parts(span)]
        while pending:
            if not pending[-1]:
                pending.pop()
            elif (part := pending[-1].pop())[2]:
                return ":".join(filter(None, (_unescape(part[1]), part[2], part[3])))
            elif part[1] is not None:
                name = name or _unescape(part[1])
            elif part[0] in self._aliases and part[0] not in seen:
                seen.add(part[0])
                pending.append(self._parts(self._aliases[part[0]]))
        return name

    def _parts(self, span: Span) -> list[re.Match[str]]:
        return list(_PART.finditer(_METADATA.sub("", span.of(self._draft.text))))[::-1]


def _unescape(string: str) -> str:
    def byte(found: re.Match[bytes]) -> bytes:
        return bytes([int(found[1], 16)]) if len(found[1]) == 2 else found[1]

    return _ESCAPE.sub(byte, string.encode(errors="replace")).decode(errors="replace")
