"""What a call of a function does to its caller's memory."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from copyelim.alias.access import Needs
from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.graph import Graph
from copyelim.alias.liveness import reader_after
from copyelim.alias.overlap import Proof
from copyelim.alias.region import Region, is_contiguous, same_region
from copyelim.ir.nodes import Block
from copyelim.ir.types import memref, usual_bytes
from copyelim.ops.kernel import Kernel
from copyelim.ops.registry import repeats_within


@dataclass(frozen=True)
class Use:
    """What a function does with one argument or global."""

    buffer: Buffer
    reads: bool
    writes: bool
    overwrites: bool
    """Every element is written before any is read."""
    frees: bool
    captures: bool
    needs: Needs
    """What it needs of the memory that it is given."""
    strays: bool
    """It may reach elements outside the memref that it is given."""


@dataclass(frozen=True)
class Result:
    """What a returned memref may be. With no arguments and not `unknown`, it is a fresh buffer."""

    arguments: tuple[int, ...]
    unknown: bool
    identical: bool
    """It is always its one argument, element for element."""
    is_complete: bool
    """It is all of an allocation."""


@dataclass(frozen=True)
class Summary:
    arguments: dict[int, Use]
    globals: list[Use]
    results: dict[int, Result]
    touches_world: bool
    aborts: bool
    kernel: Kernel | None
    """For device code."""
    allocates: int | None
    """At most how many bytes it holds at once, with its callees. None if that is only known at run time."""


def summarise(graph: Graph, callees: Iterable[Summary | None]) -> Summary:
    results = _results(graph)
    returned = {index for result in results.values() for index in result.arguments}
    chosen = {index for result in results.values() if not result.identical for index in result.arguments}
    arguments = {
        index: _use(graph, buffer, index in returned, index in chosen) for index, buffer in graph.arguments.items()
    }
    named = list(graph.named.values())
    unseen = any(buffer.origin is not Origin.GLOBAL for buffer in named) or graph.touches_unknown()
    uses = [_use(graph, buffer) for buffer in named if buffer.origin is Origin.GLOBAL]
    kernel = graph.kernels.get(graph.function)
    return Summary(arguments, uses, results, unseen, bool(graph.aborts), kernel, _allocates(graph, callees))


def _allocates(graph: Graph, callees: Iterable[Summary | None]) -> int | None:
    types = [memref(buffer.value.type) for buffer in graph.allocated]
    amounts = [callee.allocates if callee else None for callee in callees]
    if None in amounts or any(None in type_.shape for type_ in types):
        return None
    if any(access.opaque for access in graph.world.root.accesses.items):
        return None
    if any(piles_up(buffer, graph.function.body) for buffer in graph.allocated):
        return None
    sizes = (math.prod(size or 0 for size in type_.shape) * usual_bytes(type_.element) for type_ in types)
    return sum(amount or 0 for amount in (*amounts, *sizes))


def piles_up(buffer: Buffer, scope: Block) -> bool:
    """Whether a loop in `scope` may make a local buffer again while the last one is still there."""
    block = buffer.value.block
    is_freed = any(use.frees and use.op.block is block for use in buffer.writes.items[-2:])
    return not is_freed and repeats_within(block, scope)


def _use(graph: Graph, buffer: Buffer, returned: bool = False, chosen: bool = False) -> Use:
    names = [buffer, *graph.choices(buffer)]
    accesses = [access for name in names for access in name.accesses.items if access.op not in graph.returns]
    escapes = bool(buffer.escape)
    writes = escapes or any(access.writes for access in accesses)
    frees = any(access.frees for access in accesses)
    # Nothing in a type says that a device can reach the memory.
    is_launched = not graph.on_device and graph.kernels and any(graph.kernel_at(use.op.block) for use in accesses)
    needs = Needs.IDENTITY if chosen or frees or escapes or is_launched else Needs.TYPE
    for more in {*(access.needs for access in accesses), *(more for name in names for _, more in name.demands)}:
        needs |= more
    strays = graph.strays(buffer)
    overwrites = writes and not (escapes or frees or strays or returned) and _is_dead_on_entry(graph, buffer)
    reads = not overwrites and (escapes or any(access.reads for access in accesses))
    return Use(buffer, reads, writes, overwrites, frees, escapes, needs, strays)


def _is_dead_on_entry(graph: Graph, buffer: Buffer) -> bool:
    # Reads through other arguments are assumed away here: the caller sees them as reads of its other operands.
    body = graph.function.body
    return not graph.on_device and reader_after(Proof(graph), buffer.region, body, body.start) is None


def _is_all_of_it(graph: Graph, region: Region) -> bool:
    return graph.is_whole_leaf(region.root) and region.is_whole and is_contiguous(region)


def _results(graph: Graph) -> dict[int, Result]:
    views: dict[int, list[Buffer]] = {}
    regions: dict[int, list[Region]] = {}
    for op in graph.returns:
        for index, value in enumerate(op.operands):
            if value.view:
                views.setdefault(index, []).extend(graph.leaves(value.view.root))
                regions.setdefault(index, []).append(value.view.region)
    results = {}
    for index, leaves in views.items():
        others = {leaf for other, rest in views.items() if other != index for leaf in rest}
        arguments = tuple(dict.fromkeys(leaf.value.index for leaf in leaves if leaf in graph.arguments.values()))
        fresh = [leaf for leaf in leaves if leaf not in graph.arguments.values()]
        unknown = any(not leaf.is_local or leaf.escape or leaf in others for leaf in fresh)
        identical = len(arguments) == 1 and all(same_region(region, leaves[0].region) for region in regions[index])
        identical = identical and all(op.operands[index].type == leaves[0].value.type for op in graph.returns)
        is_complete = all(leaf.is_complete for leaf in leaves) and all(
            _is_all_of_it(graph, region) for region in regions[index]
        )
        results[index] = Result(arguments, unknown, identical and not fresh, is_complete)
    return results
