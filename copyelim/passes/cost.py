"""The time side of the cost model: rewrites that would be correct, but could make the program slower."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from copyelim.alias.access import Access, Copy
from copyelim.alias.alignment import stated_alignment
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Expr, bounds, is_fixed_in, symbols
from copyelim.alias.graph import Graph
from copyelim.alias.region import Region, is_contiguous, select_dims
from copyelim.ir.nodes import Block, Op
from copyelim.ir.types import MemRef, memref, usual_bytes
from copyelim.ops.kernel import trips
from copyelim.ops.memref import calls_runtime
from copyelim.ops.registry import control

_NOMINAL_SIZE = 64
"""Stands in for a size that is only known at run time."""
_REUSE_WORTH_PACKING = 4
"""How often one op must read each element for a contiguous tile to pay."""
_LINE, _SETS, _WAYS = 64, 64, 8
"""A common first-level cache."""
_ACCUMULATOR_BYTES = 1024
_USES_OF_AN_ACCUMULATOR = 16
_NEAREST_ACCESSES = 64


# Strides


def walks_rows(access: Access) -> bool:
    """Whether an op that computes goes through adjacent elements in its innermost dimension."""
    region = access.view.region
    if (access.copy and not access.narrow) or access.fill is not None or region.strides[-1:] != (region.width,):
        return False
    return not (region.sizes[-1] == 1 and access.lanes is not None)


def loses_unit_stride(access: Access, region: Region, type_: MemRef | None) -> bool:
    """Whether such an op would stop doing so, or the compiler would no longer see that it does."""
    is_hidden = memref(access.view.value.type).strides[-1:] == (1,) and type_ is not None and type_.strides[-1] != 1
    return walks_rows(access) and (is_hidden or (region.strides[-1] != region.width and region.sizes[-1] != 1))


def is_strided_copy(copy: Copy) -> bool:
    return calls_runtime(copy.op, (memref(end.view.value.type) for end in (copy.read, copy.write)))


def becomes_strided_copy(access: Access, type_: MemRef | None) -> bool:
    """Whether a copy that lowers to `memcpy` would no longer do so."""
    return bool(access.copy and type_ and not is_strided_copy(access.copy) and calls_runtime(access.op, [type_]))


def new_strided_copy(types: Mapping[Access, MemRef | None], gone: Sequence[Copy], scope: Block) -> Access | None:
    """A copy that these types would make strided. One may be, if it only takes over from a strided one that goes."""
    spare = sum(map(is_strided_copy, gone))
    for access, type_ in types.items():
        if becomes_strided_copy(access, type_):
            if not spare or access.op.block is not scope:
                return access
            spare -= 1
    return None


# Reuse


def packs(copy: Copy) -> bool:
    return not is_contiguous(copy.read.region) and is_contiguous(copy.write.region)


def misses_packing(access: Access, new: Region, scope: Block, is_packed: bool) -> bool:
    """Whether an op that comes back to each element would no longer find it in the cache."""
    if access.copy or not access.reads or not is_reused(access, scope):
        return False
    if is_packed:
        return True
    dims = _swept(access, scope)
    (_, before), (lines, after) = (_cache_use(select_dims(region, dims)) for region in (access.view.region, new))
    return lines > _WAYS * after and 2 * after <= before


def _cache_use(tile: Region) -> tuple[float, float]:
    """A tile's cache lines, and the sets that they can go to. A pitch that is a large power of two leaves few."""
    unit = usual_bytes(memref(tile.root.value.type).element)
    row, rows, period = float(unit * tile.width), 1.0, _SETS * _LINE
    for size, stride in zip(reversed(tile.sizes), reversed(tile.strides), strict=True):
        if size != 1 and rows == 1 and _nominal(stride) * unit <= row:
            row *= _nominal(size)
        elif size != 1:
            rows *= _nominal(size)
            period = math.gcd(period, stride * unit if isinstance(stride, int) else 0)
    lines = math.ceil(row / _LINE)
    return rows * lines, _SETS if rows == 1 else min(_SETS, lines * _SETS * _LINE / period)


def leaves_registers(graph: Graph, access: Access, host: Buffer, scope: Block) -> bool:
    """Whether a small accumulator would move to memory of which the compiler knows less.

    It keeps one in vector registers only if no other pointer may reach it. One element that the innermost loop adds up
    stays in a register anyway.
    """
    if not access.writes or access.copy or access.fill is not None or not access.root.is_local:
        return False
    earlier = access.root.accesses.between(access.op.block.start, access.op.pos, backwards=True)
    if not any(other.reads for other in itertools.islice(earlier, _NEAREST_ACCESSES)):
        return False
    if all(leaf.is_local for leaf in graph.leaves(host)) or _uses(access, scope) < _USES_OF_AN_ACCUMULATOR:
        return False
    tile = select_dims(access.view.region, _swept(access, scope))
    elements = math.prod(map(_nominal, tile.sizes))
    if not 1 < elements <= _ACCUMULATOR_BYTES / usual_bytes(memref(access.view.value.type).element):
        return False
    others = (other.root for op in scope.statement(access.op).walk() for other in op.accesses)
    may_alias = not host.exclusive and any(not (root.is_local or root.constant or root.exclusive) for root in others)
    return may_alias or stated_alignment(access.root) >= _LINE // 2


def _swept(access: Access, scope: Block) -> list[int]:
    """The dimensions that an access goes through before it comes back to an element."""
    dims = range(len(access.view.region.sizes))
    if _reuse(access) < _REUSE_WORTH_PACKING:
        loop = next(_reusing_loops(access, scope), None)
        if not access.narrow or not loop or not loop.regions or not access.region.box:
            return list(dims)
        moving = [not is_fixed_in(first, loop.body) for first, _, _ in access.region.box or ()]
        return [dim for dim, axis in zip(dims, access.view.region.axes, strict=True) if axis is None or moving[axis]]
    if _reuse(access) == math.inf or access.lanes is None:  # Convolutions have their reductions innermost.
        return [] if access.writes else list(dims)
    innermost = max(loop for loop, extent in _other_loops(access).items() if extent > 1)
    return [dim for dim, loop in zip(dims, access.lanes, strict=True) if loop is not None and loop > innermost]


def _uses(access: Access, scope: Block) -> float:
    """At most how often one run of `scope` makes the access to each element."""
    return _reuse(access) * math.prod(trips(loop)[1] for loop in _reusing_loops(access, scope))


def is_reused(access: Access, scope: Block) -> bool:
    """Whether one run of `scope` makes the access to each element many times."""
    return any(_reusing_loops(access, scope)) or _reuse(access) >= _REUSE_WORTH_PACKING


def _reusing_loops(access: Access, scope: Block) -> Iterator[Op]:
    """From the inside out, the loops around an access that come back to the same elements."""
    region, block = access.region, access.op.block
    moves_with = {inner for symbol in symbols(region.offset) for inner in symbol.blocks}
    while block is not scope:
        if control(block.parent).repeats and not moves_with.intersection(block.parent.blocks()):
            yield block.parent
        block = block.parent.block


def _reuse(read: Access) -> float:
    """How often one op reads each element."""
    if read.lanes is None:
        return math.inf if read.op.regions else 1
    if any(access.lanes is None and access.index >= 0 for access in read.op.accesses):
        return math.inf
    return math.prod(_other_loops(read).values())


def _other_loops(read: Access) -> dict[int, float]:
    """The extents of those loops of an op that do not index this operand."""
    extents: dict[int | None, float] = {}
    for access in read.op.accesses:
        extents.update(zip(access.lanes or (), map(_nominal, access.region.sizes), strict=False))
    return {loop: extent for loop, extent in extents.items() if loop is not None and loop not in (read.lanes or ())}


def _nominal(size: Expr) -> float:
    most = bounds(size)[1]
    return most if most < math.inf else _NOMINAL_SIZE
