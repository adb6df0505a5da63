"""Change what a loop or branch carries. The op's header is written anew, around the text of its old body."""

from __future__ import annotations

from collections.abc import Sequence

from copyelim.ir.edit import Edits, Template
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import integer_array, integers
from copyelim.ops import affine
from copyelim.ops.emit import type_list, typed_list

_OWN_ATTRIBUTES = {
    "scf.if": set(),
    "scf.for": set(),
    "scf.while": set(),
    "affine.for": {"lowerBoundMap", "upperBoundMap", "step", "operandSegmentSizes"},
}


def can_rebuild(op: Op) -> bool:
    return op.kind in _OWN_ATTRIBUTES and op.attrs.keys() <= _OWN_ATTRIBUTES[op.kind]


def is_for(op: Op) -> bool:
    """Whether the op is a sequential loop whose body yields the next value of each of its last operands."""
    return op.kind in ("scf.for", "affine.for")


def is_while(op: Op) -> bool:
    return op.kind == "scf.while"


def carry(edits: Edits, loop: Op, initial: Sequence[Value]) -> tuple[Op, list[Value]]:
    """Make a `for` loop carry more values, unchanged at first. Give the new loop and its new arguments."""
    body = loop.body
    arguments = [Value(value.type, body, len(body.args) + number) for number, value in enumerate(initial)]
    body.args += arguments
    _set_yields(edits, body, [*body.terminator.operands, *arguments])
    return _replace(edits, loop, [*loop.operands, *initial], [*loop.results, *initial]), arguments


def drop_result(edits: Edits, op: Op, slot: int) -> Op:
    """Take out an unused result, and the unused block argument that goes with it. Give the new op."""
    operands, count = list(op.operands), len(op.results)
    for block in op.blocks():
        if op.kind != "scf.while" or block is op.body:
            yielded = list(block.terminator.operands)
            del yielded[slot - count]
            _set_yields(edits, block, yielded)
    if twin := twin_block(op):
        del twin.args[slot - count]
        for index, argument in enumerate(twin.args):
            argument.index = index
    if is_for(op):
        del operands[slot - count]
    return _replace(edits, op, operands, [result for result in op.results if result.index != slot])


def twin_block(op: Op) -> Block | None:
    """The block whose last arguments are handed the same values as the op's results."""
    return op.body if is_for(op) else op.regions[1][0] if op.kind == "scf.while" else None


def _set_yields(edits: Edits, block: Block, values: list[Value]) -> None:
    old = block.terminator
    tests = old.kind == "scf.condition"
    syntax = "({0})" * tests + typed_list(range(tests, len(values)))
    edits.insert(edits.new(old.name, values, [], Template(syntax)), old)
    edits.erase(old)


def _replace(edits: Edits, old: Op, operands: list[Value], results: Sequence[Value]) -> Op:
    """`results` has the old result that each new one replaces, or else any value of its type."""
    attributes = dict(old.attrs)
    if "operandSegmentSizes" in attributes:
        attributes["operandSegmentSizes"] = integer_array(
            [*integers(old.attrs["operandSegmentSizes"])[:2], len(results)], 32
        )
    template = Template(_header(old, operands, len(results)), "carried")
    new = edits.new(old.name, operands, [result.type for result in results], template, attributes)
    edits.adopt(new, old)
    edits.insert(new, old)
    edits.journal.stands_for[new] = edits.journal.stands_for.get(old, old)
    if old in edits.journal.lifted:
        edits.journal.lifted.add(new)
    for before, after in zip(results, new.results, strict=True):
        edits.journal.stands_for[after] = before
        if before.op is old:
            edits.replace_uses(before, after)
    edits.erase(old)
    return new


def _header(op: Op, operands: list[Value], results: int) -> str:
    types = f" -> ({type_list('r', range(results))})" if results else ""
    if op.kind == "scf.if":
        return f" {{0}}{types} {{b[0]}} else {{b[1]}}"
    if op.kind == "scf.while":
        count = len(operands)
        start = f" ({', '.join(f'{{a[{i}]}} = {{{i}}}' for i in range(count))})" if count else ""
        signature = f"({type_list('t', range(count))}) -> ({type_list('r', range(results))})"
        return f"{start} : {signature} {{b[0]}} do {{labelled[1]}}"
    first = len(operands) - results
    pairs = ", ".join(f"{{a[{1 + i}]}} = {{{first + i}}}" for i in range(results))
    carried = f" iter_args({pairs}){types}" if results else ""
    if op.kind == "scf.for":
        counter_type = "" if operands[0].type == "index" else " : {t[0]}"
        return f" {{a[0]}} = {{0}} to {{1}} step {{2}}{carried}{counter_type} {{b[0]}}"
    split = len(op.segments()[0])
    lower = affine.bound_syntax(op.attrs["lowerBoundMap"], "max", 0)
    upper = affine.bound_syntax(op.attrs["upperBoundMap"], "min", split)
    return f" {{a[0]}} = {lower} to {upper} step {integers(op.attrs['step'])[0]}{carried} {{b[0]}}"
