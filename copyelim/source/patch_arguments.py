"""Take dropped attributions out of the text of a kernel."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence

from copyelim.ir.nodes import Value
from copyelim.ir.syntax import integers
from copyelim.source import scan
from copyelim.source.spans import Spans

_KEYWORD = re.compile(r"\s*\b(?:workgroup|private)\s*$")
_COUNT = re.compile(r"\bworkgroup_attributions\s*=\s*(\d+)")


def deletions(spans: Spans, dropped: Sequence[Value]) -> Iterator[tuple[int, int, str]]:
    """Edits for a kernel's lists, in custom syntax or in generic form."""
    code = spans.code if dropped else ""
    lists: dict[int, set[int]] = {}
    for argument in dropped:
        start = spans.offset(argument.location)
        lists.setdefault(_opening(code, start), set()).add(start)
    for opening, starts in lists.items():
        yield from _from_list(code, scan.expect_group(code, opening, "("), starts)
    for kernel in dict.fromkeys(argument.block.owner for argument in dropped):
        inner = spans.written_ops(kernel.body)
        for part in ((spans.head(kernel)[1], spans.head(inner[0])[0]), (spans.end(inner[-1]), spans.end(kernel))):
            if count := _COUNT.search(code, *part):
                yield *count.span(1), str(integers(kernel.attrs.get("workgroup_attributions", "0"))[0])


def _opening(code: str, inside: int) -> int:
    depth = 1
    while depth:
        inside -= 1
        depth += (code[inside] == ")") - (code[inside] == "(")
    return inside


def _from_list(code: str, group: scan.Span, starts: set[int]) -> Iterator[tuple[int, int, str]]:
    items = scan.items(code, group.inside)
    last = max((number for number, item in enumerate(items) if item.start not in starts), default=-1)
    if last < 0:
        keyword = _KEYWORD.search(code, max(group.start - 80, 0), group.start)
        yield keyword.start() if keyword else group.start, group.end, ""
        return
    for item, following in itertools.pairwise(items[: last + 1]):
        if item.start in starts:
            yield item.start, following.start, ""
    yield items[last].end, items[-1].end, ""
