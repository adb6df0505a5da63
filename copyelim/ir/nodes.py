"""Ops, blocks and values.

Every op has a position that grows in the order of the text, so "between two ops" is a range of numbers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from copyelim.ir.syntax import integers, parse_attributes

if TYPE_CHECKING:
    from copyelim.alias.access import Access
    from copyelim.alias.buffer import View
    from copyelim.alias.expr import Expr

Position = int
GAP = 1 << 40
"""The distance between neighbours as loaded, which leaves room for insertions."""


class Value:
    """An op's result or a block's argument."""

    __slots__ = ("expr", "index", "location", "owner", "type", "users", "view")

    def __init__(self, type_: str, owner: Op | Block, index: int, location: str = "") -> None:
        self.type = type_
        self.owner = owner
        self.index = index
        self.location = location
        self.users: dict[Op, None] = {}
        self.view: View | None = None
        self.expr: Expr | None = None

    @property
    def op(self) -> Op | None:
        """The op whose result this is."""
        return self.owner if isinstance(self.owner, Op) else None

    @property
    def block(self) -> Block:
        return self.owner.block if isinstance(self.owner, Op) else self.owner


class Op:
    """One operation. `raw` holds its properties and attributes as printed, without braces."""

    __slots__ = (
        "accesses",
        "block",
        "end",
        "following",
        "kind",
        "location",
        "name",
        "next",
        "operands",
        "pos",
        "prev",
        "raw",
        "regions",
        "results",
        "successors",
    )
    block: Block
    pos: Position
    end: Position
    """The position after the op's regions."""

    def __init__(self, name: str, operands: list[Value], raw: str = "", location: str = "") -> None:
        self.name = name
        self.kind = name
        """The name that its model goes by. An op that has more to it than the model names is of no known kind."""
        self.operands = operands
        self.raw = raw
        self.location = location
        self.results: Sequence[Value] = ()
        self.regions: Sequence[list[Block]] = ()
        self.successors: Sequence[Block] = ()
        self.prev: Op | None = None
        self.next: Op | None = None
        self.following: Op | None = None
        """The next op of the block in the user's text, whatever has been edited since."""
        self.accesses: Sequence[Access] = ()

    @property
    def attrs(self) -> Mapping[str, str]:
        return parse_attributes(self.raw)

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def body(self) -> Block:
        return self.regions[0][0]

    def segments(self) -> list[list[Value]]:
        """The operands, grouped as `operandSegmentSizes` says."""
        found, start = [], 0
        for size in integers(self.attrs["operandSegmentSizes"]):
            found.append(self.operands[start : start + size])
            start += size
        return found

    def blocks(self) -> Iterator[Block]:
        for region in self.regions:
            yield from region

    def walk(self) -> Iterator[Op]:
        """This op and all inside it, in the order of the text."""
        yield self
        pending = self._first_ops()
        while pending:
            op: Op | None = pending.pop()
            while op:
                yield op
                if op.regions:
                    pending += [op.next, *op._first_ops()] if op.next else op._first_ops()
                    break
                op = op.next

    def _first_ops(self) -> list[Op]:
        """Of each block, the last block first."""
        return [block.first for region in reversed(self.regions) for block in reversed(region) if block.first]

    @property
    def before(self) -> Position:
        """The position of whatever precedes the op in its block."""
        return self.prev.end if self.prev else self.block.start

    def encloses(self, other: Op) -> bool:
        """Whether `other` is this op or lies inside it."""
        return self.pos <= other.pos <= self.end


class Block:
    """A list of ops.

    `parent` is the op that the block runs as part of. For an entry block that is the region's `owner`. For
    the other blocks of a control-flow graph it is the entry block's terminator, which dominates them all, so
    a graph that cannot be lifted looks like one loop over its blocks in any order.
    """

    __slots__ = ("args", "first", "following", "last", "owner", "parent", "start", "written_first", "written_in")
    start: Position

    def __init__(self, owner: Op) -> None:
        self.owner = owner
        self.parent = owner
        self.written_in = owner
        """The first owner, whose text holds the block's."""
        self.args: list[Value] = []
        self.first: Op | None = None
        self.last: Op | None = None
        self.written_first: Op | None = None
        self.following: Block | None = None
        """The next block of the region in the user's text."""

    def __iter__(self) -> Iterator[Op]:
        op = self.first
        while op:
            after = op.next
            yield op
            op = after

    @property
    def terminator(self) -> Op:
        assert self.last
        return self.last

    @property
    def stop(self) -> Position:
        return self.last.end if self.last else self.start

    def encloses(self, other: Block) -> bool:
        """Whether `other` is this block or lies inside it."""
        return self.start <= other.start <= self.stop

    @property
    def is_unordered(self) -> bool:
        """Whether it is one of those blocks."""
        return self.parent is not self.owner

    def statement(self, op: Op) -> Op:
        """The op of this block that is or contains `op`."""
        while op.block is not self:
            op = op.block.parent
        return op


def walk_between(first: Op, last: Op) -> Iterator[Op]:
    """The ops of one block from `first` to `last`, and all inside them."""
    op: Op | None = first
    while op and op.pos <= last.pos:
        yield from op.walk()
        op = op.next


def defined_before(value: Value, op: Op) -> bool:
    """Whether `value` can be an operand of an op placed just before `op`."""
    owner = value.owner
    if isinstance(owner, Op):
        return owner.end < op.pos and owner.block.encloses(op.block)
    return owner.encloses(op.block)
