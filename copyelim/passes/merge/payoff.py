"""Put one merge to the cost model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.ir.nodes import Op
from copyelim.ops import memref as memref_ops
from copyelim.passes import cost, heap, races
from copyelim.passes.merge import reasons
from copyelim.passes.verdict import Obstacle
from copyelim.passes.walks import walks_of

if TYPE_CHECKING:
    from copyelim.passes.merge.plan import Merge


def check_cost(merge: Merge) -> Obstacle | None:
    program, block = merge.attempt.program, merge.web.block
    guests = {access: image for access, image in merge.placed.items() if access.copy not in merge.levelling}
    gone = [] if merge.sharing.proof.disjoint else list(merge.levelling)
    if access := cost.new_strided_copy({access: image.type for access, image in guests.items()}, gone, block):
        return reasons.strided_copy(merge, access.op)
    walks = [(walk, image.region) for access, image in guests.items() for walk in walks_of(program, access, block)]
    is_packed = any(copy.write.root is merge.side.root and cost.packs(copy) for copy in merge.levelling)
    is_promoted = races.leaves_private_memory(merge)
    for walk, region in walks:
        if is_promoted and walk.is_reused:
            return reasons.promotion(merge, walk.user)
        if cost.misses_packing(walk, region, is_packed):
            return reasons.packing(merge, walk.user)
        if cost.leaves_registers(merge.graph, walk, merge.host.region.root, block):
            return reasons.accumulator(merge, walk.user)
        if cost.stays_scalar(merge.graph, walk, merge.host.region.root, block):
            return reasons.unrolled(merge, walk.user)
    if access := cost.sweeps_column(walks, merge.anchor.region, len(merge.levelling)):
        return reasons.packing(merge, access)
    if op := _raises_peak(merge):
        return reasons.peak_memory(merge, op)
    return None


def _raises_peak(merge: Merge) -> Op | None:
    """An allocation or free whose move may add more to peak memory than the copy moves."""
    web, temporary = merge.web, merge.side.root
    moves = {
        op: heap.Span(heap.size(merge.host.region.root.region), op, web.stop.next or op) for op in merge.sharing.sunk
    }
    for op in filter(memref_ops.is_allocation, merge.hoists):
        assert op.result.view
        moves[op] = heap.Span(heap.size(op.result.view.region), web.start, op)
    if not moves:
        return None
    frees = sum(access.frees for access in temporary.writes.items[-2:])
    goes = len(web.accesses) + frees >= len(temporary.accesses.items) and not merge.sharing.proof.disjoint
    allowance = heap.size(merge.copy.read.region) + (heap.size(temporary.region) if goes else heap.Bytes())
    found = heap.raises_peak(merge.attempt.program, list(moves.values()), allowance, web.start, web.stop)
    return next((op for op, span in moves.items() if span is found), None)
