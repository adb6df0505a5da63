"""Standard streams: colour, messages, progress and output."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

import click

from copyelim.errors import CopyelimError
from copyelim.files import read_file, write_file
from copyelim.report.style import Paint, printable_lines

T = TypeVar("T")

STDIN = "<stdin>"
COLOR = "copyelim.color"
"""The key of `--color` in click's context."""


def has_color(stream: TextIO) -> bool:
    """`--color` decides, then NO_COLOR, then FORCE_COLOR, then whether the stream is a terminal."""
    choice = click.get_current_context().meta.get(COLOR, "auto")
    if choice != "auto":
        return bool(choice == "always")
    if os.environ.get("NO_COLOR"):
        return False
    return os.environ.get("FORCE_COLOR", "") not in ("", "0") or _is_terminal(stream)


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def read(name: str) -> bytes:
    """The contents of a file, or of standard input for `-`."""
    return sys.stdin.buffer.read() if name == "-" else read_file(name)


def display_name(name: str) -> str:
    """What messages call a file argument."""
    return STDIN if name == "-" else name


def write(content: str | bytes, path: str | None = None) -> None:
    """Write to a file in one step, or to standard output for no path or `-`."""
    if path not in (None, "-"):
        write_file(path, content.encode() if isinstance(content, str) else content)
        return
    if isinstance(content, str):
        encoding = sys.stdout.encoding
        content = content if encoding.lower().startswith("utf") else content.replace("█", "#")
        content = content.encode(encoding, "backslashreplace")
    try:
        # Under PYTHONUNBUFFERED one write may take only a part.
        rest = memoryview(content)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as failure:
        # Python would try the buffered rest again at exit, and print a traceback.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` may stop early, which does not change the verdict.
        if not isinstance(failure, BrokenPipeError):
            raise CopyelimError(f"cannot write to standard output: {failure.strerror}") from None


def check_output(path: str | None, inputs: Iterable[str | None]) -> None:
    """Refuse to put a report or a picture where an input is."""
    if path is None or not os.path.isfile(path):
        return
    if path.endswith((".mlir", ".mlirbc")) or any(
        name and os.path.exists(name) and os.path.samefile(name, path) for name in inputs
    ):
        raise CopyelimError(f"{path}: will not overwrite an input or an MLIR file with a report; choose another name")


def note(text: str) -> None:
    """Print to standard error."""
    print(text.rstrip("\n"), file=sys.stderr)


def error(message: str) -> None:
    """Print an error. One in the form `file:line:column: error: ...` stays so, for editors to follow."""
    label = Paint(has_color(sys.stderr))("error", "error:")
    place, found, rest = printable_lines(message).partition(": error:")
    note(f"{place}: {label}{rest}" if found and "\n" not in place else f"{label} {place}{found}{rest}")


def with_progress(results: Iterable[T], total: int, verb: str) -> Iterator[T]:
    """Pass results on, with a progress bar if there are several and standard error is a terminal."""
    if total < 2 or not _is_terminal(sys.stderr):
        yield from results
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True, no_color=not has_color(sys.stderr))
    columns = (verb, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    # No thread refreshes the bar, because workers are forked while it is shown.
    with Progress(
        *columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False, redirect_stderr=False
    ) as progress:
        task = progress.add_task(verb, total=total)
        step = 1 + total // 200
        for done, result in enumerate(results, 1):
            yield result
            progress.update(task, completed=done, refresh=done % step == 0)
