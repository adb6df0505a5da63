"""Carry the journal's changes into the user's text, leaving every other byte alone."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable

from copyelim.ir.edit import Journal, Template, Written, is_attached
from copyelim.ir.nodes import Block, Op, Position, Value
from copyelim.source.patch_arguments import deletions
from copyelim.source.patch_tokens import Edit, Tokens
from copyelim.source.spans import Spans

_Pending = tuple[int, int, Position, str | Callable[[], str]]
"""An edit, with the position that orders insertions at one spot. Moved ops hold edits, so they print late."""

_REST_OF_LINE = re.compile(r"[ \t]*(\r?\n)?")
_LABEL = re.compile(r"\^[\w$.-]+")
_FAR = 100_000
_INDENT = re.compile(r"[ \t]*")
_LOCATION = re.compile(r"\sloc\((?:[^()\"]|\"[^\"]*\"|\((?:[^()\"]|\"[^\"]*\")*\))*\)$")


def patch(spans: Spans, journal: Journal) -> str:
    """The user's text with the journal applied."""
    return _Patch(spans, journal).run()


class _Patch:
    def __init__(self, spans: Spans, journal: Journal) -> None:
        self.spans = spans
        self.text = spans.text
        self.journal = journal
        self.tokens = Tokens(spans, self.name)
        first_break = self.text.find("\n")
        self.newline = "\r\n" if self.text[first_break - 1 : first_break] == "\r" else "\n"
        self.serial = itertools.count(1 + max(map(int, re.findall(r"_ce(\d{1,18})(?!\d)", self.text)), default=-1))
        self.names: dict[Value, str] = {}
        self.definitions: dict[Op, Counter[str]] = {}
        """How often each name is defined inside an op."""
        self.labels: dict[Block, str] = {}
        self.renamed: set[Op] = set()
        self.pending: list[_Pending] = []

    def run(self) -> str:
        journal, spans = self.journal, self.spans
        placed = sorted(journal.anchors, key=lambda op: op.pos)
        for op in placed:
            self._name_results(op)
        for op in sorted(journal.rescoped.difference(placed), key=lambda op: op.pos):
            if op.results and is_attached(op):  # It has moved into a new op, where its name may be taken.
                self._rename(op)
        for value in self._used_ahead():
            self._rename_in_place(value)
        for op in journal.removed:
            if spans.is_written(op):
                self.pending.append((*self._lines_of(op), 0, ""))
        for op in placed:
            self._place(op)
        for op, source in journal.sources.items():
            if isinstance(source, Written) and source.op is op and op not in journal.removed:
                self.pending += [(start, stop, 0, new) for start, stop, new in self.tokens.edits(op, source)]
        for start, stop, new in map(self.tokens.argument_type, journal.retyped):
            self.pending.append((start, stop, 0, new))
        self.pending += [(start, stop, 0, new) for start, stop, new in deletions(spans, journal.dropped)]
        self.pending += [(*spans.label(block), 0, self._label(block)) for block in journal.relabelled]
        self.pending.sort(key=lambda edit: edit[:3])
        return self._render(0, len(self.text), self.pending)

    def name(self, value: Value) -> str:
        name = self.names.get(value) or self.spans.name(value)
        if not name:
            if value.op:
                self._rename(value.op)
            else:
                self.names[value] = f"%arg_ce{next(self.serial)}"
            name = self.names[value]
        return name

    def _used_ahead(self) -> list[Value]:
        """Values that edits use above their definition, as blocks may. A region up there may have the same name."""
        spans, journal, found = self.spans, self.journal, dict[Value, None]()
        for op in dict.fromkeys((*journal.sources, *journal.anchors)):
            for value in (value for value in op.operands if value.block.is_unordered and op.pos < value.block.start):
                if value not in self.names and spans.name(value) and self._is_ambiguous(value):
                    found[value] = None
        return list(found)

    def _is_ambiguous(self, value: Value) -> bool:
        owner = value.block.owner
        if owner not in self.definitions:
            values = (v for op in owner.walk() for v in (*op.results[:1], *(a for b in op.blocks() for a in b.args)))
            self.definitions[owner] = Counter((self.spans.name(v) or "").partition("#")[0] for v in values)
        return self.definitions[owner][self.name(value).partition("#")[0]] > 1

    def _rename_in_place(self, value: Value) -> None:
        if value in self.names:
            return
        if op := value.op:
            self._rename(op)
            self.pending.append((*self.spans.head(op), 0, self._results([self.name(result) for result in op.results])))
        else:
            self.names[value] = f"%arg_ce{next(self.serial)}"
            if value.block not in self.journal.relabelled:
                self.journal.relabelled.append(value.block)
        for user in (user for renamed in (op.results if op else [value]) for user in renamed.users):
            self.journal.remember(user)

    def _name_results(self, op: Op) -> None:
        """A moved op, or a clone that takes its original's place, keeps the written name where that is free."""
        source = self.journal.sources.get(op)
        original = source.succeeds if isinstance(source, Template) else source.op if source else op
        if not op.results or not original or (isinstance(source, Written) and not source.lends_name):
            return
        names = [self.spans.name(value) for value in original.results]
        anchor = self.journal.anchors[op]
        if original is op:
            keeps = self._is_free(op, anchor, names)
        else:
            keeps = anchor is original and not is_attached(original) and original not in self.renamed
        if keeps and all(names):
            self.names.update(zip(op.results, map(str, names), strict=True))
            if original is not op:
                self.renamed.add(original)
        else:
            self._rename(op)
            for user in (user for value in op.results for user in value.users):
                self.journal.remember(user)

    def _is_free(self, op: Op, anchor: Op, names: list[str | None]) -> bool:
        """Whether no region that the op has moved above defines one of its names for itself."""
        if not self.spans.is_written(anchor) or op in self.journal.rescoped:
            return False
        start, stop = self.spans.head(anchor)[0], self.spans.head(op)[0]
        for name in filter(None, names):
            word = name.partition("#")[0]
            at = self.text.find(word, max(start, self._first_seen[word]) if stop - start > _FAR else start, stop)
            while at >= 0:
                if not re.match(r"[\w$.-]", self.text[at + len(word)]):
                    return False
                at = self.text.find(word, at + 1, stop)
        return True

    @functools.cached_property
    def _first_seen(self) -> dict[str, int]:
        return {found[0]: found.start() for found in reversed(list(re.finditer(r"%[\w$.-]+", self.text)))}

    def _rename(self, op: Op) -> None:
        source = self.journal.sources.get(op)
        hint = source.hint if isinstance(source, Template) else op.name.rpartition(".")[2]
        name = f"%{hint}_ce{next(self.serial)}"
        self.names.update((value, f"{name}#{value.index}" if len(op.results) > 1 else name) for value in op.results)
        self.renamed.add(op)

    def _lines_of(self, op: Op) -> tuple[int, int]:
        """The op's text, with its whole lines if nothing else is on them."""
        start = self.spans.head(op)[0]
        rest = _REST_OF_LINE.match(self.text, self.spans.end(op))
        assert rest
        if not rest[1]:
            return start, rest.end()
        line = self.spans.line_start(start)
        return (start, rest.start(1)) if self.text[line:start].strip() else (line, rest.end())

    def _place(self, op: Op) -> None:
        anchor = neighbour = self.journal.anchors[op]
        if self.spans.is_written(anchor):
            at = self.spans.head(anchor)[0]
        else:  # An implicit terminator stands at the closing brace.
            neighbour = self.spans.written_ops(anchor.block)[-1]
            at = self.spans.tail(neighbour)[1]
        line, indent = self.spans.line_start(at), self._indent(neighbour)
        if self.text[line:at].strip():
            self.pending.append((at, at, op.pos, lambda: f"{self._print(op, indent, neighbour)} "))
        else:
            self.pending.append(
                (line, line, op.pos, lambda: indent + self._print(op, indent, neighbour) + self.newline)
            )

    def _indent(self, op: Op) -> str:
        found = _INDENT.match(self.text, self.spans.line_start(self.spans.head(op)[0]))
        return found[0] if found else ""

    def _print(self, op: Op, indent: str, neighbour: Op) -> str:
        """The text of a moved, cloned or new op."""
        source = self.journal.sources.get(op)
        names = [self.name(value) for value in op.results]
        if isinstance(source, Template):
            return self._results(names) + self._fill_in(op, source, indent, neighbour)
        original = source.op if source else op
        (start, name), end = self.spans.head(original), self.spans.end(original)
        own: list[Edit] = self.tokens.edits(op, source) if source else []
        nested = self._inside(name + 1, end) if op.regions and op is original else ()
        edits = [*((low, high, 0, new) for low, high, new in own), *nested]
        edits.sort(key=lambda edit: edit[:3])
        results = self._results(names) if op in self.renamed else self.text[start:name]
        text, old = results + self._render(name, end, edits), self._indent(original)
        return text if indent == old else text.replace(f"\n{old}", f"\n{indent}")

    def _results(self, names: list[str]) -> str:
        if len(names) > 1:
            return f"{names[0].partition('#')[0]}:{len(names)} = "
        return f"{names[0]} = " if names else ""

    def _fill_in(self, op: Op, template: Template, indent: str, neighbour: Op) -> str:
        spell = self.spans.parsed.spell
        blocks = list(op.blocks())
        bodies = [self._block(block, indent, neighbour) for block in blocks]
        syntax = template.syntax.format(
            *map(self.name, op.operands),
            t=[spell(value.type) for value in op.operands],
            r=[spell(value.type) for value in op.results],
            a=[self.name(value) for block in blocks for value in block.args],
            b=bodies,
            alignment=self.tokens.alignment_clause(op),
            labelled=[
                f"{{{self.newline}{indent}{self._label(block, '^bb0')}{body[1:]}" if block.args else body
                for block, body in zip(blocks, bodies, strict=True)
            ],
            s=[self._block_name(block) for block in op.successors],
        )
        text = (template.name or op.name) + syntax + self._location(neighbour)
        opened = self.journal.opens.get(op)
        return f"{text}{self.newline}{indent[:-2]}{self._label(opened)}" if opened else text

    def _label(self, block: Block, name: str | None = None) -> str:
        arguments = ", ".join(f"{self.name(value)}: {self.spans.parsed.spell(value.type)}" for value in block.args)
        return (name or self._block_name(block)) + f"({arguments})" * bool(arguments) + ":"

    def _block_name(self, block: Block) -> str:
        if block not in self.labels:
            written = _LABEL.match(self.text, self.spans.label(block)[0]) if block.written_first else None
            self.labels[block] = written[0] if written else f"^bb_ce{next(self.serial)}"
        return self.labels[block]

    def _location(self, op: Op) -> str:
        """The user's `loc(...)` on `op`, which new ops at its place inherit."""
        if not self.spans.has_locations:
            return ""
        end = self.spans.end(op)
        found = _LOCATION.search(self.text, max(self.spans.head(op)[1], self.spans.line_start(end)), end)
        return found[0] if found else ""

    def _block(self, block: Block, indent: str, neighbour: Op) -> str:
        written = self.spans.written_ops(block)
        if written:
            start, stop = self._opening(written[0]), self.spans.tail(written[-1])[1]
            return f"{{{self._render(start, stop, self._inside(start, stop))}}}"
        inner = indent + "  "
        ops = [op for op in block if op.operands or op is not block.last]
        lines = [inner + self._print(op, inner, neighbour) for op in ops]
        return self.newline.join(["{", *lines, indent + "}"])

    def _opening(self, first: Op) -> int:
        """Where the blank lines and comments above a block's first op begin."""
        start = self.spans.head(first)[0]
        line = self.spans.line_start(start)
        while line and (not self.text[line:start].strip() or self.text[line:start].lstrip().startswith("//")):
            start = line - len(self.newline)
            line = self.spans.line_start(start)
        return start

    def _inside(self, start: int, stop: int) -> list[_Pending]:
        low = bisect.bisect_left(self.pending, start, key=lambda edit: edit[0])
        high = bisect.bisect_right(self.pending, stop, key=lambda edit: edit[0])
        return [edit for edit in self.pending[low:high] if edit[1] <= stop]

    def _render(self, start: int, stop: int, edits: list[_Pending]) -> str:
        pieces: list[str] = []
        for low, high, _, new in edits:
            if low >= start:  # Otherwise it lies in text that has been removed.
                pieces += self.text[start:low], new if isinstance(new, str) else new()
                start = high
        return "".join([*pieces, self.text[start:stop]])
