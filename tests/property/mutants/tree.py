"""A program in MLIR's generic form, as a tree of lines. It shares no IR with the engine that it tests."""

import re
from dataclasses import dataclass, field

from copyelim.ir.syntax import closing, split_list

VALUE = re.compile(r"%\w+(?:#\d+)?")
_HEAD = re.compile(r'(?:(%\w+)(?::\d+)? = )?"([\w.]+)"\(([^)]*)\)')
_DEFINITION = re.compile(r"%\w+(?=(?::\d+)? = |: )")


@dataclass(frozen=True)
class Value:
    name: str
    type: str


@dataclass(eq=False)
class Block:
    label: str = ""
    ops: list = field(default_factory=list)
    """Each an `Op`, or text in any syntax that a mutation has added."""

    @property
    def arguments(self):
        inside = self.label[self.label.find("(") + 1 : self.label.rfind("):")] if "(" in self.label else ""
        return [Value(*argument.split(": ", 1)) for argument in split_list(inside)]


@dataclass(eq=False)
class Op:
    head: str
    regions: list = field(default_factory=list)
    tail: str = ""

    @property
    def name(self):
        return _HEAD.match(self.head)[2]

    @property
    def operands(self):
        return list(map(Value, VALUE.findall(_HEAD.match(self.head)[3]), self._types()[0]))

    @property
    def results(self):
        name, types = _HEAD.match(self.head)[1], self._types()[1]
        return [Value(name if len(types) == 1 else f"{name}#{n}", found) for n, found in enumerate(types)]

    def replace_operand(self, number, value):
        operands, found = self.operands, _HEAD.match(self.head)
        operands[number] = value
        signature = f" : ({types_of(operands)}) -> ({types_of(self.results)})"
        self.head = self.head[: found.start(3)] + names_of(operands) + self.head[found.end(3) :]
        if self.tail:
            self.tail = self.tail.rpartition(" : (")[0] + signature
        else:
            self.head = self.head.rpartition(" : (")[0] + signature

    def walk(self):
        yield self
        for region in self.regions:
            for block in region:
                yield from walk(block.ops)

    def __str__(self):
        regions = ("".join(f"{block.label}\n{text_of(block.ops)}" for block in region) for region in self.regions)
        return self.head + "\n" + "}, {\n".join(regions) + self.tail if self.tail else self.head

    def _types(self):
        signature = "(" + (self.tail or self.head).rpartition(" : (")[2]
        end = closing(signature, 0)
        results = signature[end:].removeprefix(" -> ")
        return split_list(signature[1 : end - 1]), split_list(results[1:-1] if results.startswith("(") else results)


def parse(text):
    """The top-level ops of a module's body."""
    top, parents = Block(), []
    block = top
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("^"):
            if block.label or block.ops:
                parents[-1][0].regions[-1].append(block := Block())
            block.label = line.partition("  //")[0]
        elif line == "}, {":
            parents[-1][0].regions.append([block := Block()])
        elif line.startswith("})"):
            op, block = parents.pop()
            op.tail = line
        else:
            block.ops.append(op := Op(line))
            if line.endswith("({"):
                parents.append((op, block))
                op.regions.append([block := Block()])
    return top.ops


def walk(ops):
    for op in ops:
        if isinstance(op, Op):
            yield from op.walk()


def text_of(ops):
    return "".join(f"{op}\n" for op in ops)


def names_of(values):
    return ", ".join(value.name for value in values)


def types_of(values):
    return ", ".join(value.type for value in values)


def renamed(text, suffix):
    """`text` with new names for the values that it defines."""
    defined = set(_DEFINITION.findall(text))
    return re.sub(r"%\w+", lambda found: f"%{suffix}_{found[0][1:]}" if found[0] in defined else found[0], text)
