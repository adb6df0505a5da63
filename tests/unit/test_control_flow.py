"""A program gets the same verdicts as blocks as it does with `scf`, and its rewrite computes the same."""

import difflib
from pathlib import Path

import pytest
from source_support import needs, opt

import copyelim
from copyelim.options import Options
from copyelim.verify import Outcome, verify

TESTS = Path(__file__).parents[1]
WITH_LOOPS = ("borrow-argument", "coverage", "guards", "hand-on", "same-contents", "while-state")
FILES = [
    *(TESTS / "lit" / f"{name}.mlir" for name in WITH_LOOPS),
    *(path for path in sorted((TESTS / "cases" / "field").glob("*.mlir")) if len(path.suffixes) == 1),
]
FILES = [path for path in FILES if "scf." in path.read_text()]
FIELD = [path for path in FILES if path.parent.name == "field"]
pytestmark = needs("mlir-opt-22")
both_modes = pytest.mark.parametrize("options", [Options(), Options(distinct_args=True)], ids=["default", "distinct"])


def lowered(path, *passes):
    return opt("mlir-opt-22", path.read_text(), *passes).decode()


def verdicts(text, options):
    return [(one.function, one.status, one.rule) for one in copyelim.analyze(text, options).findings]


@both_modes
@pytest.mark.parametrize("passes", [[], ["--convert-linalg-to-loops"]], ids=["linalg", "loops"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_same_verdicts(path, passes, options):
    blocks = lowered(path, *passes, "--convert-scf-to-cf")
    assert verdicts(blocks, options) == verdicts(lowered(path, *passes), options)
    assert not copyelim.rewrite(copyelim.rewrite(blocks, options).text, options).changed


@pytest.mark.parametrize("passes", [[], ["--canonicalize"]], ids=["as-lowered", "canonical"])
@pytest.mark.parametrize("path", FIELD, ids=lambda path: path.stem)
def test_same_results_without_scf(path, passes):
    blocks = lowered(path, "--convert-linalg-to-loops", "--lower-affine", "--convert-scf-to-cf", *passes)
    rewritten = copyelim.rewrite(blocks).text
    assert "scf." not in rewritten
    assert {check.outcome for check in verify(blocks, rewritten).functions} == {Outcome.SAME}


@pytest.mark.parametrize("flags", [[], ["--mlir-print-op-generic"], ["--mlir-print-debuginfo"]])
def test_jumps_and_labels_keep_their_text(flags):
    blocks = lowered(TESTS / "cases" / "faults" / "lint-needed-in-cf-loops.mlir", "--convert-scf-to-cf", *flags)
    changes = difflib.ndiff(blocks.splitlines(), copyelim.rewrite(blocks).text.splitlines())
    changed = [line for line in changes if line[0] in "+-"]
    assert changed
    assert not [line for line in changed if "^" in line]
