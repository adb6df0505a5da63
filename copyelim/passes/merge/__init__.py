"""Let a temporary's value live in the buffer on the other side of a copy, its host.

The three forwarding rules are this one rewrite, started from either end of the copy.
"""

from __future__ import annotations

from copyelim.alias.access import Access, Copy
from copyelim.alias.buffer import Origin, View
from copyelim.alias.expr import Expr, at_most
from copyelim.alias.region import same_region, window
from copyelim.ir.types import memref
from copyelim.ops import gpu, vector
from copyelim.ops.emit import Slice
from copyelim.ops.registry import MOVABLE
from copyelim.passes.merge.plan import Host, Merge
from copyelim.passes.verdict import Answer, Attempt, Obstacle, Plan, opaque_op


def target_into_source(attempt: Attempt) -> Answer:
    if "source" not in attempt.memo:
        attempt.memo["source"] = _merge(attempt, attempt.copy.write, attempt.copy.read)
    return attempt.memo["source"]


def source_into_target(attempt: Attempt) -> Answer:
    source, target = attempt.copy.read, attempt.copy.write
    answer = _merge(attempt, source, target)
    if isinstance(answer, Obstacle) and answer.reason != "unknown-op" and (host := _room_around(source, target)):
        assert source.root.value.view
        wider = Merge(attempt, source, source.root.value.view, host).plan()
        return wider if isinstance(wider, Plan) else answer
    return answer


def copies_back(plan: Plan, copy: Copy) -> bool:
    """Whether a merge also removes a copy in the opposite direction."""
    return any(other.read.root is copy.write.root for other in plan.also)


def is_temporary(attempt: Attempt, side: Access, other: Access) -> bool:
    """Whether one side of a copy is a buffer that the other side's kind of memory could replace."""
    graph, root = attempt.graph, side.root
    if root in graph.leaves(other.root):
        return False
    # Any other buffer serves as scratch memory only for a value that is overwritten later.
    if root.origin is not Origin.ALLOCATED and (
        root.origin not in (Origin.ARGUMENT, Origin.RETURNED)
        or len(root.writes.items) < 2
        or graph.kernels
        or graph.overlapping(root, other.root) != []
    ):
        return False
    ours, theirs = memref(side.view.value.type), memref(other.view.value.type)
    is_plain = ours.plain and theirs.plain and not ours.element.startswith("memref<")
    return is_plain and gpu.is_same_memory(attempt.graph, side.view, other.view)


def _merge(attempt: Attempt, temporary: Access, other: Access) -> Answer:
    root = temporary.root
    if not is_temporary(attempt, temporary, other):
        return None
    if root.escape:
        return opaque_op(root.escape, root) if root.origin is Origin.ALLOCATED else None
    if not same_region(temporary.region, temporary.view.region):
        return None
    part = None if same_region(other.region, other.view.region) else vector.slice_of(other)
    if not part and not same_region(other.region, other.view.region):
        return None
    answer = Merge(
        attempt, temporary, _earliest(temporary.view), Host(_earliest(other.view), part, other.region)
    ).plan()
    return answer if root.origin is Origin.ALLOCATED or isinstance(answer, Plan) else None


def _earliest(view: View) -> View:
    """The same memref before a loop, branch or call handed it back, since those cannot be hoisted."""
    while view.parent and not view.derive and view.parent.value.type == view.value.type:
        if view.value.op and view.value.op.kind in MOVABLE:
            break
        view = view.parent
    return view


def _room_around(source: Access, target: Access) -> Host | None:
    """Where all of the source's buffer would lie in the target's, if the copied part stayed where it goes."""
    small, large = source.root.region, target.root.region
    axes = tuple(range(len(small.sizes)))
    parts = source.region, target.region
    if source.region.is_whole or target.root.origin is Origin.GLOBAL or len(large.sizes) != len(axes):
        return None
    if not all(part.exact and part.axes == axes and part.width == 1 for part in parts) or not large.is_whole:
        return None
    offsets: list[int] = []
    sizes: list[int | None] = []
    spans = zip(source.region.box or (), target.region.box or (), small.sizes, large.sizes, strict=True)
    for (start, _, step), (landing, _, other_step), size, room in spans:
        shift: Expr = landing - start
        if not isinstance(shift, int) or shift < 0 or (step, other_step) != (1, 1) or not at_most(shift + size, room):
            return None
        if not isinstance(size, int) and size != room:
            return None
        offsets.append(shift)
        sizes.append(size if isinstance(size, int) else None)
    assert target.root.value.view
    return Host(target.root.value.view, Slice(offsets, sizes, axes), window(large, offsets, small.sizes), widened=True)
