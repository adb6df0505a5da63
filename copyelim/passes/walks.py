"""In which order, and how often, an access goes through the elements of its operand."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

from copyelim.alias.access import Access
from copyelim.alias.expr import Expr, bounds, symbols
from copyelim.alias.program import Program
from copyelim.ir.nodes import Block, Op
from copyelim.ops.func import callee_name
from copyelim.ops.kernel import trips
from copyelim.ops.registry import control
from copyelim.passes.cache import NOMINAL_SIZE

_REUSE_WORTH_PACKING = 4
"""How often one op must read each element for a contiguous tile to pay."""
_MAX_CALLEE_ACCESSES = 256


class Loop(NamedTuple):
    trips: float
    dims: frozenset[int] | None
    """Those of the operand that it moves along. None if it comes back to the same elements."""
    is_op: bool
    """Whether it is an op around the access, and not a loop of the access's own op."""


class Walk:
    """One access, during one run of `scope`. For one in a callee, `user` is the call's."""

    def __init__(self, access: Access, scope: Block, user: Access, runs: float = 1) -> None:
        self.access = access
        self.scope = scope
        self.user = user
        self.runs = runs
        """How often `scope` runs."""

    @functools.cached_property
    def loops(self) -> list[Loop]:
        """From the inside out."""
        return [loop for loop in (*self._own_loops(), *self._loops_around()) if loop.trips > 1]

    def _own_loops(self) -> Iterator[Loop]:
        access, op = self.access, self.access.op
        dims = frozenset(range(len(access.view.region.sizes)))
        if op.regions and any(other.lanes is None and other.index >= 0 for other in op.accesses):
            # A convolution has its reductions innermost, and reads its inputs again for each output.
            order = (None, dims) if access.writes else (dims, None)
            yield from (Loop(NOMINAL_SIZE, moved, False) for moved in order)
        elif access.lanes is not None:
            extents: dict[int | None, float] = {}
            for other in op.accesses:
                extents.update(zip(other.lanes or (), map(nominal, other.region.sizes), strict=False))
            for loop in sorted((loop for loop in extents if loop is not None), reverse=True):
                yield Loop(extents[loop], frozenset(dim for dim in dims if access.lanes[dim] == loop) or None, False)
        elif (elements := math.prod(map(nominal, access.region.sizes))) > 1:
            yield Loop(elements, dims, False)

    def _loops_around(self) -> Iterator[Loop]:
        region, block = self.access.region, self.access.op.block
        while block is not self.scope:
            op, block = block.parent, block.parent.block
            if control(op).repeats and not op.accesses:
                count, axes = trips(op)[1], enumerate(self.access.view.region.axes)
                moved = (dim for dim, axis in axes if axis is None or not region.box or _moves(region.box[axis][0], op))
                dims = frozenset(moved) if _moves(region.offset, op) else None
                yield Loop(count if count < math.inf else NOMINAL_SIZE, dims, True)

    @property
    def uses(self) -> float:
        """How often it comes to each element."""
        return self.runs * math.prod(loop.trips for loop in self.loops if loop.dims is None)

    @property
    def is_reused(self) -> bool:
        again = [loop for loop in self.loops if loop.dims is None]
        return self.uses >= _REUSE_WORTH_PACKING or self.runs > 1 or any(loop.is_op for loop in again)

    @property
    def steps(self) -> float:
        """How often it goes on to another element."""
        first = next((number for number, loop in enumerate(self.loops) if loop.dims is not None), len(self.loops))
        return self.runs * math.prod(loop.trips for loop in self.loops[first:])

    def swept(self, along: int | None = None) -> list[int] | None:
        """The dimensions that it goes through before it comes back to an element, or else to its neighbour `along` one.

        None if it never does.
        """
        dims: set[int] = set()
        for loop in self.loops:
            if loop.dims is None or along in loop.dims:
                return sorted(dims) if self.access is self.user or not dims else self._all_dims()
            dims |= loop.dims
        return self._all_dims() if self.runs > 1 else None

    def _all_dims(self) -> list[int]:
        return list(range(len(self.user.view.region.sizes)))


def walks_of(program: Program, access: Access, scope: Block) -> list[Walk]:
    """The access's own walk. For a call, also those of the callee's accesses to that argument."""
    found, seen = [Walk(access, scope, access)], set()
    for walk in found:
        callee = program.symbols.get(callee_name(walk.access.op) or "")
        graph = program.builders[callee].graph if callee in program.builders else None
        argument = graph.arguments.get(walk.access.index) if graph else None
        if graph and argument and argument not in seen and len(found) < _MAX_CALLEE_ACCESSES:
            seen.add(argument)
            inner = argument.accesses.items[:_MAX_CALLEE_ACCESSES]
            found += [Walk(one, graph.function.body, access, walk.uses) for one in inner]
    return found


def nominal(size: Expr) -> float:
    most = bounds(size)[1]
    return most if most < math.inf else NOMINAL_SIZE


def _moves(position: Expr, loop: Op) -> bool:
    return any(block in symbol.blocks for symbol in symbols(position) for block in loop.blocks())
