"""Each compiler prints a wide range of ops, and reads our rewrite of what it printed.

COPYELIM_TEST_OPT_TOOLS names more `*-opt` programs, separated like PATH; .ci/other-bindings sets it.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from source_support import opt

import copyelim
from copyelim.source.bindings import load_bindings

HERE = Path(__file__).parent
MARKER = "// -----\n"
TOOLS = ["mlir-opt-19", "mlir-opt-22", str(Path(sys.executable).with_name("iree-opt"))]
TOOLS += filter(None, os.environ.get("COPYELIM_TEST_OPT_TOOLS", "").split(os.pathsep))
COPY = """\
%staged = memref.alloc() : memref<4xf32>
memref.copy %m, %staged : memref<4xf32> to memref<4xf32>
%loaded = memref.load %staged[%i] : memref<4xf32>
memref.store %loaded, %m[%i] : memref<4xf32>
"""
FORMS = {"custom": (), "generic": ("--mlir-print-op-generic",), "located": ("--mlir-print-debuginfo",)}


def wide_cases():
    header, *cases = (HERE / "versions" / "ops.txt").read_text().strip().split("\n\n")
    start = f"func.func @case({header.splitlines()[-1]}) {{\n{COPY}"
    return [case if case.startswith("module") else f"{start}{case}\nreturn\n}}" for case in cases]


def print_each(tool, cases, flags):
    """What the tool prints for the cases that it reads. If one crashes it, the others are tried without that one."""
    command = [tool, "--split-input-file", *flags]
    done = subprocess.run(command, input=f"\n{MARKER}".join(cases), capture_output=True, text=True)
    if done.returncode in (0, 1):
        return [part for part in done.stdout.split(MARKER) if part.strip()]
    half = len(cases) // 2
    return print_each(tool, cases[:half], flags) + print_each(tool, cases[half:], flags) if half else []


def untouched(text):
    """The lines but those of COPY, which come first."""
    lines = text.splitlines()
    store = next((index for index, line in enumerate(lines) if "memref.store" in line), 0)
    return [line for line in lines[:store] if not re.search(r"memref\.(alloc|copy|load)", line)] + lines[store:]


@pytest.fixture(params=TOOLS)
def tool(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    if load_bindings().has_op("linalg.add"):
        pytest.skip("only the newest bindings read every version")
    return request.param


@pytest.mark.parametrize("form", FORMS)
def test_wide_range_of_ops(tool, form):
    printed = print_each(tool, wide_cases(), FORMS[form])
    assert len(printed) > 30
    text = MARKER.join(printed)
    result = copyelim.rewrite(text)
    rewritten = result.text
    assert rewritten.count("memref.copy") < text.count("memref.copy") / 4
    for before, after, section in zip(printed, rewritten.split(MARKER), result.report.sections, strict=True):
        if len(section.findings) <= 1:
            assert untouched(before) == untouched(after)
    # Some versions print what they cannot read themselves.
    assert len(print_each(tool, rewritten.split(MARKER), ())) == len(print_each(tool, printed, ()))


@pytest.mark.parametrize("form", ["custom", "generic"])
def test_programs_with_copies(tool, form):
    programs = [path.read_text() for path in sorted((HERE.parent / "cases" / "traps").glob("*.mlir"))]
    text = MARKER.join(print_each(tool, programs, FORMS[form]))
    result = copyelim.rewrite(text)
    assert result.changed
    opt(tool, result.data, "--split-input-file")
    assert not copyelim.rewrite(result.data).changed
