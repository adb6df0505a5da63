"""Hands on the buffer that an `scf.while` region was given, where it handed on a new one.

```mlir
scf.while (%state = %init) {
  %new = memref.alloc()                     // removed
  memref.copy %state, %new                  // removed
  scf.condition(%go) %new                   // hands on %state
}
```

It applies only if a copy then goes:

1. The region allocates the new buffer, hands it on once and under no other name, and was given one of the same shape.
2. The region frees the buffer that it was given. Or nothing frees any buffer that the loop carries in its place,
   they are all the function's own, and none has another use.
3. Whatever it may be given is a whole allocation of this function or a callee, which can be as well aligned as the
   new one. No address is taken.
"""

from __future__ import annotations

import networkx as nx

from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.region import same_region
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op
from copyelim.ir.types import memref
from copyelim.ops import memref as memref_ops
from copyelim.ops import rebuild, views
from copyelim.ops.emit import Emitter
from copyelim.passes.verdict import Answer, Attempt, Note, Plan


def find(attempt: Attempt) -> Answer:
    copy, graph = attempt.copy, attempt.graph
    block, old, new = copy.op.block, copy.read.root, copy.write.root
    if not rebuild.is_while(block.owner) or old.value.owner is not block or old.origin is not Origin.CHOICE:
        return None
    key, allocation, end = ("hand-on", copy.op.location), new.value.op, block.terminator
    if key in attempt.program.fruitless or not allocation or not memref_ops.is_allocation(allocation):
        return None
    if memref(new.value.type).layout:
        return None
    if allocation.block is not block or new.is_stack or new.escape or old.value.type != new.value.type:
        return None
    handed_on = [value for value in end.operands if value.view and value.view.root in (old, new)]
    if handed_on != [new.value] or not all(
        same_region(side.region, side.root.region) for side in (copy.read, copy.write)
    ):
        return None
    frees = [access for buffer in (old, new) for access in buffer.writes.items if access.frees]
    is_owned = [(free.root, free.op.block, memref_ops.is_plain_free(free.op)) for free in frees] == [(old, block, True)]
    if new not in graph.flows or not graph.is_whole_leaf(old):
        return None
    aliases = (choice.value for buffer in (old, new) for choice in graph.choices(buffer))
    if any(block.encloses(alias.block) and alias is not old.value for alias in aliases):
        return None
    flows = graph.flows.to_undirected(as_view=True)
    family = {buffer for member in (old, new) for buffer in nx.node_connected_component(flows, member)}
    if any(leaf.is_stack for leaf in family) or not (is_owned or _is_used_once(family, block.owner)):
        return None
    is_compared = not all(views.holds_for_any_allocation(op) for buffer in family for op in buffer.pinned_by)
    if is_compared or not all(_can_stand_in(leaf, allocation) for leaf in graph.leaves(old)):
        return None

    def apply(edits: Edits) -> None:
        emit = Emitter(edits, end)
        attempt.program.scaffolding[emit.copy(new.value, old.value)] = key
        for free in frees:
            edits.erase(free.op)
            emit.free(new.value)
        edits.set_operand(end, end.operands.index(new.value), old.value)
        for leaf in graph.leaves(old):
            memref_ops.align_like(edits, leaf.value.op, allocation)

    note = Note("{0} can be handed on in place of {1}", old, new)
    return Plan(note, apply, reshapes=[block.owner, *family], prepares=key)


def _can_stand_in(buffer: Buffer, allocation: Op) -> bool:
    """Whether nobody who is handed `buffer` can tell it from a new allocation."""
    made = buffer.value.op
    if buffer.escape or (made and memref_ops.is_allocation(made)):
        return not buffer.escape
    return buffer.is_complete and memref_ops.written_alignment(allocation) == 1


def _is_used_once(family: set[Buffer], loop: Op) -> bool:
    """Whether each buffer that the loop carries has one name at a time, and is never freed."""
    for buffer in family:
        if buffer.escape or buffer.pinned_by or any(access.frees for access in buffer.writes.items):
            return False
        if buffer.origin is Origin.CHOICE:
            if buffer.value.op is not loop and buffer.value.block.owner is not loop:
                return False
        elif buffer.origin is not Origin.ALLOCATED:
            return False
        elif buffer.value.block.owner is not loop:
            uses = (access.op for access in buffer.accesses.items)
            if buffer.value.block is not loop.block or not all(loop.block.start < op.pos < loop.pos for op in uses):
                return False
    ends = [loop, *(block.terminator for block in loop.blocks())]
    carried = [[value for value in op.operands if value.view and value.view.root in family] for op in ends]
    return all(len(values) == 1 and values[0].block is op.block for values, op in zip(carried, ends, strict=True))
