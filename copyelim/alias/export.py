"""The public picture of the analysis: one networkx graph of buffers, views and the ops that use them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

import networkx as nx

from copyelim.alias.buffer import Buffer, View
from copyelim.alias.graph import Graph
from copyelim.ir.nodes import Op, Value
from copyelim.ops.func import symbol_name


class Names(Protocol):
    """How things are called, and where they stand, in the user's text."""

    def name(self, subject: Value | Buffer) -> str: ...

    def op_name(self, op: Op) -> str: ...

    def type_of(self, value: Value) -> str: ...

    def position(self, op: Op) -> tuple[int, int]: ...


def export(graphs: Iterable[Graph], names: Names) -> nx.MultiDiGraph[int]:
    picture: nx.MultiDiGraph[int] = nx.MultiDiGraph()
    for graph in graphs:
        _Drawing(picture, graph, names).draw()
    return picture


class _Drawing:
    def __init__(self, picture: nx.MultiDiGraph[int], graph: Graph, names: Names) -> None:
        self.picture = picture
        self.graph = graph
        self.names = names
        self.nodes: dict[View | Buffer | Op, int] = {}

    def draw(self) -> None:
        world = self.graph.world.root
        for op in self.graph.function.walk():
            for value in (*op.results, *(argument for block in op.blocks() for argument in block.args)):
                if value.view:
                    self._view(value.view)
            for access in (access for access in op.accesses if access.root is not world):
                user = self._node(access.copy.op if access.copy else op, "op", self.names.op_name(op))
                if access.copy:
                    self.picture.nodes[user]["is_copy"] = True
                if access.reads:
                    self.picture.add_edge(self._view(access.view), user, kind="read")
                if access.writes:
                    self.picture.add_edge(user, self._view(access.view), kind="free" if access.frees else "write")
        for source, choice in self.graph.flows.edges:
            if source is not world:
                self.picture.add_edge(self._buffer(source), self._buffer(choice), kind="flow")

    def _buffer(self, buffer: Buffer) -> int:
        return self._node(buffer, "buffer", self.names.name(buffer))

    def _view(self, view: View) -> int:
        if not view.parent and (view.root.symbol or view.value is view.root.value):
            return self._buffer(view.root)
        if view not in self.nodes:
            source = self._view(view.parent) if view.parent else self._buffer(view.root)
            self.picture.add_edge(source, self._node(view, "view", self.names.name(view.value)), kind="view")
        return self.nodes[view]

    def _node(self, subject: View | Buffer | Op, kind: str, label: str) -> int:
        if subject not in self.nodes:
            node = self.nodes[subject] = len(self.picture)
            op = subject if isinstance(subject, Op) else subject.value.op or subject.value.block.owner
            line, column = self.names.position(op)
            function = symbol_name(self.graph.function) or ""
            self.picture.add_node(node, kind=kind, label=label, function=function, line=line, column=column)
            if not isinstance(subject, Op):
                self.picture.nodes[node]["type"] = self.names.type_of(subject.value)
        return self.nodes[subject]
