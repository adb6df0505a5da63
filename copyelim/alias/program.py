"""A module's functions: their graphs, what each does for its callers, and what its callers guarantee."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

import networkx as nx

from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.builder import Builder
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.summary import Summary, summarise
from copyelim.ir.nodes import Op
from copyelim.ops import ModelTable, func, gpu
from copyelim.ops.registry import Model
from copyelim.options import OpEffects

_MAX_ARGUMENT_PAIRS = 4096
_SYMBOL = re.compile(r'@("(?:[^"\\]|\\.)*"|[\w$.]+)')


@dataclass(frozen=True)
class Setting:
    """What holds for every function of a module."""

    distinct_args: bool
    models: Mapping[str, Model]
    """For the user's own ops."""
    stated_effects: Callable[[Op], OpEffects | None]
    mixes_tensors: bool
    """Whether a memref may have been made a tensor, or a tensor a memref."""
    fruitless: Collection[object]
    """Preparations that an earlier run made without a copy going."""


class Program:
    """The functions of one symbol table. `build` gives fresh graphs for the IR as it is now."""

    def __init__(self, table: Op, setting: Setting) -> None:
        self.distinct_args = setting.distinct_args
        self.models = ModelTable(setting.models)
        self.stated_effects = setting.stated_effects
        self.mixes_tensors = setting.mixes_tensors
        self.fruitless = setting.fruitless
        members = [op for block in table.blocks() for op in block]
        self.symbols = {name: op for op in members if (name := func.symbol_name(op))}
        self.functions = [op for op in members if func.is_definition(op)]
        if func.has_loose_code(table):
            self.functions.append(table)
        self.builders: dict[Op, Builder] = {}
        """Callees before their callers."""
        self.summaries: dict[Op, Summary] = {}
        self.call_sites: dict[Op, list[tuple[Op, Op]]] = {}
        """For each function, its callers and their calls."""
        self.kept: set[Op] = set()
        """Copies that the user or a guard protects."""
        self.scaffolding: dict[Op, object] = {}
        """Copies that a preparation has added, and that must go again."""
        self.loose_barriers: dict[Op, None] = {}
        """Barriers next to a removed copy, which may not be needed any more."""
        self.selects: list[Op] = []
        """Where guards choose between a temporary and its host."""
        self.generic_form: set[Op] = set()
        """Functions whose signatures are not written in custom syntax."""
        self._calls: nx.DiGraph[Op] = nx.DiGraph()
        self._calls.add_nodes_from(self.functions)
        self._address_taken: set[Op] = set()
        self._scan(members)
        self._groups = [sorted(group, key=lambda op: op.pos) for group in nx.strongly_connected_components(self._calls)]

    def _scan(self, members: list[Op]) -> None:
        if len(self.functions) < 2 and not any(map(func.is_private, self.functions)):
            for function in self.functions:  # Only recursion is possible, and a missing summary already means that.
                self.call_sites[function] = []
            return
        for member in members:
            for op in member.walk():
                for name in _SYMBOL.findall(op.raw) if "@" in op.raw else ():
                    self._refer(member, op, self.symbols.get(name.strip('"')))

    def _refer(self, member: Op, op: Op, target: Op | None) -> None:
        if not target or target not in self._calls:
            return
        if member in self._calls and func.callee_name(op) == func.symbol_name(target):
            self._calls.add_edge(member, target)
            self.call_sites.setdefault(target, []).append((member, op))
        else:
            self._address_taken.add(target)

    def build(self) -> None:
        for op in (op for function in self.builders for op in function.walk()):
            op.accesses = ()
            for value in (*op.results, *(argument for block in op.blocks() for argument in block.args)):
                value.view = value.expr = None
        self.builders, self.summaries = {}, {}
        for group in self._groups:  # Tarjan's algorithm gives callees first.
            for function in group:
                self.builders[function] = builder = Builder(Graph(function), self)
                func.enter(function, builder)
            self.summaries.update((f, summarise(self.builders[f].graph)) for f in group if self.call_sites.get(f))
        for group in reversed(self._groups):
            for function in group:
                self._inherit(self.builders[function].graph, group)

    def is_internal(self, function: Op) -> bool:
        """Whether every call of the function is in sight."""
        return func.is_private(function) and function not in self._address_taken and bool(self.call_sites.get(function))

    def _inherit(self, graph: Graph, group: list[Op]) -> None:
        """Work out which arguments and globals are disjoint at every entry to a function."""
        function = graph.function
        sites = [(self.builders[caller].graph, call) for caller, call in self._sites(function)]
        gpu.inherit(graph, sites)
        if not (self.is_internal(function) or (self.distinct_args and function not in self._address_taken)):
            return
        if not sites:
            graph.all_disjoint = True
            return
        if any(caller.function in group for caller, _ in sites):
            return
        named = [buffer for buffer in graph.named.values() if buffer.origin is Origin.GLOBAL]
        pairs = itertools.chain(
            itertools.combinations(graph.arguments.values(), 2), itertools.product(graph.arguments.values(), named)
        )
        for pair in itertools.islice(
            (p for p in pairs if p[0].writes or p[1].writes or _is_shared(graph, p)), _MAX_ARGUMENT_PAIRS
        ):
            if not any(map(graph.strays, pair)) and all(_are_apart(caller, call, pair) for caller, call in sites):
                graph.disjoint.add(frozenset(pair))

    def _sites(self, function: Op) -> Iterator[tuple[Op, Op]]:
        yield from self.call_sites.get(function, ())
        if not self._calls.has_edge(function, function):
            name = func.symbol_name(function)
            yield from (
                (function, call) for call, callee in self.builders[function].graph.calls.items() if callee == name
            )


def _is_shared(graph: Graph, pair: tuple[Buffer, Buffer]) -> bool:
    """Whether either may be written under another name."""
    return any(buffer in graph.flows or buffer.escape for buffer in pair)


def _are_apart(caller: Graph, call: Op, pair: tuple[Buffer, Buffer]) -> bool:
    regions = []
    for buffer in pair:
        if buffer.origin is Origin.GLOBAL:
            twin = caller.named.get(buffer.symbol)
            regions.append(twin.region if twin else None)
        else:
            view = call.operands[buffer.value.index].view
            regions.append(view.region if view else None)
    first, second = regions
    return bool(first and second and not Proof(caller, strict=True).clash(first, second, call.block))
