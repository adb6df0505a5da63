"""A verification as text."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from copyelim.report.amounts import counted, format_bytes
from copyelim.report.style import Paint, printable, printable_lines

if TYPE_CHECKING:
    from copyelim.verify import FunctionCheck, Verification

_COLOURS = {"same": "good", "different": "error", "not checked": "warning"}


def render_checks(verification: Verification, paint: Paint) -> str:
    """A verdict on each function, with its figures, then the counts."""
    lines = []
    for check in verification.functions:
        outcome = check.outcome.value
        detail = printable_lines(check.detail).replace("\n", "\n  ")
        lines.append(f"{paint('bold', printable(check.name) + ':')} {paint(_COLOURS[outcome], outcome)}: {detail}")
        if figures := _figures(check):
            lines.append(f"  {', '.join(figures)}")
    counts = Counter(check.outcome.value for check in verification.functions)
    tally = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in _COLOURS if counts[outcome])
    lines.append(f"{counted(counts.total(), 'function')}: {tally}." if counts else "No function to check.")
    return "\n".join(lines) + "\n"


def _figures(check: FunctionCheck) -> list[str]:
    figures = []
    if check.copied_before is not None and check.copied_after is not None:
        figures.append(f"copied {format_bytes(check.copied_before)} -> {format_bytes(check.copied_after)}")
    if check.peak_before is not None and check.peak_after is not None:
        figures.append(f"peak heap {format_bytes(check.peak_before)} -> {format_bytes(check.peak_after)}")
    if check.seconds_before is not None and check.seconds_after is not None:
        figures.append(f"time {_duration(check.seconds_before)} -> {_duration(check.seconds_after)}")
    return figures


def _duration(seconds: float) -> str:
    scale, unit = next((pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "us")) if seconds >= pair[0]), (1e-9, "ns"))
    return f"{seconds / scale:.1f} {unit}"
