"""Buffers, and the memrefs that view them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, Flag, auto

from copyelim.alias.access import Needs
from copyelim.alias.expr import Expr, opaque
from copyelim.alias.region import Region, is_injective, row_major
from copyelim.alias.timeline import Timeline
from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import memref


class Origin(Enum):
    ALLOCATED = auto()
    """Made by this function, on the heap or the stack."""
    RETURNED = auto()
    """Made by a callee, for this function alone."""
    ARGUMENT = auto()
    GLOBAL = auto()
    CHOICE = auto()
    """One of several buffers, chosen at run time by a branch, a loop or a select."""
    UNKNOWN = auto()
    """Anything that code which we cannot see could reach."""


class Irregular(Flag):
    """Ways in which a view can break what is otherwise assumed of every memref."""

    NO = 0
    OVERLAPPING = auto()
    """Several indices mean one element."""
    MISALIGNED = auto()
    """Its elements are less aligned than their type asks."""


class Buffer:
    """A piece of memory that all views of it are measured against."""

    __slots__ = (
        "_region",
        "_sizes",
        "accesses",
        "alignment",
        "constant",
        "demands",
        "escape",
        "exclusive",
        "irregular",
        "is_complete",
        "is_local",
        "is_stack",
        "origin",
        "splat",
        "strays",
        "symbol",
        "value",
        "write_only",
        "writes",
    )

    def __init__(self, origin: Origin, value: Value, sizes: Callable[[], Sequence[Expr]] | None = None) -> None:
        self.origin = origin
        self.value = value
        self.is_local = origin in (Origin.ALLOCATED, Origin.RETURNED)
        self.is_stack = False
        self.is_complete = origin is Origin.ALLOCATED and not memref(value.type).layout
        """Whether it is all of an allocation, so that nothing valid lies outside it."""
        self.alignment = 1
        """What an attribute promises of an argument's or a global's pointer."""
        self.irregular = Irregular.NO
        """What it may be, though its type does not show it."""
        self.accesses = Timeline()
        self.writes = Timeline()
        """The accesses that write or free."""
        self.escape: Op | None = None
        """An op after which unseen code may hold the buffer."""
        self.demands: list[tuple[Op, Needs]] = []
        """What ops need of it apart from their accesses: they look at its address, or rely on its layout."""
        self.strays = False
        """Whether a view may reach outside the memref that it is taken from."""
        self.exclusive = False
        """Whether the IR promises that no other argument or global overlaps it."""
        self.constant = False
        """Whether nothing writes it, through any name."""
        self.write_only = False
        """Whether an attribute tells later passes that the function never reads it."""
        self.splat: str | None = None
        """The typed literal in every element of a constant global."""
        self.symbol: str | None = None
        self._sizes = sizes
        self._region: Region | None = None

    @property
    def pinned_by(self) -> list[Op]:
        """The ops that can tell it from another buffer with the same contents and layout."""
        return [op for op, needs in self.demands if Needs.IDENTITY in needs and is_attached(op)]

    @property
    def region(self) -> Region:
        """All of the buffer."""
        if self._region is None:
            self._region = self._whole()
        return self._region

    def _whole(self) -> Region:
        value, type_ = self.value, memref(self.value.type)
        dynamic = iter(self._sizes() if self._sizes else ())
        sizes = tuple(
            size if size is not None else next(dynamic) if self._sizes else opaque(value, low=0, axis=axis)
            for axis, size in enumerate(type_.shape)
        )
        dense = type_.plain and not type_.layout
        static = type_.strides if type_.plain else (None,) * len(sizes)
        strides = row_major(sizes) if dense else tuple(opaque(value) if s is None else s for s in static)
        offset = opaque(value) if type_.offset is None or not type_.plain else type_.offset
        region = Region(self, offset, sizes, strides, 1, None, False, (None,) * len(sizes), value)
        # MLIR forbids layouts that alias themselves. That is trusted where nothing else is known of an argument.
        trusted = Irregular.OVERLAPPING not in self.irregular and self.origin is not Origin.CHOICE and None in static
        if value.type.startswith("memref<*") or not (dense or trusted or is_injective(region)):
            return region
        box = tuple((0, size, 1) for size in sizes)
        return region._replace(box=box, exact=True, axes=tuple(range(len(sizes))))


class View:
    """What one memref value refers to. Most regions are never asked for, so they are worked out on demand."""

    __slots__ = ("_region", "derive", "parent", "root", "value")

    def __init__(
        self,
        root: Buffer,
        value: Value,
        parent: View | None = None,
        derive: Callable[[Op, Region], Region] | None = None,
        region: Region | None = None,
    ) -> None:
        self.root = root
        self.value = value
        self.parent = parent
        self.derive = derive
        """The region of the value's op, given its source's. None where the value is its parent by another name."""
        self._region = region

    @property
    def region(self) -> Region:
        if self._region is not None:
            return self._region
        chain, view = [], self
        while view._region is None and view.parent:
            chain.append(view)
            view = view.parent
        region = view._region = view._region or view.root.region
        for view in reversed(chain):
            region = view._region = view.step(region)
        return region

    def step(self, source: Region) -> Region:
        """This view's region, if its parent's were `source`."""
        op = self.value.op
        return self.derive(op, source) if self.derive and op else source
