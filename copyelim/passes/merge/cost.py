"""Merges that would be correct, but could make the program slower or larger."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from copyelim.alias.access import Access, Copy
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Expr, bounds, symbols
from copyelim.alias.region import Region, is_contiguous
from copyelim.ir.nodes import Block, Op
from copyelim.ir.types import MemRef, memref, usual_bytes
from copyelim.ops.memref import is_allocation
from copyelim.ops.registry import control
from copyelim.passes.merge.web import Web

_NOMINAL_SIZE = 64
"""Stands in for a size that is only known at run time."""
_REUSE_WORTH_PACKING = 4
"""How often one op must read each element for a contiguous tile to pay."""


def loses_unit_stride(access: Access, new: MemRef) -> bool:
    """Whether an op that computes would stop walking adjacent elements in its innermost dimension."""
    old = memref(access.view.value.type)
    if (access.copy and not access.narrow) or access.fill is not None or old.strides[-1:] != (1,):
        return False
    return new.strides[-1] != 1 and not (old.shape[-1] == 1 and access.lanes is not None)


def reuses_packed_tile(copy_in: Copy, web: Web) -> Access | None:
    """If the copy makes a strided tile contiguous, an op that then reads each element many times."""
    if is_contiguous(copy_in.read.region) or not is_contiguous(copy_in.write.region):
        return None
    reads = (access for access in web.accesses if access.reads and not access.copy)
    return next((read for read in reads if is_reused(read, web.block)), None)


def is_reused(access: Access, scope: Block) -> bool:
    """Whether one run of `scope` makes the access to each element many times."""
    return _in_reusing_loop(access, scope) or _reuse(access) >= _REUSE_WORTH_PACKING


def _in_reusing_loop(read: Access, scope: Block) -> bool:
    """Whether a loop around the read comes back to the same elements."""
    region, block = read.region, read.op.block
    moves_with = {inner for symbol in symbols(region.offset) for inner in symbol.blocks}
    while block is not scope:
        if control(block.parent).repeats and not moves_with.intersection(block.parent.blocks()):
            return True
        block = block.parent.block
    return False


def _reuse(read: Access) -> float:
    """How often one op reads each element."""
    if read.lanes is None:
        return math.inf if read.op.regions else 1
    extents: dict[int | None, float] = {}
    for access in read.op.accesses:
        if access.lanes is None and access.index >= 0:
            return math.inf
        extents.update(zip(access.lanes or (), map(_nominal, access.region.sizes), strict=False))
    return math.prod(extent for loop, extent in extents.items() if loop is not None and loop not in read.lanes)


def raises_peak(web: Web, temporary: Buffer, host: Region, hoists: Iterable[Op], sunk: Iterable[Op]) -> Op | None:
    """An allocation or free whose move may add more to peak memory than the copy moves."""
    worth = _bytes(host)
    frees = sum(access.frees for access in temporary.writes.items[-2:])
    goes = len(web.accesses) + frees >= len(temporary.accesses.items)
    extra = _bytes(host.root.region) - (_bytes(temporary.region) if goes else 0)
    moves = [*((op, web.start, op) for op in hoists if is_allocation(op)), *((op, op, web.stop) for op in sunk)]
    if extra <= worth or not moves:
        return None
    levels = _levels(web)
    for op, first, last in moves:
        meanwhile = (level for inner, level in levels if first.pos <= inner.pos <= last.end and inner is not last)
        if max(meanwhile, default=-math.inf) + extra > max(level for _, level in levels) + worth:
            return op
    return None


def _levels(web: Web) -> list[tuple[Op, float]]:
    """For each op of the range, how many more bytes are allocated after it than at the start."""
    levels, level = [], 0.0
    for op in _ops(web.start, web.stop.next):
        level += _bytes(op.result.view.region) if is_allocation(op) and op.result.view else 0
        level -= sum(_bytes(access.root.region) for access in op.accesses if access.frees)
        levels.append((op, level))
    return levels


def _ops(start: Op | None, stop: Op | None) -> Iterator[Op]:
    while start and start is not stop:
        yield from start.walk()
        start = start.next


def _bytes(region: Region) -> float:
    unit = usual_bytes(memref(region.root.value.type).element) * region.width
    return unit * math.prod(map(_nominal, region.sizes))


def _nominal(size: Expr) -> float:
    most = bounds(size)[1]
    return most if most < math.inf else _NOMINAL_SIZE
