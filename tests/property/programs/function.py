"""The function being written: its text, its arguments, and the buffers that are in scope."""

import itertools
import math
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

LOG_SLOTS = 12


def mark(number):
    """A size, stride or offset in a type. SSA names and None are dynamic."""
    return str(number) if isinstance(number, int) else "?"


def listed(items):
    return ", ".join(map(str, items))


def row_major(shape):
    tails = (shape[axis + 1 :] for axis in range(len(shape)))
    return tuple(math.prod(tail) if is_static(tail) else None for tail in tails)


def is_static(shape):
    return all(isinstance(size, int) for size in shape)


@dataclass(frozen=True)
class Buffer:
    """A memref of f32. `roots` are the allocations, arguments and globals that it may be part of."""

    name: str
    shape: tuple
    roots: frozenset
    layout: tuple | None = None
    """(strides, offset), or None for the identity."""
    writable: bool = True

    def __str__(self):
        return self.name

    @property
    def strides(self):
        return self.layout[0] if self.layout else row_major(self.shape)

    @property
    def offset(self):
        return self.layout[1] if self.layout else 0

    @property
    def type(self):
        layout = f", strided<[{listed(map(mark, self.strides))}], offset: {mark(self.offset)}>" if self.layout else ""
        return f"memref<{''.join(mark(size) + 'x' for size in self.shape)}f32{layout}>"

    @property
    def typed(self):
        return f"{self.name} : {self.type}"

    def any_layout(self):
        return replace(self, layout=((None,) * len(self.shape), None))


@dataclass
class Scope:
    buffers: list = field(default_factory=list)
    owned: list = field(default_factory=list)
    """Heap buffers that this scope has yet to free."""
    indices: list = field(default_factory=list)
    """Induction variables."""


class Function:
    """Arguments, constants and globals appear when first asked for."""

    def __init__(self, random):
        self.random = random
        self.frees = False
        self.noise = 0
        """How often a statement is disturbed into a near miss."""
        self.managed_by_pass = False
        """Whether the deallocation pipeline will run on this, which rules out frees and loops of blocks."""
        self.arguments, self.prologue, self.lines, self.symbols = [], [], [], []
        self.scopes = [Scope()]
        self.names = itertools.count()
        self.cache = {}

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, stem="v"):
        return f"%{stem}{next(self.names)}"

    def emit(self, line):
        self.lines.append("  " * len(self.scopes) + line)

    def value(self, op, stem="v"):
        name = self.fresh(stem)
        self.emit(f"{name} = {op}")
        return name

    def early(self, op, stem="v"):
        """The result of `op`, computed once at the top of the function."""
        if op not in self.cache:
            self.cache[op] = self.fresh(stem)
            self.prologue.append(f"  {self.cache[op]} = {op}")
        return self.cache[op]

    def argument(self, type_, attributes=""):
        self.arguments.append((self.fresh("arg"), type_, attributes))
        return self.arguments[-1][0]

    def scalar_argument(self, type_):
        known = [name for name, found, _ in self.arguments if found == type_]
        return self.pick(*known) if known and self.chance(0.3 * len(known) + 0.1) else self.argument(type_)

    def index(self, number):
        return self.early(f"arith.constant {number} : index", "c") if isinstance(number, int) else number

    def number(self):
        if self.chance(0.15):
            return self.scalar_argument("f32")
        return self.early(f"arith.constant {self.pick(0.0, 0.0, -0.0, 0.5, 1.5, -0.75)} : f32", "f")

    def bounded(self, limit):
        """A run-time index from 0 to `limit`, which in a loop may change with each iteration."""
        counters = [name for scope in self.scopes for name in scope.indices]
        if counters and self.chance(0.6):
            return self.value(f"arith.remui {self.pick(*counters)}, {self.index(limit + 1)} : index", "i")
        source = self.scalar_argument("index")
        op = self.pick(
            f"arith.remui {source}, {self.index(limit + 1)} : index",
            f"affine.min affine_map<()[s0] -> (s0, {limit})>()[{source}]",
        )
        return self.early(op, "i") if self.chance(0.7) else self.value(op, "i")

    def condition(self):
        if any(scope.indices for scope in self.scopes) and self.chance(0.5):
            return self.value(f"arith.cmpi eq, {self.bounded(1)}, {self.index(0)} : index")
        return self.scalar_argument("i1")

    def trips(self):
        return self.bounded(3) if self.chance(0.5) else self.index(self.pick(0, 1, 2, 2, 3, 3))

    def symbol(self, stem):
        return f"@p_{stem}{next(self.names)}"

    @property
    def visible(self):
        return [buffer for scope in self.scopes for buffer in scope.buffers]

    def keep(self, buffer):
        """Offer `buffer` to later statements."""
        self.scopes[-1].buffers.append(buffer)
        return buffer

    def own(self, buffer):
        self.scopes[-1].owned.append(buffer)
        return buffer

    def free(self, buffer):
        """End a buffer's life, if this scope owns it."""
        scope = self.scopes[-1]
        if buffer in scope.owned:
            scope.owned.remove(buffer)
            scope.buffers = [other for other in scope.buffers if not other.roots & buffer.roots]
            if self.frees:
                self.emit(f"memref.dealloc {buffer.typed}")

    def free_all(self):
        for buffer in list(self.scopes[-1].owned):
            self.free(buffer)

    @contextmanager
    def region(self, header, *indices, footer="}"):
        self.emit(header)
        self.scopes.append(Scope(indices=list(indices)))
        yield
        self.free_all()
        self.scopes.pop()
        if footer:
            self.emit(footer)

    def terminate(self, line):
        self.free_all()
        self.emit(line)

    def log(self):
        """A returned buffer whose slots collect what the program reads."""
        log = self.early(f"memref.alloc() : memref<{LOG_SLOTS}xf32>", "log")
        if "log" not in self.cache:
            self.cache["log"] = Buffer(log, (LOG_SLOTS,), frozenset([log]))
            zero = self.early("arith.constant 0.0 : f32", "f")
            self.prologue.append(f"  linalg.fill ins({zero} : f32) outs({self.cache['log'].typed})")
        return self.cache["log"]

    def record(self, scalar):
        """Make an f32 observable."""
        log = self.log()
        slot = f"{log}[{self.index(self.random.randrange(LOG_SLOTS))}] : {log.type}"
        total = self.value(f"arith.addf {self.value(f'memref.load {slot}')}, {scalar} : f32")
        self.emit(f"memref.store {total}, {slot}")

    def text(self, results, name="@p_main", visibility=""):
        """The finished function after its globals and helpers."""
        types = listed(result.type for result in results)
        self.terminate(f"return {listed(results)} : {types}" if results else "return")
        arguments = listed(f"{name}: {type_}{attributes}" for name, type_, attributes in self.arguments)
        header = f"func.func {visibility}{name}({arguments}){f' -> ({types})' if results else ''} {{"
        return "\n".join([*self.symbols, header, *self.prologue, *self.lines, "}"]) + "\n"
