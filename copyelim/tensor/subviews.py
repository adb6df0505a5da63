"""Slices that drop some dimensions of size 1 and keep others.

Their `memref.subview` does not say which it drops. MLIR infers that from the strides, and lowers it wrongly or crashes
where those do not tell.
"""

from __future__ import annotations

from copyelim.ir import layout
from copyelim.ir.nodes import Op
from copyelim.ir.types import MemRef, Static, memref
from copyelim.tensor.ops import shaped
from copyelim.tensor.slices import Index, Slice, meaning


def lowers_in_any_layout(whole: str, part: Slice, type_: str) -> bool:
    """Whether a slice of one tensor type to another lowers rightly, also once its constants are folded."""
    dense, result = (MemRef(shaped(text).shape, shaped(text).element) for text in (whole, type_))
    rank = len(dense.shape)
    if len(result.shape) == rank:
        return True
    written = [size if isinstance(size, int) else None for size in part.sizes]
    offsets, folded, steps = ([_static(index) for index in indices] for indices in part.parts)
    kept = layout.kept_dims(written, [0] * rank, dense, result)
    return all(
        layout.safe_subview(source, offsets, sizes, steps, kept)
        for source in (dense, layout.strided(dense, dense.shape, [None] * rank, None))
        for sizes in (written, folded)
    )


def is_ambiguous(op: Op) -> bool:
    """Whether the op is a subview that some version of MLIR takes to drop the wrong dimensions."""
    if op.name != "memref.subview":
        return False
    source, result = memref(op.operands[0].type), memref(op.result.type)
    if len(source.shape) == len(result.shape) or not (source.plain and result.plain):
        return False
    offsets, sizes, steps = (layout.statics(op.attrs[f"static_{name}"]) for name in ("offsets", "sizes", "strides"))
    return not layout.safe_subview(source, offsets, sizes, steps, layout.kept_dims(sizes, steps, source, result))


def _static(index: Index) -> Static:
    return number if isinstance(number := meaning(index), int) else None
