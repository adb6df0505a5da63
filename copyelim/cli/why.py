"""`copyelim explain`, `copyelim graph` and `copyelim rule`."""

from __future__ import annotations

import os
import sys
from typing import Any

import click

import copyelim
from copyelim.cli import flags, terminal
from copyelim.report import catalog
from copyelim.report.picture import PICTURE_FORMATS
from copyelim.report.style import Paint


@click.command(short_help="Show why one copy stays or goes.")
@click.argument("place", metavar="FILE:LINE", type=flags.FILE)
@flags.analysis
@flags.common
def explain(place: str, **given: Any) -> None:
    """Show the copy on a line, the ops that keep it, and what would make it removable."""
    name, line, column = flags.split_place(place)
    if line is None:
        raise click.UsageError("Name the copy as FILE:LINE. `copyelim analyze --all FILE` lists the lines.")
    options = flags.settings_from(given).options()
    report = copyelim.analyze(terminal.read(name), options, name=terminal.display_name(name))
    terminal.write(copyelim.explain(report, line, column, color=terminal.has_color(sys.stdout)))


@click.command(short_help="Draw the buffers, their views and the ops that use them.")
@click.argument("place", metavar="FILE[:LINE]", type=flags.FILE)
@click.option("-o", "--output", type=flags.FILE, help="Write to this file. Its suffix chooses the format.")
@click.option("--format", "picture", type=click.Choice(PICTURE_FORMATS), help="All but dot need Graphviz.")
@click.option("--function", metavar="NAME", help="Draw only this function.")
@click.option("--depth", type=click.IntRange(0, 100), metavar="N", help="Steps from the copy on LINE. Default: 1.")
@flags.analysis
@flags.common
def graph(
    place: str, output: str | None, picture: str | None, function: str | None, depth: int | None, **given: Any
) -> None:
    """Draw the alias and def-use graph, with copies coloured by status.

    With FILE:LINE, draw only the copy on that line, its buffers, and the other ops that use them.
    """
    name, line, _ = flags.split_place(place)
    if depth is not None and line is None:
        raise click.UsageError("--depth needs a copy to start from: FILE:LINE.")
    suffix = os.path.splitext(output or "")[1].lower().removeprefix(".")
    if not picture and suffix not in ("", "gv", *PICTURE_FORMATS):
        raise click.UsageError(f"Cannot tell the format from .{suffix}; give --format.")
    picture = picture or (suffix if suffix in PICTURE_FORMATS else "dot")
    if picture in ("png", "pdf") and output in (None, "-") and sys.stdout.isatty():
        raise click.UsageError(f"{picture.upper()} is not text; give -o FILE.")
    terminal.check_output(output, [name])
    options = flags.settings_from(given).options()
    drawn = copyelim.alias_graph(terminal.read(name), options, name=terminal.display_name(name), line=line)
    if not drawn:
        raise copyelim.CopyelimError(
            f"{drawn.name}: there is no buffer to draw; IR on tensors must be bufferized first"
        )
    if function is not None:
        drawn = copyelim.function_graph(drawn, function)
    if line is not None:
        drawn = copyelim.neighbourhood(drawn, line, 1 if depth is None else depth)
    terminal.write(copyelim.draw(drawn, picture), output)


def _complete(_ctx: click.Context, _param: click.Parameter, typed: str) -> list[str]:
    return [name for name in copyelim.rules() | copyelim.reasons() if name.startswith(typed)]


@click.command(short_help="Print the documentation of a rule.")
@click.argument("name", required=False, shell_complete=_complete)
@click.option("--all", "everything", is_flag=True, help="Print the whole reference, in Markdown.")
@flags.color
def rule(name: str | None, everything: bool) -> None:
    """Print the documentation of a rule, or of a reason for keeping a copy. Without NAME, list them."""
    if name is not None and everything:
        raise click.UsageError("NAME and --all exclude each other.")
    color = terminal.has_color(sys.stdout)
    if everything:
        terminal.write(catalog.reference())
    elif name is None:
        terminal.write(catalog.listing(Paint(color)))
    else:
        name = name.strip("[]")
        markdown = f"# {name}\n\n{catalog.documentation(name)}\n"
        terminal.write(_styled(markdown) if color else markdown)


def _styled(markdown: str) -> str:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(force_terminal=True, no_color=False)
    with console.capture() as capture:
        console.print(Markdown(markdown, code_theme="ansi_dark"), width=min(console.width, 120))
    return capture.get()
