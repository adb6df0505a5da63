"""The rewrites of the lit files compute what the originals do, and leave nothing for a second run."""

from pathlib import Path

import pytest

from copyelim.engine import process
from copyelim.options import Options
from copyelim.results import Status
from copyelim.verify import Effort, Outcome, verify

FILES = sorted((Path(__file__).parents[1] / "lit" / "tensor").glob("*.mlir"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_rewrite_is_final_and_keeps_results(path):
    text = path.read_text()
    _, output = process(text, path.name, Options(), write=True)
    section, again = process(output, path.name, Options(), write=True)
    assert text != output == again
    assert Status.REMOVABLE not in {finding.status for finding in section.findings}
    if "hal.interface" not in text:
        checks = verify(text, output, effort=Effort(inputs=8)).functions
        assert [check for check in checks if check.outcome is Outcome.DIFFERENT] == []
        assert any(check.outcome is Outcome.SAME for check in checks)
