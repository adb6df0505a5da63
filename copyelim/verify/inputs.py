"""Seeded inputs for a function: sizes, scalars, layouts, contents, and where the arguments lie."""

from __future__ import annotations

import functools
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from copyelim.verify.signature import Buffer, Scalar, Signature

Array = np.ndarray[Any, Any]
# Positive data keeps square roots from turning every output into NaN, and small data keeps deep networks finite.
_RANGES = ((-2.0, 2.0), (0.25, 1.25), (0.001, 0.1))
_INTEGERS = ((-100, 100), (0, 4), (0, 2))


@dataclass(frozen=True)
class Layout:
    """A memref descriptor without its pointers."""

    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    @functools.cached_property
    def bounds(self) -> tuple[int, int]:
        """The positions of the lowest element and past the highest."""
        if 0 in self.sizes:
            return self.offset, self.offset
        reaches = [(size - 1) * stride for size, stride in zip(self.sizes, self.strides, strict=True)]
        return self.offset + sum(r for r in reaches if r < 0), self.offset + sum(r for r in reaches if r > 0) + 1

    def positions(self) -> Array:
        """The position of each element."""
        grids = np.indices(self.sizes, sparse=True)
        steps = (grid * stride for grid, stride in zip(grids, self.strides, strict=True))
        return np.asarray(sum(steps, np.full(self.sizes, self.offset)))


@dataclass(frozen=True)
class Overlap:
    """`argument` starts `shift` bytes after `host`, which is another argument or a global's name."""

    argument: int
    host: int | str
    shift: int


@dataclass(frozen=True)
class Input:
    """One call. `values` has a layout for each buffer argument and a number for each scalar one."""

    values: tuple[Layout | float, ...]
    seed: int
    flavour: int
    """Which range the contents are drawn from."""
    overlaps: tuple[Overlap, ...] = ()
    skews: tuple[tuple[int, int], ...] = ()
    """(argument, bytes by which its pointer is past an aligned address)"""
    history: tuple[tuple[Signature, Input], ...] = ()
    """The calls that come before this one."""
    writes_results: bool = False
    """Whether the caller overwrites each view of a global that a call of the history returns."""
    reuses_addresses: bool = False
    """Whether the heap hands out freed blocks again. Otherwise they stay dead, so that every stale pointer shows."""

    def describe(self, signature: Signature) -> str:
        parts = []
        for index, (value, kind) in enumerate(zip(self.values, signature.arguments, strict=True)):
            if not isinstance(value, Layout):
                parts.append(f"%arg{index} = {value:g}")
            elif isinstance(kind, Buffer) and None in (*kind.shape, *(kind.strides or ()), kind.offset):
                layout = f" with strides {list(value.strides)} and offset {value.offset}" if kind.strides else ""
                parts.append(f"%arg{index} of shape {list(value.sizes)}{layout}")
        for overlap in self.overlaps:
            host = f"@{overlap.host}" if isinstance(overlap.host, str) else f"%arg{overlap.host}"
            where = (
                f"{abs(overlap.shift)} bytes {'after' if overlap.shift > 0 else 'before'}" if overlap.shift else "at"
            )
            parts.append(f"%arg{overlap.argument} {where} {host}")
        guests = {overlap.argument for overlap in self.overlaps}
        parts += [f"%arg{index} misaligned by {skew} bytes" for index, skew in self.skews if index not in guests]
        text = ", ".join(parts) or "disjoint arguments"
        text += ", on a heap that reuses addresses" if self.reuses_addresses else ""
        earlier = ", then ".join(f"@{called.name}" for called, _ in self.history)
        earlier += " and writing to the results" if self.writes_results else ""
        return f"{text}, after calling {earlier}" if earlier else text


def contents(kind: Scalar, count: int, flavour: int, generator: np.random.Generator) -> Array:
    """Random elements."""
    dtype = np.dtype(kind.dtype)
    if kind.element == "i1":
        return generator.random(count) < 0.5
    if dtype.kind == "i":
        return generator.integers(*_INTEGERS[flavour], count).astype(dtype)
    if dtype.kind == "c":
        return generator.uniform(*_RANGES[flavour], 2 * count).view(np.complex128).astype(dtype)
    return encode(kind, generator.uniform(*_RANGES[flavour], count))


def encode(kind: Scalar, values: Any) -> Array:
    """Numbers as elements. numpy has no bf16, which is the upper half of an f32."""
    if kind.element == "bf16":
        return (np.asarray(values, np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return np.asarray(values).astype(kind.dtype)


class Sampler:
    """Proposes inputs. Its knobs are the dynamic sizes and the integer scalars, in the order of the signature."""

    def __init__(self, signature: Signature, seed: int) -> None:
        self.signature = signature
        self.random = random.Random(f"{seed} {signature.name}")
        self.is_size: list[bool] = []
        for kind in signature.arguments:
            if isinstance(kind, Buffer):
                self.is_size += [True] * kind.shape.count(None)
            elif np.dtype(kind.dtype).kind == "i":
                self.is_size.append(False)
        self.calls = itertools.count()

    def guesses(self) -> Iterator[tuple[int, ...]]:
        """Knobs that a function may accept, the likeliest first. None makes a buffer empty."""
        sizes = list(dict.fromkeys([5, 8, 4, 6, 16, *self.signature.numbers[::-1][:24], 3, 2, 1]))
        uniform = [(size, scalar) for size in sizes if size for scalar in (3, size, 1, 0)]
        yield from dict.fromkeys(tuple(size if s else scalar for s in self.is_size) for size, scalar in uniform)
        for _ in range(200 if self.is_size else 0):
            pool = [size or 1 for size in self.random.sample(sizes, 3)]
            yield tuple(self.random.choice(pool if s else [*pool, 0, 1, 2]) for s in self.is_size)

    def edges(self, knobs: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Zero trips and empty buffers: every size or every scalar at 0 and at 1."""
        for value, sizes in itertools.product((0, 1), (False, True)):
            if sizes in self.is_size:
                yield tuple(value if s == sizes else knob for knob, s in zip(knobs, self.is_size, strict=True))

    def mutate(self, knobs: tuple[int, ...]) -> tuple[int, ...]:
        """Give one new value to one knob, or to several, since sizes often have to agree."""
        if not knobs:
            return knobs
        pick = self.random.randrange(len(knobs))
        value = self.random.choice([0, 1, 2, 3, 4, 7, knobs[pick] + 1, *self.signature.numbers[-3:]])
        share = self.random.choice([0, 0, 0.5, 1])
        peers = {i for i, knob in enumerate(knobs) if knob == knobs[pick] and self.random.random() < share}
        return tuple(value if i == pick or i in peers else knob for i, knob in enumerate(knobs))

    def draw(self, knobs: Sequence[int], flavour: int) -> Input | None:
        """An input with these knobs, or None if the types allow none."""
        call, remaining = next(self.calls), iter(knobs)
        values: list[Layout | float] = []
        flags = itertools.count()
        for kind in self.signature.arguments:
            if isinstance(kind, Buffer):
                sizes = tuple(next(remaining) if size is None else size for size in kind.shape)
                layout = self._layout(kind, sizes, plain=call == 0)
                if layout is None:
                    return None
                values.append(layout)
            elif kind.element == "i1":
                # Counting goes through every combination of the first flags.
                flag = next(flags)
                values.append(~call >> flag & 1 if flag < 3 else self.random.randrange(2))
            elif np.dtype(kind.dtype).kind == "i":
                values.append(next(remaining))
            else:
                values.append(self.random.uniform(*_RANGES[flavour]))
        return Input(tuple(values), self.random.getrandbits(32), flavour)

    def misaligned(self, call: Input) -> Input:
        """`call` with some arguments aligned to no more than their type and attributes promise."""
        steps = {i: _step(kind) for i, kind in enumerate(self.signature.arguments) if isinstance(kind, Buffer)}
        # Code that needs one argument aligned should still see the others misaligned.
        share = self.random.choice([1, 0.5])
        chosen = (index for index in steps if self.random.random() < share)
        return replace(call, skews=tuple((index, steps[index] * self.random.choice([1, 3])) for index in chosen))

    def negated(self, call: Input, arguments: Sequence[int]) -> Input:
        """`call` with negative values for these integers."""
        values = list(call.values)
        for index in arguments:
            values[index] = -self.random.choice([1, self.random.randint(2, 8), self.random.randint(9, 128)])
        return replace(call, values=tuple(values))

    def overlap_plans(self, written: set[int | str]) -> list[tuple[int, int | str, int]]:
        """(argument, host, direction) for each pair that may overlap and of which one is written."""
        shared = [i for i, k in enumerate(self.signature.arguments) if isinstance(k, Buffer) and not k.distinct]
        hosts: list[int | str] = [*shared, *(found.name for found in self.signature.globals if found.public)]
        pairs = [(a, h) for a in shared for h in hosts if (isinstance(h, str) or h < a) and {a, h} & written]
        plans = [(argument, host, direction) for argument, host in pairs for direction in (0, 1, -1)]
        self.random.shuffle(plans)
        return plans

    def overlapped(self, call: Input, argument: int, host: int | str, direction: int) -> Input | None:
        """`call` with `argument` moved onto `host`, or None if it does not fit."""
        kind, span = self._span(call, argument)
        host_kind, host_span = self._span(call, host)
        step = max(_step(kind), _step(host_kind))
        if (
            not span
            or not host_span
            or (kind.element != host_kind.element and "i1" in (kind.element, host_kind.element))
        ):
            return None
        if isinstance(host, str):
            if span > host_span:
                return None
            shift = abs(direction) * self.random.randint(0, (host_span - span) // step)
        else:
            last = ((host_span if direction > 0 else span) - 1) // step
            shift = direction * min(last, self.random.choice([1, 1, last, self.random.randint(0, last)]))
        return replace(call, overlaps=(Overlap(argument, host, shift * step),))

    def all_overlapped(self, call: Input) -> Input | None:
        """`call` with every argument that may overlap at the address of the first one of its element type."""
        first: dict[str, int] = {}
        overlaps = tuple(
            Overlap(index, first[kind.element], 0)
            for index, kind in enumerate(self.signature.arguments)
            if isinstance(kind, Buffer) and not kind.distinct and first.setdefault(kind.element, index) != index
        )
        return replace(call, overlaps=overlaps) if len(overlaps) > 1 else None

    def _span(self, call: Input, which: int | str) -> tuple[Scalar, int]:
        """The type of an argument or a global, and the bytes between its ends."""
        if isinstance(which, str):
            kind: Scalar = next(found.type for found in self.signature.globals if found.name == which)
            layout: Layout | float = static_layout(kind)
        else:
            kind, layout = self.signature.arguments[which], call.values[which]
        assert isinstance(layout, Layout)
        return kind, (layout.bounds[1] - layout.bounds[0]) * np.dtype(kind.dtype).itemsize

    def _layout(self, kind: Buffer, sizes: tuple[int, ...], *, plain: bool) -> Layout | None:
        if math.prod(sizes) > 1 << 26 and None in kind.shape:
            return None
        if kind.strides is None:
            return contiguous(sizes)
        order = list(reversed(range(len(sizes))))
        if not plain and self.random.random() < 0.25:
            self.random.shuffle(order)
        strides, extent = list(kind.strides), 1
        for axis in sorted(order, key=lambda axis: strides[axis] is None):
            stride = strides[axis]
            if stride is None:
                stride = extent if plain else self.random.choice([extent, extent, extent + 1, 2 * extent])
                if not plain and kind.offset is None and self.random.random() < 0.1:
                    stride = -stride
            strides[axis], extent = stride, max(extent, abs(stride) * sizes[axis])
        layout = Layout(sizes, tuple(stride or 0 for stride in strides))
        slack = 0 if plain else self.random.choice([0, 1, 3])
        layout = replace(layout, offset=slack - layout.bounds[0] if kind.offset is None else kind.offset)
        if None in kind.shape and np.unique(layout.positions()).size < math.prod(sizes):
            return None
        return layout


def _step(kind: Scalar) -> int:
    """The least number of bytes by which a buffer of this type can be moved."""
    return max(np.dtype(kind.dtype).itemsize, kind.alignment if isinstance(kind, Buffer) else 1)


def contiguous(sizes: tuple[int, ...]) -> Layout:
    return Layout(sizes, tuple(math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))))


def static_layout(kind: Scalar) -> Layout:
    """The layout of a global."""
    assert isinstance(kind, Buffer)
    return contiguous(tuple(size or 0 for size in kind.shape))
