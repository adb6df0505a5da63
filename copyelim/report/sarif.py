"""The lint as a SARIF 2.1.0 log."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from urllib.parse import quote

from copyelim.api import version
from copyelim.files import project_path
from copyelim.report import catalog
from copyelim.report.amounts import format_amount
from copyelim.report.diagnostic import description, role
from copyelim.report.formats import Page
from copyelim.report.gates import Entry
from copyelim.report.jsontext import dumps
from copyelim.report.style import printable_lines

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

Json = dict[str, object]


def render_sarif(page: Page) -> str:
    """One run. Files that could not be read and exceeded budgets are notifications."""
    uri = functools.cache(_uri)
    shown = page.shown
    rules = catalog.rules()
    docs = catalog.reasons() | rules
    indices = {name: index for index, name in enumerate(dict.fromkeys([*rules, *(e.finding.rule for e in shown)]))}
    notifications: list[Json] = [
        {
            "level": "error",
            "message": _message(printable_lines(message)),
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(name)}}}],
        }
        for name, message in page.errors.items()
    ]
    notifications += [{"level": "error", "message": _message(f"Over budget: {m}")} for m in page.lint.over_budget]
    run = {
        "tool": {
            "driver": {
                "name": "copyelim",
                "version": version(),
                "rules": [_rule(name, docs.get(name, name), name in rules) for name in indices],
            }
        },
        "invocations": [{"executionSuccessful": not page.errors, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(entry, indices[entry.finding.rule], uri) for entry in shown],
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, depth=4)


def _rule(name: str, doc: str, fails: bool) -> Json:
    summary = _message(catalog.first_paragraph(doc))
    return {
        "id": name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {"text": _braces(doc), "markdown": _braces(doc)},
        "defaultConfiguration": {"level": "error" if fails else "note"},
        "properties": {"tags": ["performance"]},
    }


def _result(entry: Entry, rule_index: int, uri: Callable[[str], str]) -> Json:
    finding, file = entry.finding, uri(entry.report.name)
    location = _location(file, finding.line, finding.column)
    if finding.function:
        location["logicalLocations"] = [{"name": finding.function, "kind": "function"}]
    result: Json = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": "error" if entry.fails else "warning" if finding.warning else "note",
        "message": _message(description(entry.report, finding)),
        "locations": [location],
        "properties": {"status": finding.status.value, "bytesPerCall": format_amount(finding.moved)},
    }
    if finding.witness:
        result["relatedLocations"] = [
            {"id": n, **_location(file, step.line, step.column), "message": _message(role(finding, step))}
            for n, step in enumerate(finding.witness, 1)
        ]
    if entry.waived_by:
        result["suppressions"] = [{"kind": "external", "justification": entry.waived_by}]
    return result


def _location(uri: str, line: int, column: int) -> Json:
    region = {"startLine": max(line, 1), "startColumn": max(column, 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _uri(name: str) -> str:
    path = project_path(name)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _message(text: str) -> Json:
    """SARIF reads `[text](target)` as a link even in plain text."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": _braces(text)}


def _braces(text: str) -> str:
    """SARIF reads `{0}` as a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")
