"""Build the Python IR from a module of the bindings.

The module is printed in generic form and read line by line. That is several times faster than asking the
bindings for each operand, type, attribute and location, and it is the same in every version of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from copyelim.ir.nodes import GAP, Block, Op, Value
from copyelim.source.lines import Label, Line, OpLine, RegionEnd, Tail, read_lines


def load(module: Any) -> Op:
    """The top op of `module`, with everything in it."""
    return load_text(generic_text(module))


def generic_text(module: Any) -> str:
    """The form that `load_text` reads."""
    text: str = module.operation.get_asm(
        print_generic_op_form=True,
        enable_debug_info=True,
        use_local_scope=True,
        assume_verified=True,
        large_elements_limit=64,
    )
    return text


def load_text(text: str) -> Op:
    return _Loader().run(read_lines(text))


class _Region(NamedTuple):
    """A region whose end is still to come."""

    owner: Op
    head: Tail
    labels: dict[str, Block]
    branches: list[tuple[Op, list[str]]]


class _Loader:
    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self.open: list[_Region] = []

    def run(self, lines: Iterator[Line]) -> Op:
        values = self.values
        value_of = values.__getitem__
        forward = []  # Ops that use a value which is defined further down.
        top = Block(Op("", []))
        top.start = position = 0
        block: Block | None = top
        for line in lines:
            position += GAP
            if not isinstance(line, OpLine):
                block = self._label(line, position) if isinstance(line, Label) else self._end(line, position)
                continue
            tail = line.tail
            try:
                op = Op(line.name, [*map(value_of, line.operands)], tail.attributes, line.location)
            except KeyError:
                op = Op(line.name, [], tail.attributes, line.location)
                forward.append((op, line.operands))
            for operand in op.operands:
                operand.users[op] = None
            if block is None:
                block = self._new_block(position - GAP // 2)
            op.block, op.pos, op.end = block, position, position
            last = op.prev = block.last
            if last:
                last.next = last.following = op
            else:
                block.first = block.written_first = op
            block.last = op
            if line.results:
                results = op.results = []
                for index, name in enumerate(line.results):
                    value = values[name] = Value(tail.types[index] if op.location else "", op, index)
                    results.append(value)
            if tail.successors:
                self.open[-1].branches.append((op, tail.successors))
            if not op.location:
                op.regions = [[]]
                self.open.append(_Region(op, tail, {}, []))
                block = None
        for op, names in forward:
            op.operands = [values[name] for name in names]
            for operand in op.operands:
                operand.users[op] = None
        return top.terminator

    def _new_block(self, position: int) -> Block:
        owner = self.open[-1].owner
        block = Block(owner)
        block.start = position
        if owner.regions[-1]:
            owner.regions[-1][-1].following = block
        owner.regions[-1].append(block)
        return block

    def _label(self, label: Label, position: int) -> Block:
        block = self.open[-1].labels[label.name] = self._new_block(position)
        for index, (name, type_, location) in enumerate(label.arguments):
            value = self.values[name] = Value(type_, block, index, location)
            block.args.append(value)
        return block

    def _end(self, end: RegionEnd, position: int) -> Block | None:
        """Close a region, and give the block that further ops belong to."""
        op, head, labels, branches = self.open.pop()
        for branch, names in branches:
            branch.successors = [labels[name] for name in names]
        if len(op.regions[-1]) > 1:
            entry, *others = op.regions[-1]
            entry.terminator.end = position - GAP // 2
            for other in others:
                other.parent = entry.terminator
        if not end.tail:
            op.regions = [*op.regions, []]
            self.open.append(_Region(op, head, {}, []))
            return None
        op.raw, op.location, op.end = end.tail.after(head), end.location, position
        for value in op.results:
            value.type = end.tail.types[value.index]
        return op.block
