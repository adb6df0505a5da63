"""What the API answers for one input, and the totals over several."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from copyelim.errors import CopyelimError
from copyelim.report.amounts import Traffic
from copyelim.report.history import History, functions_of, trace
from copyelim.results import Finding, Section, Status, Totals

BYTECODE = b"ML\xefR"
"""How a bytecode file starts."""
_LONGEST_LINE = 4000


@dataclass(frozen=True)
class Report:
    """The verdicts on one input."""

    name: str
    sections: tuple[Section, ...] = field(repr=False)
    guards: bool = True
    """Whether a rewrite with the same options guards the `guarded` copies, or leaves them alone."""
    lines: Mapping[int, str] = field(default_factory=dict, repr=False)
    """The source lines around each copy and of its witness, by number."""

    @property
    def is_dump(self) -> bool:
        """Whether the input is a log of the IR after each pass."""
        return any(section.pass_name is not None for section in self.sections)

    @functools.cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Every copy, in the order of the text. Of a pass dump, those in the last dump of each function."""
        return tuple(
            finding
            for section, superseded in self._superseded()
            for finding in section.findings
            if finding.function not in superseded
        )

    @property
    def redundant(self) -> tuple[Finding, ...]:
        """The findings that a rewrite acts on, which are those that fail the lint."""
        return tuple(filter(self.rewrites, self.findings))

    @property
    def summary(self) -> Summary:
        """Counts before and after a rewrite."""
        return summarize([self])

    @functools.cached_property
    def history(self) -> History:
        """Of a pass dump, the copies after each pass, and where each first appeared."""
        return trace(self.sections)

    def first_pass(self, finding: Finding) -> str | None:
        """Of a pass dump, the pass after which this copy first appeared."""
        stage = self.history.first_seen.get(finding) if self.history.stages else None
        return stage.pass_name if stage else None

    def rewrites(self, finding: Finding) -> bool:
        """Whether a rewrite removes or guards this copy."""
        return finding.status is Status.REMOVABLE or (finding.status is Status.GUARDED and self.guards)

    def _superseded(self) -> list[tuple[Section, set[str]]]:
        """Each section, with those of its functions that a later dump shows again."""
        later: set[str] = set()
        pairs = []
        for section in reversed(self.sections):
            names = functions_of(section)
            pairs.append((section, names & later))
            if section.pass_name is not None:
                later |= names
        return pairs[::-1]

    def _final_sections(self) -> list[Section] | None:
        """The sections that hold each function's last state once, or None if dumps overlap in part."""
        final = []
        for section, superseded in self._superseded():
            if not superseded:
                final.append(section)
            elif superseded != functions_of(section) and section.before != Totals():
                return None
        return final


@dataclass(frozen=True)
class Rewrite:
    """A rewritten input."""

    report: Report
    data: bytes = field(repr=False)
    """The output in the form of the input: text with its line ends and byte order mark, or bytecode."""
    changed: bool

    @property
    def text(self) -> str:
        """The output of a rewrite of text."""
        if self.data.startswith(BYTECODE):
            raise CopyelimError(f"{self.report.name}: the output is bytecode, like the input; use `data`")
        return self.data.decode(errors="surrogateescape")


@dataclass(frozen=True)
class Summary:
    """Counts over one or more reports, before and after a rewrite."""

    statuses: Mapping[Status, int]
    copies_before: int
    copies_after: int
    """Includes the copies that stay behind a guard."""
    fills: int
    """Removed copies that become fills."""
    guards: int
    """Copies that stay behind a guard, and move nothing when the arguments are disjoint."""
    bytes_before: Traffic
    bytes_after: Traffic
    """For disjoint arguments."""
    before: Totals | None
    """None for a pass dump in which only some functions of a module are dumped again."""
    after: Totals | None


def summarize(reports: Sequence[Report]) -> Summary:
    """Add up reports."""
    findings = [finding for report in reports for finding in report.findings]
    rewritten = [finding for report in reports for finding in report.redundant]
    kept = [finding for report in reports for finding in report.findings if not report.rewrites(finding)]
    counts = Counter(finding.status for finding in findings)
    finals = [report._final_sections() for report in reports]
    sections = [section for final in finals for section in final or ()]
    exact = None not in finals
    return Summary(
        statuses={status: counts[status] for status in Status},
        copies_before=len(findings),
        copies_after=len(findings) - counts[Status.REMOVABLE],
        fills=sum(finding.becomes_fill and finding.status is Status.REMOVABLE for finding in rewritten),
        guards=len(rewritten) - counts[Status.REMOVABLE],
        bytes_before=Traffic.of(findings),
        bytes_after=Traffic.of(kept),
        before=_add([section.before for section in sections]) if exact else None,
        after=_add([section.after for section in sections]) if exact else None,
    )


def _add(totals: Sequence[Totals]) -> Totals:
    return Totals(
        allocations=sum(each.allocations for each in totals),
        workgroup_bytes=sum(each.workgroup_bytes for each in totals),
        barriers=sum(each.barriers for each in totals),
    )


def quoted_lines(text: str, sections: Iterable[Section]) -> dict[int, str]:
    """The lines of `text` that reports on these sections quote, so that the text itself need not be kept."""
    wanted: set[int] = set()
    for section in sections:
        for finding in section.findings:
            wanted.update((finding.line - 1, finding.line, finding.line + 1))
            wanted.update(step.line for step in finding.witness)
    lines = {}
    start = 0
    for number in range(1, max(wanted, default=0) + 1):
        end = text.find("\n", start)
        if number in wanted:
            stop = len(text) if end < 0 else end
            # A line that holds a constant can be as large as the file.
            lines[number] = text[start : min(stop, start + _LONGEST_LINE)].rstrip("\r")
        if end < 0:
            break
        start = end + 1
    return lines
