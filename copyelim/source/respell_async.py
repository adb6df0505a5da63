"""The async dialect, for bindings that lack it. Its ops become unknown ops in generic form."""

from __future__ import annotations

import re
from collections.abc import Iterator

from copyelim.source import scan
from copyelim.source.draft import Edit
from copyelim.source.sites import Site

_TOKEN = "!async.token"
_PAYLOAD = re.compile(r"!async\.value\s*<(.*)>", re.S)
_UNWRAPPED = re.compile(r"(%\S+)\s+as\s+(%[^\s:]+)\s*:\s*(.*)", re.S)
_OPERANDS = re.compile(r"[ \t]*(%[\w$.#-]+(?:\s*,\s*%[\w$.#-]+)*)\s*:")


def execute(site: Site) -> Iterator[Edit]:
    """`[%token] (%value as %payload: type) -> types { ... }`"""
    if site.generic:
        return
    text, code, index = site.draft.text, site.draft.code, site.end
    operands, types, arguments, results = list[str](), list[str](), list[str](), [_TOKEN]
    if tokens := scan.group(code, index, "["):
        operands, index = [item.of(text) for item in scan.items(code, tokens.inside)], tokens.end
        types = [_TOKEN] * len(operands)
    if values := scan.group(code, index, "("):
        index = values.end
        for item in scan.items(code, values.inside):
            if not (found := _UNWRAPPED.fullmatch(code, *item)):
                raise scan.Malformed
            operands.append(found[1])
            types.append(scan.Span(*found.span(3)).of(text))
            arguments.append(f"{found[2]}: {_payload(site, scan.Span(*found.span(3)))}")
    if arrow := scan.after(code, index, "->"):
        written, index = scan.types_at(code, arrow)
        results += [span.of(text) for span in written]
    attributes = scan.group(code, keyword, "{") if (keyword := scan.after(code, index, "attributes")) else None
    index = attributes.end if attributes else index
    body = scan.expect_group(code, index, "{")
    yield Edit(site.start, body.start + 1, f'"{site.name}"({", ".join(operands)}) ({{ ^bb0({", ".join(arguments)}):')
    signature = f"({', '.join(types)}) -> ({', '.join(results)})"
    ending = f"}}) {attributes.of(text) if attributes else ''} : {signature}"
    yield Edit(body.end - 1, body.end, ending, site.start)


def on_values(site: Site) -> Iterator[Edit]:
    """`async.yield` and `async.await`, which gives what its operand holds."""
    if site.generic:
        return
    text, code = site.draft.text, site.draft.code
    listed = _OPERANDS.match(code, site.end)
    written, end = scan.types_at(code, listed.end()) if listed else ([], site.end)
    types = ", ".join(span.of(text) for span in written)
    result = _payload(site, written[0]) if written and site.name == "async.await" else ""
    yield Edit(site.start, end, f'"{site.name}"({listed[1] if listed else ""}) : ({types}) -> ({result})')


def _payload(site: Site, type_: scan.Span) -> str:
    found = _PAYLOAD.fullmatch(scan.resolve(site.draft, type_).of(site.draft.text).strip())
    return found[1] if found else ""
