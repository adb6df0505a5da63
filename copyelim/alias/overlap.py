"""Whether footprints meet, and whether writes cover a region.

Every question has a scope: a block that holds all the accesses concerned, one run of which is meant. Index values
defined further inside may take any of their values, separately for each access.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from copyelim.alias import polyhedra, threads
from copyelim.alias.access import Access
from copyelim.alias.buffer import Origin
from copyelim.alias.expr import Expr, at_most, bounds, is_fixed_in, sample, symbols
from copyelim.alias.graph import Graph
from copyelim.alias.region import Region, Span, addresses, is_injective, same_region
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ops.registry import control

_MAX_PIECES = 128


@dataclass
class Proof:
    """What the questions behind one rewrite had to take for granted."""

    graph: Graph
    strict: bool = False
    """Assume nothing: arguments that may overlap clash."""
    disjoint: dict[frozenset[Value], tuple[Value, Value]] = field(default_factory=dict)
    """Memrefs that are assumed not to overlap, which only a guard can make sure of."""
    guardable: bool = True
    """False once something is assumed about memory whose address range no memref gives."""
    gave_up: bool = False

    def clash(
        self, first: Region, second: Region, scope: Block, across: Op | None = None, ordered: bool = False
    ) -> bool:
        """Whether the regions may share memory, given that arguments are disjoint unless the proof is strict.

        With `across`, only in different iterations of that loop; if `ordered`, with `second` in the later one.
        """
        if first.root is second.root:
            try:
                if overlap(first, second, scope, across, ordered):
                    return True
                return bool(self.graph.kernels) and threads.meet_across_threads(self.graph, first, second, scope)
            except polyhedra.OverBudget:
                self.gave_up = True
                return True
        pairs = self.graph.overlapping(first.root, second.root)
        if self.strict:
            return pairs != []
        for pair in pairs or ():
            left, right = (
                region.fence if region.root is leaf else leaf.value
                for region, leaf in zip((first, second), pair, strict=True)
            )
            self.disjoint.setdefault(frozenset((left, right)), (left, right))
            for region, leaf in zip((first, second), pair, strict=True):
                unfenced = region.box is None and region.fence is region.root.value
                self.guardable &= not (unfenced if region.root is leaf else self.graph.strays(leaf))
            # A guard tests one memref, and one that is made further inside is another in each iteration.
            self.guardable &= not any(_varies(fence, scope) for fence in (left, right))
        return pairs is None


def _varies(fence: Value, scope: Block) -> bool:
    is_fixed = fence.view is not None and not fence.view.parent and fence.view.root.origin is Origin.GLOBAL
    return not is_fixed and fence.block is not scope and scope.encloses(fence.block)


def overlap(first: Region, second: Region, scope: Block, across: Op | None = None, ordered: bool = False) -> bool:
    """Whether two regions of one buffer may share an element."""
    if first.is_whole or second.is_whole:
        return True
    if first.box is not None and second.box is not None:
        if first.exact and second.exact and _samples_meet(first.box, second.box, across):
            return True
        for (a, m, s), (b, n, t) in zip(first.box, second.box, strict=True):
            if _is_below(a + (m - 1) * s, b, scope) or _is_below(b + (n - 1) * t, a, scope):
                return False
    counters = _counters(across) if across else None
    if not counters and same_region(first, second):
        return True
    left, right = (None, None) if first.exact and second.exact else (addresses(first), addresses(second))
    if left and right and (_is_below(left[1] - 1, right[0], scope) or _is_below(right[1] - 1, left[0], scope)):
        return False
    ordered = ordered and across is not None and not control(across).parallel
    return polyhedra.intersect(first, second, scope, counters or (), ordered)


def _samples_meet(first: Sequence[Span], second: Sequence[Span], across: Op | None) -> bool:
    """Most regions that can meet do so in the first iterations already, which is cheap to see."""
    body = across.body if across and across.regions and across.regions[0] else None
    for (a, m, s), (b, n, t) in zip(first, second, strict=True):
        if body and any(body in symbol.blocks for symbol in (*symbols(a), *symbols(b))):
            return False
        start, other = sample(a), sample(b)
        if (start != other and (s, t) != (1, 1)) or max(start, other) >= min(start + sample(m), other + sample(n)):
            return False
    return True


def _is_below(left: Expr, right: Expr, scope: Block) -> bool:
    if isinstance(left, int) and isinstance(right, int):
        return left < right
    if is_fixed_in(left, scope) and is_fixed_in(right, scope):
        return at_most(left + 1, right)
    return bounds(left)[1] < bounds(right)[0]


def _counters(loop: Op) -> Sequence[Expr] | None:
    counters = control(loop).counters
    return counters(loop) if counters else None


def contains(outer: Region, inner: Region) -> bool:
    """Whether `inner` plainly lies in `outer`, for the same values of all symbols."""
    if outer.root is not inner.root:
        return False
    if same_region(outer, inner):
        return True
    if not outer.exact or outer.box is None or inner.box is None:
        return False
    return outer.is_whole or all(
        wide == narrow or (wide[2] == 1 and at_most(wide[0], narrow[0]) and at_most(_last(narrow), _last(wide)))
        for wide, narrow in zip(outer.box, inner.box, strict=True)
    )


def _last(span: tuple[Expr, Expr, int]) -> Expr:
    return span[0] + (span[1] - 1) * span[2]


class Cover:
    """Collects writes, to tell when every element of a region has surely been written."""

    def __init__(self, proof: Proof, region: Region, scope: Block) -> None:
        self.proof = proof
        self.region = region
        self.scope = scope
        self.complete = False
        self._pieces: list[tuple[Region, list[Expr]]] = []
        self._most: float = 0
        """An upper bound on how many elements the pieces hold."""
        self._branches: dict[Block, Cover] = {}

    def add(self, write: Access, footprint: Region | None = None) -> bool:
        """Count a write that runs during the scope, and say whether the region is now covered."""
        if self.complete or not write.covers or write.frees:
            return self.complete
        footprint = footprint or write.region
        if footprint.root is not self.region.root:
            return False
        counters: list[Expr] = []
        block, counted = write.op.block, True
        while block is not self.scope:
            inner, block = block, block.parent.block
            more = _counters(inner.parent)
            counted = counted and more is not None
            counters += more or ()
        if counted:
            graph = self.proof.graph
            by_all = threads.gathered(graph, write, footprint, counters, self.scope) if graph.kernels else None
            self.complete = self._add_piece(footprint, counters) or bool(by_all and self._add_piece(*by_all))
        elif control(inner.parent).exhaustive:
            self._branches.setdefault(inner, Cover(self.proof, self.region, inner)).add(write, footprint)
            covers = (self._branches.get(region[0]) if region else None for region in inner.parent.regions)
            self.complete = all(cover and cover.complete for cover in covers) and self._is_fixed()
        return self.complete

    def _is_fixed(self) -> bool:
        region = self.region
        return all(is_fixed_in(expr, self.scope) for expr in (region.offset, *region.sizes, *region.strides))

    def _add_piece(self, piece: Region, counters: list[Expr]) -> bool:
        if not counters and contains(piece, self.region):
            return True
        try:
            if not overlap(piece, self.region, self.scope):
                return False
            if len(self._pieces) >= _MAX_PIECES:
                raise polyhedra.OverBudget
            self._pieces.append((piece, counters))
            self._most += math.inf if counters else bounds(piece.elements)[1] * piece.width
            if self.region.exact and self._most < bounds(self.region.elements)[0] * self.region.width:
                return False
            return polyhedra.is_covered(self.region, self._pieces, self.scope)
        except polyhedra.OverBudget:
            self.proof.gave_up = True
            return False


def may_flow(proof: Proof, write: Access, written: Region, later: Access, touched: Region, scope: Block) -> bool:
    """Whether, in one statement of `scope`, `later` may touch an element after `write` has written it.

    The footprints are passed in, so that the question can be asked of a rewrite that has not been made.
    """
    first, second = _path(write.op, scope), _path(later.op, scope)
    depth = 0
    while depth + 1 < min(len(first), len(second)) and first[depth + 1].block is second[depth + 1].block:
        loop = first[depth]
        if control(loop).repeats and proof.clash(written, touched, loop.block, loop, ordered=True):
            return True
        depth += 1
        if first[depth] is not second[depth]:
            return first[depth].pos < second[depth].pos and proof.clash(written, touched, first[depth].block)
    op = first[depth]
    if write.op is later.op:
        return not _in_step(write, written, later, touched) and proof.clash(written, touched, op.block)
    if op is not write.op and op is not later.op and control(op).exhaustive:
        return False
    return proof.clash(written, touched, op.block)


def _path(op: Op, scope: Block) -> list[Op]:
    """The ops from a statement of `scope` down to `op`."""
    path = [op]
    while path[-1].block is not scope:
        path.append(path[-1].block.parent)
    return path[::-1]


def _in_step(write: Access, written: Region, read: Access, touched: Region) -> bool:
    """Whether each point of one op reads just the element that it then writes."""
    if read.writes or not write.pointwise or write.lanes is None or read.lanes is None:
        return False
    if written.root is not touched.root or (written.offset, written.width) != (touched.offset, touched.width):
        return False
    return _steps(write.lanes, written) == _steps(read.lanes, touched) and is_injective(written)


def _steps(lanes: tuple[int | None, ...], region: Region) -> dict[int, list[Expr]]:
    """The strides that each loop with more than one iteration moves the element by."""
    steps: dict[int, list[Expr]] = {}
    for loop, size, stride in zip(lanes, region.sizes, region.strides, strict=True):
        if loop is not None and size != 1:
            steps.setdefault(loop, []).append(stride)
    return steps
