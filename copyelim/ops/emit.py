"""The ops that rewrites add, in custom syntax that LLVM 19 to 24 all read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from copyelim.ir import layout
from copyelim.ir.edit import Edits, Template
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import DYNAMIC, integer_array
from copyelim.ir.types import MemRef, memref
from copyelim.ops.memref import is_allocation
from copyelim.ops.registry import control

_PREDICATES = {"eq": 0, "ne": 1, "ult": 6}


@dataclass(frozen=True)
class Slice:
    """A subview to make, with unit steps. A size of None is all of that dimension."""

    offsets: Sequence[Value | int]
    sizes: Sequence[int | None]
    kept: Sequence[int]

    def type(self, source: MemRef) -> MemRef | None:
        offsets = [offset if isinstance(offset, int) else None for offset in self.offsets]
        return layout.safe_subview(source, offsets, self.sizes, [1] * len(offsets), self.kept)


class Emitter:
    """Inserts new ops, in the order they are asked for, before one op."""

    def __init__(self, edits: Edits, before: Op) -> None:
        self.edits = edits
        self.before = before.block.owner if control(before.block.owner).is_sealed else before

    def op(
        self, name: str, operands: Sequence[Value], types: Sequence[str], syntax: str, hint: str = "v", **attrs: str
    ) -> Op:
        return self.edits.insert(self.edits.new(name, operands, types, Template(syntax, hint), attrs), self.before)

    def constant(self, literal: str, type_: str) -> Value:
        return self.op("arith.constant", [], [type_], f" {literal}", "c", value=literal).result

    def index(self, value: Value | int) -> Value:
        return self.constant(f"{value} : index", "index") if isinstance(value, int) else value

    def arithmetic(self, name: str, left: Value, right: Value | int, hint: str = "v") -> Value:
        """An integer op such as `addi`."""
        return self.op(f"arith.{name}", [left, self.index(right)], [left.type], " {0}, {1} : {r[0]}", hint).result

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        syntax, number = f" {predicate}, {{0}}, {{1}} : index", _PREDICATES[predicate]
        return self.op("arith.cmpi", [left, right], ["i1"], syntax, "test", predicate=f"{number} : i64").result

    def select(self, condition: Value, first: Value, second: Value) -> Value:
        syntax = " {0}, {1}, {2} : {r[0]}"
        return self.op("arith.select", [condition, first, second], [first.type], syntax, "buffer").result

    def address(self, value: Value) -> Value:
        syntax = " {0} : {t[0]} -> index"
        return self.op("memref.extract_aligned_pointer_as_index", [value], ["index"], syntax, "address").result

    def metadata(self, value: Value) -> tuple[Value, Sequence[Value], Sequence[Value]]:
        """The offset, sizes and strides."""
        type_ = memref(value.type)
        rank = len(type_.shape)
        types = [MemRef((), type_.element, None, type_.space).text, *["index"] * (1 + 2 * rank)]
        syntax = " {0} : {t[0]} -> {r[0]}" + ", index" * (1 + 2 * rank)
        results = self.op("memref.extract_strided_metadata", [value], types, syntax, "layout").results
        return results[1], results[2 : 2 + rank], results[2 + rank :]

    def size(self, value: Value, axis: int) -> Value | int:
        known = known_size(value, axis)
        return self.dim(value, axis) if known is None else known

    def dim(self, value: Value, axis: int) -> Value:
        return self.op("memref.dim", [value, self.index(axis)], ["index"], " {0}, {1} : {t[0]}", "dim").result

    def allocate_like(self, source: Value, type_: str) -> Value:
        dynamic = [axis for axis, size in enumerate(memref(type_).shape) if size is None]
        sizes = [self.index(self.size(source, axis)) for axis in dynamic]
        syntax = f"({', '.join(f'{{{number}}}' for number in range(len(sizes)))}){{alignment}} : {{r[0]}}"
        segments = integer_array([len(sizes), 0], 32)
        return self.op("memref.alloc", sizes, [type_], syntax, "alloc", operandSegmentSizes=segments).result

    def cast(self, value: Value, type_: MemRef) -> Value:
        if memref(value.type) == type_:
            return value
        return self.op("memref.cast", [value], [type_.text], " {0} : {t[0]} to {r[0]}", "cast").result

    def subview(self, source: Value, part: Slice) -> Value:
        sizes = [self.dim(source, axis) if size is None else size for axis, size in enumerate(part.sizes)]
        operands, type_ = [source], part.type(memref(source.type))
        assert type_
        lists = [_entries(entries, operands) for entries in (part.offsets, sizes, [1] * len(sizes))]
        counts = [sum(isinstance(entry, Value) for entry in entries) for entries in (part.offsets, sizes)]
        return self.op(
            "memref.subview",
            operands,
            [type_.text],
            f" {{0}}{' '.join(text for text, _ in lists)} : {{t[0]}} to {{r[0]}}",
            "subview",
            operandSegmentSizes=integer_array([1, *counts, 0], 32),
            static_offsets=lists[0][1],
            static_sizes=lists[1][1],
            static_strides=lists[2][1],
        ).result

    def expand(self, source: Value, groups: layout.Groups, sizes: Sequence[Value | int], type_: MemRef) -> Value:
        operands = [source]
        shape, static = _entries(sizes, operands)
        syntax = f" {{0}} {_groups(groups)} output_shape {shape} : {{t[0]}} into {{r[0]}}"
        attrs = {"reassociation": _groups(groups), "static_output_shape": static}
        return self.op("memref.expand_shape", operands, [type_.text], syntax, "expand", **attrs).result

    def collapse(self, source: Value, groups: layout.Groups, type_: MemRef) -> Value:
        syntax = f" {{0}} {_groups(groups)} : {{t[0]}} into {{r[0]}}"
        attrs = {"reassociation": _groups(groups)}
        return self.op("memref.collapse_shape", [source], [type_.text], syntax, "collapse", **attrs).result

    def permute(self, source: Value, dims: Sequence[int], type_: MemRef) -> Value:
        mapping = " -> ".join(f"({', '.join(f'd{dim}' for dim in order)})" for order in (sorted(dims), dims))
        syntax = f" {{0}} {mapping} : {{t[0]}} to {{r[0]}}"
        attrs = {"permutation": f"affine_map<{mapping}>"}
        return self.op("memref.transpose", [source], [type_.text], syntax, "transpose", **attrs).result

    def fill(self, value: Value | str, target: Value) -> Op:
        if isinstance(value, str):
            value = self.constant(value, memref(target.type).element)
        syntax = " ins({0} : {t[0]}) outs({1} : {t[1]})"
        fill = self.edits.new("linalg.fill", [value, target], [], Template(syntax, implies_body=True))
        return self.edits.insert(fill, self.before)

    def copy(self, source: Value, target: Value) -> Op:
        return self.op("memref.copy", [source, target], [], " {0}, {1} : {t[0]} to {t[1]}")

    def free(self, value: Value) -> None:
        self.op("memref.dealloc", [value], [], " {0} : {t[0]}")


def only_if(edits: Edits, condition: Value, op: Op) -> None:
    """Put an op without results into a new branch."""
    branch = edits.new("scf.if", [condition], [], Template(" {0} {b[0]}"))
    edits.add_block(branch, [edits.new("scf.yield", [], [], Template(""))])
    edits.add_block(branch, [])
    edits.move(op, edits.insert(branch, op).body.terminator)


def either(edits: Edits, condition: Value, first: Value, second: Value, before: Op) -> Op:
    """A branch that gives one of two values."""
    template = Template(" {0} -> ({r[0]}) {b[0]} else {b[1]}", "buffer")
    branch = edits.new("scf.if", [condition], [first.type], template)
    for value in (first, second):
        edits.add_block(branch, [edits.new("scf.yield", [value], [], Template(" {0} : {t[0]}"))])
    return edits.insert(branch, before)


def can_fill(element: str) -> bool:
    """Whether `linalg.fill` takes values of this type."""
    return bool(re.match(r"([su]?i|[bt]?f)\d|index$|complex<|vector<", element))


def known_size(value: Value, axis: int) -> Value | int | None:
    """A dimension's size, where the type or the allocation states it."""
    shape = memref(value.type).shape
    if shape[axis] is None and value.op and is_allocation(value.op):
        return value.op.operands[shape[:axis].count(None)]
    return shape[axis]


def typed_list(numbers: range) -> str:
    """In a template, some operands and then their types."""
    return f" {', '.join(f'{{{i}}}' for i in numbers)} : {type_list('t', numbers)}" if numbers else ""


def type_list(table: str, numbers: range) -> str:
    return ", ".join(f"{{{table}[{i}]}}" for i in numbers)


def _entries(entries: Sequence[Value | int], operands: list[Value]) -> tuple[str, str]:
    """A mixed list as a template and as an attribute. Its values are appended to `operands`."""
    words = []
    for entry in entries:
        words.append(str(entry) if isinstance(entry, int) else f"{{{len(operands)}}}")
        operands += [entry] if isinstance(entry, Value) else []
    return f"[{', '.join(words)}]", integer_array([e if isinstance(e, int) else DYNAMIC for e in entries])


def _groups(groups: layout.Groups) -> str:
    return str([list(group) for group in groups])
