"""Run each lit file as one pytest test."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("path", sorted(HERE.rglob("*.mlir")), ids=lambda path: str(path.relative_to(HERE)))
def test_lit(path):
    command = [
        sys.executable,
        "-c",
        "from lit.main import main; main()",
        "-v",
        "-j1",
        "--skip-test-time-recording",
        path,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Passed: 1" in done.stdout
