"""Swaps two buffers at the end of each iteration, where the next state was copied over the current one.

```mlir
scf.for %i = ... {                          // gains iter_args(%state = %first, %next = %second)
  linalg.generic ins(%state) outs(%next)    // a stencil, say, which cannot work in place
  memref.copy %next, %state                 // becomes scf.yield %next, %state
}
```

1. The copy stands directly in the body of an `scf.for` or `affine.for`, and moves all of one allocation into
   all of another of the same type.
2. The state is allocated in the loop's own block. The next state is used only in the loop, and holds nothing
   that a later iteration needs.
3. Neither has escaped or has its address taken, and all their uses can go to the other's memory.
4. After the copy, the rest of the iteration does not tell the two apart.
5. The second buffer, which is made just before the loop, adds no leak and does not pile up on the stack.
6. They are not so small, and on the stack, that the compiler would keep them in registers.
"""

from __future__ import annotations

from collections.abc import Sequence

from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer
from copyelim.alias.graph import Graph
from copyelim.alias.liveness import reader_after
from copyelim.alias.region import same_region
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import memref
from copyelim.ops import memref as memref_ops
from copyelim.ops import rebuild
from copyelim.ops.emit import Emitter
from copyelim.ops.kernel import trips
from copyelim.ops.registry import repeats_within
from copyelim.passes import cost
from copyelim.passes.merge.images import Images
from copyelim.passes.verdict import Answer, Attempt, Note, Obstacle, Plan
from copyelim.results import Status


def find(attempt: Attempt) -> Answer:
    copy, graph = attempt.copy, attempt.graph
    body, state, spare = copy.op.block, copy.write.root, copy.read.root
    loop = body.owner
    if not rebuild.is_for(loop) or state.value.block is not loop.block or not rebuild.can_rebuild(loop):
        return None
    if state is spare or state.value.type != spare.value.type or state.is_stack != spare.is_stack:
        return None
    if not all(_is_private(graph, end) for end in (copy.read, copy.write)) or copy.read.op is not copy.op:
        return None
    if not all(loop.block.encloses(access.op.block) for access in state.accesses.items):
        return None
    states = [access for access in state.accesses.items if access.op.pos > loop.pos and access.copy is not copy]
    spares = [access for access in spare.accesses.items if not access.frees and access.copy is not copy]
    if not all(loop.encloses(access.op) for access in spares) or any(a.frees for a in states if loop.encloses(a.op)):
        return None
    if not all(memref_ops.is_plain_free(access.op) for access in spare.accesses.items if access.frees):
        return None
    is_freed = any(access.frees for buffer in graph.allocated for access in buffer.writes.items)
    if (state.is_stack or not is_freed) and _is_made_less_often(spare, loop):
        return None
    is_returned = any(access.op in graph.returns for access in states)
    if is_returned and not is_freed and loop.encloses(spare.value.op or copy.op) and not trips(loop)[0]:
        return None  # Without an iteration, the input leaks nothing.
    if reader_after(attempt.proof(), spare.region, body, body.stop):
        return None
    rest = [access for access in (*states, *spares) if copy.op.end < access.op.pos <= loop.end]
    if any(access.root is spare for access in rest) and any(access.writes for access in rest):
        return None
    if not _images(state, states) or not _images(spare, spares):
        return None
    if cost.lives_in_registers(state):
        note = Note("{0} and {1} can stay in registers, but not once they trade places", spare, state)
        return Obstacle(Status.DELIBERATE, "accumulator", note, weight=6)
    note = Note("{0} and {1} can trade places after each iteration of {2}", spare, state, loop)

    def apply(edits: Edits) -> None:
        left_over = _swap(edits, copy.op, state, spare, states, spares)
        if is_freed and not state.is_stack:  # Otherwise a later pass adds the frees, and rejects any that are there.
            assert left_over.op
            assert left_over.op.next
            Emitter(edits, left_over.op.next).free(left_over)

    return Plan(note, apply, reshapes=[loop, state, spare])


def _is_made_less_often(spare: Buffer, loop: Op) -> bool:
    """Than the second buffer, which is made just before the loop."""
    return spare.value.block.encloses(loop.block) and repeats_within(loop.block, spare.value.block)


def _is_private(graph: Graph, end: Access) -> bool:
    """Whether the access is to all of a plain allocation that nothing else can name."""
    buffer, op = end.root, end.root.value.op
    if not op or not memref_ops.is_allocation(op) or buffer.escape or buffer.pinned_by or buffer in graph.flows:
        return False
    return same_region(end.region, buffer.region) and not memref(buffer.value.type).layout


def _images(buffer: Buffer, accesses: Sequence[Access]) -> Images | None:
    assert buffer.value.view
    images = Images(buffer.value.view, buffer.region)
    made = all(access.index >= 0 and images.of(access.view) for access in accesses)
    return images if made and not images.assign_types(memref(buffer.value.type)) else None


def _redirect(edits: Edits, buffer: Buffer, accesses: Sequence[Access], value: Value, start: Op | None) -> None:
    images = _images(buffer, accesses)
    assert images
    assert start
    images.base.value = value
    for access in accesses:
        image = images.materialise(images.all[access.view], edits, start)
        edits.set_operand(
            access.op, access.index, Emitter(edits, access.op).cast(image, memref(access.view.value.type))
        )


def _swap(edits: Edits, copy: Op, state: Buffer, spare: Buffer, states: list[Access], spares: list[Access]) -> Value:
    """Give the buffer that the loop leaves over."""
    body, first = copy.block, state.value.op
    assert first
    memref_ops.align_like(edits, first, spare.value.op)
    second = edits.insert(edits.clone(first, first.operands, [state.value.type]), body.owner).result
    edits.journal.stands_for[second] = spare.value
    loop, (current, following) = rebuild.carry(edits, body.owner, [state.value, second])
    edits.set_operand(body.terminator, -2, following)
    edits.set_operand(body.terminator, -1, current)
    edits.journal.stands_for.update({current: state.value, following: spare.value})
    inside = [access for access in states if loop.encloses(access.op)]
    _redirect(edits, state, [access for access in inside if access.op.pos < copy.pos], current, body.first)
    _redirect(edits, state, [access for access in inside if access.op.pos > copy.pos], following, copy.next)
    _redirect(edits, spare, spares, following, body.first)
    _redirect(edits, state, [access for access in states if access not in inside], loop.results[-2], loop.next)
    edits.erase(copy)
    return loop.results[-1]
