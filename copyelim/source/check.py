"""Before anything is written, read the patched text again and compare it with the edited IR.

The comparison follows the lines of the generic form, so no second IR is built.
"""

from __future__ import annotations

from collections.abc import Iterator

from copyelim.errors import CopyelimError
from copyelim.ir.edit import Journal, Template
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import parse_attributes
from copyelim.options import Options
from copyelim.source.lines import Label, Line, OpLine, RegionEnd, Tail, read_lines
from copyelim.source.load import generic_text
from copyelim.source.reader import read


def check(patched: str, expected: Op, journal: Journal, name: str, options: Options) -> None:
    """Raise unless `patched` verifies and means what `expected` does."""
    try:
        text = generic_text(read(patched, f"{name} as rewritten", options).module)
        _Comparison(read_lines(text), journal).run(expected)
    except CopyelimError as error:
        message = f"{name}: the rewritten text failed its check, so nothing was written. This is a bug: {error}"
        raise CopyelimError(message) from None


class _Comparison:
    def __init__(self, lines: Iterator[Line], journal: Journal) -> None:
        self.lines = lines
        self.sources = journal.sources
        self.values: dict[str, Value] = {}
        """Our value for each name that the lines have defined."""
        self.blocks: dict[tuple[Op, str], Block] = {}
        self.branches: list[tuple[Op, list[str]]] = []
        self.forward: list[tuple[Op, list[str]]] = []
        """Ops that use a name which is defined further down."""

    def run(self, module: Op) -> None:
        self._op(module, next(self.lines))
        for op, names in self.forward:
            if [*map(self.values.get, names)] != op.operands:
                raise _other_operands(op)
        for op, labels in self.branches:
            if [self.blocks.get((op.block.owner, label)) for label in labels] != list(op.successors):
                raise _differs(op)

    def _op(self, op: Op, line: Line) -> None:
        """Compare `op` with `line`, and its regions with the lines that follow."""
        if not isinstance(line, OpLine) or line.name != op.name or len(line.results) != len(op.results):
            raise _differs(op)
        values = self.values
        operands = [*map(values.get, line.operands)]
        if operands != op.operands:
            if None not in operands:
                raise _other_operands(op)
            self.forward.append((op, line.operands))
        for index, name in enumerate(line.results):
            values[name] = op.results[index]
        tail, attributes = line.tail, line.tail.attributes
        if op.successors and len(op.block.owner.regions) == 1:
            self.branches.append((op, tail.successors))
        if not line.location:
            tail = self._regions(op)
            attributes = tail.after(line.tail)
        elif op.regions:
            raise _differs(op)
        for index, value in enumerate(op.results):
            if value.type != tail.types[index]:
                raise _differs(op)
        if op.raw != attributes and not self._only_adds_defaults(op, attributes):
            raise _differs(op)

    def _only_adds_defaults(self, op: Op, attributes: str) -> bool:
        """An edited op states only the attributes that matter; the parser adds the others."""
        return op in self.sources and op.attrs.items() <= parse_attributes(attributes).items()

    def _regions(self, op: Op) -> Tail:
        """Compare the regions that come next, and give what follows them."""
        source = self.sources.get(op)
        if isinstance(source, Template) and source.implies_body and not op.regions:
            return self._skip_regions()
        tail = None
        for region in op.regions:
            if tail:
                raise _differs(op)
            tail = self._region(op, region).tail
        if not tail:
            raise _differs(op)
        return tail

    def _region(self, owner: Op, blocks: list[Block]) -> RegionEnd:
        lines = self.lines
        line = next(lines)
        for block in blocks:
            if isinstance(line, Label):
                self._arguments(owner, block, line)
                line = next(lines)
            elif block is not blocks[0] or block.args or not block.first:  # Any other block has a label.
                raise _differs(owner)
            op = block.first
            while op:
                self._op(op, line)
                op, line = op.next, next(lines)
        if not isinstance(line, RegionEnd):
            raise _differs(owner)
        return line

    def _arguments(self, owner: Op, block: Block, label: Label) -> None:
        self.blocks[owner, label.name] = block
        if len(block.args) != len(label.arguments):
            raise _differs(owner)
        for value, (name, type_, _) in zip(block.args, label.arguments, strict=True):
            if value.type != type_:
                raise _differs(owner)
            self.values[name] = value

    def _skip_regions(self) -> Tail:
        while True:
            line = next(self.lines)
            if isinstance(line, OpLine) and not line.location:
                self._skip_regions()
            elif isinstance(line, RegionEnd) and line.tail:
                return line.tail


def _differs(op: Op) -> CopyelimError:
    return CopyelimError(f"it differs from what was meant at a `{op.name}`")


def _other_operands(op: Op) -> CopyelimError:
    return CopyelimError(f"a `{op.name}` has other operands than were meant")
