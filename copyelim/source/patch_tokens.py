"""Substitute value and type tokens in the text of one op."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator

from copyelim.ir.edit import Written
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import closing, integers, parse_attributes
from copyelim.source.spans import STRING_OR_COMMENT, Spans

Edit = tuple[int, int, str]
"""Replace `text[start:stop]`."""

_VALUE = re.compile(rf"{STRING_OR_COMMENT}|(%[\w$.-]+)(?:\s*#(\d+))?")
_TYPE = re.compile(rf"{STRING_OR_COMMENT}|(?<![\w%.$-])(memref|tensor)\s*<|(![\w$.-]+)")
_ALIAS = re.compile(r"(![\w$.-]+)\s*=\s*(memref|tensor|\(|![\w$.-]+)")
_IMPLIED_RESULTS = ("linalg.broadcast", "linalg.map", "linalg.reduce", "linalg.transpose")
"""Their custom syntax leaves out the results' types, which are those of `outs`."""


class Tokens:
    """Finds the edits that turn an op's written text into what the op is now."""

    def __init__(self, spans: Spans, name: Callable[[Value], str]) -> None:
        self.spans = spans
        self.text = spans.text
        self.name = name

    def edits(self, op: Op, written: Written) -> list[Edit]:
        parts = self._own_text(written.op)
        return [
            *self._values(op, written, parts),
            *self._types(op, written, parts),
            *self._alignment(op, written, parts),
        ]

    def argument_type(self, argument: Value) -> Edit:
        start = self.spans.offset(argument.location)
        start, stop = next(self._type_tokens([(start, len(self.text))], "memref"))
        return start, stop, self.spans.parsed.spell(argument.type)

    def _own_text(self, op: Op) -> list[tuple[int, int]]:
        """The op's text from its name on, without the ops nested in it."""
        parts, start = [], self.spans.head(op)[1]
        for block in op.blocks():
            if inner := self.spans.written_ops(block):
                parts.append((start, self.spans.head(inner[0])[0]))
                start = self.spans.end(inner[-1])
        return [*parts, (start, self.spans.end(op))]

    def _values(self, op: Op, written: Written, parts: list[tuple[int, int]]) -> Iterator[Edit]:
        wanted: dict[str, list[str]] = {}
        for old, new in zip(written.operands, op.operands, strict=True):
            wanted.setdefault(self.spans.name(old) or "", []).append(self.name(new))
        changed = {_plain(old): new for old, new in wanted.items() if any(name != old for name in new)}
        for part in parts if changed else ():
            for token in _VALUE.finditer(self.text, *part):
                if token[1] and (names := changed.get(_plain(f"{token[1]}#{token[2] or 0}"))):
                    # Operands that hold the same value are written in their own order.
                    yield token.start(), token.end(), names.pop(0) if len(names) > 1 else names[0]

    def _types(self, op: Op, written: Written, parts: list[tuple[int, int]]) -> Iterator[Edit]:
        pairs = list(zip(written.types, (value.type for value in (*op.operands, *op.results)), strict=True))
        is_changed = any(old != new for old, new in pairs)
        for start, stop in self._type_tokens(parts, "(") if is_changed else ():  # An alias for all of its types.
            lists = (", ".join(self.spans.parsed.spell(v.type) for v in values) for values in (op.operands, op.results))
            yield start, stop, "({}) -> ({})".format(*lists)
            return
        for kind in sorted({old.partition("<")[0] for old, new in pairs if old != new}):
            slots = [pair for pair in pairs if pair[0].startswith(f"{kind}<")]
            tokens = list(self._type_tokens(parts, kind))
            if op.name in _IMPLIED_RESULTS and op.results and len(tokens) < len(slots):
                del slots[-len(op.results) :]
            # Types in attributes come first. Where a type is written once for several values, they all have it.
            for (start, stop), (old, new) in zip(reversed(tokens), reversed(slots), strict=False):
                if old != new:
                    yield start, stop, self.spans.parsed.spell(new)

    def _type_tokens(self, parts: list[tuple[int, int]], kind: str) -> Iterator[tuple[int, int]]:
        for start, stop in parts:
            while token := _TYPE.search(self.text, start, stop):
                start = closing(self.text, token.start()) if token[1] else token.end()
                if kind == (token[1] or (token[2] and self._aliases.get(token[2]))):
                    yield token.start(), start

    @functools.cached_property
    def _aliases(self) -> dict[str, str]:
        kinds: dict[str, str] = {}
        for alias, meaning in _ALIAS.findall(self.spans.parsed.written.code):
            kinds[alias] = kinds.get(meaning, meaning)
        return kinds

    def _alignment(self, op: Op, written: Written, parts: list[tuple[int, int]]) -> Iterator[Edit]:
        alignment = op.attrs.get("alignment") if op.raw != written.raw else None
        if not alignment or alignment == parse_attributes(written.raw).get("alignment"):
            return
        start, stop = parts[0]
        stop = next(self._type_tokens(parts, "memref"), (stop,))[0]
        number = integers(alignment)[0]
        own = self.text[start:stop]
        if present := re.search(r"\balignment\s*=\s*(\w+)", own):
            yield start + present.start(1), start + present.end(1), str(number)
        elif "{" in own and (own[0] == '"' or not self._alignment_is_keyword):
            at = start + own.index("{") + 1
            yield at, at, f"alignment = {number} : i64, "
        elif operands := re.search(r"\)(\s*\[[^\]]*\])?", own):
            at = start + operands.end()
            yield at, at, self.alignment_clause(op)

    def alignment_clause(self, op: Op) -> str:
        """An allocation's alignment, as the user's version of MLIR writes it after the operands."""
        if "alignment" not in op.attrs:
            return ""
        clause = f"alignment = {integers(op.attrs['alignment'])[0]}"
        return f" {clause}" if self._alignment_is_keyword else f" {{{clause} : i64}}"

    @functools.cached_property
    def _alignment_is_keyword(self) -> bool:
        return bool(
            re.search(r"memref\.alloca?\s*\([^)]*\)\s*(\[[^\]]*\]\s*)?alignment", self.spans.parsed.written.code)
        )


def _plain(name: str) -> str:
    """`%x#0` and `%x` are the same value."""
    return name.removesuffix("#0")
