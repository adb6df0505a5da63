"""What the flags and address comparisons of deallocation may decide, if a rule is to change who owns a buffer."""

from __future__ import annotations

from collections.abc import Collection

from copyelim.alias.buffer import Buffer
from copyelim.alias.graph import Graph
from copyelim.ir.nodes import Op, Value
from copyelim.ops import arith, memref, scf, views
from copyelim.ops.registry import MOVABLE


def shows_identity(graph: Graph, buffers: Collection[Buffer]) -> bool:
    """Whether anything but who frees them depends on which memory the buffers are."""
    own = [buffer for buffer in buffers if all(leaf in buffers or not leaf.is_local for leaf in graph.leaves(buffer))]
    for op in (op for buffer in buffers for op in buffer.pinned_by):
        if memref.is_address(op):
            if not only_decides_frees(op.result, own):
                return True
        elif not views.holds_for_any_allocation(op):
            return True
    return False


def only_decides_frees(value: Value, buffers: Collection[Buffer], as_conjunct: bool = False) -> bool:
    """Whether all that depends on `value` is whether some of `buffers` are freed.

    With `as_conjunct`, it is a flag without which they are not.
    """
    pending, seen = [value], {value}
    while pending:
        current = pending.pop()
        for user in current.users:
            if scf.branch_condition(user) is not None and not user.results:
                if not _only_frees(user, buffers):
                    return False
            elif not arith.computes_with(user) or (as_conjunct and not arith.is_conjunction(user)):
                return False
            elif user.result not in seen:
                seen.add(user.result)
                pending.append(user.result)
    return True


def _only_frees(branch: Op, buffers: Collection[Buffer]) -> bool:
    for op in branch.walk():
        is_inert = (
            op.kind in MOVABLE or scf.branch_condition(op) is not None or (op is op.block.last and not op.accesses)
        )
        if not is_inert and not (memref.is_plain_free(op) and op.accesses[0].root in buffers):
            return False
    return True
