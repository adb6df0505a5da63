"""What must hold for every function of the lit files, whatever their CHECK lines ask."""

from pathlib import Path

import pytest

import copyelim
from copyelim.options import Options
from copyelim.passes import BUFFER_RULES, REASONS
from copyelim.results import Status
from copyelim.tensor.reasons import REASONS as TENSOR_REASONS

LIT = Path(__file__).parents[1] / "lit"
FILES = sorted(LIT.glob("*.mlir"))


@pytest.mark.parametrize("options", [Options(), Options(distinct_args=True)], ids=["default", "distinct-args"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_rewrite_leaves_only_copies_that_stay_for_a_reason(path, options):
    once = copyelim.rewrite(path, options)
    twice = copyelim.rewrite(once.text, options)
    assert not twice.changed
    for finding in (*once.report.findings, *twice.report.findings):
        goes = finding.status in (Status.REMOVABLE, Status.GUARDED)
        assert finding.rule in (BUFFER_RULES if goes else REASONS)
        if finding.status is Status.NEEDED:
            assert [step.role for step in finding.witness] == ["definition", "write", "read"], finding


def test_every_rule_and_reason_has_a_lit_test():
    checks = "".join(path.read_text() for path in LIT.rglob("*.mlir"))
    on_kernels = {"write-after-barrier", "pass-through", "race", "unsynchronised", "asynchronous", "cooperative"}
    names = {*BUFFER_RULES, *REASONS} - {*TENSOR_REASONS, *on_kernels}
    assert {name for name in names if f"[{name}]" not in checks} == set()
