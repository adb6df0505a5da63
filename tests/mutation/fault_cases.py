"""Run the tests of tests/unit/test_faults.py on one file, in this process."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "unit"))


@dataclass(frozen=True)
class FaultCase:
    path: Path
    judged: dict = field(default_factory=dict, compare=False)
    """Whether the tests pass, by what the rules gave. Compiling is slow, so the unmutated result is taken to pass."""
    command = "test_faults.py"

    def passes(self):
        import test_faults as tests

        import copyelim

        try:
            results = [copyelim.rewrite(self.path.read_text(), options) for options in tests.MODES]
            key = tuple((result.text, *(finding.rule for finding in result.report.findings)) for result in results)
        except Exception:
            return False
        if key not in self.judged:
            self.judged[key] = not self.judged or _tests_pass(tests, self.path.stem)
        return self.judged[key]


def _tests_pass(tests, name):
    try:
        for options in tests.MODES if name in tests.BY_RUNNING else ():
            tests.test_same_results(name, options)
        if name in tests.BY_READING:
            tests.test_verdicts_and_text(name)
        if name.startswith("peak-"):
            tests.test_peak_memory_does_not_rise(name)
        if name in tests.PIPELINES:
            tests.test_the_output_lowers_as_the_input_does(name)
    except AssertionError:
        return False
    return True


def fault_cases():
    import test_faults as tests

    return [FaultCase(tests.FAULTS / f"{name}.mlir") for name in tests.NAMES if "tensor" not in name]
