"""New tensor ops, in syntax that LLVM 19 and every later version read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from copyelim.ir.edit import Template
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import DYNAMIC, groups, integer_array
from copyelim.tensor import ops
from copyelim.tensor.ops import shaped
from copyelim.tensor.reasons import LAYOUT, Blocked
from copyelim.tensor.slices import Dimension, Index, Slice, size, slice_of
from copyelim.tensor.source import TAG, Site
from copyelim.tensor.subviews import lowers_in_any_layout
from copyelim.tensor.work import Work


class Builder:
    """Inserts each op just above `before`."""

    def __init__(self, work: Work, before: Op, origin: Site | None = None) -> None:
        self.work = work
        self.before = before
        self.origin = origin

    def constant(self, literal: str, type_: str) -> Value:
        """`literal` is the attribute as the generic form prints it."""
        template = Template(f" {literal}", "cst")
        return self._add("arith.constant", [], [type_], template, value=literal).result

    def index(self, index: Index) -> Value:
        return index if isinstance(index, Value) else self.constant(f"{index} : index", "index")

    def sum(self, *terms: Index) -> Index:
        known = sum(term for term in terms if isinstance(term, int))
        values = [term for term in terms if isinstance(term, Value)]
        if not values:
            return known
        total, *others = [*values, self.index(known)] if known else values
        for other in others:
            total = self._add("arith.addi", [total, other], ["index"], Template(" {0}, {1} : index", "sum")).result
        return total

    def size(self, tensor: Value, axis: int) -> Index:
        """A number where the tensor's type has one, and a value where it has `?`."""
        found = size(tensor, axis)
        if isinstance(found, Dimension):
            operands = [found.tensor, self.index(axis)]
            return self._add("tensor.dim", operands, ["index"], Template(" {0}, {1} : {t[0]}", "dim")).result
        return self.index(found) if shaped(tensor.type).shape[axis] is None else found

    def sizes(self, tensor: Value) -> tuple[Index, ...]:
        return tuple(self.size(tensor, axis) for axis in range(len(shaped(tensor.type).shape)))

    def empty(self, type_: str, sizes: Sequence[Index]) -> Value:
        """A `tensor.empty` that CSE merges with no other."""
        dynamic = [
            self.index(index) for index, static in zip(sizes, shaped(type_).shape, strict=True) if static is None
        ]
        tag = f"{self.work.source.new_tag()} : i64"
        template = Template(f"({_list(dynamic, _slots(0))}) {{{{{TAG} = {tag}}}}} : {{r[0]}}", "empty")
        return self._add(ops.EMPTY, dynamic, [type_], template, **{TAG: tag}).result

    def allocation(self, empty: Op) -> Value:
        """An `alloc_tensor` of the same sizes."""
        sizes, segments = empty.operands, integer_array([len(empty.operands), 0, 0], 32)
        template = Template(f"({_list(sizes, _slots(0))}) : {{r[0]}}", "allocated")
        return self._add(ops.ALLOCATE, sizes, [empty.result.type], template, operandSegmentSizes=segments).result

    def fill(self, scalar: Value, destination: Value) -> Value:
        template = Template(" ins({0} : {t[0]}) outs({1} : {t[1]}) -> {r[0]}", "fill")
        segments = {"operandSegmentSizes": integer_array([1, 1], 32)}
        op = self.work.edits.new(ops.FILL, [scalar, destination], [destination.type], template, segments)
        return self._forwarding(op).result

    def repeat(self, op: Op, destination: Value) -> Value:
        """Another op like one that only spreads its input over its destination."""
        return self._forwarding(self.work.edits.clone(op, [op.operands[0], destination], [destination.type])).result

    def extract(self, tensor: Value, part: Slice, type_: str) -> Value:
        _require_lowerable(tensor.type, part, type_)
        template = Template(f" {{0}}{_brackets(part, 1)} : {{t[0]}} to {{r[0]}}", "slice")
        return self._add(ops.EXTRACT, [tensor, *part.values], [type_], template, **_slice_attributes(part, 1)).result

    def insert(self, tensor: Value, destination: Value, part: Slice) -> Op:
        _require_lowerable(destination.type, part, tensor.type)
        template = Template(f" {{0}} into {{1}}{_brackets(part, 2)} : {{t[0]}} into {{t[1]}}", "inserted")
        operands = [tensor, destination, *part.values]
        return self._add(ops.INSERT, operands, [destination.type], template, **_slice_attributes(part, 2))

    def collapse(self, tensor: Value, reassociation: str, type_: str) -> Value:
        template = Template(f" {{0}} {reassociation} : {{t[0]}} into {{r[0]}}", "collapsed")
        return self._add(ops.COLLAPSE, [tensor], [type_], template, reassociation=reassociation).result

    def expand(self, tensor: Value, reassociation: str, type_: str, sizes: Sequence[Index]) -> Value:
        shape = _list(sizes, _slots(1))
        template = Template(f" {{0}} {reassociation} output_shape [{shape}] : {{t[0]}} into {{r[0]}}", "expanded")
        operands = [tensor, *(index for index in sizes if isinstance(index, Value))]
        attributes = {"reassociation": reassociation, "static_output_shape": _static(sizes)}
        return self._add(ops.EXPAND, operands, [type_], template, **attributes).result

    def reverse(self, reshape: Op, tensor: Value) -> Value:
        """Take a tensor in the shape of the reshape's result to the shape of its source."""
        source = reshape.operands[0]
        if reshape.name == ops.CAST:
            return self._add(ops.CAST, [tensor], [source.type], Template(" {0} : {t[0]} to {r[0]}", "cast")).result
        reassociation = str([list(group) for group in groups(reshape.attrs["reassociation"])])
        if reshape.name == ops.EXPAND:
            return self.collapse(tensor, reassociation, source.type)
        return self.expand(tensor, reassociation, source.type, self.sizes(source))

    def materialize(self, tensor: Value, destination: Value) -> Op:
        if ops.is_tensor(destination):
            template = Template(" {0} in {1} : ({t[0]}, {t[1]}) -> {r[0]}", "materialized")
            return self._add(ops.MATERIALIZE, [tensor, destination], [destination.type], template)
        template = Template(" {0} in writable {1} : ({t[0]}, {t[1]}) -> ()")
        return self._add(ops.MATERIALIZE, [tensor, destination], [], template, writable="")

    def to_tensor(self, buffer: Value, type_: str, writable: bool = True) -> Value:
        """The custom syntax of this op changed in LLVM 20, so it is generic unless the text shows which to use."""
        flags, hint = (["restrict", "writable"], "target") if writable else (["restrict"], "source")
        forms = {
            None: Template(
                f"({{0}}) <{{{{{', '.join(flags)}}}}}> : ({{t[0]}}) -> {{r[0]}}", hint, name=f'"{ops.TO_TENSOR}"'
            ),
            False: Template(f" {{0}} {' '.join(flags)} : {{t[0]}}", hint),
            True: Template(f" {{0}} {' '.join(flags)} : {{t[0]}} to {{r[0]}}", hint),
        }
        template = forms[self.work.source.to_tensor_names_result]
        return self._add(ops.TO_TENSOR, [buffer], [type_], template, **dict.fromkeys(flags, "")).result

    def load(self, store: Op) -> Value:
        """The tensor that is the memory which a store writes."""
        tensor, target = store.operands[:2]
        if store.name == ops.MATERIALIZE:
            return self.to_tensor(target, tensor.type)
        if store.name == ops.STORE_TO_BUFFER:
            template = Template(" {0} : {t[0]} -> {r[0]}", "target")
            return self._add("iree_codegen.load_from_buffer", [target], [tensor.type], template).result
        part, dimensions, slots = slice_of(store), store.segments()[2], _slots(1)
        extent = f"{{{{{_list(dimensions, slots)}}}}}" if dimensions else ""
        offsets, sizes, strides = (_list(indices, slots) for indices in part.parts)
        syntax = (
            f" {{0}}, offsets = [{offsets}], sizes = [{sizes}], strides = [{strides}] : {{t[0]}}{extent} -> {{r[0]}}"
        )
        template = Template(syntax, "target", name=self.work.source.op_name(store).replace(".store", ".load"))
        attributes = _slice_attributes(part, 1, len(dimensions))
        name = store.name.replace(".store", ".load")
        return self._add(name, store.operands[1:], [tensor.type], template, **attributes).result

    def _add(
        self, name: str, operands: Sequence[Value], types: Sequence[str], template: Template, **attributes: str
    ) -> Op:
        return self.work.add(self.work.edits.new(name, operands, types, template, attributes), self.before, self.origin)

    def _forwarding(self, op: Op) -> Op:
        """Insert a linalg op, with the body that yields its input."""
        edits, elements = self.work.edits, [shaped(operand.type).element for operand in op.operands]
        edits.add_block(op, [yield_ := edits.new("linalg.yield", [], [], Template(""))])
        op.body.args = [Value(type_, op.body, index) for index, type_ in enumerate(elements)]
        yield_.operands.append(op.body.args[0])
        op.body.args[0].users[yield_] = None
        return self.work.add(op, self.before, self.origin)


def _require_lowerable(whole: str, part: Slice, type_: str) -> None:
    if not lowers_in_any_layout(whole, part, type_):
        raise Blocked("MLIR could not tell which dimensions of size 1 the new slice drops", LAYOUT)


def _slots(first: int) -> Iterator[str]:
    """The placeholders of a template's operands, from this one on."""
    while True:
        yield f"{{{first}}}"
        first += 1


def _list(indices: Sequence[Index], slots: Iterator[str]) -> str:
    return ", ".join(next(slots) if isinstance(index, Value) else str(index) for index in indices)


def _brackets(part: Slice, first: int) -> str:
    slots = _slots(first)
    return " ".join(f"[{_list(indices, slots)}]" for indices in part.parts)


def _static(indices: Sequence[Index]) -> str:
    return integer_array([DYNAMIC if isinstance(index, Value) else index for index in indices])


def _slice_attributes(part: Slice, tensors: int, *dimensions: int) -> dict[str, str]:
    dynamic = (sum(isinstance(index, Value) for index in indices) for indices in part.parts)
    return {
        "operandSegmentSizes": integer_array([*[1] * tensors, *dimensions, *dynamic], 32),
        "static_offsets": _static(part.offsets),
        "static_sizes": _static(part.sizes),
        "static_strides": _static(part.strides),
    }
