"""Flags that several commands share, and how flags override the settings file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

import copyelim
from copyelim.cli.terminal import COLOR
from copyelim.files import anchored
from copyelim.report.amounts import parse_bytes
from copyelim.settings import BINDINGS

F = TypeVar("F", bound=Callable[..., Any])

# Missing and unreadable files are reported with the other results, not by click.
FILE = click.Path(allow_dash=True, readable=False)


def size(text: str) -> int:
    """A click type for byte counts."""
    try:
        return parse_bytes(text)
    except copyelim.CopyelimError as error:
        raise click.BadParameter(str(error)) from None


def split_place(place: str) -> tuple[str, int | None, int | None]:
    """FILE, FILE:LINE or FILE:LINE:COLUMN, also with the colon that follows it in a report."""
    match = re.fullmatch(r"(.+?):([0-9]{1,18})(?::([0-9]{1,18}))?:?", place, re.S)
    if not match or Path(place).exists():
        return place, None, None
    return match[1], int(match[2]), int(match[3]) if match[3] else None


def settings_from(flags: dict[str, Any]) -> copyelim.Settings:
    """The settings file, overridden by those of the flags that were given."""
    ctx = click.get_current_context()
    given = {key: flags[key] for key in flags if ctx.get_parameter_source(key) is ParameterSource.COMMANDLINE}
    config, isolated = given.pop("config", None), given.pop("isolated", False)
    if config and isolated:
        ctx.fail("--config and --isolated exclude each other.")
    settings = copyelim.Settings() if isolated else copyelim.load_settings(config)
    if given.pop("no_baseline", False):
        given["baseline"] = None
    return settings.overridden(**(ctx.obj or {}) | given)


def _names(_ctx: click.Context, _param: click.Parameter, values: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _rule_names(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    names = _names(ctx, param, values)
    if values and not names:
        # An unset variable in a CI script must not switch the lint off.
        raise click.BadParameter("expected the name of a rule")
    return names


def _complete_rule(_ctx: click.Context, _param: click.Parameter, typed: str) -> list[str]:
    done, comma, last = typed.rpartition(",")
    return [done + comma + name for name in copyelim.rules() if name.startswith(last)]


def _remember_color(ctx: click.Context, _param: click.Parameter, value: str) -> None:
    ctx.meta[COLOR] = value


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _rule_option(name: str, text: str) -> Callable[[F], F]:
    return click.option(
        name, metavar="RULES", multiple=True, callback=_rule_names, shell_complete=_complete_rule, help=text
    )


color = click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    expose_value=False,
    callback=_remember_color,
    help="When to use colour. `auto` follows the terminal and NO_COLOR.",
)
distinct_args = click.option(
    "--distinct-args/--no-distinct-args", help="Promise that arguments overlap neither each other nor globals."
)
common = _together(
    click.option("--bindings", type=click.Choice(BINDINGS), help="The MLIR bindings. `auto` prefers upstream's."),
    click.option("--opt-tool", type=FILE, help="Your own *-opt program, to read the syntax of your dialects."),
    click.option("--bufferize-options", metavar="OPTIONS", help="Options of One-Shot Bufferize, as for mlir-opt."),
    click.option("--config", type=FILE, help="Read settings from this TOML file."),
    click.option("--isolated", is_flag=True, help="Read no settings file."),
    color,
)
analysis = _together(
    distinct_args,
    click.option(
        "--guards/--no-guards",
        default=True,
        help="Test for overlap at run time where only that keeps a copy (the default), or leave such copies alone.",
    ),
    click.option(
        "--bufferize/--no-bufferize",
        help="Bufferize tensors first, then apply the buffer rules. Output is then in the bindings' own syntax.",
    ),
    click.option(
        "--inert-attributes",
        metavar="NAMES",
        multiple=True,
        callback=_names,
        help="Your own attributes that change nothing about what an op does to memory, separated by commas.",
    ),
)
selection = _together(
    _rule_option("--select", "Only these rules, separated by commas."),
    _rule_option("--ignore", "Not these rules. `all` names every rule."),
)
many_files = _together(
    click.option(
        "--exclude",
        metavar="GLOB",
        multiple=True,
        callback=lambda _ctx, _param, patterns: anchored(patterns, Path()),
        help="Skip these names or paths in directories and globs.",
    ),
    click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. Default: one for each core."),
    click.option("--stdin-filename", metavar="NAME", help="What to call standard input."),
)
native_run = _together(
    click.option("--toolchain", type=FILE, help="An mlir-opt program or its directory. Default: found on PATH."),
    click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Seed of the generated inputs."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 1e6, min_open=True),
        default=60,
        metavar="SECONDS",
        help="Time limit of a native run. Default: 60.",
    ),
    click.option("--time", "timed", is_flag=True, help="Also time both versions."),
    click.option("--allow-unchecked", is_flag=True, help="Do not fail for functions that cannot be run."),
)
