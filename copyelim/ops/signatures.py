"""Decide which ops their models understand."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection
from typing import NamedTuple

from copyelim.ir.nodes import Op
from copyelim.ir.syntax import parse_attributes
from copyelim.ops.registry import MODELS, SIGNATURES, Signature

UNMODELLED = "unmodelled"
"""The kind of an op that has more to it than its model names."""
MASK = "masked__"
"""The reader hides from the bindings the ops that they would reject."""

_INERT = frozenset(("operandSegmentSizes", "copyelim.keep", "lowering_config", "__internal_linalg_transform__"))
"""Attributes that change no op's effect on memory."""
_SAME_WHEN_MASKED = ("memref.assume_alignment", "memref.distinct_objects", "amdgpu.fat_raw_buffer_cast")
_LETTERS = re.compile(
    r"(?P<m>memref<)|(?P<t>tensor<)|(?P<v>vector<)|(?P<i>index$|[su]?i\d+$)|(?P<k>!(nv)?gpu\.[\w.]*token)|(?P<p>!llvm\.)"
)


class Outline(NamedTuple):
    kind: str
    takes_memrefs: bool
    takes_tensors: bool


class Kinds(dict[tuple[str, ...], Outline]):
    """The kind of each op. Most ops of a module are alike, so each combination is looked at once."""

    def __init__(self, inert: Collection[str] = ()) -> None:
        self.inert = _INERT.union(inert)

    def of(self, op: Op) -> Outline:
        return self[(op.name, op.raw, *[value.type for value in op.operands])]

    def __missing__(self, key: tuple[str, ...]) -> Outline:
        name, raw, *types = key
        kind = written if (written := name.removeprefix(MASK)) in _SAME_WHEN_MASKED else name
        letters = set(map(_letter, types))
        self[key] = Outline(UNMODELLED if self.surplus(kind, raw, types) else kind, "m" in letters, "t" in letters)
        return self[key]

    def surplus(self, name: str, raw: str, types: Collection[str]) -> str | None:
        """What the op's model does not name: an attribute, or its `operands`."""
        signature = _signature(name)
        if not signature:
            return "operands" if name in MODELS else None
        if not signature.operands.fullmatch("".join(map(_letter, types))):
            return "operands"
        if signature.attributes is None:
            return None
        return next((key for key in parse_attributes(raw) if key not in signature.attributes | self.inert), None)


def has_signature(name: str) -> bool:
    """Whether the op's model depends on its attributes."""
    signature = _signature(name)
    return signature is not None and signature.attributes is not None


def _signature(name: str) -> Signature | None:
    return SIGNATURES.get(name) or (None if name in MODELS else SIGNATURES.get(name.partition(".")[0]))


@functools.lru_cache(maxsize=1 << 12)
def _letter(type_: str) -> str:
    found = _LETTERS.match(type_)
    return next(letter for letter, text in found.groupdict().items() if text) if found else "x"
