"""Lets a private function return its argument, where ownership-based deallocation made it return a clone.

```mlir
func.func private @f(%a) {
  %c = bufferization.clone %a               // removed
  return %c                                 // becomes return %a
}
%r = call @f(%x)
memref.dealloc %r                           // runs only if %r is not %x
```

1. The function is private, and all its calls are in sight.
2. The clone is of a whole argument, and is only returned. Whatever else that result can be is freshly allocated.
3. A comparison of the clone's address has no effect on the path that makes the clone.
4. Every caller only reads the result and frees it, and nothing writes the argument until the last such read.
"""

from __future__ import annotations

from copyelim.alias.access import Accepts, Access
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.region import Region
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Position, Value
from copyelim.ops import arith, func, scf
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Emitter, only_if
from copyelim.ops.registry import control
from copyelim.passes.verdict import Answer, Attempt, Note, Plan


def find(attempt: Attempt) -> Answer:
    copy, graph, program = attempt.copy, attempt.graph, attempt.program
    source, function = copy.read.view.value, graph.function
    if not copy.op.results or not program.is_internal(function) or source.owner is not function.body:
        return None
    slot = _returned_as(graph, copy.write.root)
    if slot is None or source.type != copy.op.result.type or _repeats(copy.op, function):
        return None
    if _is_written(graph, copy.read.region, copy.op.end, function.body.stop, _false_at(copy.op)):
        return None
    sites = [call for _, call in program.call_sites[function]]
    for caller, call in program.call_sites[function]:
        if not _only_reads(program.builders[caller].graph, call, slot, source.index):
            return None
    frees = {call: [access.op for access in _accesses(call.results[slot]) if access.frees] for call in sites}

    def apply(edits: Edits) -> None:
        edits.replace_uses(copy.op.result, source)
        edits.erase(copy.op)
        for call, ops in frees.items():
            if ops and call.next:
                emit = Emitter(edits, call.next)
                owned = emit.compare("ne", emit.address(call.results[slot]), emit.address(call.operands[source.index]))
                for op in ops:
                    only_if(edits, owned, op)

    callers = [caller for caller, _ in program.call_sites[function]]
    return Plan(
        Note("the callers only read the result, so they can borrow {0}", source), apply, reshapes=[function, *callers]
    )


def _accesses(value: Value) -> list[Access]:
    return value.view.root.accesses.items if value.view else []


def _repeats(op: Op, function: Op) -> bool:
    while (op := op.block.parent) is not function:
        if control(op).repeats:
            return True
    return False


def _returned_as(graph: Graph, clone: Buffer) -> int | None:
    """The one result that the clone may be, if nothing else is done with it."""
    names = [clone, *graph.choices(clone)]
    uses = [access for name in names for access in name.accesses.items if access.index >= 0]
    made = clone.value.op
    if clone.escape or not made or len({access.index for access in uses}) != 1:
        return None
    if not all(access.op in graph.returns and access.view.value is access.root.value for access in uses):
        return None
    if not all(_is_masked(user, made) for name in names for user in name.value.users if not user.accesses):
        return None
    slot = uses[0].index
    others = (
        leaf
        for op in graph.returns
        for access in op.accesses
        if access.index == slot
        for leaf in graph.leaves(access.root)
    )
    return slot if all(leaf.is_local for leaf in others) else None


def _false_at(op: Op) -> Value | None:
    """A condition that is false whenever `op` runs."""
    branch = op.block.owner
    return scf.branch_condition(branch) if op.block is not branch.body else None


def _is_masked(user: Op, clone: Op) -> bool:
    """Whether a user only hands the buffer on, or compares its address to no effect on the clone's path."""
    if not memref_ops.is_address(user):
        return user is user.block.last or memref_ops.queried_axis(user) is not None
    condition = _false_at(clone)
    tests = [test.result for test in user.result.users]
    masks = [mask for test in tests for mask in test.users]
    return all(mask.results and {condition, *mask.operands} <= set(arith.conjuncts(mask.result)[1:]) for mask in masks)


def _is_written(graph: Graph, region: Region, start: Position, stop: Position, false: Value | None = None) -> bool:
    proof = Proof(graph, strict=True)
    writes = (w for w in graph.touching(region, start, stop, writes=True) if not scf.runs_only_if(w.op, false))
    return any(proof.clash(region, write.region, graph.function.body) for write in writes)


def _only_reads(graph: Graph, call: Op, slot: int, argument: int) -> bool:
    result, lent = call.results[slot].view, call.operands[argument].view
    if (
        not result
        or not lent
        or result.root.origin is not Origin.RETURNED
        or result.root.escape
        or result.root in graph.flows
    ):
        return False
    accesses = result.root.accesses.items
    for access in accesses:
        fine = memref_ops.is_plain_free(access.op) or (not access.writes and access.accepts is not Accepts.NOTHING)
        if not fine or not call.block.encloses(access.op.block):
            return False
    if result.root.strays or _shows_address(result.value):
        return False
    last = max((call.block.statement(access.op).end for access in accesses if access.reads), default=call.end)
    return not _is_written(graph, lent.region, call.end, last)


def _shows_address(value: Value) -> bool:
    """Whether anything depends on where the memref is, apart from a free."""
    for user in value.users:
        if memref_ops.is_address(user) or memref_ops.assumes_alignment(user):
            return True
        if func.callee_name(user) and not any(access.view is value.view for access in user.accesses):
            return True  # The callee does not use the contents, so it may be using the address.
        if any(result.view and result.view.parent and _shows_address(result) for result in user.results):
            return True
    return False
