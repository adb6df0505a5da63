"""Respellings of ops outside linalg. Each leaves alone an op that is not in the spelling it replaces."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from copyelim.source import scan
from copyelim.source.draft import Edit
from copyelim.source.masks import PREFIX
from copyelim.source.scan import Site, Span

Respell = Callable[[Site], Iterator[Edit]]

_HEAD_MARK = re.compile(r"[:{(\[<}]|%[\w$.-]+\s*=")
_TYPED_VALUE = re.compile(r"(.*?)\s*:\s*\w+", re.S)


def rename(name: str) -> Respell:
    """Give an op another name."""

    def respell(site: Site) -> Iterator[Edit]:
        yield site.renamed(name)

    return respell


def rename_dialect(dialect: str) -> Respell:
    """Move an op or a type to another dialect."""

    def respell(site: Site) -> Iterator[Edit]:
        yield site.renamed(re.sub(r"\w+", dialect, site.name, count=1))

    return respell


def head_end(site: Site) -> int:
    """Where the operands of an op in custom syntax end: at its attribute dictionary, or at the colon."""
    code, index = site.draft.code, site.end
    while (mark := _HEAD_MARK.search(code, index)) and mark[0] in "([<":
        index = scan.close(code, mark.start())
    return mark.start() if mark else index


def global_end(site: Site) -> int:
    """Where the type or the initial value of a `memref.global` ends."""
    code = site.draft.code
    end = scan.type_at(code, scan.expect(code, head_end(site), ":")).end
    value = scan.after(code, end, "=")
    return scan.type_at(code, value).end if value else end


def out_of_dictionary(templates: dict[str, str], find: Callable[[Site], int] = head_end) -> Respell:
    """Move inherent attributes from the dictionary to just before it. `{}` in a template is the value."""

    def respell(site: Site) -> Iterator[Edit]:
        text, code = site.draft.text, site.draft.code
        braces = None if site.generic else scan.group(code, find(site), "{")
        entries = scan.entries(code, braces) if braces else {}
        if braces and entries.keys() & templates:
            values = {key: _untyped(entries[key][1].of(text)) for key in templates if key in entries}
            moved = " ".join(templates[key].format(value) for key, value in values.items())
            kept = ", ".join(entry.of(text) for key, (entry, _) in entries.items() if key not in templates)
            yield Edit(*braces, f" {moved} {{{kept}}}" if kept else f" {moved}")

    return respell


def _untyped(value: str) -> str:
    typed = _TYPED_VALUE.fullmatch(value)
    return typed[1] if typed else value


def _signature(site: Site) -> tuple[Span, Span | None]:
    """The types in `: first` or `: first to second`."""
    code, index = site.draft.code, head_end(site)
    braces = scan.group(code, index, "{")
    first = scan.type_at(code, scan.expect(code, braces.end if braces else index, ":"))
    keyword = re.compile(r"\s*to\b").match(code, first.end)
    return first, scan.type_at(code, keyword.end()) if keyword else None


def add_tensor_type(site: Site) -> Iterator[Edit]:
    """`to_tensor %m : memref` and `to_memref %t : memref` came to name the tensor type too."""
    if site.generic:
        return
    memref, second = _signature(site)
    if not second:
        written = scan.resolve(site.draft, memref)
        dimensions = re.compile(r"memref\s*<((?:\s*(?:\d+|[?*])\s*x)*)").match(site.draft.code, written.start)
        if dimensions:
            tensor = f"tensor<{dimensions[1]}{scan.type_at(site.draft.code, dimensions.end()).of(site.draft.text)}>"
            to_tensor = site.name.endswith("to_tensor")
            yield site.insert(memref.end, f" to {tensor}") if to_tensor else site.insert(memref.start, f"{tensor} to ")


def drop_tensor_type(site: Site) -> Iterator[Edit]:
    if not site.generic:
        first, second = _signature(site)
        if second:
            to_tensor = site.name.endswith("to_tensor")
            yield Edit(first.end, second.end, "") if to_tensor else Edit(first.start, second.start, "")


def add_alignment_result(site: Site) -> Iterator[Edit]:
    """Give `memref.assume_alignment` its result. Custom syntax needs nothing, since a result may go unnamed."""
    if site.generic:
        op = scan.generic_op(site)
        if not op.result_types.of(site.draft.code).strip("() "):
            yield Edit(*op.result_types, op.operand_types.of(site.draft.text))


def mask_alignment_result(site: Site) -> Iterator[Edit]:
    """Hide a `memref.assume_alignment` that has a result from bindings in which it has none."""
    text, code = site.draft.text, site.draft.code
    if not code[max(0, site.start - 80) : site.start].rstrip().endswith("="):
        return
    if site.generic:
        yield site.renamed(PREFIX + site.name)
    elif found := re.compile(r"\s*(%[^\s,]+)\s*,\s*(\d+)\s*:").match(code, site.end):
        type_ = scan.type_at(code, found.end())
        signature = f"({type_.of(text)}) -> {type_.of(text)}"
        yield Edit(
            site.start, type_.end, f'"{PREFIX}{site.name}"({found[1]}) {{alignment = {found[2]} : i32}} : {signature}'
        )


def export_count_region(site: Site) -> Iterator[Edit]:
    """`export ... attributes {...} { ^bb0(args): ... }` became `export ... count(args) -> (...) {...} attributes {...}`."""
    text, code = site.draft.text, site.draft.code
    keyword = None if site.generic else re.compile(r"[^{}]*?\blayout\s*(?=\()").match(code, site.end)
    if not keyword:
        return
    index = scan.close(code, keyword.end())
    attributes_at = scan.after(code, index, "attributes")
    attributes = scan.expect_group(code, attributes_at, "{") if attributes_at else None
    region = scan.group(code, attributes.end if attributes else index, "{")
    label = region and re.compile(r"\{\s*\^[\w$.-]+\s*(?=\()").match(code, region.start)
    if region and label:
        arguments_end = scan.close(code, label.end())
        yield Edit(index, label.end(), " count", site.start)
        yield Edit(arguments_end, scan.expect(code, arguments_end, ":"), " -> (index, index, index) {", site.start)
        if attributes:
            yield site.insert(region.end, f" attributes {attributes.of(text)}")
