"""Fill a function's graph. The models in `copyelim.ops` describe their ops by calling the methods here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import networkx as nx

from copyelim.alias.access import Access, Copy, Needs
from copyelim.alias.alignment import is_aligned
from copyelim.alias.buffer import Buffer, Irregular, Origin, View
from copyelim.alias.expr import Expr, is_fixed_in
from copyelim.alias.graph import Graph
from copyelim.alias.region import Region, allocation, is_injective, same_region
from copyelim.ir.nodes import Block, Op, Value, defined_before
from copyelim.ir.types import is_memref
from copyelim.ops import registry

if TYPE_CHECKING:
    from copyelim.alias.program import Program

Narrow = Callable[[Op, Region], Region]


class Builder:
    """Adds ops to a graph, and takes them out again."""

    def __init__(self, graph: Graph, program: Program) -> None:
        self.graph = graph
        self.program = program
        self.clock = 0
        self.touched: dict[Buffer, int] = {}
        """When each buffer's accesses last changed, since the driver emptied this."""
        self._choices: list[tuple[Buffer, list[Value]]] = []
        self._captures: list[tuple[Op, Buffer]] = []
        self._branches: dict[Block, list[list[Value] | None]] = {}
        """For each block of a control-flow graph, the operands that each branch to it passes."""

    def learn(self, op: Op) -> None:
        """Record what `op`, and everything inside it, does."""
        self.program.models[op.kind](op, self)
        self.settle()

    def forget(self, op: Op) -> None:
        """Drop the accesses of `op` and of everything inside it. Views and escapes stay."""
        for inner in op.walk():
            for access in inner.accesses:
                self.withdraw(access)
            inner.accesses = ()
            self.graph.copies.pop(inner, None)

    def settle(self) -> None:
        """Connect the choices, whose sources may be defined after them, and then let buffers escape through them."""
        graph = self.graph
        for choice, sources in self._choices:
            for source in sources:
                view = self.view_of(source)
                graph.add_flow(view.root, choice)
                if _plain(view).value is not view.root.value:
                    graph.partial_choices.add(choice)
        for op, buffer in self._captures:
            for escaping in (buffer, *graph.leaves(buffer)):
                escaping.escape = escaping.escape or op
                if escaping.is_local:
                    graph.escaped[escaping] = None
        self._choices, self._captures = [], []

    # Control flow

    def enter(self, region: Sequence[Block]) -> None:
        """Record the ops of a region, each value before its uses."""
        models = self.program.models
        for block in self._in_dominance_order(region) if len(region) > 1 else region:
            for argument in block.args:
                if not argument.view and is_memref(argument.type):
                    self.choose(argument)
            op = block.first
            while op:
                models[op.kind](op, self)
                op = op.next

    def _in_dominance_order(self, region: Sequence[Block]) -> Iterable[Block]:
        edges: nx.DiGraph[Block] = nx.DiGraph()
        edges.add_nodes_from(region)
        self._branches.update((block, []) for block in region[1:])
        for block in region:
            branch = block.terminator
            passed = registry.BRANCHES.get(branch.kind)
            for number, successor in enumerate(branch.successors):
                edges.add_edge(block, successor)
                self._branches[successor].append(passed(branch)[number] if passed else None)
        return dict.fromkeys([*nx.dfs_preorder_nodes(edges, region[0]), *region])

    def _incoming(self, value: Value) -> list[Value] | None:
        """The values that control flow may hand to `value`."""
        owner = value.owner
        if isinstance(owner, Block) and owner in self._branches:
            lists = self._branches[owner]
            return None if None in lists else [operands[value.index] for operands in lists if operands]
        op = owner if isinstance(owner, Op) else owner.owner
        incoming = registry.INCOMING.get(op.kind)
        return incoming(op, value) if incoming else None

    def choose(self, value: Value) -> None:
        """Give a view to a memref that comes from a branch, a loop or a select."""
        sources = self._sources(value)
        views = list(dict.fromkeys(_plain(source.view) for source in sources if source.view))
        here = value.op or value.block.first
        if not sources or not here:
            self.define(value, Origin.UNKNOWN)
            return
        if all(source.view for source in sources):
            first, *others = views
            if not others and defined_before(first.value, here):
                value.view = View(first.root, value, first)
                return
            outlives = first.root.origin is Origin.GLOBAL or defined_before(first.root.value, here)
            if value.op and outlives and all(_is_same(first, other) for other in others) and _is_stable(first, here):
                value.view = View(first.root, value, region=first.region)
                return
        self._choices.append((self.define(value, Origin.CHOICE), sources))

    def _sources(self, value: Value) -> list[Value]:
        """The values that reach `value` through control flow alone. Empty where that cannot be followed."""
        pending, seen, sources = [value], {value}, []
        while pending:
            current = pending.pop()
            incoming = None if current.view else self._incoming(current)
            if incoming is None:
                sources.append(current)
                continue
            pending += [source for source in dict.fromkeys(incoming) if source not in seen]
            seen.update(incoming)
        return [] if value in sources else sources

    # Buffers and views

    def define(self, value: Value, origin: Origin, sizes: Callable[[], Sequence[Expr]] | None = None) -> Buffer:
        """`value` is all of a buffer that has not been seen before. `sizes` gives the dynamic ones."""
        buffer = Buffer(origin, value, sizes)
        value.view = View(buffer, value)
        if origin is Origin.ALLOCATED:
            self.graph.allocated.append(buffer)
        elif origin is not Origin.ARGUMENT or self.program.is_called(self.graph.function):
            buffer.irregular = self.program.irregular
        return buffer

    def named(self, key: object, value: Value, origin: Origin) -> Buffer:
        """The one buffer that goes by `key`, of which `value` is an example."""
        if key not in self.graph.named:
            self.graph.named[key] = Buffer(origin, value)
        return self.graph.named[key]

    def choice(self, value: Value, sources: list[Value]) -> None:
        """`value` is some part of one of `sources`."""
        self._choices.append((self.define(value, Origin.CHOICE), sources))
        self.graph.partial_choices.add(self.view_of(value).root)

    def view(self, value: Value, source: Value, derive: Narrow | None = None) -> None:
        parent = source.view or self.view_of(source)
        value.view = View(parent.root, value, parent, derive)

    def view_of(self, value: Value) -> View:
        if not value.view:  # Only in unreachable blocks and graph regions.
            self.define(value, Origin.UNKNOWN)
        assert value.view
        return value.view

    # Effects

    def access(
        self,
        op: Op,
        index: int,
        *,
        reads: bool = False,
        writes: bool = False,
        covers: bool = False,
        needs: Needs = Needs.LAYOUT,
        narrow: Narrow | None = None,
    ) -> Access:
        """`op` reads or writes through its operand number `index`."""
        operand = op.operands[index]
        access = Access(op, index, operand.view or self.view_of(operand), reads, writes, needs)
        access.covers, access.narrow = covers, narrow
        if narrow and access.strays:
            access.root.strays = True
        return self._add(access)

    def reach(self, op: Op, view: View, *, reads: bool = False, writes: bool = False) -> Access:
        """`op` reads or writes memory that is not an operand."""
        return self._add(Access(op, -1, view, reads, writes, Needs.IDENTITY))

    def free(self, op: Op, index: int, *, always: bool) -> None:
        access = self.access(op, index, writes=True, covers=always, needs=Needs.IDENTITY, narrow=allocation)
        access.frees = True
        if access.root.origin is Origin.ARGUMENT:  # Other arguments may lie in the same allocation.
            self.reach(op, self.graph.world, writes=True)

    def copy(self, read: Access, write: Access) -> None:
        read.copy = write.copy = self.graph.copies[write.op] = Copy(read, write, write.op)

    def would_be_copy(self, op: Op, model: registry.Model) -> bool:
        """Whether `model` takes the op for a copy. The graph stays as it is."""
        if len(op.operands) + len(op.results) != 2 or any(len(list(block)) > 1 for block in op.blocks()):
            return False
        if not all(is_memref(value.type) for value in (*op.operands, *op.results)):
            return False
        op.kind, kind = op.name, op.kind
        model(op, self)
        op.kind, is_copy = kind, op in self.graph.copies
        self.forget(op)
        del self.graph.allocated[len(self.graph.allocated) - sum(_is_allocated(value) for value in op.results) :]
        return is_copy

    def unclear_copy(self, op: Op) -> None:
        """An unknown op that looks like a copy is reported as one. No rule sees its accesses as a copy's."""
        source, target = (self.view_of(value) for value in (*op.operands, *op.results))
        read, write = (
            Access(op, 0, source, True, False, Needs.IDENTITY),
            Access(op, 1, target, False, True, Needs.IDENTITY),
        )
        self.graph.copies[op] = Copy(read, write, op)

    def capture(self, op: Op, value: Value) -> None:
        self._captures.append((op, self.view_of(value).root))

    def require(self, op: Op, value: Value, needs: Needs = Needs.IDENTITY, strays: bool = False) -> None:
        """`op` depends on more than the contents of `value`, whether it accesses them or not."""
        root = self.view_of(value).root
        root.demands.append((op, needs))
        root.strays |= strays

    def check_regular(self, value: Value) -> None:
        """Note a view that may overlap itself or be misaligned. Types hide that once it is passed or chosen."""
        region = self.view_of(value).region
        if not is_injective(region):
            self.graph.irregular |= Irregular.OVERLAPPING
        if not is_aligned(region, value.type):
            self.graph.irregular |= Irregular.MISALIGNED

    def abort(self, op: Op) -> None:
        self.reach(op, self.graph.world)

    def touch_world(self, op: Op) -> None:
        """`op` may do anything to any memory that unseen code can reach."""
        self.reach(op, self.graph.world, reads=True, writes=True).opaque = True
        self.abort(op)

    def _add(self, access: Access) -> Access:
        access.op.accesses = [*access.op.accesses, access]
        self.restore(access)
        return access

    def restore(self, access: Access) -> None:
        for timeline in self.graph.timelines(access):
            timeline.add(access)
        self.touched[access.root] = self.clock = self.clock + 1

    def withdraw(self, access: Access) -> None:
        """Take an access out of the ordered lists, while its op moves or its operand changes."""
        for timeline in self.graph.timelines(access):
            timeline.remove(access)
        self.touched[access.root] = self.clock = self.clock + 1


def _is_allocated(value: Value) -> bool:
    return value.view is not None and value.view.root.origin is Origin.ALLOCATED


def _plain(view: View) -> View:
    """The view that `view` is only another name for."""
    while view.parent and not view.derive:
        view = view.parent
    return view


def _is_same(left: View, right: View) -> bool:
    return same_region(left.region, right.region) and left.region.base == right.region.base


def _is_stable(view: View, op: Op) -> bool:
    """Whether the view's region is the same in every iteration of `op`."""
    region = view.region
    return all(is_fixed_in(expr, op.block) for expr in (region.offset, *region.sizes, *region.strides))
