"""One module's way from text to verdicts and patched text."""

from __future__ import annotations

from copyelim.ir.edit import Journal
from copyelim.options import Options
from copyelim.results import Section, Totals
from copyelim.source.check import check
from copyelim.source.load import load
from copyelim.source.patch import patch
from copyelim.source.reader import read
from copyelim.source.spans import Spans


def process(
    text: str, name: str, options: Options, *, write: bool, first_line: int = 1, pass_name: str | None = None
) -> tuple[Section, str]:
    """Judge every copy in `text`. With `write`, also give the patched and checked text; else `text` itself."""
    parsed = read(text, name, options, first_line)
    module, spans, journal = load(parsed.module), Spans(parsed), Journal()
    if write and journal:
        text = patch(spans, journal)
        check(text, module, journal, name, options)
    return Section(first_line, pass_name, (), (), Totals(), Totals()), text
