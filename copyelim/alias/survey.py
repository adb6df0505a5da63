"""What one walk over a symbol table tells, before any function is analysed."""

from __future__ import annotations

import re

import networkx as nx

from copyelim.ir.nodes import Op
from copyelim.ops import autodiff, func
from copyelim.ops.signatures import UNMODELLED, Kinds
from copyelim.ops.vocabulary import SLICES, Vocabulary

_SYMBOL = re.compile(r'@("(?:[^"\\]|\\.)*"|[\w$.]+)')


class Survey:
    """The walk also gives each op its kind, and adds the symbols that must stay as they are to `frozen`."""

    def __init__(self, table: Op, kinds: Kinds, frozen: dict[Op, Op]) -> None:
        members = [op for block in table.blocks() for op in block]
        self.symbols = {name: op for op in members if (name := func.symbol_name(op))}
        self.functions = [op for op in members if func.is_definition(op)]
        if func.has_loose_code(table):
            self.functions.append(table)
        self.calls: nx.DiGraph[Op] = nx.DiGraph()
        self.calls.add_nodes_from(self.functions)
        self.call_sites: dict[Op, list[tuple[Op, Op]]] = {}
        self.address_taken: set[Op] = set()
        self.mixes_tensors = False
        """Whether a memref may have been made a tensor, or a tensor a memref."""
        self._references: nx.DiGraph[Op] = nx.DiGraph()
        self._differentiated: dict[Op, Op] = {}
        self._takes_functions: Op | None = None
        self._names: set[str] = set()
        self._slices: list[Op] = []
        for member in members:
            self._walk(member, kinds)
        self.vocabulary = Vocabulary(self._names, self._slices)
        self._freeze(table, members, frozen)

    def _walk(self, member: Op, kinds: Kinds) -> None:
        names, slices = (self._names, self._slices) if member in self.calls else (set(), [])
        for op in member.walk():
            names.add(op.name)
            if op.name in SLICES:
                slices.append(op)
            if autodiff.takes_functions(op):
                self._takes_functions = op
            kind, has_memrefs, has_tensors = kinds.of(op)
            if op.kind != UNMODELLED:
                op.kind = kind
            if (has_memrefs or has_tensors) and not self.mixes_tensors:
                self.mixes_tensors = _converts(op, has_memrefs, has_tensors)
            for name in _SYMBOL.findall(op.raw) if "@" in op.raw else ():
                if target := self.symbols.get(name.strip('"')):
                    self._refer(member, op, target)

    def _refer(self, member: Op, op: Op, target: Op) -> None:
        self._references.add_edge(member, target)
        if autodiff.differentiates(op):
            self._differentiated.setdefault(target, op)
        if target not in self.calls:
            return
        if member in self.calls and func.callee_name(op) == func.symbol_name(target):
            self.calls.add_edge(member, target)
            self.call_sites.setdefault(target, []).append((member, op))
        else:
            self.address_taken.add(target)

    def _freeze(self, table: Op, members: list[Op], frozen: dict[Op, Op]) -> None:
        if table in frozen:
            frozen.update(dict.fromkeys(members, frozen[table]))
        roots = {**{op: op for op in members if autodiff.differentiates(op)}, **self._differentiated}
        if entry := self._takes_functions or next(filter(autodiff.is_entry_point, self.symbols.values()), None):
            roots = {**dict.fromkeys(sorted(self.address_taken, key=lambda op: op.pos), entry), **roots}
        self._references.add_nodes_from(roots)
        for symbol, path in nx.multi_source_dijkstra_path(self._references, roots).items() if roots else ():
            frozen.setdefault(symbol, roots[path[0]])


def _converts(op: Op, has_memrefs: bool, has_tensors: bool) -> bool:
    """Whether an op, whose operands are of these kinds, has to do with both memrefs and tensors."""
    for result in op.results:
        has_memrefs = has_memrefs or result.type.startswith("memref<")
        has_tensors = has_tensors or result.type.startswith("tensor<")
    return has_memrefs and has_tensors
