"""`python -m benchmarks`: measure, and print the tables."""

from __future__ import annotations

import itertools
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

import copyelim
from benchmarks import peers, prevention, programs, tool
from benchmarks.config import Config
from benchmarks.table import Table, replace_section
from copyelim.verify.toolchain import CannotRun

_OF_TOOL = (tool.large, tool.growth, tool.inputs, tool.startup, tool.workers)
_OF_CORPUS = {"--corpus": (programs.removal, programs.models), "--tensor-corpus": (prevention.prevented,)}
TABLES: dict[str, Callable[[Config], Table]] = {
    build.__name__: build
    for build in (*_OF_TOOL, programs.kernels, prevention.tensors, *itertools.chain(*_OF_CORPUS.values()))
}
_LISTING = "\b\n" + "\n".join(f"{name:10} {build.__doc__}" for name, build in TABLES.items())
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_POSITIVE = click.FloatRange(min=0, min_open=True)


class _Failure(click.ClickException):
    exit_code = 2


@click.command(epilog=_LISTING, context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)), metavar="[TABLE]...")
@click.option("--case", "cases", multiple=True, metavar="GLOB", help="Only these inputs, shapes, kernels or models.")
@click.option("--file", "files", multiple=True, type=_FILE, help="One more large input, which may be gzipped.")
@click.option("--corpus", type=_FOLDER, help="A directory of bufferized .mlir files, for `removal` and `models`.")
@click.option("--tensor-corpus", type=_FOLDER, help="A directory of .mlir files on tensors, for `prevented`.")
@click.option("--rounds", default=2, type=click.IntRange(min=1), help="More rounds take longer and lower the noise.")
@click.option("--scale", default=1.0, type=_POSITIVE, help="Multiplies the size of the tool's generated inputs.")
@click.option("--million", is_flag=True, help="Add a model of a million ops to `growth`.")
@click.option("--timeout", default=60.0, type=_POSITIVE, help="Seconds after which a timed command is stopped.")
@click.option("--markdown", is_flag=True, help="Print Markdown.")
@click.option("--update", "page", type=_FILE, help="Also replace these tables in a Markdown page.")
def main(
    names: tuple[str, ...],
    cases: tuple[str, ...],
    files: tuple[Path, ...],
    corpus: Path | None,
    tensor_corpus: Path | None,
    rounds: int,
    scale: float,
    million: bool,
    timeout: float,
    markdown: bool,
    page: Path | None,
) -> None:
    """Measure copyelim and the programs that it rewrites, side by side with their peers. The default is every table."""
    members, left_out = [], list[object]()
    for (flag, builds), folder in zip(_OF_CORPUS.items(), (corpus, tensor_corpus), strict=True):
        members.append(tuple(sorted(folder.glob("*.mlir"))) if folder else ())
        if not members[-1] and (folder or any(TABLES[name] in builds for name in names)):
            raise click.UsageError(f"{flag} must name a directory that holds .mlir files")
        left_out += () if folder else builds
    if page and (cases or scale != 1):
        raise click.UsageError("--update writes whole tables at full size, so it takes neither --case nor --scale")
    names = names or tuple(name for name, build in TABLES.items() if build not in left_out)
    with tempfile.TemporaryDirectory(prefix="copyelim-") as scratch:
        try:
            config = Config(Path(scratch), cases, files, members[0], members[1], rounds, scale, million, timeout)
            _report(names, config, markdown, page)
        except (copyelim.CopyelimError, CannotRun) as error:
            raise _Failure(str(error)) from None


def _report(names: tuple[str, ...], config: Config, markdown: bool, page: Path | None) -> None:
    def update(name: str, text: str) -> None:
        if page:
            page.write_text(replace_section(page.read_text(encoding="utf-8"), name, text), encoding="utf-8")

    # A missing section should show before the minutes of measuring.
    if page:
        for name in names:
            replace_section(page.read_text(encoding="utf-8"), name, "")
    machine = _machine()
    click.echo(machine)
    update("machine", machine)
    if any(TABLES[name] in _OF_TOOL for name in names):
        tool.warm_up(config)
    for name in names:
        started = time.monotonic()
        table = TABLES[name](config)
        if config.cases and not table.rows:
            click.echo(f"(no --case matches a row of {name})", err=True)
            continue
        click.echo(f"\n{'## ' * markdown}{name}: {TABLES[name].__doc__}\n\n{table.render(markdown=markdown)}")
        click.echo(f"({name} took {time.monotonic() - started:.0f} s)", err=True)
        update(name, table.render(markdown=True))


def _machine() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{found[1] if found else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"load {os.getloadavg()[0]:.1f} at the start. Python {sys.version.split()[0]}, "
        f"{copyelim.describe_bindings()}, mlir-opt and LLVM {peers.toolchain().version}."
    )


if __name__ == "__main__":
    main()
