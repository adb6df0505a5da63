"""Have the user's own `*-opt` program parse what only it knows.

It prints generic form with the position of each op in its input. That makes one more round of the draft, so the
patcher still edits the user's own text, and the check has the user's compiler read the result.
"""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator, Sequence

from copyelim.errors import CopyelimError
from copyelim.source.draft import UNWRITTEN, Draft

_FLAGS = ("--allow-unregistered-dialect", "--mlir-print-debuginfo")
_LOCATION = re.compile(r' loc\((?:"<stdin>":(\d+):(\d+)|unknown)\)')
_ERROR = re.compile(r"^(?:<stdin>:(\d+):(\d+): )?(?:.*?\b)?error: (.*)", re.M)


class Rejected(CopyelimError):
    """The program ran and failed."""

    def __init__(self, program: str, status: int, stderr: str) -> None:
        error = _ERROR.search(stderr)
        self.line, self.column = (int(error[1]), int(error[2])) if error and error[1] else (0, 0)
        said = error[3] if error else stderr.strip().partition("\n")[0]
        ending = "crashed" if status < 0 else f"failed with status {status}"
        super().__init__(f"{program}: {said}" if error else f"{program} {ending}{': ' if said else ''}{said}")


def run(command: Sequence[str], data: bytes, program: str | None = None) -> bytes:
    """The standard output of `command`, given `data` as its standard input."""
    program = program or command[0]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=False)
    except OSError as error:
        raise CopyelimError(f"cannot run {program}: {error.strerror}") from None
    if done.returncode:
        raise Rejected(program, done.returncode, done.stderr.decode(errors="replace"))
    return done.stdout


def convert(tool: str, data: bytes, *flags: str) -> bytes:
    return run([tool, *_FLAGS, *flags], data)


def to_generic(draft: Draft, tool: str) -> Draft:
    """The next round of `draft`, which must be ASCII and without locations."""
    flags = ("--mlir-print-op-generic", "--mlir-print-local-scope")
    printed = convert(tool, draft.text.encode(), *flags).decode("ascii", errors="replace")
    if not printed.lstrip().startswith('"builtin.module"'):
        raise CopyelimError(f"{tool} did not print a module in generic form; --opt-tool needs a program like mlir-opt")
    return draft.replaced(_pieces(printed, draft))


def _pieces(printed: str, draft: Draft) -> Iterator[tuple[str, int]]:
    """The text up to each location, with the position that it names. An op with regions has its location last."""
    pieces: list[tuple[str, int]] = []
    unfinished: list[int] = []
    for line in printed.splitlines(keepends=True):
        done, position = 0, UNWRITTEN
        for found in _LOCATION.finditer(line):
            position = draft.index(int(found[1] or 0), int(found[2] or 0))
            pieces.append((line[done : found.start()], position))
            done = found.end()
        if line.lstrip().startswith("})") and unfinished:
            first = unfinished.pop()
            pieces[first] = pieces[first][0], position
        elif line.rstrip().endswith("({"):
            unfinished.append(len(pieces))
        pieces.append((line[done:], position))
    return iter(pieces)
