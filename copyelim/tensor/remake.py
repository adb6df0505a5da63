"""Make a linalg op again with other operands, or with other loops around its body."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from copyelim.ir.edit import Template, Written
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import integer_array
from copyelim.tensor import ops
from copyelim.tensor.loops import Subscripts
from copyelim.tensor.ops import shaped
from copyelim.tensor.slices import Index
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work

_INDEX = "linalg.index"


def is_self_contained(op: Op) -> bool:
    """Whether the op's text means the same with any operands: its body uses nothing but their elements."""
    inside = [inner for inner in op.walk() if inner is not op]
    return all(inner.name != _INDEX and all(op.encloses(ops.definer(v)) for v in inner.operands) for inner in inside)


def has_printable_body(work: Work, op: Op) -> bool:
    """Whether each op of the body can be printed alone. A named op has no text for them."""
    is_generic = work.source.op_name(work.module.text_of(op)) == "linalg.generic"
    return op.body.first is op.body.last or (is_generic and not any(inner.regions for inner in op.body))


def twin(work: Work, op: Op, operands: Sequence[Value]) -> Value:
    """A self-contained op in its own spelling, just above it."""
    made = _clone(work, op, operands, [operands[-1].type], {})
    # `Work.replace` hands the name to the op that takes the original's place.
    if isinstance(source := work.module.journal.sources[made], Written):
        work.module.journal.sources[made] = replace(source, lends_name=False)
    return work.add(made, op, Site(op)).result


class Generic:
    """A `linalg.generic` that is to stand just above `op`, and to end with a copy of its body."""

    def __init__(self, work: Work, op: Op) -> None:
        self.work = work
        self.op = op
        self._arguments: dict[tuple[Value, Subscripts], Value] = {}
        self._body: list[Op] = []

    def read(self, operand: Value, subscripts: Subscripts) -> Value:
        """The element that the body sees of an input."""
        return self._arguments.setdefault((operand, subscripts), self._element(operand))

    def position(self, loop: int) -> Value:
        return self._add(_INDEX, [], "index", Template(f" {loop} : index", "index"), dim=f"{loop} : i64")

    def arithmetic(self, name: str, left: Value, right: Index) -> Value:
        return self._add(name, [left, self._index(right)], "index", Template(" {0}, {1} : index", "index"))

    def choose(self, position: Value, at: int, there: Value, elsewhere: Value) -> Value:
        operands, compare = [position, self._index(at)], Template(" eq, {0}, {1} : index", "is")
        condition = self._add("arith.cmpi", operands, "i1", compare, predicate="0 : i64")
        select = Template(" {0}, {1}, {2} : {r[0]}", "part")
        return self._add("arith.select", [condition, there, elsewhere], there.type, select)

    def finish(
        self, inputs: Sequence[Value], output: Value, subscripts: Subscripts, position: Callable[[int], Value]
    ) -> Value:
        """`inputs` stand for the elements of the original's inputs, and `position` for its `linalg.index` ops."""
        old, element = self.op.body, self._element(output)
        values = dict(zip(old.args, [*inputs, element], strict=False))  # The output's is optional in `linalg.map`.
        for inner in old:
            operands = [values.get(operand, operand) for operand in inner.operands]
            if inner.name == _INDEX:
                values[inner.result] = position(int(inner.attrs["dim"].split()[0]))
            elif inner is old.last:
                self._body.append(self.work.edits.new(inner.name, operands, [], Template(" {0} : {t[0]}")))
            else:
                self._body.append(_clone(self.work, inner, operands, [v.type for v in inner.results], values))
        made = self._operation([*self._arguments, (output, subscripts)])
        _fill_region(self.work, made, [*self._arguments.values(), element], self._body)
        return self.work.add(made, self.op, Site(self.op)).result

    def _operation(self, operands: Sequence[tuple[Value, Subscripts]]) -> Op:
        loops = sorted({loop for _, own in operands for loop in own if loop is not None})
        maps = ", ".join(f"affine_map<({_listed(loops)}) -> ({_listed(own)})>" for _, own in operands)
        kinds = ["parallel" if loop in operands[-1][1] else "reduction" for loop in loops]
        last = len(operands) - 1
        names, types = (", ".join(slot % index for index in range(last)) for slot in ("{%d}", "{t[%d]}"))
        syntax = (
            f" {{{{indexing_maps = [{maps}], iterator_types = {json.dumps(kinds)}}}}}"
            f" ins({names} : {types}) outs({{{last}}} : {{r[0]}}) {{labelled[0]}} -> {{r[0]}}"
        )
        attributes = {
            "indexing_maps": f"[{maps}]",
            "iterator_types": f"[{', '.join(f'#linalg.iterator_type<{kind}>' for kind in kinds)}]",
            "operandSegmentSizes": integer_array([last, 1], 32),
        }
        values = [value for value, _ in operands]
        return self.work.edits.new("linalg.generic", values, [values[-1].type], Template(syntax, "generic"), attributes)

    def _element(self, operand: Value) -> Value:
        """An argument of the block to be, which gets its owner and its number last."""
        return Value(shaped(operand.type).element, self.op.body, 0)

    def _index(self, index: Index) -> Value:
        if isinstance(index, Value):
            return index
        return self._add("arith.constant", [], "index", Template(f" {index} : index", "c"), value=f"{index} : index")

    def _add(self, name: str, operands: Sequence[Value], type_: str, template: Template, **attributes: str) -> Value:
        self._body.append(self.work.edits.new(name, operands, [type_], template, attributes))
        return self._body[-1].result


def _clone(work: Work, op: Op, operands: Sequence[Value], types: Sequence[str], values: dict[Value, Value]) -> Op:
    """A detached copy of the op and its regions. `values` maps the original's values to the copy's."""
    made = work.edits.clone(op, operands, types)
    values.update(zip(op.results, made.results, strict=True))
    for region in op.regions:
        if region:
            _clone_block(work, region[0], made, values)
        else:
            work.edits.add_block(made, [])
    return made


def _clone_block(work: Work, block: Block, owner: Op, values: dict[Value, Value]) -> None:
    values.update((argument, Value(argument.type, block, argument.index)) for argument in block.args)
    body = [_clone(work, op, [values[v] for v in op.operands], [v.type for v in op.results], values) for op in block]
    _fill_region(work, owner, [values[argument] for argument in block.args], body)


def _fill_region(work: Work, owner: Op, arguments: list[Value], body: Sequence[Op]) -> None:
    work.edits.add_block(owner, body)
    block = owner.regions[-1][0]
    block.args = arguments
    for index, argument in enumerate(arguments):
        argument.owner, argument.index = block, index


def _listed(loops: Sequence[int | None]) -> str:
    return ", ".join("0" if loop is None else f"d{loop}" for loop in loops)
