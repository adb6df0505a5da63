"""Results as text, as Markdown, and in their places on a page."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from copyelim import CopyelimError

NOTHING = "-"


@dataclass(frozen=True)
class Table:
    """The first column names the row, and the rest hold figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def render(self, *, markdown: bool) -> str:
        widths = [max(len(cell) for cell in (*column, "---")) for column in zip(self.header, *self.rows, strict=True)]
        rule = ["-" * widths[0], *("-" * (width - 1) + (":" if markdown else "-") for width in widths[1:])]

        def line(row: Sequence[str]) -> str:
            cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
            return f"| {' | '.join(cells)} |" if markdown else "  ".join(cells).rstrip()

        return "\n".join(map(line, [self.header, rule, *self.rows])) + (f"\n\n{self.note}" if self.note else "")


def progress(row: Sequence[str]) -> None:
    """Show a row of a slow table as soon as it is known."""
    print(f"({', '.join(row)})", file=sys.stderr)


def ratio(value: float) -> str:
    return f"{value:.2f}x"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{2 if 0 < size < 1e6 else 1 if 0 < size < 1e8 else 0}f}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else NOTHING


def replace_section(page: str, name: str, markdown: str) -> str:
    """`page` with new text between the lines `<!-- NAME -->` and `<!-- /NAME -->`."""
    found = re.search(rf"^<!-- {name} -->\n(.*?)^<!-- /{name} -->$", page, re.MULTILINE | re.DOTALL)
    if not found:
        raise CopyelimError(f"the page lacks the lines <!-- {name} --> and <!-- /{name} -->")
    return f"{page[: found.start(1)]}\n{markdown}\n\n{page[found.end(1) :]}"
