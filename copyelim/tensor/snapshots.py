"""An op that copies a tensor also fixes when the memory behind it is read. A rule that takes the op away must not."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops
from copyelim.tensor.lifetimes import Lifetime, lifetime, loads_behind
from copyelim.tensor.memory import Memory, base, is_local, memory_of, place
from copyelim.tensor.reasons import OVERLAP, Blocked
from copyelim.tensor.source import Source


def require_unchanged(source: Source, memory: Memory, tensor: Value, heirs: Iterable[Value], start: Op) -> None:
    """Check that the memory which `tensor` comes from stays as it is until `heirs`, made at `start`, are done with."""
    loads = loads_behind(tensor) if memory.has_bridges else ()
    if not loads:
        return
    life = lifetime(heirs, start)
    is_copy = start.name in (ops.MATERIALIZE, ops.EXTRACT) or ops.is_store(start) or ops.is_copy(start)
    # Only then can what is stored last fold to a view of the memory, and be copied onto itself with a shift.
    may_be_view = is_copy or any(user.name == ops.EXTRACT for user in life.users)
    for load in loads:
        harmless, whole = [start], _from_load(life, load)
        if ends_in_store(whole) and (not may_be_view or place(whole.last) == place(load)):
            harmless.append(whole.last)
        require_kept(source, memory, memory_of(load), whole, harmless, may_escape=start.name != ops.MATERIALIZE)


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
