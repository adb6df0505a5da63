"""Device code: who runs it, which values and buffers they have in common, and where they wait for each other."""

from __future__ import annotations

import bisect
import functools
import math
import operator
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from copyelim.alias import expr
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Expr, Kind, Symbol
from copyelim.ir.nodes import Block, Op, Position, Value
from copyelim.ir.types import memref
from copyelim.ops.registry import CONTROL, MOVABLE, control


class Level(IntEnum):
    """Who has a value or a buffer of their own. Those of a finer level have it in common."""

    GRID = 0
    WORKGROUP = 1
    THREAD = 2


_SPACES = {
    **dict.fromkeys(
        ["#gpu.address_space<workgroup>", "3", "3 : i32", "#spirv.storage_class<Workgroup>"], Level.WORKGROUP
    ),
    **dict.fromkeys(["#gpu.address_space<private>", "5", "5 : i32", "#spirv.storage_class<Function>"], Level.THREAD),
}
_GLOBAL_SPACES = ("", "1", "1 : i32", "#gpu.address_space<global>")
_MAPPING = re.compile(r"(gpu\.block|workgroup_mapping|split_reduction_mapping)|gpu\.(?:thread|warp|lane)")
_LOADS = ("memref.load", "affine.load", "affine.vector_load", "vector.")
"""Unlike a call or a load of a matrix tile, these do not depend on who runs them."""
_position = operator.attrgetter("pos")
UNIFORM: set[str] = set()
"""Ops, beside the movable ones, that give the same results to all who give them the same operands."""


def space_level(type_: str) -> Level | None:
    return _SPACES.get(memref(type_).space)


def has_known_space(type_: str) -> bool:
    """Whether it is clear who shares an allocation of this type. In global memory, each thread makes its own."""
    space = memref(type_).space
    return space in _SPACES or space in _GLOBAL_SPACES


def mapped_level(op: Op) -> Level | None:
    """Who the iterations of a loop are handed out to."""
    found = _MAPPING.search(op.attrs.get("mapping", "")) if op.kind == "scf.forall" else None
    return (Level.WORKGROUP if found[1] else Level.THREAD) if found else None


def is_barrier(op: Op) -> bool:
    """Whether all threads of the workgroup wait for each other here."""
    if op.kind == "gpu.barrier":
        return not op.operands and "workgroup" in op.attrs.get("scope", "workgroup")
    return op.kind == "amdgpu.lds_barrier"


def _fences(barrier: Op, level: Level) -> bool:
    """Whether a barrier orders the accesses to memory of this level."""
    spaces = barrier.attrs.get("address_spaces", "workgroup global") if barrier.kind == "gpu.barrier" else "workgroup"
    return ("workgroup" if level is Level.WORKGROUP else "global") in spaces


def trips(loop: Op) -> tuple[float, float]:
    """How many iterations a loop has, at least and at most."""
    counters = control(loop).counters
    values = counters(loop) if counters else None
    least, most = (0.0, math.inf) if values is None else (1.0, 1.0)
    for counter in (symbol for value in values or () for symbol in expr.symbols(value)):
        start, stop, step = counter.args
        if not isinstance(step, int) or step < 1:
            return 0, math.inf
        low, high = expr.bounds(expr.ceil_div(stop - start, step))
        least, most = least * max(low, 0), most * max(high, 1)
    return least, most


class Kernel:
    """A function, a launch or a loop over workgroups, whose body many threads may run at once."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.body = op.body
        self.is_entry = True
        """Whether nothing runs before or after it, and all threads get the same arguments."""
        self.is_declared = True
        """Whether the IR says that it is an entry, and does not merely show no caller."""
        self.is_dispatch = False
        """Whether IREE chooses the grid, which then only extends along the ids and loops that the code has."""
        self.targets_cpu = False
        self.is_threaded = False
        """Whether a workgroup may have several threads. A CPU's has one."""
        self.sizes: dict[Level, list[Expr]] = {}
        """The workgroups of the grid, and the threads of a workgroup, along x, y and z."""
        self.ids: dict[Level, list[Expr]] = {}
        self.used_ids: set[Expr] = set()
        self.race_free: set[Buffer] = set()
        """Buffers whose accesses are known to be synchronised. No rewrite changes that."""
        self._symbols: dict[Symbol, Level] = {}
        self._values: dict[Value, Level] = {}
        self._stops: dict[Level, dict[Block, list[Op]]] = {}

    def shape(self, level: Level, known: Sequence[Expr] | None) -> None:
        """Make the symbols for one level's ids, and for its sizes if they are not known."""
        nameless = Value("index", self.body, -1)
        sizes = self.sizes[level] = list(known or (expr.opaque(nameless, low=1) for _ in range(3)))
        self.ids[level] = [0 if size == 1 else expr.counter(nameless, 0, size, 1) for size in sizes]
        for value, size in zip(self.ids[level], sizes, strict=True):
            self.vary(value, level)
            self.vary(0 if known else size, Level.GRID)

    def vary(self, value: Expr, level: Level) -> None:
        self._symbols.update(dict.fromkeys(expr.symbols(value), level))

    def limit(self, level: Level, axis: int, most: int) -> None:
        """Learn an upper bound for a size that is not stated."""
        for symbol in expr.symbols(self.sizes[level][axis]):
            if self.body in symbol.blocks:
                symbol.high = min(symbol.high, most)
        for symbol in expr.symbols(self.ids[level][axis]):
            symbol.high = min(symbol.high, most - 1)

    # Who runs an op

    @functools.cached_property
    def _mapped_loops(self) -> dict[Op, Level]:
        return {op: level for op in self.op.walk() if (level := mapped_level(op))}

    def loops_around(self, block: Block, level: Level) -> list[Op]:
        """The loops around `block` that are mapped to this level, outermost first."""
        return [op for op, own in self._mapped_loops.items() if own is level and op.pos < block.start < op.end]

    def identity(self, level: Level, first: Op, second: Op) -> list[Expr] | None:
        """Numbers that differ whenever two ops are run by different threads, or workgroups.

        Empty if there is only one of them. None if they cannot be told apart.
        """
        if level is Level.THREAD and not self.is_threaded:
            return []
        ids = [value for value in self.ids[level] if expr.bounds(value)[1] > 0]
        if level is Level.WORKGROUP and self.is_dispatch:
            ids = [value for value in ids if value in self.used_ids]
        loops = self.loops_around(first.block, level)
        if loops != self.loops_around(second.block, level):
            return None
        others = [op for op, own in self._mapped_loops.items() if own is level and op not in loops]
        if not loops:
            return None if others and level is Level.WORKGROUP else ids
        if any(loops[-1].encloses(op) for op in others) or (level is Level.THREAD and not _reach_threads(loops)):
            return None
        found = [self._iteration(loop) for loop in loops]
        used = [value for value in ids if value in self.used_ids and level is Level.WORKGROUP]
        return None if None in found else [*used, *(value for values in found for value in values or ())]

    def _iteration(self, loop: Op) -> list[Expr] | None:
        """Who runs an iteration of a mapped loop follows from its distance to the first, if the shape is fixed."""
        counters = control(loop).counters
        values = counters(loop) if counters else None
        if values is None:
            return None
        limits = [next(iter(expr.symbols(value))).args for value in values]
        shape = [step for *_, step in limits] + [stop - start for start, stop, _ in limits if len(limits) > 1]
        is_fixed = all(self._is_fixed_per_iteration(size) for size in shape)
        return [value - start for value, (start, *_) in zip(values, limits, strict=True)] if is_fixed else None

    def _is_fixed_per_iteration(self, size: Expr) -> bool:
        """Whether it changes with no loop but mapped ones."""
        blocks = (block for symbol in expr.symbols(size) for block in symbol.blocks if block is not self.body)
        return all(block.owner in self._mapped_loops or not self.body.encloses(block) for block in blocks)

    def runs_at_once(self, loop: Op) -> bool:
        """Whether each iteration of a loop has a thread of its own."""
        if self._mapped_loops.get(loop) is not Level.THREAD or "gpu.thread" not in loop.attrs["mapping"]:
            return False
        threads = math.prod(self.sizes[Level.THREAD])
        return not isinstance(threads, int) or trips(loop)[1] <= threads

    # What they have in common

    def buffer_level(self, buffer: Buffer) -> Level:
        """For a buffer that is not a choice."""
        value = buffer.value
        level = space_level(value.type) or Level.GRID
        if not buffer.is_local or not self.body.encloses(value.block):
            return level if level is Level.WORKGROUP else Level.GRID
        if level is Level.WORKGROUP:
            return level
        # The iterations of a loop over threads all name the one buffer that was made above it.
        loops = [loop for loop, own in self._mapped_loops.items() if own is Level.THREAD]
        above = loops and not self.loops_around(value.block, Level.THREAD)
        above = above or any(value.block.encloses(loop.block) for loop in loops)
        return Level.WORKGROUP if above else Level.THREAD

    def symbol_level(self, symbol: Symbol) -> Level:
        if symbol not in self._symbols:
            levels = [self.expr_level(arg) for arg in symbol.args]
            if symbol.value and symbol.kind is Kind.OPAQUE:
                levels.append(self.value_level(symbol.value))
            elif symbol.value:
                levels.append(self._mapped_loops.get(symbol.value.block.owner, Level.GRID))
            self._symbols[symbol] = max(levels, default=Level.GRID)
        return self._symbols[symbol]

    def expr_level(self, value: Expr) -> Level:
        return max(map(self.symbol_level, expr.symbols(value)), default=Level.GRID)

    def value_level(self, value: Value) -> Level:
        pending = [] if value in self._values else [value]  # Chains can be far longer than Python's stack.
        while pending:
            own, sources = self._origin(pending[-1])
            self._values[pending[-1]] = Level.THREAD  # The answer for a value that depends on itself.
            if missing := next((source for source in sources if source not in self._values), None):
                pending.append(missing)
            else:
                self._values[pending.pop()] = max([own, *map(self._values.__getitem__, sources)])
        return self._values[value]

    def _origin(self, value: Value) -> tuple[Level, Sequence[Value]]:
        """The level that a value has at least, and the values whose levels it takes on."""
        op, view = value.op, value.view
        if not self.body.encloses(value.block):
            return Level.GRID, ()
        if value.expr is not None and all(symbol in self._symbols for symbol in expr.symbols(value.expr)):
            return self.expr_level(value.expr), ()
        if view and view.root.is_local and view.root.value is value:
            return self.buffer_level(view.root), op.operands if op else ()
        if op and (op.kind in MOVABLE or op.kind in UNIFORM or op.kind.startswith(("arith.", "index.", "math."))):
            return Level.GRID, op.operands
        if op and op.kind.startswith(_LOADS) and op.accesses and all(access.root.constant for access in op.accesses):
            return Level.GRID, op.operands
        if view and view.parent:
            return Level.GRID, (view.parent.value, *(op.operands if op and view.derive else ()))
        owner = value.block.owner
        if op or value.block is not owner.body:
            return Level.THREAD, ()
        if value.block is self.body and not mapped_level(owner):
            return Level.GRID if self.is_entry and self.is_declared else Level.THREAD, ()
        if control(owner).counters and (value.index == 0 or control(owner).parallel):
            return self._mapped_loops.get(owner, Level.GRID), [v for v in owner.operands if v.type == value.type]
        return Level.THREAD, ()

    # Where they wait

    @functools.cached_property
    def barriers(self) -> list[Op]:
        """Those that every thread passes together with all the others."""
        return [
            op
            for op in self.op.walk()
            if is_barrier(op)
            and self._is_in_sight(op)
            and all(map(self.runs_at_once, self.loops_around(op.block, Level.THREAD)))
        ]

    def _is_in_sight(self, op: Op) -> bool:
        """An unknown op may run its regions on other threads than the kernel's."""
        while (op := op.block.owner) is not self.op:
            if op.kind not in CONTROL:
                return False
        return True

    @functools.cached_property
    def loops_with_barriers(self) -> set[Op]:
        return {loop for loop in self._mapped_loops if any(map(is_barrier, loop.walk()))}

    def barriers_within(self, start: Position, stop: Position) -> list[Op]:
        low = bisect.bisect_left(self.barriers, start, key=_position)
        return self.barriers[low : bisect.bisect_right(self.barriers, stop, low, key=_position)]

    def forget(self, barrier: Op) -> None:
        """The barrier is about to be erased."""
        del self.barriers[bisect.bisect_left(self.barriers, barrier.pos, key=_position)]
        for stops in self._stops.values():
            for op in self._surely_running(barrier):
                own = stops.get(op.block, [])
                at = bisect.bisect_left(own, op.pos, key=_position)
                if own[at : at + 1] != [op] or (op.regions and stops.get(op.body)):
                    break
                del own[at]

    def stops(self, block: Block, level: Level) -> list[Op]:
        """In order, the statements of `block` that surely pass a barrier for memory of this level."""
        if level not in self._stops:
            found: dict[Block, dict[Op, None]] = {}
            for barrier in self.barriers:
                for op in self._surely_running(barrier) if _fences(barrier, level) else ():
                    found.setdefault(op.block, {})[op] = None
            self._stops[level] = {inner: list(ops) for inner, ops in found.items()}
        return self._stops[level].get(block, [])

    def _surely_running(self, op: Op) -> Iterator[Op]:
        yield op
        while op.block is not self.body and trips(op.block.parent)[0] >= 1:
            op = op.block.parent
            yield op

    def stop_after(self, block: Block, position: Position, level: Level) -> Op | None:
        stops = self.stops(block, level)
        at = bisect.bisect_right(stops, position, key=_position)
        return stops[at] if at < len(stops) else None

    def stop_before(self, block: Block, position: Position, level: Level) -> Op | None:
        stops = self.stops(block, level)
        at = bisect.bisect_left(stops, position, key=_position)
        return stops[at - 1] if at else None

    def waits_between(self, first: Op, second: Op, level: Level) -> bool:
        """Whether a barrier surely runs between two statements of one block."""
        stop = self.stop_after(first.block, first.end, level)
        return stop is not None and stop.pos < second.pos


def _reach_threads(loops: Sequence[Op]) -> bool:
    """Whether nested loops give each innermost iteration to one thread, and not to a warp or to a lane of each."""
    mappings = [loop.attrs["mapping"] for loop in loops]
    return "gpu.thread" in mappings[-1] or ("gpu.lane" in mappings[-1] and any("gpu.warp<" in m for m in mappings))
