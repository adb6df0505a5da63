"""One function's buffers, which of them may be the same memory, and who touches them when."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import networkx as nx

from copyelim.alias.access import Access, Copy
from copyelim.alias.buffer import Buffer, Irregular, Origin, View
from copyelim.alias.region import Region
from copyelim.alias.timeline import Timeline, position
from copyelim.ir.nodes import Block, Op, Position, Value, defined_before

if TYPE_CHECKING:
    from copyelim.ops.kernel import Kernel

Pair = tuple[Buffer, Buffer]


class Graph:
    """Filled in by `Builder`, and kept current by the editor."""

    def __init__(self, function: Op) -> None:
        self.function = function
        self.arguments: dict[int, Buffer] = {}
        self.allocated: list[Buffer] = []
        self.named: dict[object, Buffer] = {}
        """Globals and bindings, which several ops may name."""
        self.flows: nx.DiGraph[Buffer] = nx.DiGraph()
        """An edge says that a buffer, or a view of it, may be what a choice picks."""
        self.partial_choices: set[Buffer] = set()
        """Those that may be a part of what they pick, or have it in another shape."""
        self.escaped: dict[Buffer, None] = {}
        self.copies: dict[Op, Copy] = {}
        self.calls: dict[Op, str] = {}
        self.returns: dict[Op, None] = {}
        self.disjoint: set[frozenset[Buffer]] = set()
        """Arguments and globals that are known not to overlap."""
        self.all_disjoint = False
        self.irregular = Irregular.NO
        """What its views may be."""
        self.kernels: dict[Op, Kernel] = {}
        """The device code: the function itself, or launches in it."""
        self.aborts = Timeline()
        """Ops that may end the program, and so may be guarding what follows them."""
        self.world = _world(function)
        """Stands for all memory that unseen code can reach."""
        self._named = Timeline(), Timeline()
        self._vague = Timeline(), Timeline()
        """All accesses, and all writes, to arguments and globals; the same for choices and unknown memory."""
        self._leaves: dict[Buffer, tuple[Buffer, ...]] = {}

    @property
    def on_device(self) -> bool:
        """Whether several threads may be running the function's body on the same buffers."""
        return self.function in self.kernels

    def kernel_at(self, block: Block) -> Kernel | None:
        """The kernel that `block` is part of. None for host code."""
        op = block.parent
        while self.kernels and op.name and op not in self.kernels and op is not self.function:
            op = op.block.parent
        return self.kernels.get(op) if op.name else self.kernels.get(self.function)

    def timelines(self, access: Access) -> list[Timeline]:
        """The lists that `access` belongs in."""
        root = access.root
        if not (access.reads or access.writes):
            return [self.aborts]
        lists = [root.accesses, root.writes] if access.writes else [root.accesses]
        if not root.is_local:
            lists += (self._vague if _is_vague(root) else self._named)[: len(lists)]
        return lists

    def add_flow(self, source: Buffer, choice: Buffer) -> None:
        self.flows.add_edge(source, choice)
        self._leaves.clear()

    def leaves(self, buffer: Buffer) -> tuple[Buffer, ...]:
        """The buffers, other than choices, that `buffer` may be."""
        if buffer.origin is not Origin.CHOICE:
            return (buffer,)
        if buffer not in self._leaves:
            sources = nx.dfs_preorder_nodes(self.flows.reverse(copy=False), buffer) if buffer in self.flows else ()
            self._leaves[buffer] = tuple(source for source in sources if source.origin is not Origin.CHOICE)
        return self._leaves[buffer]

    def choices(self, buffer: Buffer) -> set[Buffer]:
        """The choices that may pick `buffer`."""
        return nx.descendants(self.flows, buffer) if buffer in self.flows else set()

    def is_whole_leaf(self, buffer: Buffer) -> bool:
        """Whether a buffer is all of whichever leaf it is, in that leaf's own shape."""
        sources = nx.ancestors(self.flows, buffer) if buffer in self.flows else ()
        return self.partial_choices.isdisjoint((buffer, *sources))

    def scope(self, buffer: Buffer) -> Block:
        """The block during one run of which the buffer's name means one piece of memory."""
        return self.function.body if buffer.origin in (Origin.ARGUMENT, Origin.GLOBAL) else buffer.value.block

    def overlapping(self, left: Buffer, right: Buffer) -> list[Pair] | None:
        """How two different buffers may share memory that is written.

        None if they may. Otherwise the pairs of arguments and globals that the caller would have to overlap.
        """
        if left.is_local and right.is_local:
            return []
        for choice, other in ((left, right), (right, left)):
            # A memref that exists before an allocation cannot be what that allocation gives.
            made = other.value.op
            is_earlier = made and choice is not self.world.root and defined_before(choice.value, made)
            if other.is_local and is_earlier and not choice.value.block.is_unordered:
                return []
        pairs = []
        for a, b in itertools.product(self.leaves(left), self.leaves(right)):
            if a is b or _reaches(a, b) or _reaches(b, a):
                return None
            if not (self._is_apart(a) or self._is_apart(b) or frozenset((a, b)) in self.disjoint):
                pairs += [(a, b)] * (Origin.ARGUMENT in (a.origin, b.origin))
        return pairs

    def touching(
        self, region: Region, start: Position, stop: Position, *, writes: bool = False, backwards: bool = False
    ) -> Iterator[Access]:
        """In order, the accesses after `start` and up to `stop` that might overlap `region`, and some that do not."""
        root = region.root
        own = root.writes if writes else root.accesses
        if root.is_local and not root.escape and root not in self.flows:
            return own.near(region, start, stop, backwards)
        found = [self._vague[writes].between(start, stop, backwards)] if self._vague[writes] else []
        leaves = self.leaves(root)
        if any(leaf.origin is Origin.UNKNOWN for leaf in leaves):
            leaves = (*leaves, *self.escaped)
        if any(leaf.origin is Origin.UNKNOWN or not self._is_apart(leaf) for leaf in leaves):
            found.append(self._named[writes].between(start, stop, backwards))
            leaves = tuple(leaf for leaf in leaves if leaf.is_local)
        for leaf in dict.fromkeys(leaves):
            if not _is_vague(leaf):
                found.append((leaf.writes if writes else leaf.accesses).near(region, start, stop, backwards))
        return found[0] if len(found) == 1 else heapq.merge(*found, key=position, reverse=backwards)

    def strays(self, buffer: Buffer) -> bool:
        """Whether an access may reach outside the buffer's own shape."""
        return any(name.strays for name in (buffer, *self.choices(buffer)))

    def touches_unknown(self) -> bool:
        roots = {access.root for access in self._vague[False].items}
        return any(leaf.origin is Origin.UNKNOWN for root in roots for leaf in self.leaves(root))

    def _is_apart(self, leaf: Buffer) -> bool:
        """Whether the buffer overlaps no argument or global but itself."""
        return leaf.is_local or leaf.constant or leaf.exclusive or self.all_disjoint or leaf.origin is Origin.UNKNOWN


def _is_vague(buffer: Buffer) -> bool:
    return buffer.origin in (Origin.CHOICE, Origin.UNKNOWN)


def _reaches(unknown: Buffer, other: Buffer) -> bool:
    if unknown.origin is not Origin.UNKNOWN or other.constant:
        return False
    return bool(other.escape) or not (other.is_local or other.exclusive)


def _world(function: Op) -> View:
    value = Value("memref<*xi8>", function.body, -1)
    value.view = View(Buffer(Origin.UNKNOWN, value), value)
    return value.view
