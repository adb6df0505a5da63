"""Build the Python IR from a module of the bindings.

The module is printed in generic form and read line by line. That is several times faster than asking the
bindings for each operand, type, attribute and location, and it is the same in every version of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from copyelim.ir.nodes import GAP, Block, Op, Value
from copyelim.ir.syntax import closing, split_list

_OP = re.compile(r' *(?:(%[^ :]+)(?::(\d+))? = )?"([^"]*)"\(([^)]*)\)(.*)', re.S)
_LABEL = re.compile(r" *(\^\w+)(?:\((.*)\))?:(?: *//.*)?", re.S)
_WHOLE_LINE = re.compile(r"(?: loc\(.*\)|\(\{|^ *\}, \{|^ *\^.*)$")


def load(module: Any) -> Op:
    """The top op of `module`, with everything in it."""
    return load_text(generic_text(module))


def generic_text(module: Any) -> str:
    """The form that `load_text` reads."""
    text: str = module.operation.get_asm(
        print_generic_op_form=True,
        enable_debug_info=True,
        use_local_scope=True,
        assume_verified=True,
        large_elements_limit=64,
    )
    return text


def load_text(text: str) -> Op:
    return _Loader().run(_lines(text))


def _lines(text: str) -> Iterator[str]:
    """One line for each op, although some dialects print line breaks inside attributes and types."""
    partial = ""
    for line in text.split("\n"):
        if partial:
            line, partial = f"{partial} {line.strip()}", ""
        if (line[-1:] == ")" and " loc(" in line) or _WHOLE_LINE.search(line):
            yield line
        else:
            partial = line


def _parse_tail(tail: str) -> tuple[list[str], str, list[str]]:
    """The successors, attributes and result types in what follows an op's operands or its regions."""
    successors: list[str] = []
    dictionaries = []
    if tail.startswith("["):
        labels, _, tail = tail[1:].partition("]")
        successors = labels.split(", ")
    tail = tail.lstrip()
    if tail.startswith("<"):
        end = closing(tail, 0)
        dictionaries.append(tail[2 : end - 2] if tail[1] == "{" else f"properties = {tail[1 : end - 1]}")
        tail = tail[end:].lstrip()
    if tail.startswith("{"):
        end = closing(tail, 0)
        dictionaries.append(tail[1 : end - 1])
        tail = tail[end:].lstrip()
    results = tail[closing(tail, 0) + len(" -> ") :] if tail.startswith(":") else ""
    return successors, ", ".join(dictionaries), split_list(results[1:-1]) if results[:1] == "(" else [results]


class _Tails(dict[str, tuple[list[str], str, list[str]]]):
    def __missing__(self, tail: str) -> tuple[list[str], str, list[str]]:
        parsed = self[tail] = _parse_tail(tail)
        return parsed


class _Loader:
    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self.tails = _Tails()
        self.forward: list[tuple[Op, list[str]]] = []
        """Ops that use a value which is defined further down."""
        self.open: list[tuple[Op, dict[str, Block], list[tuple[Op, list[str]]]]] = []
        """For each unfinished region: its op, its labels and its branches."""

    def run(self, lines: Iterator[str]) -> Op:
        values, tails, match = self.values, self.tails, _OP.match
        top = Block(Op("", []))
        top.start = position = 0
        block: Block | None = top
        for line in lines:
            position += GAP
            found = match(line)
            if not found:
                block = self._punctuation(line, position)
                continue
            result, count, name, uses, tail = found.groups()
            try:
                op = Op(name, [values[use] for use in uses.split(", ")] if uses else [])
            except KeyError:
                op = Op(name, [])
                self.forward.append((op, uses.split(", ")))
            for operand in op.operands:
                operand.users[op] = None
            if block is None:
                block = self._new_block(position - GAP // 2)
            op.block, op.pos, op.end = block, position, position
            last = op.prev = block.last
            if last:
                last.next = last.following = op
            else:
                block.first = block.written_first = op
            block.last = op
            if tail[-1] == "{":
                successors, op.raw, _ = tails[tail[:-2]]
                types = [""] * int(count or 1)
            else:
                tail, _, op.location = tail.rpartition(" loc(")
                successors, op.raw, types = tails[tail]
            if count:
                op.results = [Value(type_, op, index) for index, type_ in enumerate(types)]
                values.update((f"{result}#{value.index}", value) for value in op.results)
            elif result:
                value = values[result] = Value(types[0], op, 0)
                op.results = (value,)
            if successors:
                self.open[-1][2].append((op, successors))
            if not op.location:
                op.regions = [[]]
                self.open.append((op, {}, []))
                block = None
        for op, names in self.forward:
            op.operands = [values[name] for name in names]
            for operand in op.operands:
                operand.users[op] = None
        return top.terminator

    def _new_block(self, position: int) -> Block:
        owner = self.open[-1][0]
        block = Block(owner)
        block.start = position
        owner.regions[-1].append(block)
        return block

    def _punctuation(self, line: str, position: int) -> Block | None:
        """Read a label or the end of a region, and give the block that further ops belong to."""
        if label := _LABEL.match(line):
            block = self.open[-1][1][label[1]] = self._new_block(position)
            for index, argument in enumerate(_arguments(label[2] or "")):
                name, _, rest = argument.partition(": ")
                type_, _, location = rest.rpartition(" loc(")
                block.args.append(Value(type_, block, index, location))
                self.values[name] = block.args[-1]
            return block
        op, labels, branches = self.open.pop()
        for branch, names in branches:
            branch.successors = [labels[name] for name in names]
        if len(op.regions[-1]) > 1:
            entry, *others = op.regions[-1]
            entry.terminator.end = position - GAP // 2
            for other in others:
                other.parent = entry.terminator
        line = line.lstrip()
        if line == "}, {":
            op.regions = [*op.regions, []]
            self.open.append((op, {}, []))
            return None
        tail, _, op.location = line[2:].rpartition(" loc(")
        _, attributes, types = self.tails[tail]
        op.raw = f"{op.raw}, {attributes}" if op.raw and attributes else op.raw or attributes
        op.end = position
        for value in op.results:
            value.type = types[value.index]
        return op.block


def _arguments(text: str) -> list[str]:
    """Split the arguments of a label. Each but the first starts with `, %`, which no type or location holds."""
    first, *others = text.split("), %")
    return [first, *(f"%{other}" for other in others)] if text else []
