"""The tools that copyelim is compared with, and their pipelines."""

from __future__ import annotations

import functools
import os
import shutil
import sysconfig
from collections.abc import Iterable

from copyelim import CopyelimError, Options
from copyelim.verify.toolchain import Toolchain, find_toolchains, run_tool

TOOL_SECONDS = 600
PLAIN = (
    "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
    "--canonicalize",
    "--cse",
)
TUNED = (
    "--linalg-fuse-elementwise-ops",
    "--canonicalize",
    "--cse",
    "--eliminate-empty-tensors",
    "--empty-tensor-to-alloc-tensor",
    *PLAIN,
    "--buffer-results-to-out-params=modify-public-functions hoist-static-allocs",
    "--buffer-deallocation-pipeline",
    "--canonicalize",
    "--cse",
)
CLEANUP = ("--canonicalize", "--cse")
_IREE_CLEANUP = (
    "iree-codegen-fold-memref-copy-into-dps-ops",
    "iree-codegen-erase-dead-alloc-and-stores",
    "iree-codegen-cleanup-buffer-alloc-view",
)


@functools.cache
def toolchain() -> Toolchain:
    """The newest LLVM on PATH."""
    return find_toolchains()[0]


def script(name: str) -> str:
    """A program that was installed with this Python's packages."""
    found = shutil.which(name, path=os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]))
    if not found:
        raise CopyelimError(f"{name} is not installed")
    return found


def run(passes: Iterable[str], text: str) -> str:
    return run_tool([toolchain().mlir_opt, *passes], text, TOOL_SECONDS)


def bufferize(text: str) -> str:
    """Upstream's best result for a program on tensors."""
    return run(TUNED, text)


def upstream_cleanup(text: str) -> str:
    return run((*CLEANUP, "--fold-memref-alias-ops", *CLEANUP), text)


def iree_cleanup(text: str) -> str:
    from copyelim.source.reader import read

    # IREE's LLVM is newer than the text, so it gets the module as its own bindings print it.
    parsed = read(text, "<input>", Options(bindings="iree"))
    respelled = parsed.spell(str(parsed.module))
    return run_tool([script("iree-opt"), f"--pass-pipeline={_iree_pipeline()}"], respelled, TOOL_SECONDS)


@functools.cache
def _iree_pipeline() -> str:
    """Older releases lack some of the passes."""
    known = run_tool([script("iree-opt"), "--help"], "", TOOL_SECONDS)
    passes = ["canonicalize", "cse", *(name for name in _IREE_CLEANUP if name in known), "canonicalize", "cse"]
    return f"builtin.module(func.func({','.join(passes)}))"
