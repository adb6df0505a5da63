"""Allocates once what each branch or iteration allocated for itself, so that the forwarding rules can see it.

```mlir
%r = scf.for %i = ... iter_args(%old = %init) {     // carries nothing any more
  %new = memref.alloc()                             // removed: %init serves throughout
  memref.copy %old, %new                            // removed
  linalg.matmul ins(%a, %b) outs(%new)              // becomes outs(%init)
  scf.yield %new
}
```

It applies to three shapes, and only if a copy then goes:

- A `for` loop yields a new allocation in place of the one it was handed. The first of those is the function's own,
  and is not used again.
- Each branch of an `scf.if` allocates the buffer that it yields.
- The first region of an `scf.while` allocates a result, which never crosses the back edge.

The allocations must have one type, and go nowhere else. Frees of the buffers that no longer exist are dropped,
those that ownership-based deallocation guards with a flag included. That flag, and any comparison of the buffers'
addresses, must decide nothing else.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.graph import Graph
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.ir.types import memref
from copyelim.ops import arith, rebuild, scf, views
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Emitter
from copyelim.ops.registry import INCOMING, control
from copyelim.passes import heap, ownership
from copyelim.passes.verdict import Answer, Attempt, Note, Plan

_Apply = Callable[[Edits], None]


def find(attempt: Attempt) -> Answer:
    copy, graph = attempt.copy, attempt.graph
    for root in (copy.read.root, copy.write.root):
        for op, slot in _slots(graph, root):
            key = ("single-buffer", attempt.identity(op.results[slot]))
            if key in attempt.program.fruitless or not rebuild.can_rebuild(op):
                continue
            result = op.results[slot].view
            assert result
            if apply := (_state_of_loop if rebuild.is_for(op) else _made_inside)(attempt, op, slot, key):
                names = [name for leaf in graph.leaves(result.root) for name in (leaf, *graph.choices(leaf))]
                involved: list[Op | Buffer] = [*names, *(name.value.op for name in names if name.value.op)]
                return Plan(Note("one allocation can serve {0}", op), apply, reshapes=involved, prepares=key)
    return None


def _slots(graph: Graph, root: Buffer) -> Iterator[tuple[Op, int]]:
    """The results of loops and branches that `root` is, or is handed to."""
    if root in graph.flows:
        related = {root, *graph.choices(root), *(c for leaf in graph.leaves(root) for c in graph.choices(leaf))}
        results = [choice.value for choice in related if choice.origin is Origin.CHOICE and choice.value.op]
        yield from sorted(((value.op, value.index) for value in results if value.op), key=lambda s: (s[0].pos, s[1]))


def _uncast(value: Value) -> Value:
    """Bufferization casts what a branch or loop yields to a fully dynamic layout."""
    while value.op and (source := views.renamed(value.op)) and memref(value.type).plain:
        value = source
    return value


def _heap_allocation(value: Value) -> Op | None:
    op, view = value.op, value.view
    usable = op and view and memref_ops.is_allocation(op) and not view.root.is_stack and not view.root.escape
    return op if usable and not memref(value.type).layout else None


def _frees(buffers: list[Buffer]) -> list[Access]:
    return [access for buffer in buffers for access in buffer.writes.items if access.frees]


def _raises_peak(attempt: Attempt, buffer: Buffer, first: Op, last: Op, statement: Op) -> bool:
    spans = [heap.Span(heap.size(buffer.region), first, last)]
    return bool(heap.raises_peak(attempt.program, spans, heap.size(attempt.copy.read.region), statement, statement))


def _made_inside(attempt: Attempt, op: Op, slot: int, _: object) -> _Apply | None:
    """For a branch or a `while` loop whose result is always allocated inside it."""
    graph, result = attempt.graph, op.results[slot]
    allocations = _yielded_allocations(result)
    if not allocations or not result.view:
        return None
    first = allocations[0]
    if any(other.operands != first.operands or other.result.type != first.result.type for other in allocations):
        return None
    if not all(defined_before(size, op) for size in first.operands):
        return None
    buffers = [other.result.view.root for other in allocations if other.result.view]
    choices = {choice for buffer in buffers for choice in graph.choices(buffer)}
    inner = [choice for choice in choices if op.pos < choice.value.block.start < op.end]
    twin = rebuild.twin_block(op)
    twins = twin.args[slot : slot + 1] if twin else []
    frees = _frees([*buffers, *inner])
    if twin:  # No instance may be alive when the next is made.
        are_inside = all(memref_ops.is_plain_free(free.op) and twin.encloses(free.op.block) for free in frees)
        if any(choice.value not in twins for choice in inner) or not are_inside:
            return None
    elif frees:
        return None
    if twin and ownership.shows_identity(graph, [*buffers, *choices]):
        return None
    if any(_raises_peak(attempt, buffers[0], op, made, op) for made in allocations):
        return None

    def apply(edits: Edits) -> None:
        for other in allocations:
            memref_ops.align_like(edits, first, other)
        edits.move(first, op)
        for free in frees:
            edits.erase(free.op)
        for other in allocations[1:]:
            edits.replace_uses(other.result, first.result)
            edits.erase(other)
        _replace_result(edits, result, first.result, op)

    return apply


def _yielded_allocations(result: Value) -> list[Op] | None:
    """The allocations that `result` may be, if each run of its op runs just the one that it yields."""
    op = result.op
    assert op
    found: list[Op] = []
    for value in map(_uncast, INCOMING[op.kind](op, result) or ()):
        inner = value.op
        if not inner or inner.block.owner is not op:
            return None
        if _heap_allocation(value):
            found.append(inner)
        elif control(inner).exhaustive and rebuild.can_rebuild(inner) and (nested := _yielded_allocations(value)):
            found += nested
        else:
            return None
    return found


def _replace_result(edits: Edits, result: Value, buffer: Value, before: Op) -> None:
    """Use `buffer`, which exists at `before`, for a result and for all that hands it on to that result."""
    op = result.op
    assert op
    incoming = map(_uncast, INCOMING[op.kind](op, result) or ())
    nested = [value for value in incoming if value.op and value.op.regions and value is not buffer]
    twin = rebuild.twin_block(op)
    same = Emitter(edits, before).cast(buffer, memref(result.type))
    for value in (result, *([twin.args[result.index - len(op.results)]] if twin else ())):
        edits.replace_uses(value, same)
    outermost = rebuild.drop_result(edits, op, result.index)
    for value in nested:
        _replace_result(edits, value, buffer, outermost if op is before else before)


def _state_of_loop(attempt: Attempt, loop: Op, slot: int, key: object) -> _Apply | None:
    """For a `for` loop that replaces the buffer it carries. The new contents are copied back, for a rule to remove."""
    graph, body, result = attempt.graph, loop.body, loop.results[slot]
    carried, initial = body.args[1 + slot], _uncast(loop.operands[slot - len(loop.results)])
    yielded = _uncast(body.terminator.operands[slot])
    if not (_heap_allocation(initial) and _heap_allocation(yielded)) or yielded.block is not body:
        return None
    if initial.block is not loop.block or initial.type != yielded.type or not _same_sizes(initial, yielded, carried):
        return None
    first, old, new, last = (value.view.root for value in (initial, carried, yielded, result) if value.view)
    if any(set(graph.flows.successors(buffer)) != {old, last} for buffer in (first, new)) or graph.choices(old):
        return None
    handed_on = [value.view.root for value in (*loop.operands, *body.terminator.operands) if value.view]
    if [root for root in handed_on if root in (first, new, old)] != [first, new]:
        return None
    uses = (access.op for access in first.accesses.items if not access.frees)
    if not all(loop.block.start < op.pos < loop.pos for op in uses) or _frees([new]):
        return None
    inside, afterwards = _frees([old]), _frees([first])
    flag = _ownership_flag(loop, inside)
    if flag is None and (afterwards or any(free.op.block is not body for free in inside)):
        return None
    later = [last, *graph.choices(last)]
    family = [first, old, new, *later]
    if flag is not None and not _is_left_to_flag(graph, loop.results[flag], first, old, later):
        return None
    if not all(memref_ops.is_plain_free(free.op) for free in inside) or ownership.shows_identity(graph, family):
        return None
    if flag is None and first.pinned_by and any(buffer.pinned_by for buffer in later):
        return None
    if any(free.op.pos < loop.end for free in afterwards):
        return None
    if any(_raises_peak(attempt, old, free.op, yielded.op or loop, loop) for free in inside):
        return None

    def apply(edits: Edits) -> None:
        memref_ops.align_like(edits, initial.op, yielded.op)
        for free in inside:
            edits.erase(free.op)
        if flag is not None:
            edits.set_operand(body.terminator, flag, body.args[1 + flag])
        emit = Emitter(edits, body.terminator)
        attempt.program.scaffolding[emit.copy(yielded, initial)] = key
        if inside:
            emit.free(yielded)
        _replace_result(edits, result, initial, loop)

    return apply


def _same_sizes(initial: Value, yielded: Value, carried: Value) -> bool:
    """Whether every iteration's buffer has the first one's shape."""
    assert initial.view
    assert yielded.view
    assert carried.view
    sizes = zip(yielded.view.region.sizes, initial.view.region.sizes, carried.view.region.sizes, strict=True)
    return all(new in (first, old) for new, first, old in sizes)


def _ownership_flag(loop: Op, frees: list[Access]) -> int | None:
    """The slot of a flag that each iteration sets, and under which alone the loop frees what it was handed."""
    body = loop.body
    flags = [slot for slot, value in enumerate(body.terminator.operands) if arith.constant_value(value) == "true"]
    return next(
        (slot for slot in flags if frees and all(scf.runs_only_if(f.op, body.args[1 + slot]) for f in frees)), None
    )


def _is_left_to_flag(graph: Graph, flag: Value, first: Buffer, old: Buffer, results: list[Buffer]) -> bool:
    """Whether the buffer is freed just once if the flag keeps its first value: as the first one, or as the result.

    The flag must decide nothing but whether the loop's own buffer is freed.
    """
    loop = flag.op
    assert loop
    uses, frees_of_first = [access for buffer in results for access in buffer.accesses.items], _frees([first])
    if not all(scf.runs_only_if(use.op, flag) if use.frees else use.op not in graph.returns for use in uses):
        return False
    if not all(free.covers and free.op.block is loop.block for free in frees_of_first):
        return False
    if frees_of_first and not all(loop.block.encloses(buffer.value.block) for buffer in results):
        return False
    if any(not use.frees and use.op.pos > free.op.pos for use in uses for free in frees_of_first):
        return False
    starts_unset = arith.constant_value(loop.operands[flag.index - len(loop.results)]) == "false"
    if not starts_unset and (frees_of_first or any(map(memref_ops.is_address, first.pinned_by))):
        return False
    own = [buffer for buffer in results if set(graph.leaves(buffer)) <= set(graph.leaves(old))]
    owners = (flag, own), (loop.body.args[1 + flag.index], [old])
    return all(ownership.only_decides_frees(name, owned, as_conjunct=True) for name, owned in owners)
