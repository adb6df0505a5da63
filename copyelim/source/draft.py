"""A text that is edited in rounds, and remembers where each of its characters came from."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

# Strings that hold only a name stay, because generic form quotes the names of ops.
_STRING_OR_COMMENT = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"|//[^\n\r]*')
_PLAIN_STRING = re.compile(r'"[\w.$]*"')

UNWRITTEN = -1
"""The position of an op that the user's text does not hold."""


class Edit(NamedTuple):
    """Replace `[start:end]` with `text`, which then stands for the position `anchor`, or else for `start`."""

    start: int
    end: int
    text: str
    anchor: int | None = None


class Draft:
    """One round's text."""

    def __init__(self, text: str, parent: Draft | None = None) -> None:
        self.text = text
        self._parent = parent
        self._starts: list[int] = []
        self._edits: list[Edit] = []

    @functools.cached_property
    def code(self) -> str:
        """The text with comments and the insides of strings blanked: safe to search, and of the same length."""
        return _STRING_OR_COMMENT.sub(_Blanks().of, self.text)

    def edited(self, edits: Iterable[Edit]) -> Draft:
        """The next round. An edit inside the range of an earlier one is dropped."""
        pieces: list[str] = []
        after = Draft("", self)
        done = length = 0
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            if edit.start >= done:
                pieces += self.text[done : edit.start], edit.text
                length += edit.start - done
                after._starts.append(length)
                after._edits.append(edit)
                length += len(edit.text)
                done = edit.end
        if not pieces:
            return self
        after.text = "".join([*pieces, self.text[done:]])
        return after

    def replaced(self, pieces: Iterable[tuple[str, int]]) -> Draft:
        """A next round that shares nothing with this one. Each piece stands for a position here."""
        after = Draft("", self)
        after._edits = [Edit(position, position, text) for text, position in pieces if text]
        after._starts = [0, *itertools.accumulate(len(edit.text) for edit in after._edits)][:-1]
        after.text = "".join(edit.text for edit in after._edits)
        return after

    def index(self, line: int, column: int) -> int:
        """The index of a position that counts from 1. MLIR puts an op that it makes up at line 0."""
        return self._line_starts[line - 1] + column - 1 if 0 < line <= len(self._line_starts) else UNWRITTEN

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def original_index(self, index: int) -> int:
        """The index in the first round's text that `index` stands for."""
        draft = self
        while draft._parent and index >= 0:
            nearest = bisect.bisect_right(draft._starts, index) - 1
            if nearest >= 0:
                start, end, text, anchor = draft._edits[nearest]
                beyond = index - draft._starts[nearest] - len(text)
                index = end + beyond if beyond >= 0 else start if anchor is None else anchor
            draft = draft._parent
        return index


class _Blanks(dict[str, str]):
    def __missing__(self, token: str) -> str:
        if token[0] == "/":
            return " " * len(token)
        blank = self[token] = token if _PLAIN_STRING.fullmatch(token) else f'"{"_" * (len(token) - 2)}"'
        return blank

    def of(self, found: re.Match[str]) -> str:
        return self[found[0]]
