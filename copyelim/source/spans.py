"""Where ops and values stand in the user's text, and what the user calls them."""

from __future__ import annotations

import bisect
import functools
import re

from copyelim.ir.nodes import Block, Op, Value
from copyelim.source.draft import Draft
from copyelim.source.reader import Parsed

STRING_OR_COMMENT = r'"(?:[^"\\\n]|\\.)*"|//[^\n]*'
_LINE_AND_COLUMN = re.compile(r'"[^"]*":(\d+):(\d+)')
_NAME = re.compile(r"%[\w$.-]+")
_RESULT = re.compile(r"(%[\w$.-]+)(?:\s*:\s*(\d+))?")
# Matched against the text before an op's name, reversed.
_RESULTS_BACKWARDS = re.compile(r"\s*=(?:\s*(?:\d+\s*:\s*)?[\w$.-]+%\s*,)*\s*(?:\d+\s*:\s*)?[\w$.-]+%")
_STRING_OR_COMMENT = re.compile(STRING_OR_COMMENT)
_KEEP = re.compile(r"//.*\bcopyelim:\s*keep\b")
_STRUCTURE = re.compile(rf"{STRING_OR_COMMENT}|[{{}}^]")


class Spans:
    """Positions in the text that `parsed` was read from. Only loaded ops and values have them."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.text = parsed.text
        self._heads: dict[Op, tuple[int, int]] = {}
        self._ends: dict[Op, tuple[int, int]] = {}

    def offset(self, location: str) -> int:
        """The index that a printed location names, or -1."""
        found = _LINE_AND_COLUMN.match(location)
        return self.parsed.offset(int(found[1]), int(found[2])) if found and found[1] != "0" else -1

    def head(self, op: Op) -> tuple[int, int]:
        """Where the op starts, and where its name does."""
        if op not in self._heads:
            start = name = self.offset(op.location)
            if op.results and name > 0:
                start -= self._results_length(name)
            self._heads[op] = start, name
        return self._heads[op]

    def _results_length(self, name: int) -> int:
        """How far before an op's name its results start. Names and comments may have any length."""
        reach = 160
        while True:
            before = self.text[max(name - reach, 0) : name]
            if "//" in before or "\n" in before.rpartition("%")[2]:  # A comment may lie between its parts.
                before = Draft(self.text[self.line_start(name - len(before)) : name]).code
            found = _RESULTS_BACKWARDS.match(before[::-1])
            rest = before[: len(before) - found.end()].rstrip() if found else ""
            if (
                reach >= name
                or (rest and not rest.endswith(","))
                or (not found and before.rstrip()[-1:] not in ("", "="))
            ):
                return found.end() if found else 0
            reach *= 4

    def is_written(self, op: Op) -> bool:
        """Whether the op has text of its own, which implicit terminators and bodies do not."""
        return bool(op.location) and self.head(op)[1] > self._owner_offset(op.block)

    def end(self, op: Op) -> int:
        return self.tail(op)[0]

    def tail(self, op: Op) -> tuple[int, int]:
        """Where the op ends, and where the next op, label or closing brace starts."""
        if op not in self._ends:
            name = self.head(op)[1]
            limit = self.head(op.following)[0] if op.following and self.is_written(op.following) else len(self.text)
            if op.successors and op.block.following:
                limit = self.label(op.block.following)[0]
            if limit < len(self.text) and self.text.find("//", name, limit) < 0:
                self._ends[op] = self._trim(name, limit), limit
            else:
                self._ends[op] = self._scan(op, name, limit)
        return self._ends[op]

    def label(self, block: Block) -> tuple[int, int]:
        """Where the label of a block other than the entry starts and ends, with its arguments."""
        assert block.written_first
        stop = self.head(block.written_first)[0]
        return self.code.rfind("^", 0, stop), self.code.rfind(":", 0, stop) + 1

    @functools.cached_property
    def code(self) -> str:
        """The text with comments and strings blanked."""
        return Draft(self.text).code

    def written_ops(self, block: Block) -> list[Op]:
        """The ops that the text of `block` holds, whatever has been edited since."""
        found, op = [], block.written_first
        while op:
            if self.is_written(op):
                found.append(op)
            op = op.following
        return found

    def name(self, value: Value) -> str | None:
        """What the user's text calls the value, such as `%x` or `%r#1`."""
        op = value.op
        if not op:
            found = _NAME.match(self.text, self.offset(value.location)) if value.location else None
            return found[0] if found else None
        if not op.location:
            return None
        index = value.index
        for name, count in _RESULT.findall(self.text, *self.head(op)):
            if index < int(count or 1):
                return f"{name}#{index}" if count else str(name)
            index -= int(count or 1)
        return None

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Counting from 1, in the whole file."""
        line = bisect.bisect_right(self._line_starts, max(offset, 0)) - 1
        return line + self.parsed.first_line, max(offset, 0) - self._line_starts[line] + 1

    def is_marked_to_keep(self, op: Op) -> bool:
        """Whether the op has the attribute `copyelim.keep`, or `// copyelim: keep` on its lines or just above.

        Of the lines of a function or a module, only the first counts.
        """
        if "copyelim.keep" in op.raw and "copyelim.keep" in op.attrs:
            return True
        if not self._has_keep_comments or not self.is_written(op):
            return False
        line = self.line_start(self.head(op)[0])
        above = self.line_start(max(line - 1, 0))
        start = above if self.text[above:line].lstrip().startswith("//") else line
        stop = self.text.find(
            "\n", self.head(op)[1] if "sym_name" in op.attrs or op.name == "builtin.module" else self.end(op)
        )
        tokens = _STRING_OR_COMMENT.findall(self.text, start, stop if stop >= 0 else len(self.text))
        return any(map(_KEEP.match, tokens))

    @functools.cached_property
    def has_locations(self) -> bool:
        return " loc(" in self.text

    @functools.cached_property
    def _has_keep_comments(self) -> bool:
        return "copyelim:" in self.text

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def _owner_offset(self, block: Block) -> int:
        return self.head(block.written_in)[1] if block.written_in.location else -1

    def _trim(self, start: int, stop: int) -> int:
        while stop > start and self.text[stop - 1].isspace():
            stop -= 1
        return stop

    def _scan(self, op: Op, start: int, limit: int) -> tuple[int, int]:
        depth, end, code = 0, start, start
        for token in _STRUCTURE.finditer(self.text, start, limit):
            mark = token[0][0]
            if mark == "/":
                trimmed = self._trim(code, token.start())
                end, code = trimmed if trimmed > code else end, token.end()
            elif mark == "{":
                depth += 1
            elif mark == "}" and depth:
                depth -= 1
            elif mark == "}" or (mark == "^" and not depth and not op.successors):
                limit = token.start()
                break
        trimmed = self._trim(code, limit)
        return trimmed if trimmed > code else end, limit
