"""Respellings of IREE's ops, and of the AMD GPU ops that it generates."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from copyelim.source import opaque, scan, sites
from copyelim.source.draft import Edit
from copyelim.source.sites import Site

_LAYOUT = re.compile(r"[^{}]*?\blayout\s*(?=\()")
_LABEL = re.compile(r"\{\s*\^[\w$.-]+\s*(?=\()")
_OPERANDS = re.compile(r"(?:\s*%[\w$.#-]+(?:\s*,\s*%[\w$.#-]+)*(?![\w$.#-]|\s*[=:,]))?")
_STRIDES = re.compile(r"strided<\[([^\]]*)\]>")


def mma_semantics(site: Site, end: int) -> str:
    """What an `inner_tiled` meant before it had to say so: on vectors, it is distributed over threads."""
    on_vectors = re.compile(r"\s*:\s*vector\b").match(site.draft.code, end)
    return f"#iree_gpu.mma_semantics<distributed = {'true' if on_vectors else 'false'}, opaque = true>"


def export_regions(site: Site) -> Iterator[Edit]:
    """`attributes {...} { ^bb0(args): ... }` on an export became `count(args) -> (...) {...} attributes {...}`."""
    text, code = site.draft.text, site.draft.code
    layout = None if site.generic else _LAYOUT.match(code, site.end)
    if not layout:
        return
    index = scan.close(code, layout.end())
    keyword = scan.after(code, index, "attributes")
    attributes = scan.expect_group(code, keyword, "{") if keyword else None
    region = scan.group(code, attributes.end if attributes else index, "{")
    if region and (label := _LABEL.match(code, region.start)):
        arguments_end = scan.close(code, label.end())
        yield Edit(index, label.end(), " count", site.start)
        yield Edit(arguments_end, scan.expect(code, arguments_end, ":"), " -> (index, index, index) {", site.start)
        if attributes:
            yield site.insert(region.end, f" attributes {attributes.of(text)}")


def parenthesize_operands(site: Site) -> Iterator[Edit]:
    code = site.draft.code
    if not site.generic and not scan.after(code, site.end, "(") and (found := _OPERANDS.match(code, site.end)):
        yield Edit(*found.span(), f"({found[0]})", site.start)


def hide_sort_in_place(site: Site) -> Iterator[Edit]:
    """A sort without `ins` has no counterpart with the same operands."""
    code = site.draft.code
    if site.generic:
        op = sites.generic_op(site)
        if op.properties and re.search(r"array<i32:\s*0\s*,", op.properties.of(code)):
            yield from opaque.hide_generic(site)
    elif (first := re.compile(r"\b(ins|outs)\s*\(").search(code, site.end)) and first[1] == "outs":
        yield from opaque.hide_structured(site)


def hide_outer_dims(site: Site) -> Iterator[Edit]:
    """A microkernel call with `strided_outer_dims`."""
    edits = list(opaque.hide_structured(site))
    if edits and "strided_outer_dims" in edits[-1].text:
        yield from edits


def hide_strided_buffer_cast(site: Site) -> Iterator[Edit]:
    """`resetOffset` once kept contiguous strides in the result's type, where it now gives the identity layout."""
    draft = site.draft
    if site.generic:
        result = sites.generic_op(site).result_types
    else:
        result = scan.type_at(
            draft.code, scan.expect(draft.code, scan.type_at(draft.code, sites.colon(site)).end, "to")
        )
    strides = _STRIDES.search(scan.resolve(draft, result).of(draft.code))
    if strides and "resetOffset" in draft.code[site.end : result.start]:
        sizes = (scan.shape(draft, result)[0] or "").split("x")[1:-1]
        inner = (sizes[index:] for index in range(len(sizes) + 1))
        contiguous = ["?" if "?" in sizes else str(math.prod(map(int, sizes))) for sizes in inner]
        if strides[1].split(", ") == contiguous:
            extra = ["i64"] * ("validBytes" in draft.code[site.end : result.start])
            extra += ["i14"] * ("cacheSwizzleStride" in draft.code[site.end : result.start])
            yield from opaque.hide(site, lambda types: ([types[0], *extra], types[1:]))


def mfma_shape_first(site: Site) -> Iterator[Edit]:
    """Name the shape of an `amdgpu.mfma` first, and drop the lane permutation, which no analysis reads."""
    if site.generic:
        return
    code, colon = site.draft.code, sites.colon(site) - 1
    braces = next(sites.dictionaries(site), None)
    values = (
        {key: value.of(code).split()[:1] for key, (_, value) in scan.entries(code, braces).items()} if braces else {}
    )
    permutation = re.compile(r"\bblgp\s*=").search(code, site.end, colon)
    blocks = f" blocks({values['blocks'][0]})" if values.get("blocks") else ""
    if all(values.get(key) for key in "mnk"):
        yield site.insert(site.end, f"{blocks} {'x'.join(values[key][0] for key in 'mnk')}")
    elif permutation:
        yield site.insert(site.end, blocks)
    if permutation:
        yield Edit(braces.start if braces else permutation.start(), colon, "")


def bounds_check_first(site: Site) -> Iterator[Edit]:
    """The raw buffer ops name `boundsCheck` before their operands."""
    code = site.draft.code
    if not site.generic and not scan.after(code, site.end, "boundsCheck"):
        braces = scan.group(code, site.end, "{")
        entries = scan.entries(code, braces) if braces else {}
        if entries.keys() <= {"boundsCheck"}:
            value = entries["boundsCheck"][1].of(code) if entries else "true"
            yield Edit(site.end, braces.end if braces else site.end, f" boundsCheck({value}) ", site.start)
