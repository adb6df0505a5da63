"""Patterns from bug reports. `X.ideal.mlir` is the best result known, and `// copies-left:` counts its copies."""

import re
from pathlib import Path

import pytest

import copyelim
from copyelim.options import Options
from copyelim.results import Status
from copyelim.verify import Outcome, verify

FIELD = Path(__file__).parents[1] / "cases" / "field"
NAMES = sorted(path.name.removesuffix(".ideal.mlir") for path in FIELD.glob("*.ideal.mlir"))
DISTINCT = Options(distinct_args=True)
# This ideal peels the loop and keeps the state in the rows of an argument, which no rule does.
SHORT_OF_IDEAL = {"scan-old-state-needed": 2}
both_modes = pytest.mark.parametrize("options", [Options(), DISTINCT], ids=["default", "distinct-args"])


def case(name):
    return (FIELD / f"{name}.mlir").read_text()


@pytest.mark.parametrize("name", NAMES)
def test_copies_left(name):
    ideal = int(re.search(r"// copies-left: (\d+)", case(name))[1])
    left = copyelim.analyze(copyelim.rewrite(case(name), DISTINCT).text, DISTINCT).findings
    assert len(left) == SHORT_OF_IDEAL.get(name, ideal)
    assert {finding.status for finding in left} <= {Status.NEEDED, Status.DELIBERATE}


@both_modes
@pytest.mark.parametrize("name", NAMES)
def test_second_rewrite_changes_nothing(name, options):
    assert not copyelim.rewrite(copyelim.rewrite(case(name), options).text, options).changed


@both_modes
@pytest.mark.parametrize("name", NAMES)
def test_rewrite_verifies(name, options):
    checks = verify(case(name), copyelim.rewrite(case(name), options).text, options=options).functions
    assert checks
    assert {check.name: check.detail for check in checks if check.outcome is not Outcome.SAME} == {}
