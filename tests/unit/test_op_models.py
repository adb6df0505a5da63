"""Every op model against what MLIR itself says of the op, and against ops that have more than the model names."""

from pathlib import Path

import pytest

from copyelim.ir.edit import Journal
from copyelim.ir.types import is_memref
from copyelim.ops.registry import MODELS, SIGNATURES
from copyelim.ops.signatures import UNMODELLED, Kinds
from copyelim.options import Options
from copyelim.passes.buffers import BufferPass
from copyelim.source.load import load
from copyelim.source.reader import read
from copyelim.source.spans import Spans

PARSED = read((Path(__file__).parent / "data" / "modelled-ops.mlir").read_text(), "modelled-ops.mlir", Options())
MODULE = load(PARSED.module)
BufferPass(MODULE, Spans(PARSED), Journal(), Options())
SAMPLES = [op for op in MODULE.walk() if any(is_memref(operand.type) for operand in op.operands)]
each_sample = pytest.mark.parametrize("op", SAMPLES, ids=lambda op: op.name)

# These state a write, or any effect at all, only so that no pass moves or erases them.
OVERSTATED = {"memref.prefetch", "affine.prefetch"}


def stated_effects(op):
    """(operand, kind) for each effect that the op's interface gives. None if it has no such interface."""
    ir, twins = PARSED.bindings.ir, []

    def visit(twin):
        if twin.name == op.name and str(twin.location) == f"loc({op.location}":
            twins.append(twin)
        return ir.WalkResult.ADVANCE

    PARSED.module.operation.walk(visit)
    (twin,) = twins
    try:
        effects = ir.MemoryEffectsOpInterface(twin, context=twin.context).get_effects()
    except ValueError:
        return None
    kinds = [("reads", ir.MemoryEffect.Read), ("writes", ir.MemoryEffect.Write), ("frees", ir.MemoryEffect.Free)]
    return {
        (op.operands[index], name)
        for effect in effects
        for index, operand in enumerate(twin.operands)
        for name, kind in kinds
        if effect.value is not None and effect.value == operand and effect.effect == kind
    }


def test_every_model_has_a_signature():
    assert set(MODELS) - set(SIGNATURES) == set()


def test_every_model_of_an_op_on_memrefs_has_a_sample():
    on_memrefs = {name for name in MODELS if "m" in SIGNATURES[name].operands.pattern and PARSED.bindings.has_op(name)}
    assert on_memrefs - {op.name for op in SAMPLES} == set()


@each_sample
def test_the_model_names_all_that_the_op_has(op):
    assert op.kind == op.name
    assert not any(access.opaque for access in op.accesses if access.index >= 0)


@each_sample
def test_the_model_has_every_effect_that_the_interface_states(op):
    stated = stated_effects(op) or set()
    modelled = {
        (op.operands[access.index], name)
        for access in op.accesses
        for name in ("reads", "writes", "frees")
        if access.index >= 0 and getattr(access, name)
    }
    # MLIR has every output of a structured op read, whether or not its body uses the old value.
    unread = {(op.operands[access.index], "reads") for access in op.accesses if access.covers and op.regions}
    assert op.name in OVERSTATED or stated - modelled - unread == set()


def test_most_samples_state_their_effects():
    assert sum(bool(stated_effects(op)) for op in SAMPLES) > len(SAMPLES) / 2


@each_sample
def test_one_more_attribute_makes_the_op_unknown(op):
    types = [operand.type for operand in op.operands]
    raw = ", ".join(filter(None, (op.raw, "my.volatile")))
    assert Kinds()[(op.name, raw, *types)].kind == UNMODELLED
    assert Kinds(["my.volatile"])[(op.name, raw, *types)].kind == op.name


@pytest.mark.parametrize("name", ["memref.copy", "memref.load", "vector.transfer_write", "gpu.barrier", "gpu.memcpy"])
def test_one_more_operand_makes_the_op_unknown(name):
    types = next(([operand.type for operand in op.operands] for op in SAMPLES if op.name == name), [])
    assert Kinds()[(name, "", *types)].kind == name
    assert Kinds()[(name, "", *types, "!gpu.async.token")].kind == UNMODELLED
