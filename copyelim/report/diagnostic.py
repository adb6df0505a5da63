"""One finding as text, with its source lines."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from copyelim.report.amounts import format_amount, format_trips
from copyelim.report.history import moment
from copyelim.report.model import Report
from copyelim.report.style import Paint, printable
from copyelim.results import Amount, Finding, Step

_WIDTH = 160
_OP_NAME = re.compile(r'"?[\w.$]+"?')
_RESULTS = re.compile(r"%[^=]*=\s*")
_CONFLICTS = "clobbered", "parallel", "race", "tensor-conflict", "destination-in-use"
_IN_CONFLICT = {
    "definition": "the value is defined here",
    "write": "this write would clobber it",
    "read": "this read would see that",
}
_OTHERWISE = {**_IN_CONFLICT, "write": "it is written here", "read": "this needs it to stay that way"}


def role(finding: Finding, step: Step) -> str:
    """What an op of a witness has to do with the copy."""
    return (_IN_CONFLICT if finding.rule in _CONFLICTS else _OTHERWISE).get(step.role, step.role)


def headline(finding: Finding) -> str:
    """`512 KiB copied from %a to %b`, with the trip count of the loops around it."""
    if not finding.source:  # An op that could not be bufferized.
        return f"copies of `{finding.op}` cannot be predicted"
    text = f"{format_amount(finding.size)} copied from {finding.source} to {finding.target}"
    if finding.trips != Amount():
        text += f", {format_trips(finding.trips)} times ({format_amount(finding.moved)} per call)"
    return text


def heading(name: str, finding: Finding, paint: Paint) -> str:
    """The line that editors and `grep` read: position, status, rule and size."""
    status = finding.status.value
    place = paint("bold", f"{printable(name)}:{finding.line}:{finding.column}:")
    return f"{place} {paint(status, status)} [{finding.rule}] {printable(headline(finding))}"


def notes(report: Report, finding: Finding) -> Iterator[tuple[str, str]]:
    """(label, text) for all that is known of a finding beyond its message."""
    if finding.warning:
        yield "warning", finding.warning
    if finding.origin:
        yield "origin", finding.origin
    if first_pass := report.first_pass(finding):
        yield "first seen", moment(first_pass)
    if finding.help:
        yield "help", finding.help


def description(report: Report, finding: Finding) -> str:
    """All that `diagnostic` says, as plain lines for a viewer that shows the source itself."""
    lines = [f"{finding.status.value}: {headline(finding)}", finding.message]
    lines += [f"line {step.line}: {role(finding, step)}" for step in finding.witness]
    lines += [f"{label}: {text}" for label, text in notes(report, finding)]
    return "\n".join(map(printable, lines))


def diagnostic(report: Report, finding: Finding, paint: Paint, extra: Iterable[tuple[str, str]] = ()) -> str:
    """The heading, the underlined copy, the ops of its witness in the order of the text, and the notes."""
    copy = finding.line, finding.column
    labels = {copy: ["the copy"] if finding.witness else []}
    for step in finding.witness:
        labels.setdefault((step.line, step.column), []).append(role(finding, step))
    lines = {step.line: report.lines.get(step.line, step.text) for step in finding.witness}
    lines[finding.line] = report.lines.get(finding.line, "")
    width = len(str(max(lines)))
    bar = paint("gutter", " " * width + " |")
    out = [heading(report.name, finding, paint), bar]
    previous = None
    for line, column in sorted(labels):
        stroke, colour = ("^", finding.status.value) if (line, column) == copy else ("-", "gutter")
        label = "; ".join(labels[line, column])
        source, indent, length = _excerpt(lines[line], column)
        if previous and line > previous[0] + 1:
            out.append(paint("gutter", " " * width + " :"))
        if previous != (line, source):
            out.append(f"{paint('gutter', f'{line:>{width}} |')} {source}")
        out.append(f"{bar} {' ' * indent}{paint(colour, f'{stroke * length} {label}'.rstrip())}")
        previous = line, source
    equals = paint("gutter", " " * width + " =")
    out.append(f"{equals} {printable(finding.message)}")
    for label, text in (*notes(report, finding), *extra):
        colour = label if label in ("warning", "help") else "bold"
        out.append(f"{equals} {paint(colour, label + ':')} {printable(text)}")
    return "\n".join(out)


def _excerpt(line: str, column: int) -> tuple[str, int, int]:
    """The part of a line to show, and the indent and length that underline the name of the op at `column`."""
    start = column - 1
    if start >= len(line):
        return "...", 0, 3
    if results := _RESULTS.match(line, start):
        start = results.end()
    before, rest = printable(line[:start]), printable(line[start : start + _WIDTH + 1])
    if len(before) > _WIDTH // 2:
        before = "..." + before[-_WIDTH // 4 :]
    room = _WIDTH - len(before)
    if len(rest) > room:
        rest = rest[: room - 3] + "..."
    name = _OP_NAME.match(rest)
    return before + rest, _cells(before), name.end() if name else 1


def _cells(text: str) -> int:
    """How many columns of a terminal `text` fills."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
