"""Put ops that the bindings cannot parse in generic form, under a name that they do not know."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator

from copyelim.source import scan, sites
from copyelim.source.bindings import Bindings
from copyelim.source.draft import Draft, Edit
from copyelim.source.masks import PREFIX, quoted
from copyelim.source.scan import Malformed, Span
from copyelim.source.sites import Site

_GENERIC_NAME = re.compile(r'"([^"\s]+)"\s*\(')
_CUSTOM_NAME = re.compile(r'(?<![\w$.%@^#!"])[A-Za-z_]\w*\.[\w$.]+')
# Keywords with constant arguments, such as `dimension(1)`, `"name"` or `permutation = [1, 0]`.
_CLAUSE = re.compile(
    r'\s*(?!(?:ins|outs|return|call|module)\b)(?:[A-Za-z_]\w*(?![\w.$])(?:\s*=)?|"[^"]*"(?!\s*\()|\d+|#[\w.]+)'
)
_KEYWORD = re.compile(r"\b(?:ins|outs)\s*\(")
_TYPE_SEPARATOR = re.compile(r"\s*(?:,|->|to\b|into\b|from\b)")
_YIELD = re.compile(
    r'(?<![\w$.%@^#!])(?:"(\w+\.(?:yield|terminator))"\s*\(|(\w+\.yield)\b([^:{}]*)(?::([^{}]*))?)(?=[^{}]*$)'
)


def mask_generic_ops(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Ops in generic form that this version of their dialect lacks."""
    for name in set(_GENERIC_NAME.findall(draft.code)):
        if bindings.has_dialect(name.partition(".")[0]) and not bindings.has_op(name):
            for site in sites.find(draft, name):
                if site.generic:
                    yield from hide_generic(site)


def mask_structured_ops(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Unknown ops in `ins(...) outs(...)` syntax."""
    for name in set(_CUSTOM_NAME.findall(draft.code)):
        if not bindings.has_op(name):
            with contextlib.suppress(Malformed):
                for site in sites.find(draft, name):
                    yield from hide_structured(site, PREFIX if bindings.has_dialect(name.partition(".")[0]) else "")


def open_scopes(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """Give an empty second region to each unregistered op whose only region names a symbol.

    MLIR takes an unregistered op with one region for a symbol table that it cannot look into. Verifiers then fail to
    find the symbols around it, and that of `gpu.launch_func` crashes.
    """
    code = draft.code
    for name in sorted(set(_GENERIC_NAME.findall(code))) if "@" in code else ():
        for site in () if bindings.has_dialect(name.partition(".")[0]) else sites.find(draft, name):
            with contextlib.suppress(Malformed):
                regions = sites.regions(site) if site.generic else None
                if regions and len(scan.items(code, regions.inside)) == 1 and code.find("@", *regions) >= 0:
                    yield site.insert(regions.end - 1, ", {}")


def hide_generic(site: Site) -> Iterator[Edit]:
    yield site.renamed(PREFIX + site.name)
    with contextlib.suppress(Malformed):
        if regions := sites.generic_op(site).regions:
            for region in scan.items(site.draft.code, regions.inside):
                yield from _hide_yield(site.draft, region)


def hide_structured(site: Site, prefix: str = PREFIX) -> Iterator[Edit]:
    """`name ins(...) outs(...) {region} -> types`, with attributes and constant clauses anywhere among these."""
    text, code = site.draft.text, site.draft.code
    if site.generic:
        return
    index, values, types = site.end, list[Span](), list[Span]()
    attributes, clauses, region = list[Span](), list[Span](), None
    while True:
        start = scan.skip(code, index)
        if listed := _operand_list(code, start):
            values, types, index = values + listed.values, types + listed.types, listed.span.end
        elif code.startswith("{", start):
            braces = Span(start, index := scan.close(code, start))
            if sites.is_region(code, braces) and not region:
                region = braces
            else:
                attributes += scan.items(code, braces.inside)
        elif code.startswith(("(", "[", "<"), start):
            clauses.append(Span(start, index := scan.close(code, start)))
        elif clause := _CLAUSE.match(code, index):
            clauses.append(Span(start, index := clause.end()))
        else:
            break
    if not values or not _KEYWORD.search(code, site.end, index):
        return
    if any("%" in clause.of(code) for clause in clauses + attributes):
        return
    arrow = scan.after(code, index, "->") or scan.after(code, index, ":")
    results, end = scan.types_at(code, arrow) if arrow else ([], index)
    entries = [entry.of(text) for entry in attributes]
    if clauses:
        entries.append(f"{PREFIX}syntax = {quoted(' '.join(clause.of(text) for clause in clauses))}")
    head = f'"{prefix}{site.name}"({_listed(text, values)})'
    tail = f" {{{', '.join(entries)}}} : ({_listed(text, types)}) -> ({_listed(text, results)})"
    if region:
        yield Edit(site.start, region.start, f"{head} (")
        yield from _hide_yield(site.draft, region)
        yield Edit(region.end, end, f"){tail}", site.start)
    else:
        yield Edit(site.start, end, head + tail)


def _operand_list(code: str, start: int) -> sites.Operands | None:
    keyword = next((word for word in ("ins", "outs") if code.startswith(word, start)), "")
    if not keyword and not (code.startswith("(", start) and scan.after(code, start + 1, "%")):
        return None
    found = sites.operands(code, start, keyword)
    return found if found.span.end > start else None


def _hide_yield(draft: Draft, region: Span) -> Iterator[Edit]:
    """A terminator such as `linalg.yield` verifies that it is inside an op of its own dialect."""
    if found := _YIELD.search(draft.code, region.start + 1, region.end - 1):
        if found[1]:
            yield Edit(found.start(), found.end(1), f'"{PREFIX}{found[1]}')
        else:
            types = Span(*found.span(4)).of(draft.text) if found[4] else ""
            yield Edit(*found.span(), f'"{PREFIX}{found[2]}"({found[3]}) : ({types}\n) -> () ')


def _listed(text: str, spans: list[Span]) -> str:
    return ", ".join(span.of(text) for span in spans)


Signature = Callable[[list[str]], tuple[list[str], list[str]]]


def hide(site: Site, signature: Signature | None = None, name: str | None = None) -> Iterator[Edit]:
    """An op without regions. `signature` gives the operand and result types from the types after the colon.

    Without it, they must be written as `operands -> results`.
    """
    text, code = site.draft.text, site.draft.code
    if site.generic:
        yield site.renamed(name or PREFIX + site.name)
        return
    colon = sites.colon(site)
    values = scan.VALUE_USE.findall(code, site.end, colon)
    if signature:
        written = [scan.type_at(code, colon)]
        while separator := _TYPE_SEPARATOR.match(code, written[-1].end):
            written.append(scan.type_at(code, separator.end()))
        (operands, results), end = signature([span.of(text) for span in written]), written[-1].end
    else:
        before, arrow = scan.types_at(code, colon)
        after, end = scan.types_at(code, scan.expect(code, arrow, "->"))
        operands, results = [span.of(text) for span in before], [span.of(text) for span in after]
    if (sizes := scan.group(code, end, "{")) and scan.after(code, sizes.start + 1, "%"):  # IREE's dynamic sizes.
        dynamic = scan.VALUE_USE.findall(code, *sizes)
        values, operands, end = values + dynamic, operands + ["index"] * len(dynamic), sizes.end
    if len(values) == len(operands):
        syntax = quoted(scan.VALUE_USE.sub("", text[site.end : colon - 1]))
        types = f"({', '.join(operands)}) -> ({', '.join(results)})"
        head = f'"{name or PREFIX + site.name}"({", ".join(values)})'
        yield Edit(site.start, end, f"{head} {{{PREFIX}syntax = {syntax}}} : {types}")
