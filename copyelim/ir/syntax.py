"""Take apart the attributes and types that MLIR's generic printer writes."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping

_PUNCTUATION = re.compile(r'"(?:[^"\\]|\\.)*"|->| [<>]= |[<>(){}\[\],]')
_OPENING = frozenset("<({[")
_CLOSING = frozenset(">)}]")
DYNAMIC = -(1 << 63)
"""How MLIR stores `?` in an array of sizes, offsets or strides."""


def split_list(text: str) -> list[str]:
    """The items of a comma-separated list, ignoring commas in brackets and strings."""
    items, depth, start = [], 0, 0
    for token in _PUNCTUATION.finditer(text):
        mark = token[0]
        if mark in _OPENING:
            depth += 1
        elif mark in _CLOSING:
            depth -= 1
        elif mark == "," and not depth:
            items.append(text[start : token.start()].strip())
            start = token.end()
    last = text[start:].strip()
    return [*items, last] if last else items


def closing(text: str, start: int) -> int:
    """The index just past the bracket that closes the first one at or after `start`."""
    depth = 0
    for token in _PUNCTUATION.finditer(text, start):
        mark = token[0]
        if mark in _OPENING:
            depth += 1
        elif mark in _CLOSING:
            depth -= 1
            if not depth:
                return token.end()
    return len(text)


@functools.lru_cache(maxsize=1 << 16)
def parse_attributes(text: str) -> Mapping[str, str]:
    """The entries of a dictionary written without its braces. A unit attribute maps to the empty string."""
    entries = (item.partition(" = ") for item in split_list(text))
    return {name: value for name, _, value in entries}


def print_attributes(attributes: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" if value else name for name, value in attributes.items())


@functools.lru_cache(maxsize=1 << 16)
def integers(attribute: str) -> tuple[int, ...]:
    """The values of `array<i64: 1, 2>`, `[1, 2]` or `1 : i64`."""
    return tuple(map(int, re.findall(r"(?<!\w)-?\d+", attribute)))


def integer_array(values: tuple[int, ...] | list[int], width: int = 64) -> str:
    return f"array<i{width}: {', '.join(map(str, values))}>" if values else f"array<i{width}>"


@functools.lru_cache(maxsize=1 << 12)
def groups(reassociation: str) -> tuple[tuple[int, ...], ...]:
    """The groups of `[[0, 1], [2]]`."""
    return tuple(integers(group) for group in split_list(reassociation[1:-1]))
