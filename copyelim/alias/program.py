"""A module's functions: their graphs, what each does for its callers, and what its callers guarantee."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import networkx as nx

from copyelim.alias.buffer import Buffer, Irregular, Origin
from copyelim.alias.builder import Builder
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.summary import Summary, summarise
from copyelim.alias.survey import Survey
from copyelim.ir.nodes import Op
from copyelim.ops import ModelTable, func, gpu
from copyelim.ops.cfg import Lifted
from copyelim.ops.registry import Model
from copyelim.ops.signatures import Kinds
from copyelim.options import OpEffects

_MAX_ARGUMENT_PAIRS = 4096


@dataclass(frozen=True)
class Setting:
    """What holds for every function of a module."""

    distinct_args: bool
    models: Mapping[str, Model]
    """For the user's own ops."""
    stated_effects: Callable[[Op], OpEffects | None]
    kinds: Kinds
    frozen: dict[Op, Op]
    """Symbols that must stay as they are, and the op that is the cause. Each symbol table adds its own."""
    fruitless: Collection[object]
    """Preparations that an earlier run made without a copy going."""


class Program:
    """The functions of one symbol table. `build` gives fresh graphs for the IR as it is now."""

    def __init__(self, table: Op, setting: Setting) -> None:
        self.distinct_args = setting.distinct_args
        self.models = ModelTable(setting.models)
        self.stated_effects = setting.stated_effects
        self.fruitless = setting.fruitless
        self.kinds = setting.kinds
        self.frozen = setting.frozen
        survey = self._survey = Survey(table, setting.kinds, setting.frozen)
        self.symbols = survey.symbols
        self.functions = survey.functions
        self.mixes_tensors = survey.mixes_tensors
        self.vocabulary = survey.vocabulary
        self.irregular = Irregular.NO
        """What some view of the module may be, and so any memref that comes through a call or a choice."""
        self.builders: dict[Op, Builder] = {}
        """Callees before their callers."""
        self.summaries: dict[Op, Summary] = {}
        self.call_sites = survey.call_sites
        """For each function, its callers and their calls."""
        self.lifted: dict[Op, Lifted] = {}
        """The ops whose region is lowered to a control-flow graph in the end."""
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
        components = nx.strongly_connected_components(survey.calls)
        self._groups = [sorted(group, key=lambda op: op.pos) for group in components]

    def build(self) -> None:
        self.irregular = Irregular.NO
        self._build()
        for builder in self.builders.values():
            self.irregular |= builder.graph.irregular
        if self.irregular:
            self._build()

    def _build(self) -> None:
        for op in (op for function in self.builders for op in function.walk()):
            op.accesses = ()
            for value in (*op.results, *(argument for block in op.blocks() for argument in block.args)):
                value.view = value.expr = None
        self.builders, self.summaries = {}, {}
        for group in self._groups:  # Tarjan's algorithm gives callees first.
            for function in group:
                self.builders[function] = builder = Builder(Graph(function), self)
                func.enter(function, builder)
            self.summaries.update({f: self._summarise(self.builders[f].graph) for f in group if f in self.call_sites})
        for group in reversed(self._groups):
            for function in group:
                self._inherit(self.builders[function].graph, group)

    def _summarise(self, graph: Graph) -> Summary:
        callees = (self.symbols.get(name) for name in graph.calls.values())
        return summarise(graph, (self.summaries.get(callee) if callee else None for callee in callees))

    def is_called(self, function: Op) -> bool:
        """Whether the module itself may call the function."""
        return function in self.call_sites or function in self._survey.address_taken

    def is_internal(self, function: Op) -> bool:
        """Whether every call of the function is in sight."""
        return func.is_private(function) and function not in self._survey.address_taken and function in self.call_sites

    def can_change_calls(self, function: Op) -> bool:
        """Whether a rule may change what the function takes or gives, and all its calls to match."""
        involved = (function, *(caller for caller, _ in self.call_sites.get(function, ())))
        return self.is_internal(function) and not any(op in self.frozen for op in involved)

    def _inherit(self, graph: Graph, group: list[Op]) -> None:
        """Work out which arguments and globals are disjoint at every entry to a function."""
        function = graph.function
        sites = [(self.builders[caller].graph, call) for caller, call in self.call_sites.get(function, ())]
        gpu.inherit(graph, sites)
        if not (self.is_internal(function) or (self.distinct_args and function not in self._survey.address_taken)):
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
