"""The conditions under which a chain of tensor ops may write memory that others can see, earlier than it did."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from copyelim.alias.alignment import is_aligned
from copyelim.alias.overlap import overlap
from copyelim.alias.polyhedra import OverBudget
from copyelim.alias.region import is_injective
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import is_memref, memref
from copyelim.ops.registry import control
from copyelim.tensor import ops
from copyelim.tensor.chain import Chain
from copyelim.tensor.lifetimes import derived_users, lifetime
from copyelim.tensor.memory import DISTINCT_ARGS, base, is_local, is_parameter, memory_of, memory_under
from copyelim.tensor.motion import require_no_guard
from copyelim.tensor.reasons import LAYOUT, LIMIT, OVERLAP, STRIDED, Blocked
from copyelim.tensor.slices import Slice, meaning
from copyelim.tensor.snapshots import require_kept
from copyelim.tensor.work import Work

_MOST_ALIASES = 2000


def aliases(values: Collection[Value], until: Op | None = None) -> Iterator[tuple[Value, Op, int]]:
    """Each use of the values and of all that may share their buffers, except through the op `until`."""
    seen, pending = set(values), list(values)
    while pending:
        value = pending.pop()
        for user, index in ops.uses(value):
            yield value, user, index
            if user is until or ops.only_reads(user, index):
                continue
            owner = user if user.results else user.block.owner
            results = [] if ops.is_function(owner) else list(filter(ops.is_tensor, owner.results))
            if ops.is_structured(user):
                results = [user.results[index - len(user.operands)]]
            pending += (result for result in results if result not in seen)
            seen.update(results)
        if len(seen) > _MOST_ALIASES:
            raise Blocked(f"more than {_MOST_ALIASES} tensors may share the buffer", LIMIT)


def is_only_read(tensor: Value) -> bool:
    return all(user.name in ops.VIEWS or ops.only_reads(user, index) for _, user, index in aliases([tensor]))


def require_private(chain: Chain, backing: Value) -> None:
    """Check that nobody can tell that the chain works in the memory of `backing`. Call before redirecting it."""
    work, sink = chain.work, chain.sink
    last = statement = chain.block.statement(sink)
    final = _final_values(sink.operands[0])
    for value, user, index in aliases(chain.values, sink):
        if user is sink:
            continue
        if user.pos > statement.pos:
            if value not in final or not (user.name in ops.VIEWS or ops.only_reads(user, index)):
                name, where = work.source.name(value), work.source.where(user)
                raise Blocked(
                    f"{name} is used again at {where}, so it cannot share the destination's buffer", OVERLAP, user
                )
            final.update(user.results if user.name in ops.VIEWS else ())
            last = max(last, ops.statement(chain.block, user), key=lambda op: op.pos)
        elif not (user.results or ops.only_reads(user, index) or user.name.startswith("scf.")):
            raise Blocked(f"{work.source.where(user)} may hold on to {work.source.name(value)}", at=user)
    require_untouched(work, backing, chain.first, last, sink)
    if not ops.is_tensor(backing):
        _require_no_late_read(chain, backing)


def _require_no_late_read(chain: Chain, buffer: Value) -> None:
    """All that is derived from the chain's tensors may come to read the buffer, wherever it is used."""
    work, sink, source = chain.work, chain.sink, chain.work.source
    statement, final = chain.block.statement(sink), _final_values(sink.operands[0])
    states = [*chain.values, *(state for value in chain.values for state in _carried_as(value))]
    life = lifetime(states, statement, [sink])
    if life.first is not statement:
        raise Blocked(f"a tensor that is derived from the source leaves {source.where(life.first)}", OVERLAP)
    require_kept(source, work.module.memory(sink), buffer, life, [sink])
    # The bufferizer does not see that a store overwrites the earlier states. An op of the chain stays above the store.
    earlier = [value for value in states if value not in final] if ops.is_store(sink) else []
    for user in derived_users(earlier, {*final, *filter(ops.is_structured, chain.ops)}):
        if user.pos > statement.pos:
            raise Blocked(f"{source.where(user)} depends on an earlier state of the source", OVERLAP, user)


def _carried_as(result: Value) -> list[Value]:
    """The block arguments that hold a loop's result meanwhile. If the loop folds away, others are derived from them."""
    loop = result.op
    if not loop or loop.name not in ops.LOOPS:
        return []
    return [block.args[result.index - len(loop.results)] for block in loop.blocks()]


def memory_behind(work: Work, tensor: Value) -> list[Value]:
    """The memory, visible to others, that a use of the tensor may read once ops are folded or fused."""
    memory = work.module.memory(ops.definer(tensor))
    outside = map(memory_under, memory.origins(tensor))
    return list(dict.fromkeys(filter(None, (memory.backing(tensor), *outside))))


def require_untouched(work: Work, backing: Value, first: Op, last: Op, ignoring: Op | None = None) -> None:
    memory = work.module.memory(first)
    if access := memory.first_access(backing, first, last, [ignoring] if ignoring else []):
        source = work.source
        message = f"`{source.op_name(access)}` at {source.where(access)} may touch {source.name(backing)} in between"
        if access.name == "cf.assert":
            message = f"the write cannot move above the assertion at {source.where(access)}"
        raise Blocked(message, OVERLAP, access, memory.help_against(backing, access))


def require_only_tensor(work: Work, buffer: Value, user: Op, existing: Op | None = None) -> None:
    """Check that a tensor of `buffer`, made for `user` unless it is `existing`, overlaps no other tensor."""
    source, memory, name = work.source, work.module.memory(user), work.source.name(buffer)
    is_promised = any(op and "restrict" in op.attrs for op in (user, existing))
    help_ = DISTINCT_ARGS if memory.could_be_promised(buffer) else None
    for other in memory.bridges(buffer):
        # A store without `restrict` makes no tensor. It matters only in the range that `require_untouched` checks.
        is_tensor = other not in (user, existing) and (other.results or "restrict" in other.attrs)
        is_same_buffer = base(memory_of(other)) is base(buffer)
        if is_tensor and (is_same_buffer or not is_promised):
            message = f"{source.where(other)} also gives tensors access to memory that may overlap {name}"
            raise Blocked(message, OVERLAP, other, None if is_same_buffer else help_)
    if is_promised:
        return
    if tenant := next(memory.tenants(buffer), None):
        kind, help_ = ("argument", help_) if is_parameter(tenant) else ("tensor", None)
        raise Blocked(f"the {kind} {source.name(tenant)} may overlap {name}", OVERLAP, help=help_)
    if not ops.is_dispatch(user) and memory.is_known_elsewhere(buffer):
        raise Blocked(f"another function may have its own `restrict` tensor of {name}", OVERLAP)


def require_unguarded(chain: Chain, part: Slice, whole: Value) -> None:
    """A slice at a run-time position, or of a tensor of run-time size, may be in bounds only below an assertion."""
    if part.values or None in ops.shaped(whole.type).shape:
        require_no_guard(chain.work, chain.first, chain.block.statement(chain.sink))


def require_unshared(store: Op) -> None:
    """Threads that all store one value may share a destination; their partial results may not."""
    target, owner = store.operands[1], store.block.owner
    while store.name not in ops.DISPATCH_STORES:
        is_parallel = owner.name == "gpu.func" or (not ops.is_function(owner) and control(owner).parallel)
        if is_parallel and owner.name != "builtin.module" and _is_shared(target, owner):
            raise Blocked(f"the threads of the enclosing `{owner.name}` may share the destination", OVERLAP)
        if ops.is_function(owner) or not owner.block.owner.name:
            return
        owner = owner.block.owner


def _is_shared(buffer: Value, loop: Op) -> bool:
    root = base(buffer)
    if is_local(root) and loop.encloses(ops.definer(root)):
        return False
    try:
        return not buffer.view or overlap(buffer.view.region, buffer.view.region, loop.block, loop)
    except OverBudget:
        return True


def require_regular(work: Work, buffer: Value, is_written: bool) -> None:
    """A copy works on any memref. Ops on a tensor need aligned elements, and each in a place of its own to update."""
    if not is_memref(buffer.type):
        return
    name, region = work.source.name(buffer), buffer.view.region if buffer.view else None
    if not region or not is_aligned(region, buffer.type):
        raise Blocked(f"the elements of {name} may be misaligned", LAYOUT)
    if is_written and not is_injective(region):
        raise Blocked(f"{name} may overlap itself", LAYOUT)


def require_contiguous(work: Work, source: Value, target: Value, part: Slice | None = None) -> None:
    """Check that the source's innermost dimension would keep its unit stride."""
    if all(size == 1 for size in ops.shaped(source.type).shape):
        return
    if part and part.sizes:
        is_column = meaning(part.sizes[-1]) == 1 and ops.shaped(target.type).shape[-1:] != (1,)
        is_strided = is_column or meaning(part.strides[-1]) != 1
    else:
        is_strided = is_memref(target.type) and (not memref(target.type).plain or memref(target.type).strides[-1] != 1)
    if is_strided:
        raise Blocked(f"adjacent elements of {work.source.name(source)} are not adjacent in the destination", STRIDED)


def _final_values(source: Value) -> set[Value]:
    """The source in each of its shapes."""
    found = {source}
    while source.op and source.op.name in ops.RESHAPES:
        source = source.op.operands[0]
        found.add(source)
    return found
