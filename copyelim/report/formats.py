"""The output formats of the lint."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from copyelim.errors import CopyelimError
from copyelim.report.gates import Entry, Lint
from copyelim.report.style import Paint

FORMATS = ("text", "concise", "json", "sarif", "github")


@dataclass(frozen=True)
class Page:
    """What a format prints."""

    lint: Lint
    errors: Mapping[str, str] = field(default_factory=dict)
    """The message for each file that could not be analyzed."""
    show_all: bool = False
    paint: Paint = field(default_factory=Paint)

    @property
    def shown(self) -> list[Entry]:
        """The entries to show in full. A likely bug in the input is shown although it does not fail."""
        return [entry for entry in self.lint.entries if self.show_all or entry.fails or entry.finding.warning]


def render(
    lint: Lint,
    format: str = "text",
    *,
    show_all: bool = False,
    color: bool = False,
    errors: Mapping[str, str] | None = None,
) -> str:
    """The lint in one of `FORMATS`. `errors` gives the message for each file that could not be analyzed."""
    page = Page(lint, errors or {}, show_all, Paint(color))
    if format in ("text", "concise"):
        from copyelim.report.text import render_text

        return render_text(page, concise=format == "concise")
    if format == "json":
        from copyelim.report.json_report import render_json

        return render_json(page)
    if format == "sarif":
        from copyelim.report.sarif import render_sarif

        return render_sarif(page)
    if format == "github":
        from copyelim.report.github import render_github

        return render_github(page)
    raise CopyelimError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
