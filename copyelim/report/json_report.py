"""The lint as JSON. docs/formats.md describes it; a change that breaks readers needs a new `VERSION`."""

from __future__ import annotations

from dataclasses import asdict

from copyelim.api import version
from copyelim.report.formats import Page
from copyelim.report.gates import Entry
from copyelim.report.jsontext import dumps
from copyelim.report.model import Summary
from copyelim.results import Amount

VERSION = 1


def render_json(page: Page) -> str:
    """Every copy, whether or not it fails."""
    lint = page.lint
    document = {
        "version": VERSION,
        "copyelim": version(),
        "failed": lint.failed,
        "summary": _summary(lint.summary),
        "over_budget": list(lint.over_budget),
        "errors": [{"file": name, "message": message} for name, message in page.errors.items()],
        "files": [{"file": report.name, "summary": _summary(report.summary)} for report in lint.reports],
        "passes": [
            {"file": report.name, "pass": s.pass_name, "line": s.line, "copies": s.copies, "bytes": asdict(s.bytes)}
            for report in lint.reports
            for s in report.history.stages
        ],
        "findings": [_finding(entry) for entry in lint.entries],
    }
    return dumps(document, depth=2)


def _summary(summary: Summary) -> dict[str, object]:
    before, after = summary.before, summary.after
    return {
        "statuses": {status.value: count for status, count in summary.statuses.items()},
        "copies": {"before": summary.copies_before, "after": summary.copies_after},
        "fills": summary.fills,
        "guards": summary.guards,
        "bytes": {"before": asdict(summary.bytes_before), "after": asdict(summary.bytes_after)},
        **{
            name: {"before": getattr(before, name), "after": getattr(after, name)} if before and after else None
            for name in ("allocations", "workgroup_bytes", "barriers")
        },
    }


def _finding(entry: Entry) -> dict[str, object]:
    finding = entry.finding
    return {
        "file": entry.report.name,
        "line": finding.line,
        "column": finding.column,
        "status": finding.status.value,
        "rule": finding.rule,
        "fails": entry.fails,
        "waived_by": entry.waived_by,
        "message": finding.message,
        "function": finding.function,
        "op": finding.op,
        "source": finding.source,
        "target": finding.target,
        "source_type": finding.source_type,
        "target_type": finding.target_type,
        "size": _amount(finding.size),
        "trips": _amount(finding.trips),
        "moved": _amount(finding.moved),
        "becomes_fill": finding.becomes_fill,
        "witness": [{"role": s.role, "line": s.line, "column": s.column, "text": s.text} for s in finding.witness],
        "help": finding.help,
        "warning": finding.warning,
        "origin": finding.origin,
        "first_pass": entry.report.first_pass(finding),
    }


def _amount(amount: Amount) -> dict[str, object]:
    return {"factor": amount.factor, "symbols": amount.symbols}
