"""An op that copies a tensor also fixes when the memory behind it is read. A rule that takes the op away must not."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from copyelim.ir.nodes import Op, Value, walk_between
from copyelim.tensor import ops
from copyelim.tensor.lifetimes import Lifetime, lifetime
from copyelim.tensor.memory import Memory, base, is_local, is_parameter, memory_of, memory_under, place, touched
from copyelim.tensor.reasons import OVERLAP, Blocked
from copyelim.tensor.source import Source


def require_unchanged(source: Source, memory: Memory, tensor: Value, heirs: Collection[Value], start: Op) -> None:
    """Check that the memory which `tensor` comes from stays as it is until `heirs`, made at `start`, are done with."""
    if not (origins := memory.origins(tensor)):
        return
    life = lifetime(heirs, start)
    is_copy = start.name in (ops.MATERIALIZE, ops.EXTRACT) or ops.is_store(start) or ops.is_copy(start)
    # Only then can what is stored last fold to a view of the memory, and be copied onto itself with a shift.
    may_be_view = is_copy or any(user.name == ops.EXTRACT for user in life.users)
    # A lent tensor is promised to last while any that is computed from it is read. A store ends that promise.
    keeps_promise = not ops.is_store(start) or tensor in heirs
    exposed, opaque = memory.exposed(), [op for op in walk_between(life.first, life.last) if touched(op) is None]
    for origin in origins:
        load = origin.op if origin.op and origin.op.name in ops.LOADS else None
        is_promised = keeps_promise and not load and origin not in exposed
        harmless, whole = {start, *(opaque if is_promised else ())}, _from_load(life, load) if load else life
        if ends_in_store(whole):
            is_apart = is_parameter(origin) and memory.is_restricted(memory_of(whole.last))
            if not may_be_view or is_apart or (load and place(whole.last) == place(load)):
                harmless.add(whole.last)
        # Once a callee is inlined, fusion moves its reads into the caller.
        may_escape = is_promised or (keeps_promise and start.name != ops.MATERIALIZE and memory.is_entry)
        require_kept(source, memory, memory_under(origin), whole, harmless, may_escape)


def _from_load(life: Lifetime, load: Op) -> Lifetime:
    """Each op since the load may be fused into a later one."""
    first = load
    while first.pos > life.first.pos or not first.block.encloses(life.first.block):
        first = first.block.owner
    return replace(life, first=first, last=ops.statement(first.block, life.last))


def ends_in_store(life: Lifetime) -> bool:
    return life.last in life.users and ops.is_store(life.last)


def require_kept(
    source: Source, memory: Memory, buffer: Value, life: Lifetime, ignoring: Collection[Op], may_escape: bool = False
) -> None:
    """Check that no op writes or frees the buffer during a lifetime."""
    name, root = source.name(buffer), base(buffer)
    if life.escape and not may_escape:
        message = f"{source.where(life.escape)} hands on a tensor that may read {name} after it has changed"
        raise Blocked(message, OVERLAP, life.escape)
    if is_local(root) and life.first.encloses(ops.definer(root)):
        raise Blocked(f"a tensor that may read {name} outlives it", OVERLAP, life.first)
    last = life.last.prev if life.last is life.escape and not life.last.next and not life.last.successors else life.last
    if access := last and memory.first_access(buffer, life.first, last, ignoring):
        message = f"{source.where(access)} may touch {name} while a tensor that is derived from it is in use"
        raise Blocked(message, OVERLAP, access, memory.help_against(buffer, access))
