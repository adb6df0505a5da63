"""Which ops a rewrite may add, so that any pipeline that lowers the input also lowers the output."""

from __future__ import annotations

from collections.abc import Collection

from copyelim.ops.signatures import MASK

_LOWERED_THROUGH_SCF = {"scf", "affine", "linalg"}
_EXPANDED = {"memref.subview", "memref.expand_shape", "memref.collapse_shape"}


class Vocabulary:
    """Made from the names of the ops in the input's functions."""

    def __init__(self, names: Collection[str]) -> None:
        dialects = {name.removeprefix(MASK).partition(".")[0] for name in names}
        self.has_fills = "linalg" in dialects
        self.has_regions = bool(dialects & _LOWERED_THROUGH_SCF)
        """Whether a new branch can be an `scf.if`."""
        self.has_jumps = "cf" in dialects
        self.has_slices = not _EXPANDED.isdisjoint(names)
        """A subview needs a pass of its own, `expand-strided-metadata`."""
