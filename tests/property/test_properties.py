"""The properties on a fixed sample of generated programs, and tests of the machinery that checks them."""

import random
from dataclasses import replace

import harness
import pytest
from campaign import run, save_failures
from harness import Batch, check, deallocated, join
from programs import SHAPES, buffer_program, tensor_program
from reducer import reduce

from copyelim.options import Options
from copyelim.verify import Effort, Outcome, verify


def assert_clean(tally, directory):
    reports = [f"{path}:\n{path.read_text()}" for path in save_failures(tally, directory, 1)]
    assert not tally.failures, "\n".join(reports)
    assert tally.unusable <= tally.programs // 50


@pytest.mark.parametrize("distinct_args", [False, True])
def test_rewrites_of_buffer_programs_keep_every_property(distinct_args, tmp_path):
    tally = run(200, 0, distinct_args=distinct_args)
    assert_clean(tally, tmp_path)
    assert tally.rewritten > tally.programs / 2


@pytest.mark.parametrize("distinct_args", [False, True])
def test_rewrites_of_tensor_programs_keep_every_property(distinct_args, tmp_path):
    assert_clean(run(50, 0, distinct_args=distinct_args, tensors=True), tmp_path)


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
