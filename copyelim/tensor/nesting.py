"""Turn insertions into a slice, which is then inserted back, into insertions into the whole tensor."""

from __future__ import annotations

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops
from copyelim.tensor.build import Builder
from copyelim.tensor.ops import shaped
from copyelim.tensor.slices import Slice, slice_of
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work


def nested_in(work: Work, outer: Op) -> list[Op]:
    """The insertions, in order, that update the very slice which `outer` puts back without a copy."""
    found, state = [], outer.operands[0]
    while state.op and state.op.name == ops.INSERT and state.block is outer.block and work.unit.holds(state.op):
        found.append(state.op)
        state = state.op.operands[1]
    extract, around = state.op, slice_of(outer)
    is_round_trip = extract and extract.name == ops.EXTRACT and extract.operands[0] is outer.operands[1]
    is_simple = around.is_dense and len(around.sizes) == len(shaped(state.type).shape) and not work.copies(outer)
    return found[::-1] if extract and is_round_trip and is_simple and slice_of(extract).key == around.key else []


def flatten(work: Work, outer: Op) -> Op:
    """Replace `outer` and all that is `nested_in` it. Gives the last of the new insertions."""
    inners, whole = nested_in(work, outer), outer.operands[1]
    state = inners[0].operands[1]
    assert state.op
    around = slice_of(state.op)
    for inner in inners:
        _slice_directly(work, inner.operands[1], whole, around)
        # Where nothing else needs it earlier, the last one stands in the place of `outer`, and has its name.
        build = Builder(work, outer if list(inner.result.users) == [outer] else inner, Site(inner))
        insert = build.insert(inner.operands[0], whole, within(build, around, slice_of(inner)))
        work.expect(insert, work.copies(inner))
        whole = insert.result
        work.replace(inner, state := build.extract(whole, around, state.type))
    _slice_directly(work, state, whole, around)
    work.replace(outer, whole)
    return insert


def _slice_directly(work: Work, state: Value, whole: Value, around: Slice) -> None:
    """One-Shot Bufferize pairs an insertion only with a slice of the very tensor that it updates."""
    for user in [user for user, _ in ops.uses(state) if user.name == ops.EXTRACT and work.unit.holds(user)]:
        build = Builder(work, user, Site(user))
        direct = build.extract(whole, within(build, around, slice_of(user)), user.result.type)
        work.replace(user, direct)


def within(build: Builder, around: Slice, part: Slice) -> Slice:
    """A part of a dense slice, as a slice of the whole."""
    return Slice(tuple(map(build.sum, around.offsets, part.offsets)), part.sizes, part.strides)
