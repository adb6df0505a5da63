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
from copyelim.source.scan import Site, Span

PREFIX = "masked__"
_DIALECT_SYMBOL = re.compile(r"[#!][A-Za-z_][\w$]*(?:\.[\w$.]+|(?=<))")
_GENERIC_NAME = re.compile(r'"(\w+\.[\w$.]+)"\s*\(')
_CUSTOM_NAME = re.compile(r'(?<![\w$.%@^#!"])[A-Za-z_]\w*\.[\w$.]+(?=\s*(?:\{|(?:ins|outs)\s*\())')
_MEMREF = re.compile(r"memref\s*<(?:\s*(?:\d+|[?*])\s*x)*")
_QUOTED = re.compile(rf'memref<i8, "{PREFIX}(![^"]*)">|"{PREFIX}(#[^"]*)"')


def unmask(printed: str) -> str:
    if PREFIX not in printed:
        return printed
    printed = _QUOTED.sub(lambda found: (found[1] or found[2]).replace("\\22", '"').replace("\\\\", "\\"), printed)
    return printed.replace(PREFIX, "")


def mask_generic_ops(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Ops in generic form that this version of their dialect lacks."""
    for name in set(_GENERIC_NAME.findall(draft.code)):
        if bindings.has_dialect(name.partition(".")[0]) and not bindings.has_op(name):
            yield from (site.renamed(PREFIX + name) for site in scan.sites(draft, name) if site.generic)


def mask_structured_ops(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Unknown ops written as `name {attributes} ins(...) outs(...) {region} -> types`."""
    for name in set(_CUSTOM_NAME.findall(draft.code)):
        if not bindings.has_op(name):
            for site in scan.sites(draft, name):
                known = bindings.has_dialect(name.partition(".")[0])
                yield from as_generic(site, PREFIX + name if known else name)


def as_generic(site: Site, name: str) -> Iterator[Edit]:
    """An op in `ins(...) outs(...)` syntax, in generic form. Any region stays where it is."""
    text, code = site.draft.text, site.draft.code
    leading = scan.group(code, site.end, "{")
    ins = scan.operands(code, leading.end if leading else site.end, "ins")
    outs = scan.operands(code, ins.span.end, "outs")
    if site.generic or not (ins.values or outs.values):
        return
    dictionaries, index, region = [leading], outs.span.end, None
    while braces := scan.group(code, _after_keyword(code, index), "{"):
        if not region and _is_region(code, braces):
            region = braces
        else:
            dictionaries.append(braces)
        index = braces.end
    arrow = scan.after(code, index, "->") or scan.after(code, index, ":")
    results, end = scan.types_at(code, arrow) if arrow else ([], index)

    def listed(spans: list[Span]) -> str:
        return ", ".join(span.of(text) for span in spans)

    attributes = listed([item for braces in dictionaries if braces for item in scan.items(code, braces.inside)])
    head = f'"{name}"({listed(ins.values + outs.values)})'
    tail = f" {{{attributes}}} : ({listed(ins.types + outs.types)}) -> ({listed(results)})"
    if region:
        yield Edit(site.start, region.start, f"{head} (")
        yield Edit(region.end, end, f"){tail}", site.start)
    else:
        yield Edit(site.start, end, head + tail)


def _after_keyword(code: str, index: int) -> int:
    keyword = scan.after(code, index, "attrs")
    return (keyword and scan.after(code, keyword, "=")) or scan.after(code, index, "attributes") or index


def _is_region(code: str, braces: Span) -> bool:
    return re.compile(r'\{\s*(?:[\^%]|"[^"]*"\s*\(|[\w.]+\s+%|[\w.]+\.yield\b)').match(code, braces.start) is not None


def mask_attributes(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Dialect attributes and types that the bindings reject, innermost first, since an outer one may have to stay."""
    for index in _Attributes(draft, bindings).rejected(Span(0, len(draft.code))):
        yield Edit(index, index, PREFIX)


class _Attributes:
    def __init__(self, draft: Draft, bindings: Bindings) -> None:
        self.draft, self.bindings = draft, bindings
        self.verdicts: dict[str, list[int]] = {}
        self.aliases = scan.aliases(draft)
        self.definitions: dict[str, str] = {}
        for alias, span in self.aliases.items():
            self.definitions[alias] = f"{alias} = {self.masked(span, self.rejected(span))}\n"

    def rejected(self, span: Span) -> list[int]:
        """The indices in `span` where the prefix belongs."""
        code, index, found = self.draft.code, span.start, list[int]()
        while name := _DIALECT_SYMBOL.search(code, index, span.end):
            index = scan.close(code, name.end()) if code.startswith("<", name.end()) else name.end()
            whole = Span(name.start(), index)
            key = whole.of(self.draft.text)
            if key not in self.verdicts:
                self.verdicts[key] = [place - whole.start for place in self.judge(whole, name.end())]
            found += (whole.start + place for place in self.verdicts[key])
        return found

    def judge(self, whole: Span, body: int) -> list[int]:
        if self.accepts(whole, []):
            return []
        inner = self.rejected(Span(body, whole.end))
        return inner if inner and self.accepts(whole, inner) else [whole.start + 1]

    def accepts(self, span: Span, prefixes: list[int]) -> bool:
        value = self.masked(span, prefixes)
        typed = re.compile(r"\s*:(?=\s*[\w!])").match(self.draft.code, span.end)
        endings = ["", f" : {scan.type_at(self.draft.code, typed.end()).of(self.draft.text)}"] if typed else [""]
        return any(
            self.bindings.accepts(f'{self.prelude(value + ending)}"a.b"() {{c = {value}{ending}}} : () -> ()')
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

    def masked(self, span: Span, prefixes: list[int]) -> str:
        bounds = [span.start, *prefixes, span.end]
        return PREFIX.join(self.draft.text[start:end] for start, end in zip(bounds, bounds[1:], strict=False))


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
                yield Edit(*others[-1], _quoted(definition.of(text)))
    # Values of such a type are loaded and stored, so it must change everywhere.
    for element_type in elements:
        for found in re.finditer(rf"{re.escape(element_type)}(?![\w$.<])", text):
            if code[found.start()] == "!":
                yield Edit(*found.span(), f"memref<i8, {_quoted(element_type)}>")


def _quoted(text: str) -> str:
    return '"' + PREFIX + " ".join(text.split()).replace("\\", "\\\\").replace('"', "\\22") + '"'
