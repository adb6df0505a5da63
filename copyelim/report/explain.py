"""Everything that is known about the copies on one line."""

from __future__ import annotations

import textwrap

from copyelim.errors import CopyelimError
from copyelim.report import catalog
from copyelim.report.diagnostic import diagnostic
from copyelim.report.model import Report
from copyelim.report.style import Paint
from copyelim.results import Finding, Status


def findings_at(report: Report, line: int, column: int | None = None) -> list[Finding]:
    """The copies that start on a line, in any section. Where none does, the error names the nearest."""
    findings = [finding for section in report.sections for finding in section.findings]
    if here := [finding for finding in findings if finding.line == line]:
        return [finding for finding in here if finding.column == column] or here
    raise no_copy(report.name, line, {finding.line for finding in findings})


def no_copy(name: str, line: int, lines: set[int]) -> CopyelimError:
    """The error for a line without a copy, given the lines that have one."""
    nearest = sorted(sorted(lines, key=lambda other: (abs(other - line), other))[:3])
    hint = f"nearest lines with one: {', '.join(map(str, nearest))}" if nearest else "the file has none"
    return CopyelimError(f"{name}:{line}: no copy starts on this line; {hint}")


def explain(report: Report, line: int, column: int | None = None, *, color: bool = False) -> str:
    """The diagnostic of each copy on a line, what would remove it, and the meaning of its rule or reason."""
    paint = Paint(color)
    docs = catalog.reasons() | catalog.rules()
    blocks = []
    for finding in findings_at(report, line, column):
        extra = [("function", f"@{finding.function}")] if finding.function else []
        extra += [("help", advice)] if (advice := _advice(report, finding)) else []
        blocks.append(diagnostic(report, finding, paint, extra))
        if finding.rule in docs:
            more = f" `copyelim rule {finding.rule}` has the conditions." if "\n\n" in docs[finding.rule] else ""
            text = f"{finding.rule}: {catalog.first_paragraph(docs[finding.rule])}{more}"
            blocks.append(textwrap.fill(text, 100, break_on_hyphens=False))
    return "\n\n".join(blocks) + "\n"


def _advice(report: Report, finding: Finding) -> str | None:
    if finding.help:
        return None
    if finding.status is Status.REMOVABLE:
        return f"`copyelim rewrite` {'turns it into a fill' if finding.becomes_fill else 'removes it'}"
    if finding.status is Status.GUARDED:
        guard = "`copyelim rewrite` skips it when the arguments are disjoint; " if report.guards else ""
        return f"{guard}--distinct-args or `llvm.noalias` on the arguments lets it be deleted"
    lines = {step.role: step.line for step in finding.witness}
    if {"write", "read"} <= lines.keys():
        return f"it could go if the read on line {lines['read']} came before the write on line {lines['write']}"
    return None
