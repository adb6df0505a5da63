"""Make lowered blocks the region's own, and tell the journal how they differ from the text."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from copyelim.ir import edit
from copyelim.ir.edit import Template, Written
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ops import cf
from copyelim.ops.cfg.lift import Lifted
from copyelim.ops.emit import typed_list


class Edge(NamedTuple):
    target: Draft
    operands: list[Value]

    def carry(self, values: Sequence[Value]) -> list[Value]:
        """What values of the target's are, to one who comes by this edge."""
        passed = dict(zip(self.target.args, self.operands, strict=True))
        return [passed.get(value, value) for value in values]


@dataclass(eq=False)
class Draft:
    """A block to be. Without edges, its last op is an exit."""

    block: Block
    is_new: bool
    args: list[Value] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    condition: Value | None = None
    branch: Op | None = None
    """The written op that chose among the same edges."""

    def passed(self) -> list[Value]:
        return [value for edge in self.edges for value in edge.operands]


def commit(lifted: Lifted, drafts: list[Draft]) -> None:
    """Each new block's text goes into that of the last written block that runs before it."""
    families: dict[Block, list[Draft]] = {}
    for draft in drafts:
        if not draft.is_new:
            family = families[draft.block] = []
        family.append(draft)
    _restore_operands(lifted, drafts)
    for written in lifted.blocks:
        _commit_family(lifted, written, families[written])
    blocks = [draft.block for written in lifted.blocks for draft in families[written]]
    for block in blocks[1:]:
        block.parent = blocks[0].terminator
    lifted.owner.regions = [blocks, *lifted.owner.regions[1:]]
    edit.renumber(lifted.owner)


def _restore_operands(lifted: Lifted, drafts: list[Draft]) -> None:
    """The journal has seen values of lifted ops, where the text names others."""
    sources = lifted.journal.sources
    for op in (op for draft in drafts for statement in draft.ops for op in statement.walk()):
        if op.location and lifted.operands.get(op, tuple(op.operands)) != tuple(op.operands):
            lifted.journal.remember(op)
        if isinstance(source := sources.get(op), Written) and source.op in lifted.operands:
            sources[op] = dataclasses.replace(source, operands=lifted.operands[source.op])


def _commit_family(lifted: Lifted, written: Block, family: list[Draft]) -> None:
    journal, own = lifted.journal, lifted.ops[written]
    if family[0].args != written.args:
        journal.relabelled.append(written)
    for draft, following in itertools.zip_longest(family, family[1:]):
        _end(lifted, draft, None if following else own[-1])
        if following:
            journal.opens[draft.ops[-1]] = following.block
        block = draft.block
        block.args, block.first, block.last, block.written_in = draft.args, None, None, lifted.owner
        for index, argument in enumerate(block.args):
            argument.owner, argument.index = block, index
        for op in draft.ops:
            edit.link(op, block, None)
    places, reached, waiting = {op: number for number, op in enumerate(own)}, -1, list[Op]()
    for op in (op for draft in family for op in draft.ops):
        if places.get(op, -1) > reached and op not in journal.removed:
            journal.anchors.update(dict.fromkeys(waiting, op))
            journal.anchors.pop(op, None)
            reached, waiting = places[op], []
            continue
        waiting.append(op)
        if op.location:
            journal.removed[op] = None
            if op not in places:
                journal.rescoped.add(op)
    if waiting:
        journal.anchors.update(dict.fromkeys(waiting, own[-1]))
        journal.removed[own[-1]] = None


def _end(lifted: Lifted, draft: Draft, old: Op | None) -> None:
    """Give a block its terminator: `old`, if that says the same."""
    if draft.edges:
        new, template = cf.branch(
            draft.condition, [(edge.target.block, edge.operands) for edge in draft.edges], draft.branch
        )
    elif draft.ops[-1].location:
        return
    else:
        new = draft.ops.pop()
        template = Template(typed_list(range(len(new.operands))))
    if old and _meaning(old, lifted.operands.get(old, old.operands)) == _meaning(new, new.operands):
        for operand in new.operands:
            operand.users.pop(new, None)
            operand.users[old] = None
        lifted.journal.forget(new)
        lifted.journal.forget(old)
        old.operands = new.operands
        draft.ops.append(old)
    else:
        lifted.journal.sources[new] = template
        draft.ops.append(new)


def _meaning(terminator: Op, operands: Sequence[Value]) -> object:
    return terminator.name, terminator.attrs.get("case_values"), list(terminator.successors), list(operands)
