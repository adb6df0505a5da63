"""Change the IR, and remember enough of what it was for the user's text to be patched."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from copyelim.ir.nodes import GAP, Block, Op, Position, Value
from copyelim.ir.syntax import print_attributes

_STEP = 1 << 20


@dataclass(frozen=True, slots=True)
class Written:
    """An op as the user's text has it."""

    op: Op
    operands: tuple[Value, ...]
    types: tuple[str, ...]
    """Of the operands, then of the results."""
    raw: str
    lends_name: bool = True
    """Whether a clone may take the names of the op's results, once that is erased."""


@dataclass(frozen=True, slots=True)
class Template:
    """The custom syntax of a new op, after its name.

    `{0}` is an operand, `{t[0]}` its type, `{r[0]}` a result's type, `{a[0]}` an argument of the first block,
    `{b[0]}` a block with its braces, and `{labelled[0]}` that with a label. `{s[0]}` is a successor, and
    `{alignment}` an allocation's.
    `hint` starts the name of the results.
    """

    syntax: str
    hint: str = "v"
    implies_body: bool = False
    """Whether the parser gives the op a region of its own accord, which ours then lacks."""
    name: str | None = None
    """The op's name as it must be written, where that is not its name in the IR."""
    succeeds: Op | None = None
    """An erased op whose result names this one takes, if it stands in its place."""


@dataclass
class Journal:
    """How the IR differs from the user's text."""

    sources: dict[Op, Written | Template] = field(default_factory=dict)
    """For each changed, cloned or new op, what to print it from."""
    anchors: dict[Op, Op] = field(default_factory=dict)
    """For each moved or new op in a written block, the written op before whose text it goes."""
    removed: dict[Op, None] = field(default_factory=dict)
    """Written ops whose text leaves its place, because they were erased or moved."""
    retyped: dict[Value, str] = field(default_factory=dict)
    """Function arguments with a new type, and their written one."""
    dropped: list[Value] = field(default_factory=list)
    """Attributions that kernels no longer have."""
    rescoped: set[Op] = field(default_factory=set)
    """Ops that moved to another block, where their names may be taken."""
    stands_for: dict[Op | Value, Op | Value] = field(default_factory=dict)
    """For reports: the written op or value that a new one has replaced."""
    lifted: set[Op] = field(default_factory=set)
    """Ops that stand for blocks of a control-flow graph. Their text stays, even if they come to be empty."""
    opens: dict[Op, Block] = field(default_factory=dict)
    """For each new block of such a graph, by the new terminator that its label follows."""
    relabelled: list[Block] = field(default_factory=list)
    """Written blocks with other arguments."""

    def forget(self, op: Op) -> None:
        """The op has no text, or keeps what it has."""
        for table in (self.sources, self.anchors, self.removed):
            table.pop(op, None)
        self.rescoped.discard(op)

    def remember(self, op: Op) -> None:
        """Call before changing `op`."""
        if op not in self.sources:
            self.sources[op] = _as_written(op)

    def __bool__(self) -> bool:
        return bool(self.sources or self.removed)


class Edits:
    """The primitive changes. New ops are made detached, and then inserted."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    def new(
        self,
        name: str,
        operands: Sequence[Value],
        types: Sequence[str],
        template: Template,
        attributes: Mapping[str, str] | None = None,
    ) -> Op:
        """A new op. `attributes` are those, in generic form, that the template spells or the analysis needs."""
        op = create(name, operands, types, print_attributes(attributes or {}))
        self.journal.sources[op] = template
        return op

    def clone(self, op: Op, operands: Sequence[Value], types: Sequence[str]) -> Op:
        """A copy of an op, without its regions, in the same spelling, with other operands and result types."""
        twin = create(op.name, operands, types, op.raw)
        twin.kind = op.kind
        self.journal.sources[twin] = self.journal.sources.get(op) or _as_written(op)
        return twin

    def add_block(self, op: Op, ops: Sequence[Op]) -> None:
        """Give a detached op one more region, holding these detached ops."""
        block = Block(op)
        for inner in ops:
            link(inner, block, None)
        op.regions = [*op.regions, [block] if ops else []]

    def adopt(self, op: Op, donor: Op) -> None:
        """Hand the regions of `donor`, which is about to be erased, to the detached `op`."""
        op.regions, donor.regions = donor.regions, ()
        for block in op.blocks():
            block.owner = block.parent = op

    def insert(self, op: Op, before: Op) -> Op:
        block = before.block
        link(op, block, before)
        _number(op)
        if block.written_first:
            self.journal.anchors[op] = self.journal.anchors.get(before, before)
        else:
            self.journal.anchors.pop(op, None)
        return op

    def move(self, op: Op, before: Op) -> None:
        if op is not before:
            if op.block is not before.block:
                self.journal.rescoped.add(op)
            self._unlink(op)
            Edits.insert(self, op, before)

    def erase(self, op: Op) -> None:
        self._unlink(op)
        for inner in op.walk():
            for operand in inner.operands:
                operand.users.pop(inner, None)
            self.journal.anchors.pop(inner, None)
            self.journal.sources.pop(inner, None)

    def set_operand(self, op: Op, index: int, value: Value) -> None:
        self.journal.remember(op)
        old, op.operands[index] = op.operands[index], value
        if old not in op.operands:
            del old.users[op]
        value.users[op] = None

    def replace_uses(self, old: Value, new: Value) -> None:
        for user in list(old.users):
            for index, operand in enumerate(user.operands):
                if operand is old:
                    self.set_operand(user, index, new)

    def set_alignment(self, allocation: Op, alignment: int) -> None:
        self.journal.remember(allocation)
        allocation.raw = print_attributes({**allocation.attrs, "alignment": f"{alignment} : i64"})

    def retype_argument(self, argument: Value, type_: str) -> None:
        """Change the type of a function's argument. Its users must accept that, or be replaced."""
        function = argument.block.owner
        for op in (function, *argument.users):
            self.journal.remember(op)
        function.raw = print_attributes({k: v for k, v in function.attrs.items() if k != "function_type"})
        self.journal.retyped.setdefault(argument, argument.type)
        argument.type = type_

    def drop_argument(self, argument: Value, attributes: Mapping[str, str]) -> None:
        """Take an unused argument from a block, whose owner then has these attributes."""
        block = argument.block
        self.journal.remember(block.owner)
        block.owner.raw = print_attributes(attributes)
        block.args.remove(argument)
        for index, other in enumerate(block.args):
            other.index = index
        self.journal.dropped.append(argument)

    def _unlink(self, op: Op) -> None:
        block = op.block
        if op.prev:
            op.prev.next = op.next
        else:
            block.first = op.next
        if op.next:
            op.next.prev = op.prev
        else:
            block.last = op.prev
        op.prev = op.next = None
        if op.location:
            self.journal.removed[op] = None


def is_attached(op: Op) -> bool:
    return op.prev is not None or op.block.first is op


def _as_written(op: Op) -> Written:
    return Written(op, tuple(op.operands), tuple(value.type for value in (*op.operands, *op.results)), op.raw)


def create(name: str, operands: Sequence[Value], types: Sequence[str], raw: str) -> Op:
    op = Op(name, list(operands), raw)
    op.results = [Value(type_, op, index) for index, type_ in enumerate(types)]
    for operand in operands:
        operand.users[op] = None
    return op


def link(op: Op, block: Block, before: Op | None) -> None:
    op.block, op.next, op.prev = block, before, before.prev if before else block.last
    if op.prev:
        op.prev.next = op
    else:
        block.first = op
    if before:
        before.prev = op
    else:
        block.last = op


def substitute(op: Op, old: Value, new: Value) -> None:
    """Change an op's operands without telling the journal."""
    op.operands = [new if operand is old else operand for operand in op.operands]
    del old.users[op]
    new.users[op] = None


def renumber(op: Op) -> None:
    """Give all inside `op` new positions, within its own."""
    step = (op.end - op.pos) // _slots(op)
    end = op.end
    _assign(op, op.pos - step, step)
    op.end = end


def _number(op: Op, spacious: bool = False) -> None:
    """Give a newly linked op, and all inside it, positions between its neighbours'.

    Where there is no room, the ops after it make way. Only the order of positions ever matters.
    """
    low, ops, slots = op.before, [op], _slots(op)
    while (after := ops[-1].next) and after.pos - low < slots * (_STEP if spacious or len(ops) > 1 else 2):
        ops.append(after)
        slots += _slots(after)
    if after:
        high = after.pos
    elif op.block.parent.name:  # The block is full, so its parent needs more room.
        _number(op.block.parent, spacious=True)
        return
    else:
        high = low + slots * GAP
    step = (high - low) // (2 * slots)
    step = step if spacious else min(step, _STEP)
    at = max(_assign(op, low, step), (low + high) // 2)
    for follower in ops[1:]:
        at = _assign(follower, at, step)


def _inner_blocks(op: Op) -> list[Block]:
    """The blocks whose positions lie within the op's: an entry block's terminator spans the rest of its region."""
    if op.successors and op.block.parent is op.block.owner:
        return [block for block in op.block.owner.blocks() if block.parent is op]
    return [region[0] for region in op.regions if region]


def _slots(op: Op) -> int:
    return 2 + sum(1 + sum(map(_slots, block)) for block in _inner_blocks(op))


def _assign(op: Op, at: Position, step: int) -> Position:
    op.pos = at = at + step
    blocks = _inner_blocks(op)
    for block in blocks:
        block.start = at = at + step
        for inner in block:
            at = _assign(inner, at, step)
    op.end = at + step if blocks else at
    return op.end
