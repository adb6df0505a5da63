"""Which ops a rewrite may add, so that any pipeline that lowers the input also lowers the output."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from copyelim.ir.nodes import Op
from copyelim.ir.types import MemRef, memref
from copyelim.ops.registry import BRANCHES
from copyelim.ops.signatures import MASK

SLICES = frozenset(("memref.subview", "memref.expand_shape", "memref.collapse_shape"))
_LOWERED_TO_SCF = ("scf.", "linalg.", "affine.for", "affine.if", "affine.parallel")
_HOLD_BLOCKS = ("scf.", "affine.", "gpu.launch")
_PARALLEL = ("scf.parallel", "scf.forall", "affine.parallel")
"""On the way to OpenMP, the body is put in a `memref.alloca_scope`."""


class Vocabulary:
    """Made from the names of the ops in the input's functions, and from their slices."""

    def __init__(self, names: Collection[str], slices: Iterable[Op]) -> None:
        dialects = {name.removeprefix(MASK).partition(".")[0] for name in names}
        self.has_fills = "linalg" in dialects
        self.has_regions = any(map(_becomes_blocks, names))
        """Whether a new branch can be an `scf.if`."""
        self.has_jumps = "cf" in dialects
        self.has_blocks = any(name in BRANCHES for name in names)
        self.has_arithmetic = self.has_regions or "arith" in dialects
        self.has_slices = not SLICES.isdisjoint(names)
        """A subview needs a pass of its own, `expand-strided-metadata`."""
        self._has_affine = bool(dialects & {"affine", "linalg"}) or any(
            _is_dynamic(memref(op.result.type)) for op in slices
        )
        self._with_blocks: dict[Op, bool] = {}

    def lowers_view(self, type_: MemRef) -> bool:
        """That pass computes a dynamic offset or stride with `affine.apply`."""
        return self._has_affine or not _is_dynamic(type_)

    def admits_blocks(self, op: Op, function: Op) -> bool:
        """Whether an op that lowers to several blocks may stand by `op`. Most regions must stay one block."""
        while (op := op.block.owner) is not function:
            if not op.name.startswith(_HOLD_BLOCKS) or (op.name in _PARALLEL and "mapping" not in op.attrs):
                if op not in self._with_blocks:
                    self._with_blocks[op] = any(
                        inner is not op and inner.regions and _becomes_blocks(inner.name) for inner in op.walk()
                    )
                return self._with_blocks[op]
        return True


def _becomes_blocks(name: str) -> bool:
    return name.removeprefix(MASK).startswith(_LOWERED_TO_SCF)


def _is_dynamic(type_: MemRef) -> bool:
    return None in (type_.offset, *type_.strides)
