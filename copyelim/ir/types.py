"""Memref types. Everywhere else a type is the string that the bindings print."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass

from copyelim.ir.syntax import split_list

Static = int | None
"""A size, stride or offset in a type: None stands for `?`."""

_SHAPED = re.compile(r"((?:(?:\d+|\?|\[\d+\])x)*)(.*)", re.S)
_STRIDED = re.compile(r"strided<\[(.*)\](?:, offset: (.*))?>")


@dataclass(frozen=True)
class MemRef:
    """A memref type. `layout` holds strides and offset, and is None for the identity layout."""

    shape: tuple[Static, ...]
    element: str
    layout: tuple[tuple[Static, ...], Static] | None = None
    space: str = ""
    plain: bool = True
    """False for unranked types and for layouts other than strides, about which nothing is known."""
    is_unranked: bool = False

    @functools.cached_property
    def strides(self) -> tuple[Static, ...]:
        if self.layout:
            return self.layout[0]
        strides: list[Static] = []
        running: Static = 1
        for size in reversed(self.shape):
            strides.append(running)
            running = times(running, size)
        return tuple(reversed(strides))

    @property
    def offset(self) -> Static:
        return self.layout[1] if self.layout else 0

    @functools.cached_property
    def text(self) -> str:
        parts = ["".join(f"{_print(size)}x" for size in self.shape) + self.element]
        if self.layout:
            offset = "" if self.offset == 0 else f", offset: {_print(self.offset)}"
            parts.append(f"strided<[{', '.join(map(_print, self.strides))}]{offset}>")
        if self.space:
            parts.append(self.space)
        return f"memref<{', '.join(parts)}>"


def times(left: Static, right: Static) -> Static:
    """Multiply as MLIR's type inference does: zero beats `?`."""
    if left == 0 or right == 0:
        return 0
    return None if left is None or right is None else left * right


def is_memref(type_: str) -> bool:
    return type_.startswith("memref<")


@functools.lru_cache(maxsize=1 << 16)
def memref(type_: str) -> MemRef:
    """Take a printed memref type apart."""
    head, *rest = split_list(type_[len("memref<") : -1])
    if head.startswith("*x"):
        return MemRef((), head[2:], None, rest[0] if rest else "", plain=False, is_unranked=True)
    shape, element = shape_and_element(head)
    layout, plain = None, True
    if rest and (strided := _STRIDED.fullmatch(rest[0])):
        layout = tuple(map(_parse, split_list(strided[1]))), _parse(strided[2] or "0")
        del rest[0]
    elif len(rest) == 2 or (rest and _is_layout(rest[0])):
        plain = False
        del rest[0]
    return MemRef(shape, element, layout, rest[0] if rest else "", plain)


def shape_and_element(body: str) -> tuple[tuple[Static, ...], str]:
    """Split `4x?xf32`. A scalable size counts as `?`."""
    match = _SHAPED.fullmatch(body)
    assert match
    return tuple(map(_parse, match[1].split("x")[:-1])), match[2]


@functools.lru_cache(maxsize=1 << 12)
def element_bytes(element: str) -> int | None:
    """The size of one element in memory, where that does not depend on the target."""
    if element.startswith("complex<"):
        part = element_bytes(element[len("complex<") : -1])
        return part and 2 * part
    match = re.fullmatch(r"(?:[su]?i|b?f)(8|16|32|64|128)(?:E\w+)?", element)
    return int(match[1]) // 8 if match else None


@functools.lru_cache(maxsize=1 << 12)
def usual_bytes(element: str) -> int:
    """The size of one element on common targets: for reports and costs, never for proofs."""
    if element.startswith("vector<"):
        shape, scalar = shape_and_element(element[len("vector<") : -1])
        return functools.reduce(lambda total, size: total * (size or 1), shape, usual_bytes(scalar))
    bits = re.match(r"(?:[su]?i|[bt]?f)(\d+)", element)
    return element_bytes(element) or (-(-int(bits[1]) // 8) if bits else 8)


@functools.lru_cache(maxsize=1 << 12)
def element_alignment(element: str) -> int:
    """The alignment that a load or store of one element assumes."""
    if element.startswith("complex<"):
        return element_alignment(element[len("complex<") : -1])
    if element.startswith("vector<"):  # LLVM makes an array of all but the last dimension.
        shape, scalar = shape_and_element(element[len("vector<") : -1])
        return 1 << (usual_bytes(scalar) * (shape[-1] or 1 if shape else 1) - 1).bit_length()
    return 1 << (usual_bytes(element) - 1).bit_length()


@functools.lru_cache(maxsize=1 << 12)
def is_packed(element: str) -> bool:
    """Whether a vector holds such elements closer together than a memref does, as it does `i1`."""
    bits = re.match(r"(?:[su]?i|[bt]?f)(\d+)", element)
    return bool(bits) and not element_bytes(element)


def _is_layout(attribute: str) -> bool:
    """A lone trailing attribute is a layout or a memory space; dialects say which only through their names."""
    return attribute.startswith("affine_map<") or bool(re.match(r"#[\w.<]*(layout|tsl|tiled|strid)", attribute))


def _parse(size: str) -> Static:
    return None if size[0] in "?[" else int(size)


def _print(size: Static) -> str:
    return "?" if size is None else str(size)
