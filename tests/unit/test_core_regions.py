"""Regions and the questions about them, against NumPy's views and plain scans."""

import itertools
import random

import numpy as np
import pytest

from copyelim.alias import region as regions
from copyelim.alias.access import Access, Needs
from copyelim.alias.buffer import Buffer, Origin, View
from copyelim.alias.expr import opaque
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Cover, Proof, contains, overlap
from copyelim.alias.timeline import Timeline
from copyelim.ir.nodes import Block, Op, Value


def allocation(*shape):
    function = Op("func.func", [])
    body = Block(function)
    function.regions, body.start = [[body]], 0
    return Buffer(Origin.ALLOCATED, Value(f"memref<{'x'.join(map(str, shape))}xf32>", body, 0))


def write(region, position=1):
    op = Op("write", [])
    op.block, op.pos = region.root.value.block, position
    access = Access(op, 0, View(region.root, region.root.value, region=region), False, True, Needs.IDENTITY)
    access.covers = True
    return access


def step(rng, region, array):
    """One more view, as a region and as an array of the elements' offsets."""
    kind, rank = rng.choice(["slice", "slice", "permute", "expand", "collapse"]), array.ndim
    if kind == "permute":
        order = rng.sample(range(rank), rank)
        return regions.select_dims(region, order), array.transpose(order)
    if kind == "expand" and array.shape[0] % 2 == 0:
        shape = (2, array.shape[0] // 2, *array.shape[1:])
        return regions.expand(region, [[0, 1], *([d] for d in range(2, rank + 1))], shape), array.reshape(shape)
    groups = [[0, 1], *([dim] for dim in range(2, rank))]
    if kind == "collapse" and rank > 1 and regions.can_collapse(region, groups):
        return regions.collapse(region, groups), array.reshape(-1, *array.shape[2:])
    starts = [rng.choice([0, rng.randrange(size)]) for size in array.shape]
    steps = [rng.choice([1, 1, 2]) for _ in starts]
    most = [len(range(*cut)) for cut in zip(starts, array.shape, steps, strict=True)]
    sizes = [rng.choice([size, rng.randint(1, size)]) for size in most]
    cuts = tuple(slice(a, a + n * s, s) for a, n, s in zip(starts, sizes, steps, strict=True))
    return regions.window(region, starts, sizes, steps), array[cuts]


def views(seed, count):
    rng, buffer = random.Random(seed), allocation(4, 6)
    found = []
    for _ in range(count):
        view = buffer.region, np.arange(24).reshape(4, 6)
        for _ in range(rng.randint(1, 3)):
            view = step(rng, *view)
        found.append(view)
    return buffer.value.block, found


def test_strides_and_box_describe_the_elements():
    for region, array in views(0, 400)[1]:
        assert region.sizes == array.shape
        assert (region.offset + np.tensordot(region.strides, np.indices(array.shape), 1) == array).all()
        rows, columns = (range(first, first + count * gap, gap) for first, count, gap in region.box)
        boxed = {6 * row + column for row in rows for column in columns}
        assert set(array.flat) == boxed if region.exact else set(array.flat) <= boxed
        assert regions.is_contiguous(region) == bool((np.diff(array.ravel()) == 1).all())


def test_overlap_is_exact_and_containment_is_sound():
    scope, found = views(1, 40)
    for (left, ours), (right, theirs) in itertools.product(found, repeat=2):
        assert overlap(left, right, scope) == bool(set(ours.flat) & set(theirs.flat))
        assert not contains(left, right) or set(theirs.flat) <= set(ours.flat)
        assert regions.same_region(left, right) == np.array_equal(ours, theirs)


def test_cover_is_complete_just_when_every_element_is_written():
    scope, found = views(2, 200)
    for start in range(0, len(found), 5):
        (region, array), *pieces = found[start : start + 5]
        cover, left = Cover(Proof(Graph(scope.owner)), region, scope), set(array.flat)
        for piece, written in pieces:
            left -= set(written.flat)
            assert cover.add(write(piece)) == (not left)


@pytest.mark.parametrize(
    ("sizes", "strides", "wanted"),
    [((2, 4), (4, 1), True), ((4, 2), (1, 4), True), ((2, 4), (3, 1), False), ((2, 4), (0, 1), False)],
)
def test_injective_layouts(sizes, strides, wanted):
    whole = allocation(64).region
    assert regions.is_injective(regions.reinterpret(whole, whole.fence, 1, sizes, strides)) == wanted


@pytest.mark.parametrize("seed", range(3))
def test_timeline_finds_all_that_a_scan_finds(seed):
    rng, buffer = random.Random(seed), allocation(4096, 64)
    whole, timeline, present, narrowed = buffer.region, Timeline(), [], 0

    def part():
        if rng.random() < 0.03:
            return regions.window(whole, [opaque(buffer.value), 0], [1, 64])
        sizes = [rng.choice([1, 2, 7, 64, 300]), rng.choice([1, 3, 64])]
        return regions.window(whole, [rng.randint(0, n - k) for n, k in zip(whole.sizes, sizes, strict=True)], sizes)

    def meet(left, right):
        spans = zip(left.box, right.box, strict=True)
        return all(not isinstance(a + b, int) or max(a, b) < min(a + m, b + n) for (a, m, _), (b, n, _) in spans)

    for turn in range(500):
        present.append(write(part(), rng.randrange(1000)))
        timeline.add(present[-1])
        if turn % 4 == 3:
            timeline.remove(present.pop(rng.randrange(len(present))))
        region, backwards = part(), rng.random() < 0.5
        start, stop = rng.randrange(-1, 300), rng.randrange(600, 1000)
        in_range = {access for access in present if start < access.op.pos <= stop}
        found = list(timeline.near(region, start, stop, backwards))
        assert {access for access in in_range if meet(access.region, region)} <= set(found) <= in_range
        assert [access.op.pos for access in found] == sorted((a.op.pos for a in set(found)), reverse=backwards)
        assert set(timeline.between(start, stop)) == in_range
        narrowed += len(found) < len(in_range)
    assert narrowed > 100
