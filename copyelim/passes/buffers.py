"""Apply the buffer rules to every function of a module."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from copyelim.alias.graph import Graph
from copyelim.alias.program import Program, Setting
from copyelim.ir.edit import Edits, Journal, is_attached
from copyelim.ir.nodes import Op
from copyelim.ops import cfg, func
from copyelim.ops.registry import CONTROL
from copyelim.ops.signatures import UNMODELLED, Kinds, has_signature
from copyelim.ops.unknown import declared
from copyelim.options import Options
from copyelim.passes import BUFFER_RULES, totals
from copyelim.passes.driver import Driver
from copyelim.passes.lazy_temporary import allocate_lazily
from copyelim.passes.ledger import Ledger
from copyelim.results import Finding, Totals
from copyelim.source.dropped import with_dropped_properties
from copyelim.source.interfaces import StatedEffects
from copyelim.source.spans import Spans


class BufferPass:
    """Building it analyses the module. `run` then edits it, and fills in the journal."""

    def __init__(
        self,
        module: Op,
        spans: Spans,
        journal: Journal,
        options: Options,
        fruitless: Collection[object] = (),
    ) -> None:
        self.options = options
        self.journal = journal
        self.ledger = Ledger(spans, journal)
        models = {effects.op: declared(effects) for effects in options.effects}
        for op in with_dropped_properties(module, spans.parsed.draft):
            if has_signature(op.name):
                op.kind = UNMODELLED
        stated, kinds = StatedEffects(spans.parsed).of, Kinds(options.inert_attributes)
        self.frozen: dict[Op, Op] = {}
        """Functions that no rule may change, and the op that is the cause."""
        setting = Setting(options.distinct_args, models, stated, kinds, self.frozen, fruitless)
        self.programs = [Program(table, setting) for table in _symbol_tables(module)]
        for table, program in zip(_symbol_tables(module), self.programs, strict=True):
            for op in filter(spans.is_marked_to_keep, (table, *program.functions)):
                program.kept.add(op)
                self.frozen.update(dict.fromkeys(program.functions if op is table else [op], op))
        for program in self.programs:
            self._lift(program)
        self.rebuild()

    def _lift(self, program: Program) -> None:
        vocabulary = program.vocabulary
        adds_blocks = vocabulary.has_jumps and not vocabulary.has_regions
        for function in program.functions if vocabulary.has_blocks or adds_blocks else ():
            if has_tensors(function):  # The tensor rules need the blocks as they are written.
                continue
            owners = [op for op in function.walk() if op.kind in CONTROL and op.regions and len(op.regions[0]) > 1]
            for owner in (*reversed(owners), function) if func.is_definition(function) else ():
                if not any(owner.regions[1:]) and (lifted := cfg.lift(owner, self.journal)):
                    program.lifted[owner] = lifted

    def rebuild(self) -> None:
        """Analyse the module as it is now."""
        for program in self.programs:
            program.build()

    def graphs(self) -> list[Graph]:
        return [builder.graph for program in self.programs for builder in program.builders.values()]

    def functions(self) -> tuple[str, ...]:
        return tuple(func.symbol_name(function) or "" for program in self.programs for function in program.functions)

    def totals(self) -> Totals:
        return totals.count(self.graphs())

    def fruitless(self) -> set[object]:
        """Preparations that the run has made in vain. The module must then be loaded and run again, without them."""
        scaffolding = {op: key for program in self.programs for op, key in program.scaffolding.items()}
        return self.ledger.fruitless(scaffolding, self.options.guards)

    def run(self) -> list[Finding]:
        names = BUFFER_RULES if self.options.rules is None else self.options.rules
        rules = [BUFFER_RULES[name] for name in names if name in BUFFER_RULES]
        for program in self.programs:
            Driver(program, self.journal, self.ledger, rules, self.options.guards).run()
        return self.ledger.findings()

    def finish(self) -> None:
        """The last edits, after which the graphs are out of date."""
        for program in self.programs:
            for select in program.selects:
                allocate_lazily(Edits(self.journal), select)
            for owner, lifted in reversed(program.lifted.items()) if self.journal else ():
                if is_attached(owner):
                    cfg.lower(lifted, new_branches=not program.vocabulary.has_regions)


def has_tensors(op: Op) -> bool:
    return any("tensor<" in value.type for inner in op.walk() for value in (*inner.operands, *inner.results))


def _symbol_tables(op: Op) -> Iterator[Op]:
    """`op` and the ops inside it that may hold functions, such as nested modules and executables."""
    yield op
    for block in op.blocks():
        for inner in block:
            if inner.regions and not func.is_definition(inner):
                yield from _symbol_tables(inner)
