"""Find the ops that lost a property in parsing. Bindings drop those that their version lacks, without an error."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from copyelim.ir.nodes import Op
from copyelim.source import scan
from copyelim.source.draft import Draft

_PROPERTIES = re.compile(r'"[\w.$]+"\s*\([^()]*\)\s*(?:\[[^\]]*\]\s*)?<\s*(?=\{)')
_PLACE = re.compile(r'"[^"]*":(\d+):(\d+)')


def with_dropped_properties(module: Op, draft: Draft) -> Iterator[Op]:
    """`draft` is the text that `module` was parsed from."""
    code = draft.code
    for op in module.walk() if re.search(r"<\s*\{", code) else ():
        place = _PLACE.match(op.location)
        found = _PROPERTIES.match(code, max(draft.index(int(place[1]), int(place[2])), 0)) if place else None
        is_its_own = found and found[0].startswith(f'"{op.name}"')  # An implicit op has its parent's location.
        if found and is_its_own and not _keys(code[found.end() : scan.close(code, found.end())]) <= op.attrs.keys():
            yield op


@functools.lru_cache(maxsize=1 << 12)
def _keys(dictionary: str) -> set[str]:
    return set(scan.entries(dictionary, scan.Span(0, len(dictionary))))
