"""Test at run time whether memrefs overlap."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from copyelim.alias.buffer import Origin
from copyelim.alias.overlap import Proof
from copyelim.alias.program import Program
from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import MemRef, element_bytes, memref
from copyelim.ops import arith, scf
from copyelim.ops.emit import Emitter
from copyelim.ops.memref import is_address
from copyelim.passes import motion
from copyelim.passes.editor import Editor

MAX_PAIRS = 64
"""Beyond this, a guard is no longer a few comparisons."""


def requirements(program: Program, proof: Proof, start: Op) -> list[Op] | None:
    """The ops to hoist so that a guard for `proof` can stand before `start`. None if there can be no guard."""
    if proof.graph.kernel_at(start.block) or not proof.guardable or len(proof.disjoint) > MAX_PAIRS:
        return None
    if not can_branch(program, start, proof.graph.function):
        return None
    for left, right in proof.disjoint.values():
        types = memref(left.type), memref(right.type)
        if not all(map(_unit, types)) or types[0].space != types[1].space:
            return None
    later = [value for pair in proof.disjoint.values() for value in pair if not _is_known_on_entry(value)]
    hoists = motion.definitions(later, start)
    return None if hoists is None or (hoists and motion.abort_between(proof.graph, start, hoists[-1])) else hoists


def can_branch(program: Program, op: Op, function: Op) -> bool:
    """Whether the user's pipeline lowers a new branch around `op`."""
    vocabulary = program.vocabulary
    if vocabulary.has_regions:
        return vocabulary.admits_blocks(op, function)
    while scf.is_structured(op.block.owner):  # It stands for blocks.
        op = op.block.owner
    return vocabulary.has_arithmetic and op.block.owner in program.lifted


def overlapping(editor: Editor, proof: Proof, start: Op) -> Value:
    """A flag, usable at `start`, that says whether any of the pairs that `proof` takes for disjoint overlap."""
    pairs = list(proof.disjoint.values())
    return _Guard(editor, all(_is_known_on_entry(value) for pair in pairs for value in pair), start).any_pair(pairs)


def is_fallback(op: Op) -> bool:
    """Whether `op` runs only when a guard finds overlap. The shape is the mark, so it survives other passes."""
    condition = scf.branch_condition(op.block.owner)
    return condition is not None and arith.orders_addresses(condition, is_address)


def _is_known_on_entry(value: Value) -> bool:
    view = value.view
    if not view or view.parent:
        return False
    return view.root.origin is Origin.GLOBAL or (view.root.origin is Origin.ARGUMENT and not value.op)


def _unit(type_: MemRef) -> int | None:
    """The size of an element. Where a buffer starts at its pointer, an upper bound will do."""
    if not type_.plain:
        return None
    return element_bytes(type_.element) or (None if type_.layout else {"i1": 1, "index": 8}.get(type_.element))


class _Guard:
    """Tests on arguments and globals stand at the function's entry, where all guards share them."""

    def __init__(self, editor: Editor, once: bool, start: Op) -> None:
        self.editor = editor
        self.known = editor.shared if once else {}
        self.once = once
        tail = editor.entry_tail if once else None
        if tail and not is_attached(tail):  # It has been tidied away, and others may have been.
            self.known.clear()
            tail = None
        before = (tail.next if tail else editor.graph.function.body.first) if once else start
        assert before
        self.emit: Emitter = editor.emit(before)

    def shared(self, key: object, compute: Callable[[], tuple[Value, ...]]) -> tuple[Value, ...]:
        values = self.known.get(key)
        if not values or not all(value.op and is_attached(value.op) for value in values):
            values = self.known[key] = compute()
            if self.once:
                self.editor.entry_tail = self.emit.before.prev
        return values

    def either(self, left: Value, right: Value) -> Value:
        return self.emit.arithmetic("ori", left, right, "overlap")

    def any_pair(self, pairs: list[tuple[Value, Value]]) -> Value:
        key = frozenset(map(frozenset, pairs))
        return self.shared(key, lambda: (functools.reduce(self.either, [self._pair(*pair) for pair in pairs]),))[0]

    def _pair(self, left: Value, right: Value) -> Value:
        def compute() -> tuple[Value]:
            (a, b), (c, d) = (self.shared(value, functools.partial(self._measure, value)) for value in (left, right))
            tests = self.emit.compare("ult", a, d), self.emit.compare("ult", c, b)
            return (self.emit.arithmetic("andi", *tests, "overlap"),)

        return self.shared(frozenset((left, right)), compute)[0]

    def _measure(self, value: Value) -> tuple[Value, Value]:
        """The address of the lowest byte, and of the one past the highest."""
        emit, type_ = self.emit, memref(value.type)
        if value.op and _is_known_on_entry(value):
            value = self.editor.insert(self.editor.clone(value.op, [], [value.type]), emit.before).result
        unit, pointer = _unit(type_) or 1, emit.address(value)
        if not type_.layout:
            static = math.prod(size for size in type_.shape if size is not None)
            length = emit.index(static * unit)
            for axis in (axis for axis, size in enumerate(type_.shape) if size is None):
                length = emit.arithmetic("muli", length, emit.dim(value, axis))
            return pointer, emit.arithmetic("addi", pointer, length, "end")
        low, sizes, strides = emit.metadata(value)
        high = emit.arithmetic("addi", low, 1)
        for size, stride, static_stride in zip(sizes, strides, type_.strides, strict=True):
            reach = emit.arithmetic("muli", emit.arithmetic("subi", size, 1), stride)
            if static_stride is None or static_stride < 0:
                low = emit.arithmetic("addi", low, emit.arithmetic("minsi", reach, 0))
                reach = emit.arithmetic("maxsi", reach, 0)
            high = emit.arithmetic("addi", high, reach)
        first, last = (emit.arithmetic("addi", pointer, emit.arithmetic("muli", end, unit)) for end in (low, high))
        return first, last
