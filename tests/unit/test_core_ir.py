"""Inferred layouts against MLIR's verifier, and positions under heavy editing."""

import random

import pytest

from copyelim.errors import CopyelimError
from copyelim.ir import layout
from copyelim.ir.edit import Edits, Journal, Template
from copyelim.ir.nodes import defined_before
from copyelim.ir.types import MemRef, memref
from copyelim.options import Options
from copyelim.source.load import load
from copyelim.source.reader import read


def parse(text):
    return load(read(text, "in.mlir", Options()).module)


def listed(entries):
    return f"[{', '.join('%n' if entry is None else str(entry) for entry in entries)}]"


def source_type(rng):
    """A contiguous type, with some of what is true of it left dynamic."""
    shape = [rng.choice([1, 2, 4, 4, None]) for _ in range(rng.randint(1, 3))]
    dense = MemRef(tuple(shape), "f32")
    if rng.random() < 0.3:
        return dense
    strides = [rng.choice([stride, stride, None]) for stride in dense.strides]
    return layout.strided(dense, shape, strides, rng.choice([0, 0, 3, None]))


def subview(rng, source):
    offsets = [rng.choice([0, None, 1 if (size or 4) > 2 else 0]) for size in source.shape]
    sizes = [rng.choice([1, None, 2 if (size or 4) > 2 else 1]) for size in source.shape]
    steps = [rng.choice([1, 1, 2, None]) for _ in sizes]
    kept = [dim for dim, size in enumerate(sizes) if size != 1 or rng.random() < 0.5]
    full = layout.subview(source, offsets, sizes, steps, range(len(sizes)))
    result = layout.safe_subview(source, offsets, sizes, steps, kept) or full
    assert layout.subview(source, offsets, sizes, steps, layout.kept_dims(sizes, steps, source, result)) == result
    return f"memref.subview %a{listed(offsets)} {listed(sizes)} {listed(steps)} : {source.text} to {result.text}"


def expand(rng, source):
    groups, shape = [], []
    for size in source.shape:
        parts = rng.choice([[size], [1, size], [size, 1], [2, 2] if size == 4 else [None, 2] if not size else [size]])
        groups.append(list(range(len(shape), len(shape) + len(parts))))
        shape += parts
    result = layout.expand(source, groups, shape)
    return f"memref.expand_shape %a {groups} output_shape {listed(shape)} : {source.text} into {result.text}"


def collapse(rng, source):
    dims = list(range(len(source.shape)))
    cut = rng.randrange(len(dims))
    groups = [group for group in (dims[:cut], dims[cut:]) if group]
    if len(groups) == len(dims):
        return permute(rng, source)
    return f"memref.collapse_shape %a {groups} : {source.text} into {layout.collapse(source, groups).text}"


def permute(rng, source):
    dims = rng.sample(range(len(source.shape)), len(source.shape))
    mapping = " -> ".join(f"({', '.join(f'd{dim}' for dim in order)})" for order in (sorted(dims), dims))
    return f"memref.transpose %a {mapping} : {source.text} to {layout.permute(source, dims).text}"


def join(rng, source):
    other = layout.strided(source, source.shape, [rng.choice([s, None, 64]) for s in source.strides], 5)
    return f"memref.cast %a : {source.text} to {layout.join(source, other).text}"


@pytest.mark.parametrize("view", [subview, expand, collapse, permute, join])
def test_the_verifier_infers_the_same_types(view):
    rng = random.Random(0)
    sources = [source_type(rng) for _ in range(400)]
    text = "".join(
        f"func.func @f{number}(%a: {source.text}, %n: index) {{\n  %v = {view(rng, source)}\n  return\n}}\n"
        for number, source in enumerate(sources)
    )
    for function, source in zip(parse(text).body, sources, strict=True):
        assert memref(function.body.args[0].type) == source


def test_the_verifier_is_listening():
    with pytest.raises(CopyelimError, match="layout"):
        parse(
            "func.func @f(%a: memref<8xf32>) {\n"
            "  %v = memref.subview %a[1] [4] [1] : memref<8xf32> to memref<4xf32>\n  return\n}"
        )


NESTED = """
func.func @f(%c: i1, %n: index) {
  %first = arith.constant 1 : index
  scf.for %i = %n to %n step %first {
    scf.if %c {
      %inner = arith.constant 2 : index
    } else {
      %other = arith.constant 3 : index
    }
  }
  cf.br ^next
^next:
  %last = arith.constant 4 : index
  return
}
"""


def assert_ordered(function):
    ops = list(function.walk())
    positions = [op.pos for op in ops]
    assert positions == sorted(set(positions))
    for op in ops[1:]:
        assert op.before < op.pos <= op.end
        inner = op
        while inner is not function:
            assert inner.block.start < op.pos
            inner = inner.block.parent
            assert inner.pos < op.pos <= op.end < inner.end
        assert op.next is None or op.end < op.next.pos


@pytest.mark.parametrize("spot", range(1, 12))
@pytest.mark.parametrize("follows", [False, True], ids=["same-anchor", "newest-anchor"])
def test_positions_stay_ordered_when_one_gap_is_used_up(spot, follows):
    function, edits = parse(NESTED).body.first, Edits(Journal())
    anchor = list(function.walk())[spot]
    for _ in range(300):
        new = edits.insert(edits.new("new", [], [], Template("")), anchor)
        anchor = new if follows else anchor
    assert_ordered(function)


def test_positions_stay_ordered_when_nests_grow_and_move():
    function, edits, rng = parse(NESTED).body.first, Edits(Journal()), random.Random(0)
    anchor = function.body.first.next.body.first
    for _ in range(60):
        nest = edits.new("nest", [], [], Template(""))
        edits.add_block(nest, [edits.new("inner", [], [], Template("")) for _ in range(3)])
        edits.insert(nest, anchor)
        if rng.random() < 0.5:
            edits.move(nest, nest.block.first)
        anchor = rng.choice(list(nest.body))
        assert_ordered(function)


def test_a_value_is_defined_only_below_itself_and_in_its_own_block():
    _, first, loop, _, inner, then_end, other, *_, last, _ = parse(NESTED).body.first.walk()
    assert all(defined_before(first.result, op) for op in (loop, inner, last))
    assert defined_before(inner.result, then_end)
    assert not any(defined_before(inner.result, op) for op in (first, inner, other, last))
    assert not defined_before(loop.body.args[0], last)
