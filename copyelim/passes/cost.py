"""The time side of the cost model: rewrites that would be correct, but could make the program slower."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence

from copyelim.alias.access import Access, Copy
from copyelim.alias.alignment import stated_alignment
from copyelim.alias.buffer import Buffer
from copyelim.alias.graph import Graph
from copyelim.alias.region import Region, is_contiguous, long_strides, select_dims
from copyelim.ir.nodes import Block
from copyelim.ir.types import MemRef, memref, usual_bytes
from copyelim.ops.func import callee_name
from copyelim.ops.memref import calls_runtime
from copyelim.passes.cache import LINE, CacheUse, cache_use, starts_to_thrash
from copyelim.passes.walks import Walk, nominal

_ACCUMULATOR_BYTES = 1024
_REGISTER_BYTES = 256
_USES_WORTH_REGISTERS = 16
_NEAREST_ACCESSES = 64
_FEW_ELEMENTS = 64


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


def misses_packing(walk: Walk, new: Region, is_packed: bool) -> bool:
    """Whether an op that comes back to an element, or to its cache line, would no longer find it in the cache."""
    access, old = walk.access, walk.user.view.region
    if is_packed and access.reads and not access.copy and walk.is_reused:
        return True
    if long_strides(old) == long_strides(new):
        return False
    for dims in (walk.swept() if walk.is_reused else None, walk.swept(len(access.view.region.sizes) - 1)):
        if dims and starts_to_thrash(*(_cache_use(select_dims(region, dims)) for region in (old, new))):
            return True
    return False


def sweeps_column(walks: Sequence[tuple[Walk, Region]], temporary: Region, copies: int) -> Access | None:
    """If adjacent elements would no longer be so, the use that goes through them more often than the copies did."""
    budget = max(copies * math.prod(map(nominal, temporary.sizes)), _FEW_ELEMENTS)
    for walk, new in walks:
        old = walk.user.view.region
        if long_strides(old)[-1:] == [old.width] and long_strides(new)[-1:] != [new.width]:
            budget -= 0 if callee_name(walk.access.op) else walk.steps
            if budget < 0:
                return walk.user
    return None


def _cache_use(tile: Region) -> CacheUse:
    unit = usual_bytes(memref(tile.root.value.type).element)
    if is_contiguous(tile):
        return cache_use(unit * tile.width, [(nominal(size), unit) for size in tile.sizes])
    strides = (stride * unit if isinstance(stride, int) else None for stride in tile.strides)
    return cache_use(unit * tile.width, reversed(list(zip(map(nominal, tile.sizes), strides, strict=True))))


def leaves_registers(graph: Graph, walk: Walk, host: Buffer, scope: Block) -> bool:
    """Whether a small tile that a loop keeps using would move to memory of which the compiler knows less.

    It keeps one in vector registers only if no other pointer may reach it. One element that the innermost loop adds up
    stays in a register anyway.
    """
    access, temporary = walk.access, walk.user.root
    if access.copy or access.fill is not None or not temporary.is_local or callee_name(access.op):
        return False
    if all(leaf.is_local for leaf in graph.leaves(host)) or walk.uses < _USES_WORTH_REGISTERS:
        return False
    is_updated = access.writes and _follows_read(access)
    if not (is_updated or access.reads):
        return False
    view = walk.user.view
    elements = math.prod(map(nominal, select_dims(view.region, walk.swept() or ()).sizes))
    room = _ACCUMULATOR_BYTES if is_updated else _REGISTER_BYTES
    if not 1 < elements <= room / usual_bytes(memref(view.value.type).element):
        return False
    others = (other for op in scope.statement(walk.user.op).walk() for other in op.accesses)
    roots = (other.root for other in others if other.writes or (is_updated and other.reads))
    may_alias = not host.exclusive and any(not (root.is_local or root.constant or root.exclusive) for root in roots)
    return may_alias or (is_updated and stated_alignment(temporary) >= LINE // 2)


def stays_scalar(graph: Graph, walk: Walk, host: Buffer, scope: Block) -> bool:
    """Whether a small stack tile would move to memory that, for all the compiler knows, holds what it is computed from.

    Loops this short are unrolled, and then get no overlap checks. A reused operand is loaded again after each store.
    """
    access, temporary = walk.access, walk.user.root
    if not access.writes or access.copy or access.fill is not None or access is not walk.user:
        return False
    if not _is_on_stack(temporary, _ACCUMULATOR_BYTES) or any(loop.trips > _FEW_ELEMENTS for loop in walk.loops):
        return False
    if host.exclusive or all(leaf.is_local for leaf in graph.leaves(host)):
        return False
    others = (other for op in scope.statement(access.op).walk() for other in op.accesses if other.reads)
    sources = [other for other in others if not (other.root.is_local or other.root.constant or other.root.exclusive)]
    body = graph.function.body
    return any(walk.uses > 1 or Walk(source, body, source).uses > 1 for source in sources)


def _follows_read(write: Access) -> bool:
    earlier = write.root.accesses.between(write.op.block.start, write.op.pos, backwards=True)
    return any(other.reads for other in itertools.islice(earlier, _NEAREST_ACCESSES))


def lives_in_registers(buffer: Buffer) -> bool:
    """Whether LLVM turns an allocation into values, as it cannot once a pointer to it is chosen at run time."""
    return _is_on_stack(buffer, _REGISTER_BYTES)


def _is_on_stack(buffer: Buffer, most: int) -> bool:
    elements = buffer.region.elements
    unit = usual_bytes(memref(buffer.value.type).element)
    return buffer.is_stack and isinstance(elements, int) and elements * unit <= most
