"""Reads, writes and copies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from copyelim.ir.nodes import Op, Value

if TYPE_CHECKING:
    from copyelim.alias.buffer import View
    from copyelim.alias.region import Region


class Accepts(Enum):
    """What an operand may be replaced with."""

    ANY_LAYOUT = auto()
    SAME_TYPE = auto()
    NOTHING = auto()


class Access:
    """What one op does to memory through one operand.

    The footprint is `region`: no other element is touched, and if `covers` is set every one of them is written.
    """

    __slots__ = (
        "_region",
        "accepts",
        "copy",
        "covers",
        "fill",
        "frees",
        "index",
        "lanes",
        "narrow",
        "op",
        "opaque",
        "pointwise",
        "reads",
        "root",
        "view",
        "writes",
    )

    def __init__(self, op: Op, index: int, view: View, reads: bool, writes: bool, accepts: Accepts) -> None:
        self.op = op
        self.index = index
        """The operand, or -1 for memory that the op reaches by other means."""
        self.view = view
        self.root = view.root
        self.reads = reads
        self.writes = writes
        self.accepts = accepts
        self.covers = False
        self.frees = False
        self.opaque = False
        """Whether the access is only assumed, because the op has no model."""
        self.narrow: Callable[[Op, Region], Region] | None = None
        """The footprint, given the operand's region. None means all of it."""
        self.lanes: tuple[int | None, ...] | None = None
        """In an op that is a loop nest, the loop that indexes each dimension. None for a constant 0."""
        self.pointwise = False
        """Whether each point of that nest writes an element of its own, after the point's reads."""
        self.fill: Value | str | None = None
        """The value, or typed literal, that is written everywhere, by an op that does nothing else."""
        self.copy: Copy | None = None
        self._region: Region | None = None

    @property
    def region(self) -> Region:
        if self._region is None:
            self._region = self.footprint(self.view.region)
        return self._region

    def look_through(self, view: View) -> None:
        """The operand has been replaced."""
        self.view, self.root, self._region = view, view.root, None

    def footprint(self, operand: Region) -> Region:
        """The region that would be touched if the operand stood for `operand`."""
        return self.narrow(self.op, operand) if self.narrow else operand


@dataclass(eq=False, slots=True)
class Copy:
    """Anything that only moves elements, each to the same index. A vector copy is two ops, and `op` its write."""

    read: Access
    write: Access
    op: Op
