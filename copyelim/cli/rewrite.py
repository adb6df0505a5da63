"""`copyelim rewrite` and `copyelim verify`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import click

import copyelim
from copyelim.cli import flags, terminal
from copyelim.report import summary
from copyelim.report.checks import render_checks
from copyelim.report.style import Paint, printable

_DIFF_COLOURS = {"+": "added", "-": "removed", "@": "hunk"}


@dataclass(frozen=True)
class _NativeRun:
    """The flags of a verification."""

    settings: copyelim.Settings
    seed: int
    timeout: float
    timed: bool
    allow_unchecked: bool

    @classmethod
    def from_flags(cls, given: dict[str, Any]) -> _NativeRun:
        own = {key: given.pop(key) for key in ("seed", "timeout", "timed", "allow_unchecked")}
        return cls(flags.settings_from(given), **own)

    def compare(self, before: bytes, after: bytes, names: tuple[str, str], paint: Paint) -> tuple[str, int]:
        """The report and the exit status. What could not be checked has not passed."""
        verification = copyelim.compare(
            before,
            after,
            self.settings.options(),
            names=names,
            toolchain=self.settings.toolchain,
            seed=self.seed,
            timeout=self.timeout,
            timed=self.timed,
        )
        status = 1 if verification.differs else 0 if verification.complete or self.allow_unchecked else 2
        return render_checks(verification, paint), status


@click.command(short_help="Remove the redundant copies.")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=flags.FILE)
@click.option("-o", "--output", type=flags.FILE, help="Write to this file, not to standard output.")
@click.option("-i", "--in-place", is_flag=True, help="Replace each file that changes.")
@click.option("--diff", is_flag=True, help="Print the change as a unified diff. Nothing is written without -o or -i.")
@click.option("-q", "--quiet", is_flag=True, help="Print no summary.")
@flags.analysis
@flags.selection
@click.option("--verify", "check", is_flag=True, help="Run both versions natively, and write only if they agree.")
@flags.native_run
@flags.many_files
@flags.common
def rewrite(
    paths: tuple[str, ...],
    output: str | None,
    in_place: bool,
    diff: bool,
    quiet: bool,
    check: bool,
    stdin_filename: str | None,
    **given: Any,
) -> None:
    """Remove the redundant copies, and leave every other line as it is.

    FILE is a file, or - for standard input. With -i or --diff, there may be several files, directories and globs.
    A summary goes to standard error.

    Exit status: 0 done, 1 --verify found a difference, 2 error.
    """
    ctx = click.get_current_context()
    native = _NativeRun.from_flags(given)
    settings, paint = native.settings, Paint(terminal.has_color(sys.stderr))
    options = settings.options(limit_rules=True)
    names = ["-"] if paths == ("-",) else copyelim.find_files(paths, settings.exclude)
    if in_place and output is not None:
        ctx.fail("-i and -o exclude each other.")
    if "-" in paths and (in_place or len(paths) > 1):
        ctx.fail("Standard input cannot be combined with -i or with other files.")
    if len(names) != 1 and (output is not None or not (in_place or diff)):
        ctx.fail(f"There are {len(names)} files to rewrite and one output; use -i or --diff.")
    if diff and output == "-":
        ctx.fail("--diff and -o - would both write to standard output.")

    status, reports = 0, []
    for name, result, original in _rewrites(names, options, settings.jobs, stdin_filename or terminal.STDIN):
        try:
            if isinstance(result, copyelim.CopyelimError):
                raise result
            before = (original or terminal.read(name)) if result.changed and (check or diff) else result.data
            if check and result.changed:
                verdict = _verified(native, before, result, paint, quiet=quiet)
                status = max(status, verdict)
                if verdict:
                    continue
            if in_place and result.changed:
                terminal.write(result.data, name)
            elif output is not None or not (in_place or diff):
                terminal.write(result.data, output)
            if diff and result.changed:
                _show_diff(copyelim.diff(before, result.data, options, name=result.report.name))
            reports.append(result.report)
        except copyelim.CopyelimError as error:
            terminal.error(str(error))
            status = 2
    if reports and not quiet:
        _summarize(reports, paint, written=in_place or output is not None or not diff)
    ctx.exit(status)


@click.command(short_help="Run two versions of a program natively and compare them.")
@click.argument("before", type=flags.FILE)
@click.argument("after", type=flags.FILE)
@flags.distinct_args
@flags.native_run
@flags.common
def verify(before: str, after: str, **given: Any) -> None:
    """Compile BEFORE and AFTER with an MLIR toolchain, run both on the same inputs, and compare the results.

    Arguments also overlap in some runs, unless --distinct-args is given.

    Exit status: 0 the same, 1 different, 2 error or a function that could not be checked.
    """
    ctx = click.get_current_context()
    if before == after == "-":
        ctx.fail("Only one of BEFORE and AFTER can be standard input.")
    names = terminal.display_name(before), terminal.display_name(after)
    paint = Paint(terminal.has_color(sys.stdout))
    text, status = _NativeRun.from_flags(given).compare(terminal.read(before), terminal.read(after), names, paint)
    terminal.write(text)
    ctx.exit(status)


def _rewrites(
    names: Sequence[str], options: copyelim.Options, jobs: int | None, stdin_name: str
) -> Iterator[tuple[str, copyelim.Rewrite | copyelim.CopyelimError, bytes | None]]:
    """Each name with its rewrite, in order. A lone input, which may be a pipe, comes with its contents."""
    if len(names) == 1:
        data = terminal.read(names[0])
        yield names[0], copyelim.rewrite(data, options, name=stdin_name if names[0] == "-" else names[0]), data
        return
    results = dict(terminal.with_progress(copyelim.rewrite_files(names, options, jobs=jobs), len(names), "Rewriting"))
    yield from ((name, results[name], None) for name in names)


def _verified(native: _NativeRun, before: bytes, result: copyelim.Rewrite, paint: Paint, *, quiet: bool) -> int:
    name = result.report.name
    text, status = native.compare(before, result.data, (name, f"{name} (rewritten)"), paint)
    if status or not quiet:
        terminal.note(f"{paint('bold', printable(name))}\n{text}")
    if status == 1:
        terminal.error(f"{name}: the rewrite behaves differently, so nothing was written")
    elif status == 2:
        terminal.error(f"{name}: the rewrite was not fully checked, so nothing was written; see --allow-unchecked")
    return status


def _show_diff(diff: bytes) -> None:
    if not terminal.has_color(sys.stdout) and not sys.stdout.isatty():
        terminal.write(diff)
        return
    paint = Paint(terminal.has_color(sys.stdout))
    lines = [printable(line.rstrip("\r")) for line in diff.decode(errors="surrogateescape").split("\n")]
    head = [paint("bold", line) for line in lines[:2]]
    body = [paint(_DIFF_COLOURS[line[0]], line) if line[:1] in _DIFF_COLOURS else line for line in lines[2:]]
    terminal.write("\n".join(head + body))


def _summarize(reports: Sequence[copyelim.Report], paint: Paint, *, written: bool) -> None:
    total = copyelim.summarize(reports)
    lines = [
        f"{printable(report.name)}:{finding.line}:{finding.column}: {paint('warning', 'warning:')} "
        + printable(finding.warning)
        for report in reports
        for finding in report.findings
        if finding.warning
    ]
    lines.append(summary.done(total, len(reports), written=written))
    if any(report.redundant for report in reports):
        lines += summary.before_and_after(total, paint)
    terminal.note("\n".join(lines + summary.guard_advice(total)))
