"""Run MLIR's own passes on many programs in one call of `mlir-opt`."""

import functools
import re
import subprocess

from copyelim.verify.toolchain import find_toolchains

GENERIC = "--mlir-print-op-generic"
DEALLOCATE = "--buffer-deallocation-pipeline"
_SEPARATOR = "// -----\n"
_FLAGS = ("--split-input-file", "--allow-unregistered-dialect", "--mlir-disable-threading", "--mlir-print-local-scope")


def run_passes(programs, *flags):
    """The body of each module after `mlir-opt` with these flags, or "" where that fails."""
    if not programs:
        return []
    command = [_mlir_opt(), *_FLAGS, *flags]
    done = subprocess.run(command, input=_SEPARATOR.join(programs), capture_output=True, text=True, check=False)
    modules = done.stdout.split(_SEPARATOR)
    if done.returncode in (0, 1) and len(modules) == len(programs):
        bodies = ("".join(re.findall(r"^  (.*\n)", module.partition("\n{-#")[0], re.MULTILINE)) for module in modules)
        return [_with_own_symbols(body) for body in bodies]
    if len(programs) == 1:
        return [""]
    # One program has crashed the tool.
    return run_passes(programs[: len(programs) // 2], *flags) + run_passes(programs[len(programs) // 2 :], *flags)


def _with_own_symbols(text):
    """Give the symbols that passes add the prefix that lets programs share a module."""
    return re.sub(r'(@|sym_name = ")(?=dealloc_helper|__constant_)', r"\1p_", text)


@functools.cache
def _mlir_opt():
    return find_toolchains()[0].mlir_opt
