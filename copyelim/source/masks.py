"""Hide from the bindings what they reject and the analysis need not understand.

A mask moves a name to an unregistered dialect, whose contents the parser takes as they are: `#dlti.map<...>` becomes
`#masked__dlti.map<...>`. It depends only on what it hides, and `unmask` undoes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from copyelim.source import scan
from copyelim.source.bindings import Bindings
from copyelim.source.draft import Draft, Edit
from copyelim.source.scan import Span

PREFIX = "masked__"
_DIALECT_SYMBOL = re.compile(r"[#!][A-Za-z_][\w$]*(?:\.[\w$.]+|(?=<))")
_ENUM = re.compile(r"(#\w+)(?:\.(\w+)<\s*(\w+)\s*>|<\s*(\w+)\s+(\w+)\s*>)")
_TYPED = re.compile(r"\s*:(?=\s*[\w!])")
_MEMREF = re.compile(r"memref\s*<(?:\s*(?:\d+|[?*])\s*x)*")
_QUOTED = re.compile(rf'memref<i8, "{PREFIX}(![^"]*)">|"{PREFIX}(#[^"]*)"')


def unmask(printed: str) -> str:
    if PREFIX not in printed:
        return printed
    printed = _QUOTED.sub(lambda found: (found[1] or found[2]).replace("\\22", '"').replace("\\\\", "\\"), printed)
    return printed.replace(PREFIX, "")


def mask_attributes(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Dialect attributes and types that the bindings reject, innermost first, since an outer one may have to stay."""
    yield from _Attributes(draft, bindings).repairs(Span(0, len(draft.code)))


class _Attributes:
    def __init__(self, draft: Draft, bindings: Bindings) -> None:
        self.draft, self.bindings = draft, bindings
        self.verdicts: dict[str, list[Edit]] = {}
        self.aliases = scan.aliases(draft)
        self.definitions: dict[str, str] = {}
        for alias, span in self.aliases.items():
            self.definitions[alias] = f"{alias} = {self.repaired(span, self.repairs(span))}\n"

    def repairs(self, span: Span) -> list[Edit]:
        code, index, found = self.draft.code, span.start, list[Edit]()
        while name := _DIALECT_SYMBOL.search(code, index, span.end):
            index = scan.close(code, name.end()) if code.startswith("<", name.end()) else name.end()
            whole = Span(name.start(), index)
            key = whole.of(self.draft.text)
            if key not in self.verdicts:
                self.verdicts[key] = _shifted(self.judge(whole, name.end()), -whole.start)
            found += _shifted(self.verdicts[key], whole.start)
        return found

    def judge(self, whole: Span, body: int) -> list[Edit]:
        if self.accepts(whole, []):
            return []
        # An enum's name has moved between `#gpu<dim x>` and `#gpu.dim<x>`.
        if enum := _ENUM.fullmatch(self.draft.code, *whole):
            other = f"{enum[1]}<{enum[2]} {enum[3]}>" if enum[2] else f"{enum[1]}.{enum[4]}<{enum[5]}>"
            if self.accepts(whole, [Edit(*whole, other)]):
                return [Edit(*whole, other)]
        inner = self.repairs(Span(body, whole.end))
        return inner if inner and self.accepts(whole, inner) else [Edit(whole.start + 1, whole.start + 1, PREFIX)]

    def accepts(self, span: Span, edits: list[Edit]) -> bool:
        value = self.repaired(span, edits)
        typed = _TYPED.match(self.draft.code, span.end)
        endings = ["", f" : {scan.type_at(self.draft.code, typed.end()).of(self.draft.text)}"] if typed else [""]
        return any(
            self.bindings.accepts(
                f'{self.prelude(value + ending)}"a.b"() {{c = {value}{ending}}} : () -> ()', complete=True
            )
            for ending in endings
        )

    def prelude(self, value: str) -> str:
        """The definitions of the aliases that `value` needs."""
        needed, pending = set[str](), [value]
        while pending:
            used = {alias for alias in scan.ALIAS_USE.findall(pending.pop()) if alias in self.definitions} - needed
            needed |= used
            pending += (self.definitions[alias] for alias in used)
        return "".join(self.definitions[alias] for alias in sorted(needed, key=self.aliases.__getitem__))

    def repaired(self, span: Span, edits: list[Edit]) -> str:
        return Draft(span.of(self.draft.text)).edited(_shifted(edits, -span.start)).text


def _shifted(edits: list[Edit], distance: int) -> list[Edit]:
    return [Edit(edit.start + distance, edit.end + distance, edit.text) for edit in edits]


def mask_memref_parts(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Opaque memory spaces and element types, where a memref cannot have them. They are quoted in a string."""
    code, text = draft.code, draft.text
    verdicts: dict[str, bool] = {}

    def is_rejected(span: Span, template: str) -> bool:
        if not _DIALECT_SYMBOL.match(code, span.start):
            return False
        key = span.of(text)
        if key not in verdicts:
            probe = '"a.b"() : () -> '
            opaque = not bindings.has_dialect(re.split(r"[.<]", key[1:])[0])
            verdicts[key] = opaque and not bindings.accepts(probe + template.format(key))
        return verdicts[key]

    elements = set()
    for found in _MEMREF.finditer(code):
        brackets = scan.expect_group(code, found.start() + len("memref"), "<")
        if re.compile("[#!]").search(code, *brackets):
            element, *others = scan.items(code, Span(found.end(), brackets.end - 1)) or [brackets]
            if is_rejected(definition := scan.resolve(draft, element), "memref<{}>"):
                elements.add(definition.of(text))
            if others and is_rejected(definition := scan.resolve(draft, others[-1]), "memref<i8, {}>"):
                yield Edit(*others[-1], quoted(definition.of(text)))
    # Values of such a type are loaded and stored, so it must change everywhere.
    for element_type in elements:
        for found in re.finditer(rf"{re.escape(element_type)}(?![\w$.<])", text):
            if code[found.start()] == "!":
                yield Edit(*found.span(), f"memref<i8, {quoted(element_type)}>")


def quoted(text: str) -> str:
    """`text` as a string attribute."""
    return '"' + PREFIX + " ".join(text.split()).replace("\\", "\\\\").replace('"', "\\22") + '"'
