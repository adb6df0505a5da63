"""The closing lines of `analyze` and `rewrite`."""

from __future__ import annotations

from copyelim.report.amounts import counted, format_bytes
from copyelim.report.model import Summary
from copyelim.report.style import Paint
from copyelim.results import Status


def copies(count: int) -> str:
    """`1 copy`, `2 copies`."""
    return counted(count, "copy", "copies")


def found(summary: Summary, files: int, paint: Paint) -> str:
    """How many copies have each status."""
    where = "" if files == 1 else f" in {counted(files, 'file')}"
    if not summary.copies_before:
        return f"No copies{where}."
    parts = [f"{count:,} {paint(status.value, status.value)}" for status, count in summary.statuses.items() if count]
    return f"{copies(summary.copies_before)}{where}: {', '.join(parts)}."


def done(summary: Summary, files: int, *, written: bool = True) -> str:
    """What a rewrite did, or would do."""
    where = "" if files == 1 else f" in {counted(files, 'file')}"
    removed = summary.statuses[Status.REMOVABLE]
    if not summary.copies_before:
        return f"No copies{where}."
    if not removed and not summary.guards:
        return f"Nothing to remove: {counted(summary.copies_before, 'copy stays', 'copies stay')}{where}."
    remove, guard = ("Removed", "guarded") if written else ("Would remove", "guard")
    guarded = f" and {guard} {summary.guards:,}" if summary.guards else ""
    return f"{remove} {removed:,}{guarded} of {copies(summary.copies_before)}{where}."


def before_and_after(summary: Summary, paint: Paint) -> list[str]:
    """A table of what a rewrite changes."""
    rows = _figures(summary)
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    return [
        f"  {label:<{widths[0]}}  {old:>{widths[1]}} -> "
        + (f"{new:<{widths[2]}}  {paint('dim', f'({note})')}" if note else new)
        for label, old, new, note in rows
    ]


def as_it_is(summary: Summary) -> list[str]:
    """The same figures for input that a rewrite leaves alone."""
    rows = _figures(summary)[1:] if summary.copies_before else []
    width = max((len(label) for label, *_ in rows), default=0)
    return [f"  {label:<{width}}  {old}" for label, old, *_ in rows]


def _figures(summary: Summary) -> list[tuple[str, str, str, str]]:
    """Rows of label, before, after and note."""
    notes = [f"{summary.fills:,} turned into {'a fill' if summary.fills == 1 else 'fills'}"] * bool(summary.fills)
    notes += [f"{summary.guards:,} left behind a guard"] * bool(summary.guards)
    disjoint = "when arguments are disjoint" if summary.guards else ""
    rows = [
        ("copies", f"{summary.copies_before:,}", f"{summary.copies_after:,}", ", ".join(notes)),
        ("bytes per call", str(summary.bytes_before), str(summary.bytes_after), disjoint),
    ]
    before, after = summary.before, summary.after
    if before and after:
        if before.allocations or after.allocations:
            rows.append(("allocations", f"{before.allocations:,}", f"{after.allocations:,}", ""))
        if before.workgroup_bytes:
            sizes = format_bytes(before.workgroup_bytes), format_bytes(after.workgroup_bytes)
            rows.append(("workgroup bytes", *sizes, ""))
        if before.barriers:
            rows.append(("barriers", f"{before.barriers:,}", f"{after.barriers:,}", ""))
    return rows


def guard_advice(summary: Summary) -> list[str]:
    """What the user can promise to lose the guarded copies."""
    guarded = summary.statuses[Status.GUARDED]
    if not guarded:
        return []
    what = "the guarded copy" if guarded == 1 else f"the {guarded:,} guarded copies"
    return [f"If arguments never overlap, --distinct-args deletes {what} outright."]
