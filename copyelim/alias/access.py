"""Reads, writes and copies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING

from copyelim.alias.region import Region, entire, overrun
from copyelim.ir.nodes import Op, Value

if TYPE_CHECKING:
    from copyelim.alias.buffer import View


class Needs(Flag):
    """What a use needs of its memory, beyond the value at each index. That limits what may take its place."""

    ELEMENTS = 0
    """Any strides and offset will do."""
    UNIT_STRIDE = auto()
    """An innermost stride of 1, if the type states that now."""
    TYPE = auto()
    """Whatever the type states."""
    STRIDES = auto()
    """The strides that it has at run time, also where the type has `?`."""
    OFFSET = auto()
    ALIGNMENT = auto()
    """As much as its allocation states. Every use needs the alignment of its element type."""
    IDENTITY = auto()
    """This very memory."""
    LAYOUT = TYPE | STRIDES | OFFSET | ALIGNMENT


class Access:
    """What one op does to memory through one operand.

    The footprint is `region`: no other element is touched, and if `covers` is set every one of them is written.
    """

    __slots__ = (
        "_region",
        "copy",
        "covers",
        "fill",
        "frees",
        "index",
        "lanes",
        "narrow",
        "needs",
        "op",
        "opaque",
        "pointwise",
        "reads",
        "root",
        "view",
        "writes",
    )

    def __init__(self, op: Op, index: int, view: View, reads: bool, writes: bool, needs: Needs) -> None:
        self.op = op
        self.index = index
        """The operand, or -1 for memory that the op reaches by other means."""
        self.view = view
        self.root = view.root
        self.reads = reads
        self.writes = writes
        self.needs = needs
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

    @property
    def strays(self) -> bool:
        """Whether it may touch elements that are not its operand's."""
        return self.narrow in (entire, overrun)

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
