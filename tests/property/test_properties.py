"""The properties on a fixed sample of generated programs, and tests of the machinery that checks them."""

import os
import random
from dataclasses import replace

import harness
import pytest
from campaign import run, run_mutants, save_failures
from harness import Batch, check, deallocated, join, mutant_batch
from mutants import SEED_FOLDERS, load_seeds
from mutants.edits import MUTATIONS
from programs import SHAPES, buffer_program, tensor_program
from reducer import reduce

from copyelim.options import Options
from copyelim.verify import Effort, Outcome, verify


def assert_clean(tally, directory, unusable=1 / 50):
    reports = [f"{path}:\n{path.read_text()}" for path in save_failures(tally, directory, 1)]
    assert not tally.failures, "\n".join(reports)
    assert tally.unusable <= tally.programs * unusable


@pytest.mark.parametrize("distinct_args", [False, True])
def test_rewrites_of_buffer_programs_keep_every_property(distinct_args, tmp_path):
    tally = run(200, 0, distinct_args=distinct_args)
    assert_clean(tally, tmp_path)
    assert tally.rewritten > tally.programs / 2


@pytest.mark.parametrize("distinct_args", [False, True])
def test_rewrites_of_tensor_programs_keep_every_property(distinct_args, tmp_path):
    assert_clean(run(50, 0, distinct_args=distinct_args, tensors=True), tmp_path)


@pytest.fixture(scope="module")
def seeds():
    return load_seeds(SEED_FOLDERS)


def test_rewrites_of_mutants_keep_every_property(seeds, tmp_path):
    *_, tally = run_mutants(100, 0, seeds)
    assert_clean(tally, tmp_path, unusable=1 / 4)
    assert tally.rewritten > tally.programs / 2


def test_mutants_follow_from_the_seed_and_take_every_mutation(seeds):
    batch = mutant_batch(seeds, 400, 0, 0)
    assert batch == mutant_batch(seeds, 400, 0, 0)
    steps = {step for origin in batch.origins.values() for step in origin.split(", ")}
    assert steps >= {"--convert-scf-to-cf", "--buffer-deallocation-pipeline"}
    assert steps >= {mutation.__name__ for mutation, weight in MUTATIONS.items() if weight > 1}


def test_seeds_come_from_the_chosen_folders(tmp_path):
    text = "func.func private @g() {\n  return\n}\nfunc.func @f() {\n  call @g() : () -> ()\n  return\n}\n"
    (tmp_path / "left").mkdir()
    (tmp_path / "left" / "out.mlir").write_text("func.func @h() {\n  return\n}\n")
    (tmp_path / "invalid.mlir").write_text("func.func @f( {")
    (tmp_path / "kept.mlir").write_text(text)
    [(name, program)] = load_seeds([tmp_path], [tmp_path / "left"]).items()
    assert name == "kept.mlir:f" and '"p_main"' in program and "callee = @p_s1" in program


def test_a_crash_of_the_engine_is_the_verdict_on_one_program(monkeypatch):
    real = harness.process
    monkeypatch.setattr(harness, "process", lambda text, *a, **k: os._exit(1) if "%x" in text else real(text, *a, **k))
    programs = tuple(f"func.func @p_main({argument}) {{\n  return\n}}\n" for argument in ("", "%x: f32", "%y: f32"))
    details = [verdict.detail for verdict in check(Batch(programs, Options(), ()))]
    assert details == ["", "it crashed, or ran out of time", ""]


def test_generated_programs_are_well_defined():
    generator = random.Random(0)
    programs = [buffer_program(generator, [shape]) for shape in SHAPES for _ in range(2)]
    managed = [buffer_program(generator, managed_by_pass=True) for _ in range(8)]
    freed = deallocated(managed)
    assert not any("memref.dealloc" in text for text in managed)
    assert any("memref.dealloc" in text for text in freed)
    module = join([*programs, *freed, *(tensor_program(generator) for _ in range(10))])
    checks = verify(module, module, effort=Effort(inputs=4)).functions
    assert [check for check in checks if check.outcome is not Outcome.SAME] == []
    assert len(checks) == len(programs) + 18


def test_a_wrong_rewrite_is_found_and_reduced(monkeypatch):
    real = harness.process

    def drop_copies(text, name, options, *, write):
        section, _ = real(text, name, options, write=False)
        kept = "".join(line for line in text.splitlines(keepends=True) if "memref.copy" not in line)
        return replace(section, findings=()), kept

    monkeypatch.setattr(harness, "process", drop_copies)
    program = """\
func.func @p_main(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32) {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
"""
    batch = Batch(("func.func @p_main() {\n  return\n}\n", program), Options(), ())
    fine, wrong = check(batch)
    assert (fine.broken, wrong.broken) == (None, "the same results")
    lines = program.splitlines(keepends=True)
    assert reduce(batch, program, wrong)[0] == "".join([lines[0], lines[3], *lines[5:]])
