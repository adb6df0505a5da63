"""Unified diffs of large files.

`difflib` alone is quadratic on IR, where lines such as `}` recur thousands of times. So lines that are unique on
both sides are matched first, as in patience diff, and `difflib` sees only the small gaps between them.
"""

from __future__ import annotations

import bisect
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_CONTEXT = 3
_SMALL_GAP = 10_000


class _Span(NamedTuple):
    """Old lines `[old:old_end]` against new lines `[new:new_end]`."""

    old: int
    old_end: int
    new: int
    new_end: int


def unified_diff(before: str, after: str, name: str) -> str:
    """A diff that `patch -p0` applies. Only a line feed ends a line."""
    if before == after:
        return ""
    old, new = _lines(before), _lines(after)
    label = _label(name)
    out = [f"--- {label}\n", f"+++ {label}\n"]
    for hunk in _hunks(sorted(_changes(old, new))):
        lead, trail = min(_CONTEXT, hunk[0].old), min(_CONTEXT, len(old) - hunk[-1].old_end)
        position, end = hunk[0].old - lead, hunk[-1].old_end + trail
        out.append(f"@@ -{_range(position, end)} +{_range(hunk[0].new - lead, hunk[-1].new_end + trail)} @@\n")
        for change in hunk:
            out += [f" {line}" for line in old[position : change.old]]
            out += [f"-{line}" for line in old[change.old : change.old_end]]
            out += [f"+{line}" for line in new[change.new : change.new_end]]
            position = change.old_end
        out += [f" {line}" for line in old[position:end]]
    return "".join(line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in out)


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + [last] * bool(last)


def _label(name: str) -> str:
    """The name as `diff` writes it: in C quotes unless it is one plain word."""
    if name.isprintable() and not set(name) & set(' "\\'):
        return name
    escaped = (
        c if c.isprintable() and c not in '"\\' else "".join(f"\\{b:03o}" for b in c.encode(errors="surrogateescape"))
        for c in name
    )
    return f'"{"".join(escaped)}"'


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _hunks(changes: Sequence[_Span]) -> list[list[_Span]]:
    hunks: list[list[_Span]] = []
    for change in changes:
        if not hunks or change.old - hunks[-1][-1].old_end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    return hunks


def _changes(old: Sequence[str], new: Sequence[str]) -> Iterator[_Span]:
    gaps = [_Span(0, len(old), 0, len(new))]
    while gaps:
        a, a_end, b, b_end = gaps.pop()
        while a < a_end and b < b_end and old[a] == new[b]:
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
        left, right = old[a:a_end], new[b:b_end]
        if set(left).isdisjoint(right):
            if left or right:
                yield _Span(a, a_end, b, b_end)
        elif len(left) * len(right) <= _SMALL_GAP:
            for tag, i, i_end, j, j_end in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
                if tag != "equal":
                    yield _Span(a + i, a + i_end, b + j, b + j_end)
        elif anchors := _anchors(left, right):
            for (i, j), (i_end, j_end) in itertools.pairwise([(-1, -1), *anchors, (len(left), len(right))]):
                if i_end - i > 1 or j_end - j > 1:
                    gaps.append(_Span(a + i + 1, a + i_end, b + j + 1, b + j_end))
        else:
            yield _Span(a, a_end, b, b_end)


def _anchors(left: Sequence[str], right: Sequence[str]) -> list[tuple[int, int]]:
    """Positions of equal lines, rising on both sides: unique lines, or else the rarest, paired in order."""
    here, there = Counter(left), Counter(right)
    rarity = {line: (count != there[line], count) for line, count in here.items() if line in there}
    rarest = min(rarity.values())
    places: dict[str, list[int]] = {line: [] for line, rank in rarity.items() if rank == rarest}
    for j in reversed(range(len(right))):
        if right[j] in places:
            places[right[j]].append(j)
    return _longest_rise([(i, places[line].pop()) for i, line in enumerate(left) if places.get(line)])


def _longest_rise(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence whose second members rise."""
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect.bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    rise: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(rise):
            rise.append(pair)
    return rise[::-1]
