"""Take a module in generic form apart, line by line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from copyelim.ir.syntax import closing, split_list

_OP = re.compile(r' *(?:(%[^ :]+)(?::(\d+))? = )?"([^"]*)"\(([^)]*)\)(.*)', re.S)
_LABEL = re.compile(r" *(\^\w+)(?:\(%(.*)\))?:", re.S)


@dataclass(frozen=True, slots=True)
class Tail:
    """What follows an op's operands, or its regions."""

    successors: list[str]
    attributes: str
    types: list[str]
    """Of the results."""

    def after(self, head: Tail) -> str:
        """All the attributes of an op with regions, given what stands before those."""
        return ", ".join(filter(None, (head.attributes, self.attributes)))


# Lines are not frozen, because that would triple the time to make them.
@dataclass(slots=True)
class OpLine:
    name: str
    results: Sequence[str]
    operands: list[str]
    tail: Tail
    location: str
    """Empty if regions follow. The location and the types then come with the end of the last."""


@dataclass(slots=True)
class Label:
    name: str
    arguments: list[tuple[str, str, str]]
    """The name, type and location of each."""


@dataclass(slots=True)
class RegionEnd:
    tail: Tail | None
    """None if another region follows."""
    location: str


Line = OpLine | Label | RegionEnd


def read_lines(text: str) -> Iterator[Line]:
    """One item for each op, although some dialects print line breaks inside attributes and types."""
    tails, match, partial = _Tails(), _OP.match, ""
    for line in text.split("\n"):
        if partial:
            line, partial = f"{partial} {line.strip()}", ""
        if line.endswith("({"):
            code, location = line[:-2], ""
        else:
            code, _, location = line.rpartition(" loc(") if line.endswith(")") else ("", "", "")
        if found := match(code):
            result, count, name, uses, tail = found.groups()
            results = [f"{result}#{index}" for index in range(int(count))] if count else (result,) if result else ()
            yield OpLine(name, results, uses.split(", ") if uses else [], tails[tail], location)
        elif code:
            yield RegionEnd(tails[code.lstrip()[len("})") :]], location)
        elif label := _LABEL.match(line):
            yield Label(label[1], _arguments(label[2]) if label[2] else [])
        elif line.lstrip() == "}, {":
            yield RegionEnd(None, "")
        else:
            partial = line


def _arguments(text: str) -> list[tuple[str, str, str]]:
    """Split the arguments of a label. Each but the first starts with `, %`, which no type or location holds."""
    found = []
    for argument in text.split("), %"):
        name, _, rest = argument.partition(": ")
        type_, _, location = rest.rpartition(" loc(")
        found.append((f"%{name}", type_, location))
    return found


def _parse_tail(tail: str) -> Tail:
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
    return Tail(successors, ", ".join(dictionaries), split_list(results[1:-1]) if results[:1] == "(" else [results])


class _Tails(dict[str, Tail]):
    def __missing__(self, tail: str) -> Tail:
        parsed = self[tail] = _parse_tail(tail)
        return parsed
