"""Inputs that a release got wrong. Each file's name starts with the harm, and its first lines say what is right."""

import re
import subprocess
from pathlib import Path

import pytest
from source_support import needs, opt

import copyelim
from copyelim.options import Options
from copyelim.verify import Outcome, verify

FAULTS = Path(__file__).parents[1] / "cases" / "faults"
DISTINCT = Options(distinct_args=True)
NVVM = "--gpu-lower-to-nvvm-pipeline=cubin-format=isa"
THROUGH_OPENMP = ["--convert-scf-to-openmp", "--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf"]
TO_LLVM = [
    *("--finalize-memref-to-llvm", "--convert-arith-to-llvm", "--convert-func-to-llvm", "--convert-cf-to-llvm"),
    "--reconcile-unrealized-casts",
]
PIPELINES = {
    "nolower-dynamic-subview-needs-affine": ["--expand-strided-metadata", "--convert-scf-to-cf", *TO_LLVM],
    "nolower-fill-in-alloca-scope": ["--convert-linalg-to-loops", "--convert-scf-to-cf", *TO_LLVM],
    "nolower-fill-in-kernel": [NVVM],
    "nolower-fill-in-openmp-loop": ["--convert-linalg-to-loops", *THROUGH_OPENMP],
    "nolower-guard-in-openmp-loop": THROUGH_OPENMP,
    "nolower-cast-states-unit-stride": ["--expand-strided-metadata"],
    "nolower-cast-states-unit-stride-twice": ["--expand-strided-metadata"],
    "nolower-guard-adds-arith": [flag for flag in TO_LLVM if "arith" not in flag],
    "nolower-guard-in-alloca-scope": ["--convert-linalg-to-loops", "--convert-scf-to-cf", *TO_LLVM],
    "nolower-scf-from-affine-apply": ["--lower-affine", *TO_LLVM],
    "nolower-strided-copy-in-kernel": ["--convert-linalg-to-loops", NVVM],
    "nolower-tensor-rank-reduced-slice": [
        "--one-shot-bufferize=bufferize-function-boundaries",
        "--expand-strided-metadata",
    ],
}

# What no run can show: the verdicts, and a pattern that the rewritten code must hold.
BY_READING = {
    "crash-launch-in-unknown-region": ([], r"async\.execute"),
    "crash-scope-around-named-task": ([], r"my\.graph"),
    "crash-scope-name-with-dash": ([], r"my\.host-task"),
    "crash-scope-with-sym-name": ([], r"my\.label"),
    "crash-swap-alloca-in-outer-loop": (["needed clobbered"], r"memref\.copy"),
    "error-fill-of-pointers": (None, r"\A(?![\s\S]*linalg\.fill)"),
    "error-async-comment": (["removable forward-destination"], r"async\.execute"),
    "error-async-type-alias": (["removable forward-destination"], r"async\.execute"),
    "error-switch-equal-cases": (["removable forward-destination"], r"cf\.switch"),
    "hang-isl-budget": (["unknown limit"], r"memref\.copy"),
    "lint-false-caller-warning": (["unknown unknown-op"], r"memref\.copy"),
    "lint-flipped-by-comment": (["removable forward-source"], r"memref\.load %in"),
    "nolower-fill-in-kernel": (["deliberate lowering"], r"memref\.copy %g"),
    "nolower-strided-copy-in-kernel": (["needed clobbered", "deliberate strided-copy"], r"memref\.copy %g, %p"),
    "race-alloc-in-global-space": (["needed race"], r"outs\(%p "),
    "race-call-on-constant-is-uniform": (None, r"(?s)store [^\n]*%a\[.*gpu\.barrier.*load %a\["),
    "race-escaped-private-buffer": (None, r"(?s)load %p.*gpu\.barrier.*outs\(%mine"),
    "race-free-after-barrier": (None, r"(?s)load %p.*gpu\.barrier.*dealloc %mine"),
    "race-helper-subgroup-barrier": (["needed race"], r"memref\.load %t"),
    "race-launch-block-argument": (["needed race"], r"memref\.load %old"),
    "race-launch-block-argument-tensor": (["needed race"], r"memref\.load %old"),
    "race-public-helper-index-argument": (["needed race"], r"memref\.load %old"),
    "race-space-3-called-barrier": (["needed race"], r"memref\.load %old"),
    "race-spirv-barrier": (["needed race"], r"memref\.load %old"),
    "race-public-helper": (["needed race"], r"memref\.load %t"),
    "race-shifted-forall": (None, r"(?s)scf\.for .*gpu\.barrier.*scf\.forall"),
    "race-launch-on-stream": (["needed asynchronous"], r"memref\.load %t"),
    "race-scope-dropped-by-old-bindings": (["removable forward-destination"], r"gpu\.barrier\s+%w = memref\.load %b"),
    "race-upper-bound-in-branch": (["removable forward-source"], r"gpu\.barrier\s+%w = memref\.load"),
    "slow-accumulator": (["deliberate accumulator"], r"affine\.store %s, %acc"),
    "slow-accumulator-in-callee": (["deliberate accumulator"], r"@sum\(%table, %ids, %acc"),
    "slow-batched-small-matmul": (["deliberate accumulator"], r"memref\.copy %t"),
    "slow-row-times-weights": (["deliberate accumulator"], r"memref\.copy %t"),
    "slow-column-many-ops": (["deliberate packing"], r"linalg\.copy"),
    "slow-packed-then-copied": (["deliberate packing", "needed live-range"], r"linalg\.copy ins\(%col"),
    "slow-swap-small-state": (None, r"memref\.copy %next"),
    "slow-transposed-write": (["deliberate packing"], r"linalg\.copy"),
    "slow-weights-leave-registers": (["deliberate accumulator"], r"affine\.load %t"),
    "slow-strided-copy": (["needed clobbered", "deliberate strided-copy"], r"memref\.copy %in, %t"),
    "slow-strided-destination": (["deliberate packing"], r"outs\(%t : memref<64x16xf32>\) \{"),
    "wrong-flag-decides-print": (None, r"scf\.yield .*%true"),
    "wrong-hoisted-loop-reorders-prints": (None, r"(?s)print %x.*print %y"),
    "wrong-kernel-gets-host-stack": (None, r"call @run\(%dev"),
    "wrong-second-restrict-view": (["needed destination-in-use"], r"to_tensor %t restrict"),
    "wrong-im2col-output": (["removable forward-destination"], r"im2col.*outs\(%out "),
    "wrong-tensor-body-load-threaded": (None, r"linalg\.fill .* outs\(%e2 "),
    "wrong-tensor-last-user-slice": (None, r"outs\(%g "),
    "wrong-tensor-last-user-thread": (None, r"outs\(%g "),
    "wrong-tensor-same-binding": (None, r"(?s)\A(?:(?!to_tensor).)*%old = memref\.load"),
}
# `verify` cannot pass vectors, and its own faults are in test_verify_coverage.py.
UNRUNNABLE = {"error-cast-inside-vector-mask"}
NAMES = sorted(path.stem for path in FAULTS.glob("*.mlir") if not path.name.startswith("verify-"))
BY_RUNNING = [name for name in NAMES if name not in BY_READING and name not in UNRUNNABLE]
MODES = [Options(), DISTINCT]
both_modes = pytest.mark.parametrize("options", MODES, ids=["default", "distinct-args"])


def case(name):
    return (FAULTS / f"{name}.mlir").read_text()


def code(text):
    return re.sub(r"//.*", "", text)


@both_modes
@pytest.mark.parametrize("name", NAMES)
def test_second_rewrite_changes_nothing(name, options):
    assert not copyelim.rewrite(copyelim.rewrite(case(name), options).text, options).changed


@both_modes
@pytest.mark.parametrize("name", BY_RUNNING)
def test_same_results(name, options):
    result = copyelim.rewrite(case(name), options)
    if result.changed:
        checks = verify(case(name), result.text, options=options).functions
        assert checks
        assert {check.name: check.detail for check in checks if check.outcome is not Outcome.SAME} == {}
    else:
        assert result.text == case(name)


@pytest.mark.parametrize("name", BY_READING)
def test_verdicts_and_text(name):
    verdicts, pattern = BY_READING[name]
    result = copyelim.rewrite(case(name), DISTINCT)
    findings = result.report.findings
    assert verdicts in (None, [f"{finding.status.value} {finding.rule}" for finding in findings])
    assert re.search(pattern, code(result.text))
    assert not any(finding.warning for finding in findings)


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("peak-")])
def test_peak_memory_does_not_rise(name):
    assert [finding.rule for finding in copyelim.analyze(case(name)).findings] == ["peak-memory"]


@needs("mlir-opt-22")
@both_modes
@pytest.mark.parametrize("name", [name for name in NAMES if "-eliminate-" in name or name.endswith("-inline")])
def test_same_results_after_the_next_passes(name, options):
    fusion = ["--inline", "--canonicalize", "--linalg-fuse-elementwise-ops"]
    passes = ["--inline", "--canonicalize", "--eliminate-empty-tensors"] if "-eliminate-" in name else fusion
    texts = (
        opt("mlir-opt-22", text, *passes).decode() for text in (case(name), copyelim.rewrite(case(name), options).text)
    )
    assert {check.outcome for check in verify(*texts, options=options).functions} == {Outcome.SAME}


def test_a_cast_goes_above_the_mask():
    assert re.search(r"memref\.cast .*\n.*vector\.mask", copyelim.rewrite(case("error-cast-inside-vector-mask")).text)


@needs("mlir-opt-22")
@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("lint-") and "-cf-" in name])
def test_the_copy_goes_in_cf_form_too(name):
    blocks = opt("mlir-opt-22", case(name), "--convert-scf-to-cf").decode()
    assert "memref.copy" not in copyelim.rewrite(blocks, DISTINCT).text


@needs("mlir-opt-22")
@pytest.mark.parametrize("name", PIPELINES)
def test_the_output_lowers_as_the_input_does(name):
    pipeline = PIPELINES[name]
    for text in (case(name), copyelim.rewrite(case(name)).text):
        done = subprocess.run(["mlir-opt-22", *pipeline], input=text, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        if TO_LLVM[-1] in pipeline:
            assert not re.search(r"\b(affine|arith|cf|linalg|memref|scf)\.\w", done.stdout)
