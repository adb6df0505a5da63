"""Turn lifted ops, and new branches, into blocks again. Blocks and jumps that are as before keep their text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from copyelim.ir import edit
from copyelim.ir.edit import Template
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ops.cfg.commit import Draft, Edge, commit
from copyelim.ops.cfg.lift import NEXT, Lifted, Origin


def lower(lifted: Lifted, new_branches: bool) -> None:
    """With `new_branches`, each `scf.if` that a rule has added becomes blocks as well."""
    lowerer = _Lowerer(lifted, new_branches)
    entry = lifted.blocks[0]
    ops = list(entry)
    if len(lifted.blocks) > 1 or any(map(lowerer.origin, ops)):
        lowerer.open(entry, entry.args)
        lowerer.sequence(ops[:-1])
        lowerer.current.ops.append(ops[-1])
        commit(lifted, _without_forwarders(lowerer.drafts, lifted))


class _Lowerer:
    current: Draft

    def __init__(self, lifted: Lifted, new_branches: bool) -> None:
        self.lifted = lifted
        self.journal = lifted.journal
        self.new_branches = new_branches
        self.drafts: list[Draft] = []
        """In the order in which they run."""

    def origin(self, op: Op) -> Origin | None:
        """None for an op that stays an op."""
        is_new = self.new_branches and op.kind == "scf.if" and isinstance(self.journal.sources.get(op), Template)
        return self.lifted.origin(op) or (Origin(starts=[None, None]) if is_new else None)

    def open(self, written: Block | None, values: Sequence[Value]) -> Draft:
        """Start a block whose arguments take the place of `values`."""
        draft = self.current = Draft(written or Block(self.lifted.owner), written is None)
        self.drafts.append(draft)
        for value in values:
            argument = self._written_argument(written, value) or value
            _replace(value, argument)
            draft.args.append(argument)
        return draft

    def _written_argument(self, written: Block | None, value: Value) -> Value | None:
        while value not in self.lifted.originals and isinstance(earlier := self.journal.stands_for.get(value), Value):
            value = earlier
        original = self.lifted.originals.get(value)
        return original if original and original.owner is written else None

    def _follow(self, written: Block | None, values: Sequence[Value], passed: Sequence[Value]) -> Edge:
        """Start a block with one predecessor. It needs only the arguments that it is written with."""
        kept = [
            (value, one) for value, one in zip(values, passed, strict=True) if self._written_argument(written, value)
        ]
        for value, one in zip(values, passed, strict=True):
            if not self._written_argument(written, value):
                _replace(value, one)
        return Edge(self.open(written, [value for value, _ in kept]), [one for _, one in kept])

    def sequence(self, ops: Sequence[Op]) -> None:
        for op in ops:
            origin = self.origin(op)
            if not origin:
                self.current.ops.append(op)
            elif op.kind == "scf.for":
                self._for(op, origin)
            elif op.kind == "scf.while":
                self._while(op, origin)
            elif op.kind == "scf.execute_region":
                source, passed = self.current, self._region(op.body)
                source.edges = [self._follow(origin.join, op.results, passed)]
            else:
                self._branch(op, origin)
            if origin:
                self._dissolve(op)

    def _region(self, block: Block) -> list[Value]:
        """Lower a region's ops, and give the operands of its terminator."""
        *ops, terminator = block
        marks = [op for op in ops if op.kind == NEXT]
        self.sequence([op for op in ops if op.kind != NEXT])
        return [operand for op in (*marks, terminator) for operand in self._dissolve(op)]

    def _dissolve(self, op: Op) -> list[Value]:
        for operand in op.operands:
            operand.users.pop(op, None)
        self.journal.forget(op)
        return list(op.operands)

    def _branch(self, op: Op, origin: Origin) -> None:
        source, ends = self.current, []
        source.condition, source.branch = op.operands[0], origin.branch
        for region, start in zip(op.regions, origin.starts, strict=True):
            source.edges.append(Edge(self.open(start, []), []))
            passed = self._region(region[0]) if region else []
            ends.append((self.current, passed))
        join = self.open(origin.join, op.results)
        for end, passed in ends:
            end.edges = [Edge(join, passed)]

    def _for(self, op: Op, origin: Origin) -> None:
        start, stop, _, *initial = op.operands
        source, header, test = self.current, self.open(origin.starts[0], op.body.args), origin.test
        assert test
        source.edges = [Edge(header, [start, *initial])]
        self.lifted.operands.setdefault(test, tuple(test.operands))
        test.operands = [header.args[0], stop]
        for operand in test.operands:
            operand.users[test] = None
        header.ops, header.condition, header.branch = [test], test.result, origin.branch
        header.edges = [Edge(self.open(origin.starts[1], []), [])]
        passed = self._region(op.body)
        self.current.edges = [Edge(header, passed)]
        header.edges.append(self._follow(origin.join, op.results, header.args[1:]))

    def _while(self, op: Op, origin: Origin) -> None:
        before, after = op.blocks()
        source, header = self.current, self.open(origin.starts[0], before.args)
        source.edges = [Edge(header, list(op.operands))]
        condition, *forwarded = self._region(before)
        test, staying = self.current, self._follow(origin.starts[1], after.args, forwarded)
        passed = self._region(after)
        self.current.edges = [Edge(header, passed)]
        leaving = self._follow(origin.join, op.results, forwarded)
        test.condition, test.branch = condition, origin.branch
        test.edges = [leaving, staying] if origin.stays else [staying, leaving]


def _replace(old: Value, new: Value) -> None:
    for user in list(old.users) if old is not new else ():
        edit.substitute(user, old, new)


def _without_forwarders(drafts: list[Draft], lifted: Lifted) -> list[Draft]:
    """Leave out the new blocks that only hand on their arguments."""
    users = Counter(value for draft in drafts for value in {draft.condition, *draft.passed()})
    forwarders = {
        draft
        for draft in drafts
        if draft.is_new
        and not draft.ops
        and not draft.condition
        and not any(argument.users or users[argument] > (argument in draft.passed()) for argument in draft.args)
    }
    for draft in reversed(drafts):
        for number, edge in enumerate(draft.edges):
            while edge.target in forwarders:
                edge = draft.edges[number] = Edge(
                    edge.target.edges[0].target, edge.carry(edge.target.edges[0].operands)
                )
    kept = [draft for draft in drafts if draft not in forwarders]
    end = kept[-1]
    sources = [draft for draft in kept if any(edge.target is end for edge in draft.edges)]
    if not end.is_new or end.ops != [lifted.end] or any(draft.condition for draft in sources):
        return kept
    for draft in sources:  # The exits part again.
        draft.ops.append(edit.create(end.ops[0].name, draft.edges.pop().carry(end.ops[0].operands), [], ""))
    return kept[:-1]
