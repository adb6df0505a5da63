"""Find the first difference between what two calls left behind."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from copyelim.verify.inputs import Array
from copyelim.verify.native import Memory, Run


def first_difference(befores: Sequence[Run], after: Run) -> str | None:
    """How `after` departs from BEFORE. What differs among `befores` depends on uninitialised memory and is ignored."""
    if after.fault:
        return f"AFTER {after.fault}"
    for label in befores[0].seen:
        # Only a private global can be missing.
        if label in after.seen and (
            found := _difference(label, [run.seen[label] for run in befores], after.seen[label])
        ):
            return found
    return None


def new_leak(befores: Sequence[Run], after: Run) -> str | None:
    """How `after` leaks more than any of `befores`, in bytes or in buffers."""
    if after.leaked_bytes > (size := max(run.leaked_bytes for run in befores)):
        return f"AFTER leaks {after.leaked_bytes} bytes, and BEFORE {size}"
    if after.leaked_blocks > (count := max(run.leaked_blocks for run in befores)):
        return f"AFTER leaks {after.leaked_blocks} buffers, and BEFORE {count}"
    return None


def _difference(label: str, befores: Sequence[Memory], after: Memory) -> str | None:
    before = befores[0]
    if any((other.owner, other.values.shape) != (before.owner, before.values.shape) for other in befores):
        return None
    if before.owner != after.owner:
        return f"{label} is {before.owner} in BEFORE and {after.owner} in AFTER"
    if before.values.shape != after.values.shape:
        return f"{label} has shape {list(before.values.shape)} in BEFORE and {list(after.values.shape)} in AFTER"
    if before.strides != after.strides and all(other.strides == before.strides for other in befores):
        return f"{label} has strides {list(before.strides)} in BEFORE and {list(after.strides)} in AFTER"
    if before.values.tobytes() != after.values.tobytes():
        differing = ~_same(before, after)
        for other in befores[1:]:
            differing &= _same(before, other)
        if differing.any():
            at = int(differing.argmax())
            old, new = (_numbers(memory).flat[at] for memory in (before, after))
            return f"{_element(label, before, at)} is {old!s} in BEFORE and {new!s} in AFTER"
    if after.alignment < before.alignment:
        return f"{label} is aligned to {before.alignment} bytes in BEFORE and to {after.alignment} in AFTER"
    if after.written is not None:
        extra = after.written
        for other in befores:
            extra = extra if other.written is None else extra & ~other.written
        if extra.any():
            return f"AFTER writes {_element(label, before, int(extra.argmax()))}, which BEFORE never writes"
    return None


def _numbers(memory: Memory) -> Array:
    values = np.ascontiguousarray(memory.values).reshape(-1)
    if memory.kind.element == "i1":
        return np.asarray(values.view(np.uint8) & 1 != 0)
    return (values.astype(np.uint32) << 16).view(np.float32) if memory.kind.element == "bf16" else values


def _same(one: Memory, other: Memory) -> Array:
    """Which elements have the same bits. Compilers do not keep the payload of a NaN, so all NaNs are one value."""
    left, right = _numbers(one), _numbers(other)
    same = np.asarray(left.view(f"V{left.itemsize}") == right.view(f"V{left.itemsize}"))
    return same | (np.isnan(left) & np.isnan(right)) if left.dtype.kind in "fc" else same


def _element(label: str, memory: Memory, at: int) -> str:
    if memory.layout is None:
        index = np.unravel_index(at, memory.values.shape) if memory.values.shape else ()
    else:
        matches = np.argwhere(memory.layout.positions() == memory.layout.bounds[0] + at)
        if not len(matches):
            return f"the gap at position {at} of {label}"
        index = tuple(matches[0])
    return f"{label}[{', '.join(map(str, index))}]" if index else label
