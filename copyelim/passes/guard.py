"""Test at run time whether memrefs overlap."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from copyelim.alias.buffer import Origin
from copyelim.alias.overlap import Proof
from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import MemRef, element_bytes, memref
from copyelim.ops import arith, scf
from copyelim.ops.emit import Emitter
from copyelim.ops.memref import is_address
from copyelim.passes import motion
from copyelim.passes.editor import Editor


def requirements(proof: Proof, start: Op) -> list[Op] | None:
    """The ops to hoist so that a guard for `proof` can stand before `start`. None if there can be no guard."""
    if proof.graph.kernel_at(start.block) or not proof.guardable:
        return None
    for left, right in proof.disjoint.values():
        types = memref(left.type), memref(right.type)
        if not all(map(_unit, types)) or types[0].space != types[1].space:
            return None
    later = [value for pair in proof.disjoint.values() for value in pair if not _is_known_on_entry(value)]
    hoists = motion.definitions(later, start)
    return None if hoists is None or (hoists and motion.abort_between(proof.graph, start, hoists[-1])) else hoists


def overlapping(editor: Editor, proof: Proof, start: Op) -> Value:
    """A flag, usable at `start`, that says whether any of the pairs that `proof` takes for disjoint overlap."""
    pairs = sorted(proof.disjoint.values(), key=lambda pair: not all(map(_is_known_on_entry, pair)))
    once = all(_is_known_on_entry(value) for pair in pairs for value in pair)
    guard = _Guard(editor, once, start)
    return guard.shared(
        frozenset(proof.disjoint), lambda: functools.reduce(guard.either, [guard.pair(*pair) for pair in pairs])
    )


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
        for key in [key for key, value in self.known.items() if value.op and not is_attached(value.op)]:
            del self.known[key]
        last = max((value.op for value in self.known.values() if value.op), key=lambda op: op.pos, default=None)
        before = (last.next if last else editor.graph.function.body.first) if once else start
        assert before
        self.emit: Emitter = editor.emit(before)

    def shared(self, key: object, compute: Callable[[], Value]) -> Value:
        if key not in self.known:
            self.known[key] = compute()
        return self.known[key]

    def either(self, left: Value, right: Value) -> Value:
        return self.emit.arithmetic("ori", left, right, "overlap")

    def pair(self, left: Value, right: Value) -> Value:
        def compute() -> Value:
            (a, b), (c, d) = self._range(left), self._range(right)
            return self.emit.arithmetic(
                "andi", self.emit.compare("ult", a, d), self.emit.compare("ult", c, b), "overlap"
            )

        return self.shared(frozenset((left, right)), compute)

    def _range(self, value: Value) -> tuple[Value, Value]:
        if ("stop", value) not in self.known or ("start", value) not in self.known:
            self.known["start", value], self.known["stop", value] = self._measure(value)
        return self.known["start", value], self.known["stop", value]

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
