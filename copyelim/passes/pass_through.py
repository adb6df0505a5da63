"""Joins two buffers of a kernel, where each thread passes its own lanes from one to the other through a vector.

```mlir
%v = vector.transfer_read %result[%i], %pad, %mask      // removed
vector.transfer_write %v, %staging[%i], %mask           // removed
gpu.barrier
memref.copy %staging, %out                              // becomes memref.copy %result, %out
```

1. One side is a buffer of this kernel that has not escaped. All of it fits into the other side, at an offset that
   puts every lane where the vector takes it.
2. If it is the target, the threads together write all of it, or nothing else has been written to it.
3. The conditions of `forward-source`, or of `forward-destination`, hold for the whole buffer.
4. No access that moves conflicts with one by another thread before the next barrier. So an op that all threads
   run never comes to update a buffer in place.
"""

from __future__ import annotations

import dataclasses

from copyelim.alias.access import Access
from copyelim.alias.expr import Expr, at_most
from copyelim.alias.liveness import writers_before
from copyelim.alias.overlap import Cover, contains
from copyelim.alias.region import same_region, select_dims, window
from copyelim.ir.nodes import Value
from copyelim.ir.types import memref
from copyelim.ops import vector
from copyelim.ops.emit import Slice
from copyelim.ops.index import index, indices
from copyelim.passes import merge, races, write_after_barrier
from copyelim.passes.merge.plan import Host, Merge
from copyelim.passes.verdict import Answer, Attempt, Note, Obstacle, Plan, Witness
from copyelim.results import Status

_MAX_OFFSET_SEARCH = 32


def find(attempt: Attempt) -> Answer:
    copy = attempt.copy
    if copy.read.op is copy.op or not attempt.graph.kernel_at(copy.op.block):
        return None
    obstacles = []
    for side, other in ((copy.write, copy.read), (copy.read, copy.write)):
        is_whole = same_region(side.region, side.view.region)  # The forwarding rules have tried that.
        if is_whole or not merge.is_temporary(attempt, side, other) or side.root.escape:
            continue
        answer = _join(attempt, side, other)
        if isinstance(answer, Plan):
            return answer
        obstacles += [answer] if answer else []
    return max(obstacles, key=lambda obstacle: obstacle.weight, default=None)


def _join(attempt: Attempt, side: Access, other: Access) -> Answer:
    host = _host(side, other)
    if not host or (side.writes and not _is_all_that_counts(attempt, side)):
        return _only_a_part(attempt, side, other)
    joined = Merge(attempt, side, side.view, host)
    answer = joined.plan()
    return None if isinstance(answer, Plan) and side.writes and _has_better_rule(attempt, joined) else answer


def _only_a_part(attempt: Attempt, side: Access, other: Access) -> Obstacle | None:
    wider = (access for access in side.root.accesses.items if not contains(side.region, access.region))
    user = next((access.op for access in wider if not access.frees), None)
    if not user:
        return None
    note = Note("each thread moves only its own part of {0}, and {1} uses more of it", side.root, user)
    ops = sorted((attempt.copy.op, user), key=lambda op: op.pos)
    return Obstacle(Status.NEEDED, "part-of-buffer", note, Witness(other.root, *ops), weight=2)


def _is_all_that_counts(attempt: Attempt, write: Access) -> bool:
    proof, whole = attempt.proof(), write.view.region
    return Cover(proof, whole, write.op.block).add(write) or not any(writers_before(proof, whole, write.op))


def _has_better_rule(attempt: Attempt, joined: Merge) -> bool:
    """Whether the value only goes on to a cooperative copy that could go, and would be stuck after this merge."""
    later = joined.web.accesses[-1].copy
    if len(joined.web.accesses) != 2 or not later or later.op in attempt.program.kept:
        return False
    other = dataclasses.replace(attempt, copy=later, proofs=[], memo={})
    plan = write_after_barrier.find(other)
    return isinstance(plan, Plan) and isinstance(races.vet(other, "write-after-barrier", plan), Plan)


def _host(side: Access, other: Access) -> Host | None:
    """The part of the other operand that lines up with all of this side's."""
    ours, theirs = vector.transfer(side.op), vector.transfer(other.op)
    small, large = side.view.region, other.view.region
    dropped = len(large.sizes) - len(small.sizes)
    if not ours or not theirs or dropped < 0:
        return None
    starts = [0] * dropped + indices(ours.indices)
    shifts = [index(at) - start for at, start in zip(theirs.indices, starts, strict=True)]
    if not dropped and small.sizes == large.sizes and all(shift == 0 for shift in shifts):
        return Host(other.view, None, large, widened=True)
    sizes = [1] * dropped + list(memref(side.view.value.type).shape)
    offsets = [_value_of(shift, at) for shift, at in zip(shifts, theirs.indices, strict=True)]
    for dim, (shift, size, room) in enumerate(zip(shifts, sizes, large.sizes, strict=True)):
        fits = size is not None and (dim < dropped or (at_most(0, shift) and at_most(shift + size, room)))
        if not fits or offsets[dim] is None:
            return None
    kept = range(dropped, len(sizes))
    region = select_dims(window(large, shifts, [size or 0 for size in sizes]), kept)
    part = Slice([offset for offset in offsets if offset is not None], sizes, kept)
    return Host(other.view, part, region, widened=True)


def _value_of(wanted: Expr, start: Value) -> Value | int | None:
    """A constant, or one of the values that `start` is computed from, that equals `wanted`."""
    if isinstance(wanted, int):
        return wanted
    found = [start]
    for value in found:
        if index(value) == wanted:
            return value
        if value.op and len(found) < _MAX_OFFSET_SEARCH:
            found += [operand for operand in value.op.operands if operand.type == "index"]
    return None
