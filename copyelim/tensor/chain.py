"""Hand a destination to the op that first writes what is copied there.

The walk goes back from the copy through reshapes and updates in place, and stops at the first op that needs nothing of
its buffer's old contents. Those roots then start from the destination, so every value stays what it was.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from copyelim.ir.nodes import Block, Op, Value
from copyelim.tensor import fills, ops
from copyelim.tensor.build import Builder
from copyelim.tensor.memory import is_parameter
from copyelim.tensor.motion import hoist
from copyelim.tensor.ops import shaped
from copyelim.tensor.reasons import LIMIT, Blocked
from copyelim.tensor.slices import drops_unit_dimensions, has_same_shape, is_whole, slice_of, unit_groups
from copyelim.tensor.source import Site
from copyelim.tensor.split import Joining, split_pad
from copyelim.tensor.work import Work

_LONGEST_CHAIN = 400


@dataclass(frozen=True)
class Root:
    """An operand that will be the destination, or will be made in it."""

    op: Op
    index: int
    reshapes: tuple[Op, ...]
    """Those between the copy and this operand, from the copy back."""
    filler: Op | None = None
    is_copied: bool = False
    """Whether the operand's contents are needed. Bufferization copied them anyway; now they go to the destination."""


@dataclass
class Chain:
    """The ops that build the source of a copy."""

    work: Work
    sink: Op
    block: Block
    roots: list[Root] = field(default_factory=list)
    ops: dict[Op, None] = field(default_factory=dict)
    values: dict[Value, tuple[Op, ...]] = field(default_factory=dict)
    """Each with the reshapes between it and the copy."""

    @property
    def first(self) -> Op:
        """The op above which the destination is needed."""
        users = (user for root in self.roots for user, _ in _root_uses(root))
        return min(map(self.block.statement, users), key=lambda op: op.pos)

    @property
    def producer(self) -> Op:
        """The op to name to the user."""
        root = self.roots[0]
        return root.filler if root.filler and root.op is self.sink else root.op


def trace(work: Work, sink: Op, index: int = 0) -> Chain:
    """Find the roots of an operand of `sink`."""
    block = sink.block.owner.block if sink.name == ops.PARALLEL_INSERT else sink.block
    chain = Chain(work, sink, block)
    work.require_modelled(sink)
    _follow(chain, sink, index, ())
    # A materialization must be in place. If another root writes the destination too, bufferization may fail on that.
    if len(chain.roots) > 1 and (copied := next((root for root in chain.roots if root.is_copied), None)):
        raise _exists_already(work, copied.op.operands[copied.index])
    for value in chain.values:
        for user, position in ops.uses(value):
            is_other_copy = user is not sink and user not in chain.ops and position in ops.moved_operands(user)
            if is_other_copy and not work.copies(user):
                raise _already_placed(work, value, user)
    for root in chain.roots:  # What is computed in a slice of a root moves with it.
        chain.values.update((extract.result, root.reshapes) for extract, _ in _root_uses(root)[1:])
    return chain


def redirect(chain: Chain, destination: Callable[[Op], Value]) -> Value:
    """Make the roots start from a destination, which is asked for just above some op. Gives that destination."""
    work, first = chain.work, chain.first
    whole = destination(first)
    for tensor in (whole, *(root.op.operands[root.index] for root in chain.roots)):
        work.require_ordinary(tensor)
    for root in chain.roots:
        target = whole
        for reshape in root.reshapes:
            target = _reverse(work, reshape, target, first)
        uses = _root_uses(root)
        top = min((user for user, _ in uses), key=lambda op: op.pos)
        top = top.block.owner if top.name == ops.PARALLEL_INSERT else top
        if root.filler:
            target = fills.fill_again(work, root.filler, target, top)
        elif root.is_copied:
            copy = Builder(work, top, Site(root.op)).materialize(root.op.operands[root.index], target)
            work.expect(copy, 1)
            target = copy.result
        if root.op is not chain.sink and not ops.moved_operands(root.op):
            work.expect(root.op, -1)
        for user, index in uses:
            work.set_operand(user, index, target)
    work.expect(chain.sink, -1)
    return whole


def _reverse(work: Work, reshape: Op, target: Value, before: Op) -> Value:
    reversed_ = Builder(work, reshape).reverse(reshape, target)
    assert reversed_.op
    if reshape.block is not before.block:
        raise Blocked
    hoist(work, reversed_, before)
    return reversed_


def _root_uses(root: Root) -> list[tuple[Op, int]]:
    """An `insert_slice` shares its destination with the `extract_slice` in which its source is computed."""
    op, value = root.op, root.op.operands[root.index]
    return [(op, root.index), *((extract, 0) for extract in matching_extracts(op, value))]


def matching_extracts(op: Op, value: Value) -> list[Op]:
    """The slices of `value` that are taken above `op` in its block, if `op` writes that slice back."""
    if op.name != ops.INSERT or op.operands[1] is not value:
        return []
    source: Value | None = op.operands[0]
    while source and source.op and source.op.block is op.block:
        if source.op.name == ops.EXTRACT and source.op.operands[0] is value:
            return [source.op] if slice_of(source.op).key == slice_of(op).key else []
        source = source.op.operands[0] if source.op.name in ops.VIEWS else ops.updated(source)
    return []


def _follow(chain: Chain, op: Op, index: int, reshapes: tuple[Op, ...], merges: tuple[Value, ...] = ()) -> None:
    """`merges` are the results of the branching ops that the walk has entered."""
    work, written = chain.work, False
    while len(chain.ops) < _LONGEST_CHAIN:
        value = op.operands[index]
        producer, filler = value.op, fills.filler(value)
        if ops.is_blank(value):
            if not written:
                raise Blocked(f"{work.source.name(value)} is never written")
            chain.roots.append(Root(op, index, reshapes))
            return
        if filler and not (
            filler is producer and ops.is_structured(filler) and _is_private(value, op) and _is_near(chain, filler, op)
        ):
            chain.roots.append(Root(op, index, reshapes, filler))
            return
        if written and work.copies(op) > len(ops.moved_operands(op)) and op.name not in ops.VIEWS:
            chain.roots.append(Root(op, index, reshapes, is_copied=True))
            return
        if not producer or not chain.block.encloses(producer.block) or not work.unit.holds(producer):
            raise _exists_already(work, value)
        for merge in (merge for merge in merges if ops.definer(merge).encloses(op)):
            # What is computed above a branch is also computed when the other one decides the destination's shape.
            is_left = not ops.definer(merge).encloses(producer)
            if is_left and not (chain.values[merge] == reshapes and has_same_shape(merge, value)):
                name, where = work.source.name(value), work.source.where(ops.definer(merge))
                raise Blocked(f"{name} may have another size than the result of {where}", at=merge.op)
        if producer.name in (ops.PAD, ops.CONCAT, ops.EXTRACT):
            _simplify(work, producer)
            continue
        if value in chain.values:  # Both branches of an `scf.if` lead here.
            if chain.values[value] != reshapes:
                raise Blocked
            return
        work.require_modelled(producer)
        chain.ops[producer] = None
        chain.values[value] = reshapes
        if producer.name == "scf.if":
            for block in producer.blocks():
                chain.ops[block.terminator] = None
                _follow(chain, block.terminator, value.index, reshapes, (*merges, value))
            return
        if producer.name in ops.RESHAPES:
            op, index, reshapes = producer, 0, (*reshapes, producer)
            continue
        if (tied := ops.destination(value)) is None:
            raise _exists_already(work, value)
        op, index, written = producer, tied, True
        if ops.overwrites(op, index):
            _require_scratch(work, op, index)
            chain.roots.append(Root(op, index, reshapes))
            return
    raise Blocked(f"the source is built by more than {_LONGEST_CHAIN} ops", LIMIT)


def _is_private(value: Value, user: Op) -> bool:
    return set(value.users) == {user, *matching_extracts(user, value)}


def _is_near(chain: Chain, fill: Op, user: Op) -> bool:
    """Whether a fill can start from the destination where it stands. Otherwise it is made again, next to its user."""
    op = fill.next
    while op and op is not user and (op.name in ops.VIEWS or op.name in (ops.EMPTY, "arith.constant")):
        op = op.next
    return op is user or fill in chain.work.owners


def _simplify(work: Work, op: Op) -> None:
    """Replace an op by ones that the walk can pass."""
    source = op.operands[0]
    if op.name == ops.PAD:
        split_pad(work, op)
    elif op.name == ops.CONCAT:
        Joining(work, op).finish(range(len(op.operands)))
    elif op.result in work.rereads:
        raise _already_placed(work, op.result, op)
    elif not is_whole(slice_of(op), source):
        raise Blocked(f"{work.source.name(op.result)} is a part of {work.source.name(source)}", at=op)
    elif source.type == op.result.type:
        work.replace(op, source)
    elif drops_unit_dimensions(source, op.result):
        reassociation = unit_groups(shaped(source.type).shape, shaped(op.result.type).shape)
        work.replace(op, Builder(work, op).collapse(source, str(reassociation), op.result.type))
    else:
        raise Blocked


def _require_scratch(work: Work, op: Op, index: int) -> None:
    """A write to an argument or to a memref is one that the caller may count on."""
    home = work.module.memory(op).home(op.operands[index])
    if home and not (home.op and home.op.name == "arith.constant") and not work.copies(op):
        raise Blocked(f"{work.source.where(op)} already computes the source in {work.source.name(home)}", at=op)


def _already_placed(work: Work, value: Value, copy: Op) -> Blocked:
    return Blocked(
        f"{work.source.name(value)} is computed in the destination of {work.source.where(copy)} instead", at=copy
    )


def _exists_already(work: Work, value: Value) -> Blocked:
    name = work.source.name(value)
    if is_parameter(value):
        return Blocked(f"the source starts as the argument {name}, which has a buffer of its own")
    producer = ops.definer(value)
    return Blocked(f"the source starts as {name}, which gets its buffer at {work.source.where(producer)}", at=producer)
