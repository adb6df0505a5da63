"""`copyelim analyze`."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any

import click

import copyelim
from copyelim.cli import flags, terminal
from copyelim.report.formats import FORMATS
from copyelim.report.summary import copies
from copyelim.settings import ORDERS


@click.command(short_help="Give every copy a status, and fail on the redundant ones.")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=flags.FILE)
@click.option("--all/--no-all", help="Also show the copies that do not fail.")
@click.option("--format", type=click.Choice(FORMATS), help="The form of the report. Default: text.")
@click.option("--sort", type=click.Choice(ORDERS), help="Most bytes per call first (the default), or file order.")
@click.option("-o", "--output", type=flags.FILE, help="Write the report to this file.")
@flags.analysis
@flags.selection
@click.option("--min-bytes", type=flags.size, metavar="SIZE", help="Let smaller copies pass, such as 4KiB per call.")
@click.option("--max-copies", type=click.IntRange(0), metavar="N", help="Fail above N copies, needed ones included.")
@click.option("--max-bytes", type=flags.size, metavar="SIZE", help="Fail above SIZE copied per call, in all files.")
@click.option("--baseline", type=flags.FILE, help="Fail only on findings that are not in this file.")
@click.option("--no-baseline", is_flag=True, help="Disregard the baseline of the settings file.")
@click.option("--write-baseline", type=flags.FILE, help="Accept the present findings by recording them in this file.")
@click.option("--exit-zero/--no-exit-zero", help="Exit 0 despite findings and budgets. Errors still exit 2.")
@flags.many_files
@flags.common
def analyze(
    paths: tuple[str, ...], output: str | None, write_baseline: str | None, stdin_filename: str | None, **given: Any
) -> None:
    """Give every copy a status: removable, guarded, needed, deliberate or unknown.

    Each FILE is a file, a directory, a glob, or - for standard input. Removable and guarded copies fail the lint.

    Exit status: 0 clean, 1 findings or a budget exceeded, 2 error.
    """
    settings = flags.settings_from(given)
    gates = (replace(settings, baseline=None) if write_baseline else settings).gates()
    names = copyelim.find_files([path for path in paths if path != "-"], settings.exclude)
    terminal.check_output(output, [*names, settings.baseline, write_baseline, given["config"]])

    options = settings.options()
    finished = copyelim.analyze_files(names, options, jobs=settings.jobs)
    results = dict.fromkeys(names) | dict(terminal.with_progress(finished, len(names), "Analyzing"))
    if "-" in paths:
        name = stdin_filename or terminal.STDIN
        try:
            results[name] = copyelim.analyze(terminal.read("-"), options, name=name)
        except copyelim.CopyelimError as error:
            results[name] = error
    reports = [result for result in results.values() if isinstance(result, copyelim.Report)]
    errors = {name: str(result) for name, result in results.items() if isinstance(result, copyelim.CopyelimError)}

    if write_baseline and not errors:
        accepted = copyelim.write_baseline(write_baseline, reports)
        gates = replace(gates, baseline=copyelim.read_baseline(write_baseline))
        terminal.note(f"Accepted {copies(accepted)} in {write_baseline}.")
    lint = copyelim.lint(reports, gates, by_line=settings.sort == "line")
    color = output in (None, "-") and terminal.has_color(sys.stdout)
    terminal.write(copyelim.render(lint, settings.format, show_all=settings.all, color=color, errors=errors), output)
    for message in errors.values():
        terminal.error(message)
    if write_baseline and errors:
        terminal.error(f"{write_baseline}: not written, because a file could not be analyzed")
    click.get_current_context().exit(2 if errors else int(lint.failed and not settings.exit_zero))
