"""Rewrite a kernel, and hold the result to every promise."""

from typing import NamedTuple

import copyelim

from .simulator import differences, races, simulate


class Outcome(NamedTuple):
    text: str
    rules: list
    """The rule of each removed copy."""
    was_racy: bool
    faults: list


def removed(report):
    return [finding.rule for finding in report.findings if finding.status.value in ("removable", "guarded")]


def check(text, constants=(), rules=None):
    options = copyelim.Options(rules=rules)
    result = copyelim.rewrite(text, options)
    if result.text == text:
        return Outcome(text, [], False, [])
    before, after = simulate(text, constants), simulate(result.text, constants)
    faults = differences(before, after)
    if faults and races(before):  # A few schedules can agree by chance on what a race decides.
        faults = differences(simulate(text, constants, more=100), after)
    again = copyelim.rewrite(result.text, options)
    if again.text != result.text or removed(again.report):
        faults.append("a second rewrite finds more")
    return Outcome(result.text, removed(result.report), bool(races(before)), faults)
