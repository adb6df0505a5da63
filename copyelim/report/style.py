"""Colour, and the escaping that keeps users' text from acting on a terminal."""

from __future__ import annotations

import re
from dataclasses import dataclass

_CODES = {
    "bold": "1",
    "dim": "2",
    "gutter": "1;34",
    "error": "1;31",
    "warning": "1;33",
    "help": "1;36",
    "good": "1;32",
    "added": "32",
    "removed": "31",
    "hunk": "36",
    "removable": "1;31",
    "guarded": "1;33",
    "needed": "1;32",
    "deliberate": "1;34",
    "unknown": "1;35",
}
# Control characters, line separators, changes of writing direction, and bytes of file names that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Paint:
    """Colours text, or does not. Plain ANSI codes, because a report can have 100,000 lines."""

    enabled: bool = False

    def __call__(self, role: str, text: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.enabled else text


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would obey spelled as an escape."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text.replace("\t", " "))


def printable_lines(text: str) -> str:
    """Like `printable`, for a message of several lines."""
    return "\n".join(printable(line.rstrip("\r")) for line in text.split("\n"))
