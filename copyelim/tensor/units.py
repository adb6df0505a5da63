"""The pieces of a module that are bufferized one at a time.

A unit is a group of functions that call each other. One-Shot Bufferize takes up to cubic time in the length of a
function, so a long one is cut into windows, at places where the tensors that cross are only read afterwards.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from copyelim.ir.nodes import Op, Value
from copyelim.tensor import ops

LONG = 600
"""The most tensor ops that a function has and stays in one piece."""
WINDOW = 150
"""A window has between one and three times as many tensor ops."""
LONGEST = 1500
"""The most statements that a window grows to, in order to hold a concatenation with all its operands."""
_SYMBOL = re.compile(r'@([\w$.-]+|"[^"]*")')


@dataclass(frozen=True, eq=False)
class Unit:
    """Whole functions, or the ops of one function's body that lie strictly between `after` and `before`."""

    functions: tuple[Op, ...]
    symbols: tuple[Op, ...]
    """The globals and the other functions that they name."""
    after: Op | None = None
    before: Op | None = None
    is_entangled: bool = False
    """Whether the function had to be cut where some tensor is still being updated."""

    @property
    def is_window(self) -> bool:
        return bool(self.after or self.before)

    def statements(self) -> Iterator[Op]:
        """The outermost ops."""
        if not self.is_window:
            yield from (op for function in self.functions for block in function.blocks() for op in block)
            return
        op = self.after.next if self.after else self.functions[0].body.first
        while op and op is not self.before:
            yield op
            op = op.next

    def holds(self, op: Op) -> bool:
        """Whether an op of the unit's functions lies in the unit."""
        return (not self.after or op.pos > self.after.end) and (not self.before or op.pos < self.before.pos)


def units(module: Op) -> Iterator[Unit]:
    """The units that hold tensors. Each is looked up only when the one before it has been edited."""
    for siblings in _symbol_tables(module):
        table = {op.attrs["sym_name"].strip('"'): op for op in siblings if "sym_name = " in op.raw}
        lengths = {op: length for op in siblings if ops.is_function(op) and (length := _length(op))}
        named = {function: _named(function, table) for function in lengths}
        for group in _call_groups({op: named[op] for op, length in lengths.items() if length <= LONG}):
            symbols = dict.fromkeys(symbol for function in group for symbol in named[function])
            yield Unit(tuple(group), tuple(symbol for symbol in symbols if symbol not in group))
        for function in (op for op, length in lengths.items() if length > LONG):
            cuts = _cuts(function)
            is_entangled = any(cuts.values())
            for first, before in itertools.pairwise([None, *cuts, None]):
                yield Unit((function,), tuple(named[function]), first.prev if first else None, before, is_entangled)


def _symbol_tables(op: Op) -> Iterator[list[Op]]:
    for block in op.blocks():
        siblings = list(block)
        yield siblings
        for inner in siblings:
            if inner.regions and not ops.is_function(inner):
                yield from _symbol_tables(inner)


def _length(op: Op) -> int:
    return sum(map(_weight, op.walk()))


def _weight(op: Op) -> int:
    """A chain of insertions costs the fourth power of its length, so its windows are shorter."""
    if op.name == ops.CONCAT:
        return 4 * len(op.operands)
    return 12 if op.name == ops.INSERT else ops.has_tensors(op)


def _named(function: Op, table: dict[str, Op]) -> list[Op]:
    names = (name.strip('"') for op in function.walk() if "@" in op.raw for name in _SYMBOL.findall(op.raw))
    return list(dict.fromkeys(table[name] for name in names if name in table))


def _call_groups(named: dict[Op, list[Op]]) -> Iterator[dict[Op, None]]:
    neighbours: dict[Op, list[Op]] = {function: [] for function in named}
    for function, symbols in named.items():
        for callee in (symbol for symbol in symbols if symbol in named and _passes_tensors(symbol)):
            neighbours[function].append(callee)
            neighbours[callee].append(function)
    while neighbours:
        group, pending = [], [next(iter(neighbours))]
        while pending:
            if (function := pending.pop()) in neighbours:
                group.append(function)
                pending += neighbours.pop(function)
        yield dict.fromkeys(sorted(group, key=lambda op: op.pos))


def _passes_tensors(function: Op) -> bool:
    return any(map(ops.is_tensor, function.body.args)) or "tensor<" in function.attrs.get("function_type", "")


def _cuts(function: Op) -> dict[Op, int]:
    """The first op of each window but the first, with the number of tensors that are entangled across the cut."""
    if len(function.regions[0]) > 1:
        return {}
    statements = [op for op in function.body if _length(op)]
    crossing, joining = (_crossing(function, statements, users) for users in (_entangled, _concatenations))
    above = [0, *itertools.accumulate(map(_length, statements))]
    cuts, start = {}, 0
    while above[-1] - above[start] > 3 * WINDOW:
        low = bisect.bisect_left(above, above[start] + WINDOW)
        # A cut would cost a copy for each operand above it, in each concatenation below.
        low = next((index for index in range(low, min(start + LONGEST, len(above))) if not joining[index]), low)
        if low == len(statements):
            break
        high = min(bisect.bisect_left(above, above[low] + 2 * WINDOW) + 1, len(statements))
        start = min(range(low, high), key=lambda index: (joining[index], crossing[index]))
        cuts[statements[start]] = crossing[start]
    return cuts


def _crossing(function: Op, statements: Sequence[Op], users: Callable[[Value], Iterator[Op]]) -> list[int]:
    """For each statement, how many tensors from above it have such users from there on."""
    number = {op: index for index, op in enumerate(statements)}
    change = [0] * (len(statements) + 1)
    for op in statements:
        for result in () if is_replayed(op) else filter(ops.is_tensor, op.results):
            last = max((number[function.body.statement(user)] for user in users(result)), default=number[op])
            change[number[op] + 1] += 1
            change[last + 1] -= 1
    return list(itertools.accumulate(change))


def _concatenations(value: Value) -> Iterator[Op]:
    return (user for user in value.users if user.name == ops.CONCAT)


def _entangled(value: Value) -> Iterator[Op]:
    """The users whose copies depend on how the value was made."""
    is_composed = value.op is not None and (value.op.name in ops.VIEWS or value.op.name == ops.CONCAT)
    for user, index in ops.uses(value):
        if is_composed or not ops.only_reads(user, index) or index in ops.moved_operands(user):
            yield user


def is_replayed(op: Op) -> bool:
    """Whether a later window repeats this op. It takes the result of any other as an argument."""
    if op.name == ops.FILL:
        return ops.is_blank(op.operands[1])
    return op.name in ops.LOADS or op.name in ("arith.constant", ops.EMPTY, ops.SUBSPAN)
