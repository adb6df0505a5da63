"""Allocate a guard's temporary only when the guard fails.

This is the last step of a rewrite: a buffer that is selected is easier to reason about than one that is freed
under a condition.
"""

from __future__ import annotations

from copyelim.ir.edit import Edits, is_attached
from copyelim.ir.nodes import Op
from copyelim.ops import memref, scf, views
from copyelim.ops.emit import either, only_if


def allocate_lazily(edits: Edits, select: Op) -> None:
    """Turn a guard's select into a branch that allocates, if the temporary serves nothing else."""
    if not is_attached(select):
        return
    overlapping, chosen, host = select.operands
    cast = chosen.op if chosen.op and views.renamed(chosen.op) and len(chosen.users) == 1 else None
    temporary = cast.operands[0] if cast else chosen
    allocation = temporary.op
    if not allocation or not memref.is_allocation(allocation) or memref.is_on_stack(allocation):
        return
    users = [user for user in temporary.users if user is not (cast or select)]
    frees = [user for user in users if memref.is_plain_free(user)]
    fallbacks = [user for user in users if user not in frees]
    if any(op.block is not select.block for op in (allocation, *frees)) or any(op.pos < select.pos for op in users):
        return
    if not all(scf.runs_only_if(op, overlapping) and any(a.copy for a in op.accesses) for op in fallbacks):
        return
    if not all(select.block.encloses(op.block) for op in fallbacks):
        return
    buffer = either(edits, overlapping, chosen, host, select)
    for op in filter(None, (allocation, cast)):
        edits.move(op, buffer.body.terminator)
    for op in users:
        edits.set_operand(op, op.operands.index(temporary), buffer.result)
    for op in frees:
        only_if(edits, overlapping, op)
    edits.replace_uses(select.result, buffer.result)
    edits.erase(select)
