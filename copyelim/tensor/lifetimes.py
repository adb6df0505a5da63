"""How long the memory behind a tensor may still be read.

Folding and fusion run after the rewrite, and move a read down to any op that uses what was computed from it. So the
memory is in use for as long as anything derived from the tensor is.
"""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops

_SHAPE_ONLY = ("tensor.dim", "tensor.rank")
_BY_POSITION = ("scf.for", "scf.if", "scf.index_switch", "affine.for", "affine.if")
"""Each operand of their terminators becomes the result of the same number."""


@dataclass(frozen=True, slots=True)
class Lifetime:
    """The statements of one block during which some tensors, or any derived from them, are in use."""

    first: Op
    last: Op
    users: Collection[Op]
    escape: Op | None
    """An op that hands one of them to where its uses are out of sight."""


def lifetime(tensors: Iterable[Value], start: Op, skipping: Collection[Op | Value] = ()) -> Lifetime:
    """From `start` on, or from the op around it that one is yielded to: the next iteration may then use it."""
    users = dict.fromkeys(derived_users(tensors, skipping))
    first, escape = start, None
    for user in users:
        if _escapes(user):
            escape = escape or user
        elif (owner := _receiver(user)) and owner.encloses(first):
            first = owner
    last = max((first, *(ops.statement(first.block, user) for user in users)), key=lambda op: op.pos)
    return Lifetime(first, last, users, escape)


def derived_users(tensors: Iterable[Value], skipping: Collection[Op | Value] = ()) -> Iterator[Op]:
    """The users of the tensors and of all derived from them. Nothing is derived by or from one in `skipping`."""
    pending = list(dict.fromkeys(tensors))
    seen = set(pending)
    for value in pending:
        for user, index in ops.uses(value):
            if user.name in _SHAPE_ONLY:
                continue
            yield user
            for later in () if user in skipping else _derived(value, user, index):
                if later not in seen and later not in skipping and _holds_elements(later):
                    seen.add(later)
                    pending.append(later)


def sources_of(tensor: Value) -> list[Value]:
    """The tensor, and all that it may be derived from."""
    found, seen = [tensor], set[Op]()
    for value in found:
        op = ops.definer(value)
        if op not in seen and not ops.is_function(op):
            seen.add(op)
            found += (operand for inner in op.walk() for operand in inner.operands if _holds_elements(operand))
    return list(dict.fromkeys(found))


def origins_behind(tensor: Value, exposed: Container[Value]) -> list[Value]:
    """The tensors in outside memory that this one may be derived from: loaded, lent or `exposed` ones."""
    sources = sources_of(tensor)
    return [
        value for value in sources if ops.definer(value).name in ops.LOADS or value in exposed or ops.is_lent(value)
    ]


def _holds_elements(value: Value) -> bool:
    """A vector that is read from a tensor and written to another folds to the first."""
    return value.type.startswith(("tensor<", "vector<"))


def _derived(value: Value, user: Op, index: int) -> Iterator[Value]:
    owner = user.block.owner
    while not owner.encloses(ops.definer(value)) and not ops.is_function(owner):
        if owner.name not in ops.LOOPS and owner.name not in _BY_POSITION:  # Fusion moves a body as a whole.
            yield from owner.results
        owner = owner.block.owner
    op = _receiver(user) or user
    if op.name in _BY_POSITION:
        from_end = index - len(user.operands)
        yield op.results[from_end]
        yield from [op.body.args[from_end]] if op.name in ops.LOOPS else ()
    elif op is user and ops.is_structured(op) and ops.overwrites(op, index):
        yield op.results[index - len(op.operands)]
    else:
        yield from op.results
        yield from (argument for block in op.blocks() for argument in block.args)


def _receiver(user: Op) -> Op | None:
    """The op to which a terminator hands its operands."""
    if user.name == ops.PARALLEL_INSERT:
        return user.block.owner.block.owner
    is_yield = not user.next and not user.successors and not ops.is_function(user.block.owner)
    return user.block.owner if is_yield else None


def _escapes(user: Op) -> bool:
    if not user.next and user.name != ops.PARALLEL_INSERT:
        return bool(user.successors) or ops.is_function(user.block.owner)
    is_known = ops.is_store(user) or ops.computes_values(user) or user.name in ("vector.print", "vector.store")
    return not (is_known or user.name in (ops.MATERIALIZE, ops.ALLOCATE, "vector.transfer_write"))
