"""Edits that answer one diagnostic of the parser, for differences too numerous to list."""

from __future__ import annotations

import re
from collections.abc import Iterator

from copyelim.source import opaque, scan, sites
from copyelim.source.bindings import Bindings
from copyelim.source.draft import UNWRITTEN, Draft, Edit
from copyelim.source.masks import PREFIX, mask_memref_parts
from copyelim.source.sites import Site

# The analysis reads the attributes of these dialects, so it must not go on without one.
_MODELLED = ("affine.", "bufferization.", "linalg.", "memref.", "scf.", "tensor.", "vector.")
# These change often, and touch no buffer.
_ON_VALUES = ("chlo.", "iree_encoding.", "stablehlo.", "tosa.")
MISSING_OP = re.compile(r"Dialect `\w+' not found for custom op|custom op '[^']*' is unknown")
_MEMREF_PART = re.compile("unsupported memory space|invalid memref element type")
_INHERENT = re.compile(r"custom op '([\w.]+)' inherent attribute '(\w+)' cannot be parsed")
_PROPERTIES = re.compile(r"invalid properties .* for op ([\w.]+):", re.S)
_ANY_OP = re.compile(r"(?:custom op )?'([\w.]+)'")
_DIALECT_KEY = re.compile(r"'(\w+\.[\w.]+)' is expected to be a #")
_NO_SYMBOL = re.compile(r"'([\w.]+)' op .*(?:does not reference a valid|undefined)", re.S)
_NO_PARENT = re.compile(r"'[\w.]+' op expects parent op '(hal\.executable|gpu\.module)'")
_FIRST_OP = re.compile(r'^(?=[a-z"])', re.M)


def repairs(draft: Draft, message: str, bindings: Bindings, is_dump: bool) -> Iterator[Edit]:
    """What to change so that `message` goes away, if it is a matter of versions and not of invalid IR."""
    if MISSING_OP.match(message):
        yield from opaque.mask_structured_ops(draft, bindings)
    elif message.startswith("unregistered operation"):
        yield from opaque.mask_generic_ops(draft, bindings)
    elif _MEMREF_PART.search(message):
        yield from mask_memref_parts(draft, bindings)
    elif (found := _INHERENT.match(message)) and not found[1].startswith(_MODELLED):
        for site in _custom_sites(draft, found[1]):
            for braces in sites.dictionaries(site):
                if entry := scan.entries(draft.code, braces).get(found[2]):
                    yield Edit(entry[0].start, entry[0].start, PREFIX)
    elif (found := _PROPERTIES.match(message)) and not found[1].startswith(_MODELLED):
        for site in sites.find(draft, found[1]):
            if site.generic:
                yield from opaque.hide_generic(site)
    elif (found := _ANY_OP.match(message)) and found[1].startswith(_ON_VALUES):
        for site in sites.find(draft, found[1]):
            yield from opaque.hide(site)
    elif (found := _DIALECT_KEY.match(message)) and PREFIX in draft.code:  # The key demands the masked attribute.
        for key in re.finditer(rf'(?<![\w$.#]){re.escape(found[1])}(?="?\s*=)', draft.code):
            yield Edit(key.start(), key.start(), PREFIX)
    elif is_dump:
        yield from _complete_fragment(draft, message)


def _complete_fragment(draft: Draft, message: str) -> Iterator[Edit]:
    """A pass dump may show one op without the module around it, and so without the symbols that it uses."""
    if found := _NO_SYMBOL.match(message):
        name = "undeclared." + found[1].replace(".", "_")
        for site in (site for spelled in _spellings(found[1]) for site in sites.find(draft, spelled)):
            if found[1].endswith("call"):
                yield from opaque.hide(site, name=name)
            else:
                stores = found[1].endswith("store")
                yield from opaque.hide(site, (lambda types: (types, [])) if stores else lambda types: ([], types), name)
    elif (found := _NO_PARENT.match(message)) and (first := _FIRST_OP.search(draft.code)):
        end = draft.code.rfind("\n}") + 1
        end = draft.code.find("\n", end) % (len(draft.code) + 1)
        yield Edit(first.start(), first.start(), f"{found[1]} @undeclared {{ ", UNWRITTEN)
        yield Edit(end, end, "\n}", UNWRITTEN)


def _spellings(name: str) -> tuple[str, ...]:
    return (name, "call") if name == "func.call" else (name,)


def _custom_sites(draft: Draft, name: str) -> Iterator[Site]:
    return (site for spelled in _spellings(name) for site in sites.find(draft, spelled) if not site.generic)
