"""The cost model's first-level cache, in terms of sizes and strides alone."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

LINE, SETS, WAYS = 64, 64, 8
"""A common first-level cache."""
NOMINAL_SIZE = 64
"""Stands in for a size that is only known at run time."""


class CacheUse(NamedTuple):
    lines: float
    sets: float
    """Those that the lines can go to. A pitch that is a large power of two leaves few."""


def cache_use(element: int, dims: Iterable[tuple[float, int | None]]) -> CacheUse:
    """For a tile whose elements have this many bytes. `dims` are its sizes and strides in bytes, innermost first."""
    row, rows, period = float(element), 1.0, SETS * LINE
    for size, stride in (dim for dim in dims if dim[0] != 1):
        if rows == 1 and stride is not None and stride <= row:
            row *= size
        else:
            rows *= size
            period = math.gcd(period, stride or 0)
    lines = math.ceil(row / LINE)
    return CacheUse(rows * lines, SETS if rows == 1 else min(SETS, lines * SETS * LINE / period))


def starts_to_thrash(before: CacheUse, after: CacheUse) -> bool:
    """Whether a tile that moves would have far fewer sets, and too few to stay in the cache."""
    return after.lines > WAYS * after.sets and 2 * after.sets <= before.sets
