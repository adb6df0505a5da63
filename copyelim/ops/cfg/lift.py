"""Turn the blocks of a region into nested `scf` ops. That is no edit: the journal only learns what stands for what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from copyelim.ir import edit
from copyelim.ir.edit import Journal
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ops import arith, cf
from copyelim.ops.cfg.shapes import Branch, Loop, Shape, blocks_of, nest
from copyelim.ops.registry import BRANCHES, MODELS, nothing, register, signature

(NEXT,) = signature("cf", "next_count", "i")
"""Keeps the increment of a loop's counter alive, while `scf.for` implies it."""
register(MODELS, NEXT)(nothing)

_EXITS = ("func.return", "gpu.return", "util.return", "gpu.terminator", "scf.yield")


@dataclass
class Origin:
    """The written blocks and ops behind one lifted op."""

    branch: Op | None = None
    starts: list[Block | None] = field(default_factory=list)
    """The blocks that its regions start with. A `for` loop has two, like a `while` loop."""
    join: Block | None = None
    """The block that follows it."""
    stays: int = 0
    """The successor by which a loop goes on."""
    test: Op | None = None
    """The comparison of a `for` loop's counter."""


@dataclass
class Lifted:
    """What it takes to lower one region again."""

    owner: Op
    blocks: list[Block]
    journal: Journal
    ops: dict[Block, list[Op]] = field(default_factory=dict)
    """As they are written, with the terminator."""
    origins: dict[Op, Origin] = field(default_factory=dict)
    """By the lifted op, and by its branch, which also stands for the op once that is rebuilt."""
    originals: dict[Value, Value] = field(default_factory=dict)
    """For each value of a lifted op, the one whose uses it has taken."""
    operands: dict[Op, tuple[Value, ...]] = field(default_factory=dict)
    """As they are written, for those uses."""
    end: Op | None = None
    """The one exit that stands for several."""

    def origin(self, op: Op) -> Origin | None:
        earlier = self.journal.stands_for.get(op)
        return self.origins.get(op) or (self.origins.get(earlier) if op.regions and isinstance(earlier, Op) else None)


def lift(owner: Op, journal: Journal) -> Lifted | None:
    """For an op with one region. None if that has no nest, or a terminator that is not understood."""
    blocks = owner.regions[0]
    exits = [block.terminator for block in blocks if not block.terminator.successors]
    if not all(cf.can_print(block.terminator) for block in blocks if block.terminator.successors):
        return None
    if len({op.kind for op in exits}) != 1 or exits[0].kind not in _EXITS or not (shapes := nest(blocks)):
        return None
    lifted = Lifted(owner, list(blocks), journal, {block: list(block) for block in blocks})
    if len(blocks) > 1:
        _Lifter(lifted, exits).run(shapes)
    return lifted


class _Lifter:
    def __init__(self, lifted: Lifted, exits: list[Op]) -> None:
        self.lifted = lifted
        self.exits = exits

    def run(self, shapes: list[Shape]) -> None:
        lifted, entry = self.lifted, self.lifted.blocks[0]
        entry.first = entry.last = None
        values = self._sequence(shapes, entry, [], entry)
        if len(self.exits) > 1:
            lifted.end = self._add(entry, self.exits[0].name, values, [], self.exits[0])
        lifted.owner.regions = [[entry], *lifted.owner.regions[1:]]
        edit.renumber(lifted.owner)

    def _sequence(self, shapes: Sequence[Shape], block: Block, values: list[Value], start: Block | None) -> list[Value]:
        """Add to `block`, which has begun with `start`. Take and give the values that control flow hands on."""
        last: Op | None = None
        for shape in shapes:
            if isinstance(shape, Branch):
                last = self._branch(shape, block)
                values = list(last.results)
            elif isinstance(shape, Loop):
                last, values = self._for(shape, block, values) or self._while(shape, block, values)
            else:
                if shape is not start:
                    if not last:
                        last = self._seam(block, values)
                        values = list(last.results)
                    self.lifted.origins[last].join = shape
                    self._take_over(shape.args, values)
                values, last = self._code(shape, block), None
        return values

    def _code(self, written: Block, block: Block) -> list[Value]:
        *ops, terminator = self.lifted.ops[written]
        stays = terminator in self.exits and len(self.exits) == 1
        for op in (*ops, terminator) if stays else ops:
            edit.link(op, block, None)
        is_branch = terminator.successors and not cf.is_jump(terminator)
        return [] if stays or is_branch else self._set_aside(terminator)

    def _set_aside(self, op: Op) -> list[Value]:
        for operand in op.operands:
            operand.users.pop(op, None)
        return list(op.operands)

    def _seam(self, block: Block, values: list[Value]) -> Op:
        """Stands for a jump to a block that nothing else leads to."""
        op = self._add(block, "scf.execute_region", [], _types(values))
        self._add(self._region(op, []), "scf.yield", values, [])
        self.lifted.origins[op] = Origin(starts=[None])
        return op

    def _branch(self, shape: Branch, block: Block) -> Op:
        name = "scf.if" if shape.op.kind == "cf.cond_br" else "scf.index_switch"
        op = self._add(block, name, self._set_aside(shape.op)[:1], [], shape.op)
        origin = self._note(op, shape.op)
        for arm, passed in zip(shape.arms, BRANCHES[shape.op.kind](shape.op), strict=True):
            inner, start = self._region(op, []), None if passed else _start(arm)
            origin.starts.append(start)
            yielded = self._sequence(arm, inner, passed, start)
            self._add(inner, "scf.yield", yielded, [])
        op.results = [Value(type_, op, index) for index, type_ in enumerate(_types(yielded))]
        return op

    def _for(self, shape: Loop, block: Block, initial: list[Value]) -> tuple[Op | None, list[Value]] | None:
        counted = self._counted(shape)
        if not counted:
            return None
        header, test, increment = counted
        _, stop = self._set_aside(test)
        staying = BRANCHES[shape.op.kind](shape.op)[0]
        operands = [initial[0], stop, increment.operands[1], *initial[1:]]
        op = self._add(block, "scf.for", operands, _types(initial[1:]), shape.op)
        origin = self._note(op, shape.op)
        origin.starts, origin.test = [header, None if staying else _start(shape.body)], test
        body = self._region(op, _types(initial))
        following, *yielded = self._sequence(shape.body, body, staying, origin.starts[1])
        self._add(body, NEXT, [following], [])
        self._add(body, "scf.yield", yielded, [])
        self._take_over(header.args, body.args, set(op.walk()))
        self._take_over(header.args[1:], op.results)
        self._set_aside(shape.op)
        leaving = BRANCHES[shape.op.kind](shape.op)[1]
        return None if leaving else op, leaving

    def _counted(self, shape: Loop) -> tuple[Block, Op, Op] | None:
        """The header, test and increment of a loop that only counts its first argument up to a bound."""
        header, latch = shape.header[0], shape.body[-1] if shape.body else None
        if len(shape.header) > 1 or not isinstance(header, Block) or not isinstance(latch, Block) or shape.stays:
            return None
        test, *others = self.lifted.ops[header]
        if others != [shape.op] or not header.args or shape.op.operands[:1] != list(test.results):
            return None
        counter, increment = header.args[0], self.lifted.ops[latch][-1].operands[0].op
        if not increment or not arith.counts_up(test, increment) or len(test.result.users) > 1:
            return None
        inside = {header, *blocks_of(shape.body)}
        is_fixed = all(op.operands[0] is counter and op.operands[1].block not in inside for op in (test, increment))
        is_private = all(self._written_block(user) in inside for user in counter.users)
        is_private = is_private and counter not in BRANCHES[shape.op.kind](shape.op)[1]
        return (
            (header, test, increment) if is_fixed and is_private and test.result not in shape.op.operands[1:] else None
        )

    def _written_block(self, op: Op) -> Block:
        while op.block.owner is not self.lifted.owner:
            op = op.block.owner
        return op.block

    def _while(self, shape: Loop, block: Block, initial: list[Value]) -> tuple[Op, list[Value]]:
        """All that the header defines for the body, or for after the loop, goes through `scf.condition`."""
        op = self._add(block, "scf.while", initial, [], shape.op)
        origin = self._note(op, shape.op)
        origin.starts, origin.stays = [_start(shape.header), _start(shape.body)], shape.stays
        before = self._region(op, _types(initial))
        self._take_over(origin.starts[0].args if origin.starts[0] else [], before.args)
        self._sequence(shape.header, before, list(before.args), origin.starts[0])
        condition = self._set_aside(shape.op)[0]
        edges = BRANCHES[shape.op.kind](shape.op)
        staying, leaving = edges[shape.stays], edges[1 - shape.stays]
        inside = set(op.walk())
        defined = (*before.args, *(result for inner in before for result in inner.results))
        live = [value for value in defined if not inside.issuperset(value.users)]
        forwarded = [*staying, *leaving, *(value for value in live if value not in staying)]
        self._add(before, "scf.condition", [condition, *forwarded], [])
        after = self._region(op, _types(forwarded))
        op.results = [Value(type_, op, index) for index, type_ in enumerate(_types(forwarded))]
        self._take_over(origin.starts[1].args if origin.starts[1] else [], after.args)
        self._add(
            after, "scf.yield", self._sequence(shape.body, after, after.args[: len(staying)], origin.starts[1]), []
        )
        in_body = {inner for statement in after for inner in statement.walk()}
        slots = [forwarded.index(value) if value in staying else _last_index(forwarded, value) for value in live]
        self._take_over(live, [after.args[slot] for slot in slots], in_body)
        outside = {user for value in live for user in value.users if user not in inside and user is not before.last}
        self._take_over(live, [op.results[slot] for slot in slots], outside)
        return op, op.results[len(staying) : len(staying) + len(leaving)]

    def _take_over(self, olds: Sequence[Value], news: Sequence[Value], users: set[Op] | None = None) -> None:
        """Give the uses of some values, or those among `users`, to values of a lifted op."""
        lifted = self.lifted
        for old, new in zip(olds, news, strict=False):
            lifted.journal.stands_for[new] = lifted.originals.setdefault(new, old)
            for user in [user for user in old.users if users is None or user in users]:
                lifted.operands.setdefault(user, tuple(user.operands))
                edit.substitute(user, old, new)

    def _note(self, op: Op, branch: Op) -> Origin:
        origin = self.lifted.origins[op] = self.lifted.origins[branch] = Origin(branch)
        return origin

    def _add(self, block: Block, name: str, operands: list[Value], types: list[str], written: Op | None = None) -> Op:
        op = edit.create(name, operands, types, "")
        edit.link(op, block, None)
        if written:
            self.lifted.journal.stands_for[op] = written
        if name not in ("scf.yield", "scf.condition", NEXT):
            self.lifted.journal.lifted.add(op)
        return op

    def _region(self, op: Op, types: list[str]) -> Block:
        block = Block(op)
        block.written_in = self.lifted.owner
        block.args = [Value(type_, block, index) for index, type_ in enumerate(types)]
        op.regions = [*op.regions, [block]]
        return block


def _start(shapes: Sequence[Shape]) -> Block | None:
    return shapes[0] if shapes and isinstance(shapes[0], Block) else None


def _types(values: Iterable[Value]) -> list[str]:
    return [value.type for value in values]


def _last_index(values: list[Value], value: Value) -> int:
    return len(values) - 1 - values[::-1].index(value)
