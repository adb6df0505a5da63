"""Rewritten kernels and parallel loops give the same results, with no new race, under several schedules."""

import re
from pathlib import Path

import pytest
from kernels.check import check
from kernels.generator import FLAVOURS, generate
from kernels.simulator import differences, races, simulate

import copyelim

LIT = Path(__file__).parents[1] / "lit" / "gpu"
ACCUMULATE = (LIT / "write-after-barrier.mlir").read_text(encoding="utf-8")
SQUARE_TILES = (LIT / "pass-through.mlir").read_text(encoding="utf-8")
SHARED_TEMPORARY = """
func.func @rows(%in: memref<4xf32>, %out: memref<4xf32>) {
  HOISTED
  scf.forall (%i) in (4) {
    PRIVATE
    %x = memref.load %in[%i] : memref<4xf32>
    memref.store %x, %tmp[] : memref<f32>
    %y = memref.load %tmp[] : memref<f32>
    memref.store %y, %out[%i] : memref<4xf32>
  }
  return
}
"""


def faults(before, after, constants=()):
    assert before != after
    return differences(simulate(before, constants), simulate(after, constants))


def test_accumulation_computes_the_column_sums():
    run = simulate(ACCUMULATE)[2]
    source, result = (run.visible[argument].cells for argument in (0, 1))
    assert [result[lane] for lane in range(8)] == [sum(source[at] for at in range(lane, 32, 8)) for lane in range(8)]


@pytest.mark.parametrize(
    ("text", "constants", "rule"),
    [(ACCUMULATE, (), "write-after-barrier"), *((SQUARE_TILES, (size,), "pass-through") for size in (3, 8, 21))],
    ids=["accumulate", "short", "exact", "ragged"],
)
def test_rewritten_kernel_is_faithful(text, constants, rule):
    outcome = check(text, constants)
    assert outcome.rules == [rule]
    assert not outcome.faults


def test_write_that_stays_above_the_barrier_is_caught():
    rewritten = copyelim.rewrite(ACCUMULATE).text
    early = re.sub(r"( +gpu.barrier\n)( +vector.transfer_write %sum.*\n)", r"\2\1", rewritten)
    found = faults(ACCUMULATE, early)
    assert any(fault.startswith("new race on %acc") and "%zeros" in fault and "%sum" in fault for fault in found)
    assert any(fault.startswith("%out[") for fault in found)


@pytest.mark.parametrize("which", range(3))
def test_dropped_barrier_is_caught(which):
    rewritten = copyelim.rewrite(SQUARE_TILES).text
    barrier = list(re.finditer(r"^ +gpu.barrier\n", rewritten, re.M))[which]
    dropped = rewritten[: barrier.start()] + rewritten[barrier.end() :]
    # The first barrier also parts one iteration's copy from the next one's result, so the last orders nothing.
    assert any("new race" in fault for fault in faults(SQUARE_TILES, dropped, (21,))) == (which < 2)


def test_update_in_place_by_all_threads_is_caught():
    in_place = copyelim.rewrite(SQUARE_TILES).text.replace("outs(%result", "outs(%promoted")
    found = faults(SQUARE_TILES, in_place.replace("copy %result", "copy %promoted"), (8,))
    assert any("new race" in fault for fault in found)
    assert any(fault.startswith("%out[") for fault in found)


def test_temporary_shared_by_iterations_is_caught():
    """Run one after another, as native code runs them, the iterations give the right result."""
    allocation = "%tmp = memref.alloca() : memref<f32>"
    private = SHARED_TEMPORARY.replace("HOISTED", "").replace("PRIVATE", allocation)
    shared = SHARED_TEMPORARY.replace("HOISTED", allocation).replace("PRIVATE", "")
    assert not races(simulate(private))
    found = faults(private, shared)
    assert found
    assert all("new race" in fault for fault in found)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_random_kernels(flavour):
    first = 100 * FLAVOURS.index(flavour)
    outcomes = {seed: check(generate(seed, flavour)) for seed in range(first, first + 6)}
    assert any(outcome.rules for outcome in outcomes.values())
    assert not {seed: outcome.faults for seed, outcome in outcomes.items() if outcome.faults}
