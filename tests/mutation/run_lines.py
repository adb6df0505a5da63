"""Run the RUN lines of lit files in this process, which spares a second of start-up for each."""

import contextlib
import functools
import io
import re
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner
from filecheck.matcher import Matcher
from filecheck.options import parse_argv_options


@dataclass(frozen=True)
class RunLine:
    path: Path
    command: str

    def passes(self):
        text = ""
        for stage in self.command.split(" | "):
            program, *arguments = (word.replace("%s", str(self.path)) for word in shlex.split(stage))
            text = _PROGRAMS[program](tuple(arguments), text)
            if text is None:
                return False
        return True


def run_lines(directory):
    return [
        RunLine(path, line.removeprefix("// RUN: "))
        for path in sorted([*directory.glob("*.mlir"), *directory.glob("gpu/*.mlir")])
        for line in path.read_text().splitlines()
        if line.startswith("// RUN: ")
    ]


# Each program gives its output, or None if it fails.


def _copyelim(arguments, text):
    from copyelim.cli import main

    result = CliRunner().invoke(main, arguments, input=text)
    return None if result.exit_code else result.stdout


def _grep(arguments, text):
    flag, unwanted = arguments
    assert flag == "-v"
    return "".join(line for line in text.splitlines(keepends=True) if not re.search(unwanted, line))


def _diff(arguments, text):
    return "" if Path(arguments[0]).read_text() == text else None


@functools.cache
def _filecheck(arguments, text):
    with tempfile.NamedTemporaryFile("w") as file, contextlib.redirect_stderr(io.StringIO()):
        file.write(text)
        file.flush()
        options = parse_argv_options(["filecheck", *arguments, "--input-file", file.name])
        return None if Matcher.from_opts(options).run() else ""


_PROGRAMS = {"copyelim": _copyelim, "grep": _grep, "diff": _diff, "filecheck": _filecheck}
