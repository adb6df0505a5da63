"""Find the programs that compile MLIR to native code, and run them."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from copyelim.errors import CopyelimError

INSTALL_HINT = "on Debian, install mlir-22-tools, llvm-22 and gcc"


class CannotRun(Exception):
    """Why a function cannot be compiled or called. It is reported as not checked."""


@dataclass(frozen=True)
class Toolchain:
    """The paths of one set of tools."""

    version: int
    mlir_opt: str
    mlir_translate: str
    opt: str
    llc: str
    cc: str


def find_toolchains(choice: str | None = None) -> list[Toolchain]:
    """Every complete toolchain, newest first. `choice` is an `mlir-opt` program or the directory of one."""
    if choice is None:
        drivers = _programs("mlir-opt", os.get_exec_path())
    elif Path(choice).is_dir():
        drivers = _programs("mlir-opt", [choice, str(Path(choice, "bin"))])
    else:
        drivers = [found] if (found := shutil.which(choice)) else []
    if not drivers and choice is not None:
        raise CopyelimError(f"the toolchain {choice} is neither a program nor a directory that holds mlir-opt")
    toolchains, cause = [], CannotRun(f"no mlir-opt is on PATH; {INSTALL_HINT}")
    for driver in drivers:
        try:
            toolchains.append(_complete(driver))
        except CannotRun as error:
            cause = error
    if not toolchains:
        raise cause
    return sorted(toolchains, key=lambda toolchain: -toolchain.version)


def run_tool(command: list[str], text: str, timeout: float) -> str:
    """The output of a program that is given `text`."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", errors="replace", timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        raise CannotRun(f"{name} did not finish in {timeout:g} s") from None
    except OSError as error:
        raise CannotRun(f"{name}: {error.strerror}") from None
    if done.returncode:
        found = re.search(r"^.*(error:|undefined reference).*$", done.stderr, re.MULTILINE)
        cause = found[0] if found else done.stderr.strip().partition("\n")[0] or f"exit status {done.returncode}"
        raise CannotRun(f"{name}: {cause.replace('<stdin>:', 'line ')[:400]}")
    return done.stdout


def _programs(name: str, directories: list[str]) -> list[str]:
    """The programs called `name` or `name-VERSION`, each once."""
    found: dict[Path, str] = {}
    for directory in directories:
        for path in sorted(Path(directory).glob(f"{name}*")):
            if re.fullmatch(rf"{name}(-\d+)?", path.name) and os.access(path, os.X_OK):
                found.setdefault(path.resolve(), str(path.absolute()))
    return list(found.values())


@functools.cache
def _version(program: str) -> int:
    found = re.search(r"LLVM version (\d+)", run_tool([program, "--version"], "", 60))
    if not found:
        raise CannotRun(f"{program} --version names no LLVM version")
    return int(found[1])


def _complete(driver: str) -> Toolchain:
    version = _version(driver)

    def companion(name: str, *, newer: bool) -> str:
        beside = Path(driver).resolve().with_name(name)
        if os.access(beside, os.X_OK):
            return str(beside)
        for program in _programs(name, os.get_exec_path()):
            if _version(program) == version or (newer and _version(program) > version):
                return program
        raise CannotRun(f"no {name} of LLVM {version} is on PATH; {INSTALL_HINT}")

    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise CannotRun(f"no C compiler is on PATH; {INSTALL_HINT}")
    # LLVM reads the IR of older versions; MLIR does not.
    translate = companion("mlir-translate", newer=False)
    return Toolchain(version, driver, translate, companion("opt", newer=True), companion("llc", newer=True), compiler)
