"""Decide which findings fail the lint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from copyelim.report.amounts import format_bytes, weight
from copyelim.report.baseline import Baseline
from copyelim.report.model import Report, Summary, summarize
from copyelim.report.summary import copies
from copyelim.results import Finding


@dataclass(frozen=True)
class Gates:
    """What fails the lint. By default, every redundant copy does."""

    rules: tuple[str, ...] | None = None
    """The rules whose findings fail. None means all of them."""
    min_bytes: int = 0
    """Copies that move fewer bytes per call pass. A copy of dynamic size is never small."""
    baseline: Baseline | None = None
    max_copies: int | None = None
    """A budget on the copies of all reports together, whatever their status."""
    max_bytes: int | None = None
    """A budget on the bytes that those move per call, with each run-time value counted as 1."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A finding, and what the gates make of it."""

    report: Report
    finding: Finding
    fails: bool
    waived_by: str | None = None
    """Why a redundant copy passes: `ignore`, `min-bytes` or `baseline`."""


@dataclass(frozen=True)
class Lint:
    """The outcome of the gates on some reports."""

    reports: tuple[Report, ...]
    entries: tuple[Entry, ...]
    """Every copy, those that move the most bytes first."""
    summary: Summary
    over_budget: tuple[str, ...]
    """A message for each budget that is exceeded."""
    gone: int
    """How many copies in the baseline of these files no longer occur."""

    @property
    def failed(self) -> bool:
        """Whether a finding fails or a budget is exceeded."""
        return bool(self.over_budget) or any(entry.fails for entry in self.entries)


def lint(reports: Sequence[Report], gates: Gates | None = None, *, by_line: bool = False) -> Lint:
    """Apply the gates. With `by_line`, entries stay in the order of the reports and their text."""
    gates = gates or Gates()
    accepted, gone = gates.baseline.match(reports) if gates.baseline else ([set() for _ in reports], 0)
    entries = []
    for report, known in zip(reports, accepted, strict=True):
        for index, finding in enumerate(report.findings):
            redundant = report.rewrites(finding)
            waiver = _waiver(finding, gates, index in known) if redundant else None
            entries.append(Entry(report, finding, redundant and not waiver, waiver))
    if not by_line:
        entries.sort(key=lambda entry: weight(entry.finding.moved), reverse=True)
    summary = summarize(reports)
    return Lint(tuple(reports), tuple(entries), summary, _over_budget(summary, gates), gone)


def _waiver(finding: Finding, gates: Gates, in_baseline: bool) -> str | None:
    if gates.rules is not None and finding.rule not in gates.rules:
        return "ignore"
    if weight(finding.moved) < (0, gates.min_bytes):
        return "min-bytes"
    return "baseline" if in_baseline else None


def _over_budget(summary: Summary, gates: Gates) -> tuple[str, ...]:
    messages = []
    if gates.max_copies is not None and summary.copies_before > gates.max_copies:
        messages.append(f"{copies(summary.copies_before)}, and max-copies is {gates.max_copies:,}")
    traffic = summary.bytes_before
    moved = traffic.known + traffic.dynamic_factor
    if gates.max_bytes is not None and moved > gates.max_bytes:
        counting = " with run-time values counted as 1" if traffic.dynamic_copies else ""
        messages.append(
            f"{moved:,} bytes ({format_bytes(moved)}) copied per call{counting}, and max-bytes is {gates.max_bytes:,}"
        )
    return tuple(messages)
