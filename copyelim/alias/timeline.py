"""Accesses in the order of their ops, indexed by where they lie once a buffer has many."""

from __future__ import annotations

import bisect
import heapq
import math
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING

from copyelim.alias.expr import bounds
from copyelim.ir.nodes import Position

if TYPE_CHECKING:
    from copyelim.alias.access import Access
    from copyelim.alias.region import Region

position = operator.attrgetter("op.pos")
_FEW = 48
_UNBOUNDED = 64


class Timeline:
    __slots__ = ("_grids", "items")

    def __init__(self) -> None:
        self.items: list[Access] = []
        self._grids: list[_Grid] | tuple[()] = ()

    def __bool__(self) -> bool:
        return bool(self.items)

    def add(self, access: Access) -> None:
        items = self.items
        if not items or items[-1].op.pos <= access.op.pos:
            items.append(access)
        else:
            bisect.insort_right(items, access, key=position)
        for grid in self._grids:
            grid.cell(access).add(access)

    def remove(self, access: Access) -> None:
        items = self.items
        del items[items.index(access, bisect.bisect_left(items, access.op.pos, key=position))]
        for grid in self._grids:
            grid.cell(access).remove(access)

    def between(self, start: Position, stop: Position, backwards: bool = False) -> Iterator[Access]:
        """Those after `start`, up to and including `stop`."""
        return self.near(None, start, stop, backwards)

    def near(self, region: Region | None, start: Position, stop: Position, backwards: bool = False) -> Iterator[Access]:
        """Like `between` for the accesses of one buffer, but free to leave out those that cannot overlap `region`."""
        items = self.items
        if not items or items[-1].op.pos <= start:
            return iter(())
        # Most ranges reach past one end of the list.
        low = 0 if start < items[0].op.pos else bisect.bisect_right(items, start, key=position)
        high = len(items) if items[-1].op.pos <= stop else bisect.bisect_right(items, stop, low, key=position)
        if high - low <= _FEW:
            return reversed(items[low:high]) if backwards else iter(items[low:high])
        # The coordinates of a region of another buffer, such as a choice, mean nothing here.
        if region and region.root is items[0].root and (cells := self._cells(region)) is not None:
            found = (cell.between(start, stop, backwards) for cell in cells)
            return heapq.merge(*found, key=position, reverse=backwards)
        return map(items.__getitem__, range(high - 1, low - 1, -1) if backwards else range(low, high))

    def _cells(self, region: Region) -> list[Timeline] | None:
        """The accesses that may meet a small region, along the axis of which it takes the least."""
        if not region.box or region.is_whole:
            return None
        whole = region.root.region
        shares = [(_length(region, axis) / min(_length(whole, axis), 1 << 40), axis) for axis in range(len(region.box))]
        share, axis = min(shares)
        if share > 1 / 8:
            return None
        grid = next((grid for grid in self._grids if grid.axis == axis), None)
        if not grid:
            grid = _Grid(axis)
            self._grids = [*self._grids, grid]
            for access in self.items:
                grid.cell(access).add(access)
        return grid.around(region)


class _Grid:
    """Files each access under its length along one axis, rounded up to a power of two, and where it starts."""

    def __init__(self, axis: int) -> None:
        self.axis = axis
        self.levels: dict[int, dict[int, Timeline]] = {}

    def cell(self, access: Access) -> Timeline:
        low, high = _extent(access.region, self.axis)
        level = int(max(high - low, 0)).bit_length() if high - low < math.inf else _UNBOUNDED
        return self.levels.setdefault(level, {}).setdefault(0 if level == _UNBOUNDED else int(low) >> level, Timeline())

    def around(self, region: Region) -> list[Timeline] | None:
        low, high = map(int, _extent(region, self.axis))
        found = []
        for level, cells in self.levels.items():
            numbers = range(1) if level == _UNBOUNDED else range((low >> level) - 1, (high >> level) + 1)
            if min(len(numbers), len(cells)) > _FEW:
                return None
            found += [
                cells[number]
                for number in (numbers if len(numbers) < len(cells) else cells)
                if number in cells and number in numbers
            ]
        return found


def _extent(region: Region, axis: int) -> tuple[float, float]:
    """The least and the greatest coordinate."""
    if region.box is None:
        return -math.inf, math.inf
    first, count, step = region.box[axis]
    return bounds(first)[0], bounds(first + (count - 1) * step)[1]


def _length(region: Region, axis: int) -> float:
    low, high = _extent(region, axis)
    return max(high - low, 0) + 1
