"""The lint for people: `text` with source lines, and `concise` with a line for each finding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from copyelim.report import summary
from copyelim.report.amounts import counted, format_amount, weight
from copyelim.report.diagnostic import diagnostic, heading
from copyelim.report.formats import Page
from copyelim.report.gates import Entry
from copyelim.report.history import Stage, moment
from copyelim.report.model import Report
from copyelim.report.style import Paint, printable

_BAR = 12
_LONGEST_PASS = 56
_WAIVERS = {"baseline": "in the baseline", "ignore": "of ignored rules", "min-bytes": "below min-bytes"}


def render_text(page: Page, *, concise: bool) -> str:
    """The findings, then the history of each pass dump, then the summary."""
    if concise:
        blocks = ["\n".join(_line(entry, page.paint) for entry in page.shown)]
    else:
        blocks = [_block(entry, page.paint) for entry in page.shown]
        blocks += [_history(report, page.paint) for report in page.lint.reports if report.is_dump]
    blocks.append("\n".join(closing(page, brief=concise)))
    text = ("\n" if concise else "\n\n").join(filter(None, blocks))
    return text + "\n" if text else ""


def closing(page: Page, *, brief: bool) -> list[str]:
    """The counts, and why the lint passes or fails."""
    lint, paint = page.lint, page.paint
    if page.errors and not lint.reports:
        return []
    lines = [summary.found(lint.summary, len(lint.reports), paint)]
    failing = sum(entry.fails for entry in lint.entries)
    waived = Counter(entry.waived_by for entry in lint.entries if entry.waived_by)
    if not brief and (failing or waived):
        lines += ["With `copyelim rewrite`:", *summary.before_and_after(lint.summary, paint)]
    elif not brief:
        lines += summary.as_it_is(lint.summary)
    if not brief:
        lines += summary.guard_advice(lint.summary)
    if waived:
        lines.append(f"Let pass: {', '.join(f'{count:,} {_WAIVERS[why]}' for why, count in sorted(waived.items()))}.")
    if lint.gone:
        lines.append(f"The baseline holds {summary.copies(lint.gone)} no longer found; --write-baseline updates it.")
    lines += [f"{paint('error', 'Over budget:')} {message}." for message in lint.over_budget]
    if page.errors:
        lines.append(paint("error", f"{counted(len(page.errors), 'file')} could not be analyzed."))
    hidden = len(lint.entries) - len(page.shown)
    more = f" --all shows the {counted(hidden, 'copy that passes', 'copies that pass')}." if hidden else ""
    if failing:
        lines.append(paint("error", f"{counted(failing, 'copy fails', 'copies fail')} the lint.") + more)
    elif lint.entries and not lint.over_budget and not page.errors:
        lines.append(paint("good", "The lint passes.") + " --all shows every copy." * bool(hidden))
    return lines


def _line(entry: Entry, paint: Paint) -> str:
    line = heading(entry.report.name, entry.finding, paint)
    if first_pass := entry.report.first_pass(entry.finding):
        line += f"; first seen {printable(moment(first_pass))}"
    if entry.waived_by:
        line += f"; let pass by {entry.waived_by}"
    if entry.finding.warning:
        line += f"; {paint('warning', 'warning:')} {printable(entry.finding.warning)}"
    return line


def _block(entry: Entry, paint: Paint) -> str:
    extra = [("let pass by", entry.waived_by)] if entry.waived_by else []
    return diagnostic(entry.report, entry.finding, paint, extra)


def _history(report: Report, paint: Paint) -> str:
    """The table of passes, and the pass that made each surviving copy."""
    stages = report.history.stages
    most_copies = max(stage.copies for stage in stages)
    most_bytes = max(map(_bytes, stages))
    rows = [("line", "pass", "copies", "", "", "bytes per call", "")]
    for previous, stage in zip([None, *stages], stages, strict=False):
        change = stage.copies - previous.copies if previous else 0
        rows.append(
            (
                str(stage.line),
                _short(stage.pass_name),
                f"{stage.copies:,}",
                f"{change:+,}" if change else "",
                _bar(stage.copies, most_copies),
                str(stage.bytes),
                _bar(_bytes(stage), most_bytes),
            )
        )
    lines = [paint("bold", f"{printable(report.name)}: copies after each pass"), *_table(rows, "><><<><", paint)]
    if report.findings:
        survivors = [("line", "status", "bytes per call", "first seen", "dump at line")]
        for finding in sorted(report.findings, key=lambda finding: weight(finding.moved), reverse=True):
            if first := report.history.first_seen.get(finding):
                moved = printable(format_amount(finding.moved))
                survivors.append(
                    (str(finding.line), finding.status.value, moved, _short(moment(first.pass_name)), str(first.line))
                )
        lines += ["", paint("bold", f"{printable(report.name)}: surviving copies"), *_table(survivors, "><><>", paint)]
    return "\n".join(lines)


def _bytes(stage: Stage) -> int:
    return stage.bytes.known + stage.bytes.dynamic_factor


def _short(pass_name: str) -> str:
    name = printable(pass_name)
    if len(name) > _LONGEST_PASS:
        # Of `ClassName (flag)`, one is enough.
        name = name.partition(" (")[0]
    return name if len(name) <= _LONGEST_PASS else name[: _LONGEST_PASS - 3] + "..."


def _bar(value: int, most: int) -> str:
    return "█" * max(1, round(_BAR * value / most)) if value else ""


def _table(rows: Sequence[Sequence[str]], alignments: str, paint: Paint) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    head, *body = (
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True)).rstrip()
        for row in rows
    )
    return [f"  {line}" for line in (paint("dim", head), *body)]
