"""The command line."""

import sys

import click

import copyelim
from copyelim.files import read_file, write_file
from copyelim.report import summary
from copyelim.report.diagnostic import diagnostic
from copyelim.report.model import summarize
from copyelim.report.style import Paint


@click.group()
def main() -> None:
    """Explain and remove the redundant buffer copies in MLIR."""


@main.command()
@click.argument("files", nargs=-1, required=True)
@click.option("--distinct-args", is_flag=True)
@click.option("--guards/--no-guards", default=True)
@click.option("--all", "show_all", is_flag=True)
def analyze(files: tuple[str, ...], distinct_args: bool, guards: bool, show_all: bool) -> None:
    """Give every copy a status."""
    reports, status = [], 0
    for name in files:
        try:
            data = sys.stdin.buffer.read() if name == "-" else read_file(name)
            reports.append(copyelim.analyze(data, copyelim.Options(distinct_args, guards), name=name))
        except copyelim.CopyelimError as error:
            click.echo(f"error: {error}", err=True)
            status = 2
    for report in reports:
        for finding in report.findings if show_all else report.redundant:
            print(diagnostic(report.name, finding, report.lines, None, Paint()), end="\n\n")
    total = summarize(reports)
    print(summary.found(total, len(reports), Paint()), *summary.before_and_after(total, Paint()), sep="\n")
    sys.exit(status or int(any(report.redundant for report in reports)))


@main.command()
@click.argument("name")
@click.option("-o", "--output")
@click.option("-i", "--in-place", is_flag=True)
@click.option("--distinct-args", is_flag=True)
@click.option("--guards/--no-guards", default=True)
def rewrite(name: str, output: str | None, in_place: bool, distinct_args: bool, guards: bool) -> None:
    """Remove the redundant copies."""
    try:
        data = sys.stdin.buffer.read() if name == "-" else read_file(name)
        result = copyelim.rewrite(data, copyelim.Options(distinct_args, guards), name=name)
        if output or in_place:
            write_file(output or name, result.data)
        else:
            sys.stdout.buffer.write(result.data)
    except copyelim.CopyelimError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    total = result.report.summary
    lines = [summary.done(total, 1), *summary.before_and_after(total, Paint()), *summary.guard_advice(total)]
    click.echo("\n".join(lines), err=True)
