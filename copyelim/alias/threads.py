"""Footprints as all threads together have them.

The rules reason about one op after another. In device code without races that is sound if each op is taken to be
run by all threads before the next one starts. So two footprints also meet when they do for different threads, and
the pieces that the threads write add up. To ask that, a thread's id becomes a symbol that varies inside the scope.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from copyelim.alias import polyhedra
from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Expr, Poly, Symbol, symbols, varies_in
from copyelim.alias.region import Region
from copyelim.ir.nodes import Block, Op
from copyelim.ops.kernel import Kernel, Level, space_level

if TYPE_CHECKING:
    from copyelim.alias.graph import Graph


def level_of(graph: Graph, kernel: Kernel, buffer: Buffer) -> Level:
    """Who has the buffer to themselves."""
    return min(map(kernel.buffer_level, graph.leaves(buffer)), default=Level.GRID)


def is_shared(graph: Graph, kernel: Kernel, buffer: Buffer, among: Level) -> bool:
    return (among is not Level.THREAD or kernel.is_threaded) and level_of(graph, kernel, buffer) < among


def may_be_lent(graph: Graph, kernel: Kernel, buffer: Buffer) -> Op | None:
    """The op through which other threads may have got hold of one thread's own allocation."""
    own = (leaf for leaf in graph.leaves(buffer) if leaf.escape and kernel.buffer_level(leaf) is Level.THREAD)
    return next((leaf.escape for leaf in own if space_level(leaf.value.type) is None), None)


def is_uniform(kernel: Kernel, region: Region, among: Level) -> bool:
    """Whether the region is the same elements for all threads of a workgroup, or for all workgroups."""
    return is_one_memref(kernel, region.root, among) and all(kernel.expr_level(e) < among for e in _exprs(region))


def is_one_memref(kernel: Kernel, buffer: Buffer, among: Level) -> bool:
    """Whether the buffer's coordinates mean the same to all. A choice or a helper's argument may differ."""
    return kernel.value_level(buffer.value) < among


def _exprs(region: Region) -> Iterator[Expr]:
    yield from (region.offset, *region.sizes, *region.strides)
    for first, count, _ in region.box or ():
        yield from (first, count)


class Spread:
    """Restates expressions so that each side of a question gets a thread, or a workgroup, of its own."""

    def __init__(self, kernel: Kernel, among: Level, scope: Block) -> None:
        self.kernel = kernel
        self.among = among
        inside = Block(scope.owner)
        inside.start = scope.start
        self._blocks = frozenset([inside])
        self._twins: dict[Symbol, Poly] = {}

    def expr(self, value: Expr) -> Expr:
        if isinstance(value, int) or self.kernel.expr_level(value) < self.among:
            return value
        return sum(math.prod(map(self._symbol, monomial)) * factor for monomial, factor in value.terms.items())

    def _symbol(self, symbol: Symbol) -> Poly:
        if symbol not in self._twins:
            twin = symbol
            if self.kernel.symbol_level(symbol) >= self.among:
                twin = Symbol(symbol.kind, tuple(map(self.expr, symbol.args)), self._blocks, symbol.low, symbol.high)
            self._twins[symbol] = Poly({(twin,): 1})
        return self._twins[symbol]

    def region(self, region: Region) -> Region:
        return region._replace(
            offset=self.expr(region.offset),
            sizes=tuple(map(self.expr, region.sizes)),
            strides=tuple(map(self.expr, region.strides)),
            box=region.box and tuple((self.expr(first), self.expr(count), step) for first, count, step in region.box),
        )


def meet(kernel: Kernel, among: Level, ids: Sequence[Expr] | None, first: Region, second: Region, scope: Block) -> bool:
    """Whether two regions of one buffer may share an element for two threads, or workgroups, with different `ids`."""
    if ids is not None and not ids:
        return False
    if not is_one_memref(kernel, first.root, among):
        return True
    spread = Spread(kernel, among, scope)
    apart = [spread.expr(value) for value in ids or ()]
    return polyhedra.intersect(spread.region(first), spread.region(second), scope, apart)


def meet_across_threads(graph: Graph, first: Region, second: Region, scope: Block) -> bool:
    """Whether two regions of one buffer, which are apart for each thread, may meet for different threads."""
    kernel = graph.kernel_at(scope)
    if not kernel or not is_shared(graph, kernel, first.root, Level.THREAD):
        return False
    held = (_is_held(kernel, value, scope) for region in (first, second) for value in _exprs(region))
    if is_one_memref(kernel, first.root, Level.THREAD) and not any(held):
        return False
    here = scope.terminator
    return meet(kernel, Level.THREAD, kernel.identity(Level.THREAD, here, here), first, second, scope)


def _is_held(kernel: Kernel, value: Expr, scope: Block) -> bool:
    """Whether a question in `scope` takes one thread's value of a symbol for every thread's."""
    return any(
        not varies_in(symbol, scope) or any(_is_held(kernel, arg, scope) for arg in symbol.args)
        for symbol in symbols(value)
        if kernel.symbol_level(symbol) is Level.THREAD
    )


def gathered(
    graph: Graph, write: Access, footprint: Region, counters: Sequence[Expr], scope: Block
) -> tuple[Region, list[Expr]] | None:
    """What all threads together write to workgroup memory, as a piece and the counters to take it for."""
    kernel = graph.kernel_at(scope)
    whole = footprint.root.value
    if not kernel or space_level(whole.type) is not Level.WORKGROUP or kernel.loops_around(whole.block, Level.THREAD):
        return None
    # Only a barrier shows that no thread stays away from the scope.
    if not kernel.stops(scope, Level.WORKGROUP) or is_uniform(kernel, footprint, Level.THREAD):
        return None
    ids = kernel.identity(Level.THREAD, write.op, scope.terminator)
    if not ids or not is_one_memref(kernel, footprint.root, Level.THREAD):
        return None
    spread = Spread(kernel, Level.THREAD, scope)
    return spread.region(footprint), [spread.expr(value) for value in (*counters, *ids)]
