"""The lint as workflow commands, which GitHub Actions shows as annotations."""

from __future__ import annotations

import functools
import os
import re
from dataclasses import replace
from pathlib import Path

from copyelim.files import project_path
from copyelim.report.diagnostic import description
from copyelim.report.formats import Page
from copyelim.report.style import Paint, printable, printable_lines
from copyelim.report.text import closing


def render_github(page: Page) -> str:
    """Errors and budgets come first, because GitHub shows only the first few annotations of a step."""
    file = functools.cache(_file)
    lines = []
    for name, message in page.errors.items():
        position = re.match(rf"{re.escape(name)}:(\d+):(\d+):", message)
        place = {"line": position[1], "col": position[2]} if position else {}
        lines.append(_command("error", printable_lines(message), title="copyelim", file=file(name), **place))
    lines += [_command("error", message, title="copyelim: over budget") for message in page.lint.over_budget]
    for entry in page.shown:
        finding = entry.finding
        lines.append(
            _command(
                "error" if entry.fails else "warning" if finding.warning else "notice",
                # The log shows the message alone, so it names the place too.
                f"{file(entry.report.name)}:{finding.line}:{finding.column}: {description(entry.report, finding)}",
                title=f"copyelim ({finding.rule})",
                file=file(entry.report.name),
                line=str(finding.line),
                col=str(finding.column),
            )
        )
    lines += closing(replace(page, paint=Paint()), brief=True)
    return "".join(f"{line}\n" for line in lines)


def _file(name: str) -> str:
    """GitHub resolves paths from the root of the checkout, whatever the step's working directory."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    return printable(project_path(name, Path(workspace) if workspace else None).as_posix())


def _command(level: str, message: str, **properties: str) -> str:
    fields = ",".join(
        f"{key}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    return f"::{level} {fields}::{_escape(message)}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
