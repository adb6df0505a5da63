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
2. The clone is of a whole argument, and is only returned. Whatever else that result can be is freshly allocated,
   on a path that uses the argument and before anything can have freed it. So equal addresses mean one buffer.
3. A comparison of the clone's address has no effect on the path that makes the clone.
4. Every caller only reads the result and frees it, and relies on neither its address nor its layout. Nothing writes the
   argument until the last such read, or that of a result which borrows this one in turn.
"""

from __future__ import annotations

from copyelim.alias.access import Access, Needs
from copyelim.alias.alignment import is_aligned
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.expr import at_most
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.region import Region, is_row_major
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Position, Value
from copyelim.ir.types import memref
from copyelim.ops import arith, func, gpu, scf, views
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Emitter, only_if
from copyelim.ops.registry import repeats_within
from copyelim.passes import guard
from copyelim.passes.verdict import Answer, Attempt, Note, Plan


def find(attempt: Attempt) -> Answer:
    copy, graph, program = attempt.copy, attempt.graph, attempt.program
    source, function = copy.read.view.value, graph.function
    if not copy.op.results or source.owner is not function.body or not program.can_change_calls(function):
        return None
    slot = _returned_as(graph, copy.write.root)
    if slot is None or source.type != copy.op.result.type or repeats_within(copy.op.block, function.body):
        return None
    if "llvm.nocapture" in func.attributes_at(function, "arg_attrs", source.index):
        return None
    others = [leaf for leaf in _results(graph, slot) if leaf is not copy.write.root]
    if func.attributes_at(function, "res_attrs", slot):
        return None
    if not all(_is_told_apart(graph, other, copy.read.root) for other in others):
        return None
    if _is_written(graph, copy.read.region, copy.op.end, function.body.stop, _false_at(copy.op)):
        return None
    sites = program.call_sites[function]
    in_use: dict[Buffer, Position] = {}
    for caller, call in sorted(sites, key=lambda site: -site[1].pos):
        if not _can_borrow(program.builders[caller].graph, call, slot, source.index, in_use):
            return None
    frees = {call: [access.op for access in _accesses(call.results[slot]) if access.frees] for _, call in sites}
    if others and not all(guard.can_branch(program, op, caller) for caller, call in sites for op in frees[call]):
        return None

    def apply(edits: Edits) -> None:
        edits.replace_uses(copy.op.result, source)
        edits.erase(copy.op)
        for call, ops in frees.items():
            if ops and others and call.next:
                emit = Emitter(edits, call.next)
                owned = emit.compare("ne", emit.address(call.results[slot]), emit.address(call.operands[source.index]))
                for op in ops:
                    only_if(edits, owned, op)
            for op in () if others else ops:
                edits.erase(op)

    note = Note("the callers only read the result, so they can borrow {0}", source)
    return Plan(note, apply, reshapes=[function, *(caller for caller, _ in sites)])


def _accesses(value: Value) -> list[Access]:
    return value.view.root.accesses.items if value.view else []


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
    return uses[0].index


def _results(graph: Graph, slot: int) -> list[Buffer]:
    roots = (access.root for op in graph.returns for access in op.accesses if access.index == slot)
    return [leaf for root in roots for leaf in graph.leaves(root)]


def _is_told_apart(graph: Graph, other: Buffer, argument: Buffer) -> bool:
    """Whether another result cannot have the argument's address, as one that is made after a free may."""
    made = other.value.op
    if not other.is_local or not made or any(access.frees for access in argument.writes.items):
        return False
    if not any(use.op.block.encloses(made.block) and _surely_touches(use) for use in argument.accesses.items):
        return False  # On this path the caller may have freed it.
    last = graph.function.body.statement(made) if repeats_within(made.block, graph.function.body) else made
    earlier = graph.touching(argument.region, graph.function.body.start, last.end, writes=True)
    releases = (access for access in earlier if access.frees or access.index < 0 or access.opaque)
    return all(graph.overlapping(access.root, argument) == [] for access in releases if access.root is not other)


def _surely_touches(use: Access) -> bool:
    """Unlike a call, a masked access, an input that a body ignores, or an op with nothing to do."""
    is_ignored = use.op.regions and not use.writes and not any(arg.users for arg in use.op.body.args[use.index :][:1])
    is_plain = not is_ignored and (use.needs is Needs.ELEMENTS or use.copy is not None)
    return is_plain and all(at_most(1, size) for access in use.op.accesses for size in access.region.sizes)


def _false_at(op: Op) -> Value | None:
    """A condition that is false whenever `op` runs."""
    branch = op.block.owner
    return scf.branch_condition(branch) if op.block is not branch.body else None


def _is_masked(user: Op, clone: Op) -> bool:
    """Whether a user only hands the buffer on, or compares its address to no effect on the clone's path."""
    if not memref_ops.is_address(user):
        return user is user.block.last or memref_ops.queried_axis(user) is not None
    if not all(map(arith.compares, user.result.users)):
        return False
    condition = _false_at(clone)
    tests = [test.result for test in user.result.users]
    masks = [mask for test in tests for mask in test.users]
    return all(mask.results and {condition, *mask.operands} <= set(arith.conjuncts(mask.result)[1:]) for mask in masks)


def _is_written(graph: Graph, region: Region, start: Position, stop: Position, false: Value | None = None) -> bool:
    proof = Proof(graph, strict=True)
    writes = (w for w in graph.touching(region, start, stop, writes=True) if not scf.runs_only_if(w.op, false))
    return any(proof.clash(region, write.region, graph.function.body) for write in writes)


def _can_borrow(graph: Graph, call: Op, slot: int, argument: int, in_use: dict[Buffer, Position]) -> bool:
    """`in_use` says until when later calls borrow each buffer, and learns the same of this call."""
    result, lent = call.results[slot].view, call.operands[argument].view
    if not result or not lent or not _is_only_read(graph, result.root, call):
        return False
    type_ = result.value.type
    if not (is_row_major(lent.region) and is_aligned(lent.region, type_)) or gpu.memory_of(lent) != memref(type_).space:
        return False
    reads = (call.block.statement(access.op).end for access in result.root.accesses.items if access.reads)
    last = max([call.end, in_use.get(result.root, 0), *reads])
    in_use[lent.root] = max(last, in_use.get(lent.root, 0))
    return not _is_written(graph, lent.region, call.end, last)


def _is_only_read(graph: Graph, result: Buffer, call: Op) -> bool:
    if result.origin is not Origin.RETURNED or result.escape or result in graph.flows or result.strays:
        return False
    for access in result.accesses.items:
        is_read = not access.writes and access.needs in Needs.TYPE | Needs.UNIT_STRIDE
        if not (is_read or memref_ops.is_plain_free(access.op)) or not call.block.encloses(access.op.block):
            return False
        if graph.kernel_at(access.op.block) is not graph.kernel_at(call.block):  # A device may not reach the argument.
            return False
    return all(views.only_finds_base(op) for op, _ in result.demands)
