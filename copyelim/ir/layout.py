"""The result types of view ops. They must be just what MLIR's verifiers infer, from LLVM 19 on."""

from __future__ import annotations

import collections
import dataclasses
import functools
from collections.abc import Iterator, Sequence

from copyelim.ir.syntax import DYNAMIC, integers
from copyelim.ir.types import MemRef, Static, times

Groups = Sequence[Sequence[int]]


def statics(array: str) -> tuple[Static, ...]:
    return tuple(None if entry == DYNAMIC else entry for entry in integers(array))


def strided(source: MemRef, shape: Sequence[Static], strides: Sequence[Static], offset: Static) -> MemRef:
    return dataclasses.replace(source, shape=tuple(shape), layout=(tuple(strides), offset))


def dense(type_: MemRef) -> MemRef:
    return dataclasses.replace(type_, layout=None)


def can_be_dense(type_: MemRef) -> bool:
    """Whether a plain allocation can be cast to the type."""
    pairs = zip((type_.offset, *type_.strides), (0, *dense(type_).strides), strict=True)
    return type_.plain and all(stated in (None, actual) for stated, actual in pairs)


def kept_dims(sizes: Sequence[Static], steps: Sequence[Static], source: MemRef, result: MemRef) -> tuple[int, ...]:
    """The dimensions that a rank-reducing subview keeps. Among several of size 1, the strides tell."""
    for by_stride in (True, False):
        kept: list[int] = []
        for dim, (size, step) in enumerate(zip(sizes, steps, strict=True)):
            at = len(kept)
            fits = at < len(result.shape) and size == result.shape[at]
            if fits and (size != 1 or not by_stride or times(source.strides[dim], step) == result.strides[at]):
                kept.append(dim)
        if len(kept) == len(result.shape):
            break
    return tuple(kept)


def subview(
    source: MemRef, offsets: Sequence[Static], sizes: Sequence[Static], steps: Sequence[Static], kept: Sequence[int]
) -> MemRef:
    terms = [source.offset, *map(times, offsets, source.strides)]
    offset = None if None in terms else sum(term or 0 for term in terms)
    return strided(
        source, [sizes[dim] for dim in kept], [times(source.strides[dim], steps[dim]) for dim in kept], offset
    )


def safe_subview(
    source: MemRef, offsets: Sequence[Static], sizes: Sequence[Static], steps: Sequence[Static], kept: Sequence[int]
) -> MemRef | None:
    """The type of a subview, unless some version of MLIR would take it to drop other dimensions.

    The op does not say which it drops. The verifier infers that from the full result, and the lowering from the source.
    """
    result = subview(source, offsets, sizes, steps, kept)
    if sum(size == 1 for size in sizes) == len(sizes) - len(kept) or len(kept) == len(sizes):
        return result
    full = subview(source, offsets, sizes, steps, range(len(sizes)))
    wanted = list(zip(result.shape, result.strides, strict=True))
    for strides in (full.strides, source.strides):
        for dims in _inferred_dims(sizes, strides, result):
            if [(sizes[dim], full.strides[dim]) for dim in dims] != wanted:
                return None
    return result


def _inferred_dims(sizes: Sequence[Static], strides: Sequence[Static], result: MemRef) -> Iterator[list[int]]:
    """Among equal strides, MLIR drops the first. Where no outer stride is static, LLVM 24 goes by the sizes alone."""
    spare = collections.Counter(strides) - collections.Counter(result.strides)
    kept = []
    for dim, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
        if size == 1 and spare[stride]:
            spare[stride] -= 1
        else:
            kept.append(dim)
    yield kept
    if all(stride is None for stride in strides[:-1]):
        dims = iter(range(len(sizes)))
        yield [next(dim for dim in dims if sizes[dim] == size) for size in result.shape]


def implies(source: MemRef, result: MemRef) -> bool:
    """Whether a cast states nothing about the layout that its source's type does not."""
    if not (source.plain and result.plain):
        return result.is_unranked or source == result
    if not result.layout and None in result.strides:
        return not source.layout
    pairs = zip((source.offset, *source.strides), (result.offset, *result.strides), strict=True)
    return all(stated in (None, known) for known, stated in pairs)


@functools.lru_cache(maxsize=1 << 12)
def is_one_block(type_: MemRef) -> bool:
    """Whether MLIR sees from the type that the elements are adjacent and in order."""
    if not type_.plain or _is_identity(type_):
        return type_.plain
    if None in type_.shape or 0 in type_.shape:
        return False
    outer = next((dim for dim, size in enumerate(type_.shape) if size != 1), len(type_.shape))
    return type_.strides[outer:] == dense(type_).strides[outer:]


def expand(source: MemRef, groups: Groups, shape: Sequence[Static]) -> MemRef:
    if _is_identity(source):
        return dataclasses.replace(source, shape=tuple(shape), layout=None)
    strides: list[Static] = [1] * len(shape)
    for group, stride in zip(groups, source.strides, strict=True):
        for dim in reversed(group):
            strides[dim], stride = stride, times(stride, shape[dim])
    return strided(source, shape, strides, source.offset)


def collapse(source: MemRef, groups: Groups) -> MemRef:
    shape = [functools.reduce(_product, (source.shape[dim] for dim in group)) for group in groups]
    if _is_identity(source):
        return dataclasses.replace(source, shape=tuple(shape), layout=None)
    strides = []
    for group in groups:
        last = next((dim for dim in reversed(group) if source.shape[dim] != 1), group[0])
        strides.append(source.strides[last] if source.shape[last] is not None or last == group[0] else None)
    return strided(source, shape, strides, source.offset)


def permute(source: MemRef, dims: Sequence[int]) -> MemRef:
    return strided(source, [source.shape[dim] for dim in dims], [source.strides[dim] for dim in dims], source.offset)


def join(left: MemRef, right: MemRef) -> MemRef:
    """The most exact type of `left`'s shape that both can be cast to."""
    if not left.layout and not right.layout:
        return left
    strides = [a if a == b else None for a, b in zip(left.strides, right.strides, strict=True)]
    return strided(left, left.shape, strides, left.offset if left.offset == right.offset else None)


def _is_identity(type_: MemRef) -> bool:
    """As for MLIR, which goes by the layout's affine map."""
    return type_.layout in (None, ((1,), 0))


def _product(left: Static, right: Static) -> Static:
    return None if left is None or right is None else left * right
