"""What the cost model says about reading the parts of a concatenation where they are."""

from __future__ import annotations

import math

from copyelim.ir.nodes import Value
from copyelim.ir.types import MemRef, Static, times, usual_bytes
from copyelim.passes.cache import LINE, NOMINAL_SIZE, SETS, WAYS, CacheUse, cache_use, starts_to_thrash
from copyelim.tensor import ops
from copyelim.tensor.loops import Subscripts
from copyelim.tensor.ops import shaped
from copyelim.tensor.parts import Parts
from copyelim.tensor.slices import meaning, slice_of


def thrashes(parts: Parts, subscripts: Subscripts) -> bool:
    """Whether an op that walks down columns would lose its lines from the cache, at the pitch of some part."""
    before = _column(parts.whole, subscripts)
    return any(starts_to_thrash(before, _column(part, subscripts)) for part in parts.values)


def has_short_strided_rows(parts: Parts) -> bool:
    """Whether a part has gaps between rows of less than half a line. Selecting among such parts gains nothing.

    That shows only once the parts outgrow the cache. Below that, the allocation that goes counts for more.
    """
    whole = shaped(parts.whole.type)
    if math.prod(size or NOMINAL_SIZE for size in whole.shape) * usual_bytes(whole.element) <= LINE * SETS * WAYS:
        return False
    for part in parts.values:
        type_ = shaped(part.type)
        is_short = (type_.shape[-1] or NOMINAL_SIZE) * usual_bytes(type_.element) < LINE // 2
        if is_short and _strides(part) != MemRef(type_.shape, type_.element).strides:
            return True
    return False


def _column(tensor: Value, subscripts: Subscripts) -> CacheUse:
    """The elements that the op reads before it steps along a row."""
    type_, along = shaped(tensor.type), subscripts[-1]
    unit, dims = usual_bytes(type_.element), zip(subscripts, type_.shape, _strides(tensor), strict=True)
    inner = [
        (size or NOMINAL_SIZE, times(stride, unit))
        for loop, size, stride in dims
        if loop is not None and along is not None and loop > along
    ]
    return cache_use(unit, reversed(inner))


def _strides(tensor: Value) -> tuple[Static, ...]:
    """Those that the tensor's buffer would have, if all that is no slice is dense."""
    type_, op = shaped(tensor.type), tensor.op
    if op and op.name == ops.EXTRACT and len(type_.shape) == len(shaped(op.operands[0].type).shape):
        steps = (step if isinstance(step, int) else None for step in map(meaning, slice_of(op).strides))
        return tuple(map(times, _strides(op.operands[0]), steps))
    return MemRef(type_.shape, type_.element).strides
