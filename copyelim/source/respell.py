"""Respellings of upstream ops outside linalg. Each leaves alone an op that is not in the spelling it replaces."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator

from copyelim.source import opaque, scan, sites
from copyelim.source.draft import Draft, Edit
from copyelim.source.scan import Span
from copyelim.source.sites import Site

Respell = Callable[[Site], Iterator[Edit]]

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


def global_end(site: Site) -> int:
    """Where the type or the initial value of a `memref.global` ends."""
    code = site.draft.code
    end = scan.type_at(code, scan.expect(code, sites.head_end(site), ":")).end
    value = scan.after(code, end, "=")
    return scan.type_at(code, value).end if value else end


def out_of_dictionary(templates: dict[str, str], find: Callable[[Site], int] = sites.head_end) -> Respell:
    """Move inherent attributes from the dictionary to just before it. `{}` in a template is the value."""

    @functools.lru_cache(maxsize=256)  # Thousands of ops have the same dictionary.
    def rearranged(dictionary: str) -> str | None:
        entries = scan.entries(Draft(dictionary).code, Span(0, len(dictionary)))
        moved = [templates[key].format(_untyped(entries[key][1].of(dictionary))) for key in templates if key in entries]
        kept = ", ".join(entry.of(dictionary) for key, (entry, _) in entries.items() if key not in templates)
        return f" {' '.join(moved)} {{{kept}}}" if moved else None

    def respell(site: Site) -> Iterator[Edit]:
        code = site.draft.code
        braces = None if site.generic else scan.group(code, find(site), "{")
        if braces and (replacement := rearranged(braces.of(site.draft.text))):
            yield Edit(*braces, replacement)

    return respell


def into_dictionary(types: dict[str, str]) -> Respell:
    """Move `key = value` and `key(value)` into the dictionary. `types` holds what follows each key's value there."""
    clause = re.compile(rf"(?<![\w$.%@-])({'|'.join(types)})\s*(?:=\s*(\w+)|\(\s*(\w+)\s*\))\s*")

    def respell(site: Site) -> Iterator[Edit]:
        if site.generic:
            return
        code = site.draft.code
        end = global_end(site) if site.name == "memref.global" else sites.head_end(site)
        found = list(clause.finditer(code, site.end, end))
        if trailing := clause.match(code, scan.skip(code, end)):
            found, end = [trailing], trailing.end()
        if found:
            moved = ", ".join(f"{one[1]} = {one[2] or one[3]}{types[one[1]]}" for one in found)
            opened = scan.after(code, end, "{")
            yield Edit(found[0].start(), opened or end, f"{{{moved}, " if opened else f"{{{moved}}} ")

    return respell


def into_properties(*keys: str, **defaults: Callable[[Site, int], str]) -> Respell:
    """Move inherent attributes from the dictionary to a `<{...}>` just before it.

    `defaults` gives those that older text lacks, from the op and the end of its dictionary.
    """

    def respell(site: Site) -> Iterator[Edit]:
        text, code = site.draft.text, site.draft.code
        for braces in () if site.generic else sites.dictionaries(site):
            moved, kept = list[str](), list[str]()
            entries = scan.entries(code, braces)
            for key, (entry, _) in entries.items():
                (moved if key in keys else kept).append(entry.of(text))
            if moved:
                moved += [f"{key} = {value(site, braces.end)}" for key, value in defaults.items() if key not in entries]
                yield Edit(*braces, f"<{{{', '.join(moved)}}}> {{{', '.join(kept)}}}")

    return respell


def _untyped(value: str) -> str:
    typed = _TYPED_VALUE.fullmatch(value)
    return typed[1] if typed else value


def _signature(site: Site) -> tuple[Span, Span | None]:
    """The types in `: first` or `: first to second`."""
    code = site.draft.code
    first = scan.type_at(code, sites.colon(site))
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
        op = sites.generic_op(site)
        if not op.result_types.of(site.draft.code).strip("() "):
            yield Edit(*op.result_types, op.operand_types.of(site.draft.text))


def hide_alignment_result(site: Site) -> Iterator[Edit]:
    """Hide a `memref.assume_alignment` that has a result from bindings in which it has none."""
    if site.draft.code[max(0, site.start - 80) : site.start].rstrip().endswith("="):
        yield from hide_same_types(site)


def hide_same_types(site: Site) -> Iterator[Edit]:
    """Hide an op whose results have the types of its operands."""
    return opaque.hide(site, lambda types: (types, types))


def splat_as_broadcast(site: Site) -> Iterator[Edit]:
    yield site.renamed("vector.broadcast")
    if not site.generic:
        vector = scan.type_at(site.draft.code, sites.colon(site))
        yield site.insert(vector.start, f"{_vector_element(site, vector)} to ")


def element_as_position(site: Site) -> Iterator[Edit]:
    """`vector.extractelement` and `insertelement`. Their successors take no position but an `index`."""
    if site.generic:
        return
    code, inserts = site.draft.code, "insert" in site.name
    colon = sites.colon(site)
    vector = scan.type_at(code, colon)
    element = _vector_element(site, vector)
    typed = re.compile(r":\s*(\w+)\s*(?=\])").search(code, site.end, colon)
    if typed and typed[1] != "index":
        whole = vector.of(site.draft.text)
        types = ([element, whole, typed[1]], [whole]) if inserts else ([whole, typed[1]], [element])
        yield from opaque.hide(site, lambda _: types)
        return
    yield site.renamed(site.name.removesuffix("element"))
    if typed:
        yield Edit(*typed.span(), "")
    yield site.insert(vector.start, f"{element} {'into' if inserts else 'from'} ")


def _vector_element(site: Site, vector: Span) -> str:
    found = re.compile(r"vector\s*<(?:\s*\[?\d+\]?\s*x)*").match(
        site.draft.code, scan.resolve(site.draft, vector).start
    )
    if not found:
        raise scan.Malformed
    return scan.type_at(site.draft.code, found.end()).of(site.draft.text)


def lists_as_arrays(site: Site) -> Iterator[Edit]:
    """In generic form, a property `[1, 2]` became `array<i64: 1, 2>`."""
    code = site.draft.code
    if site.generic and (properties := sites.generic_op(site).properties):
        for _, value in scan.entries(code, properties).values():
            if code.startswith("[", value.start):
                numbers = value.inside.of(code).strip()
                yield Edit(*value, f"array<i64: {numbers}>" if numbers else "array<i64>")


def add_static_basis(site: Site) -> Iterator[Edit]:
    """In generic form, `affine.delinearize_index` came to mark its dynamic sizes."""
    if site.generic and not (op := sites.generic_op(site)).properties:
        dynamic = ", ".join([str(-(2**63))] * (site.draft.code.count("%", *op.operands) - 1))
        yield site.insert(op.operands.end, f" <{{static_basis = array<i64: {dynamic}>}}>")


def substitute(pattern: str, replacement: str) -> Respell:
    """Replace what directly follows the op's name, if it matches."""

    def respell(site: Site) -> Iterator[Edit]:
        if found := re.compile(pattern).match(site.draft.code, site.end):
            written = re.compile(pattern).match(site.draft.text, site.end) or found
            yield Edit(*found.span(), written.expand(replacement), site.start)

    return respell
