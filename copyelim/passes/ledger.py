"""The latest verdict on each of the user's copies, and the findings that those become."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from copyelim.alias.access import Copy
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Expr, Kind, Symbol, bounds, ceil_div, symbols
from copyelim.alias.graph import Graph
from copyelim.alias.program import Program
from copyelim.ir.edit import Journal, Written
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import memref, usual_bytes
from copyelim.ops import func
from copyelim.ops.registry import control
from copyelim.passes.verdict import Note, Obstacle, Plan
from copyelim.results import Amount, Finding, Status, Step
from copyelim.source.spans import Spans

_OP_NAME = re.compile(r'"?([\w.$]+)')
_ROLES = "definition", "write", "read"


@dataclass(slots=True)
class _Entry:
    """A copy as the user wrote it."""

    function: str
    source: Value
    target: Value
    size: Amount
    trips: Amount
    rule: str = ""
    verdict: Plan | Obstacle | None = None
    preparation: tuple[object, str] | None = None
    """The last plan that offered to clear the way for this copy, and its rule."""


class Ledger:
    def __init__(self, spans: Spans, journal: Journal) -> None:
        self.spans = spans
        self.journal = journal
        self.entries: dict[Op, _Entry] = {}
        self._added: dict[Op, Plan | Obstacle] = {}
        """The verdicts on copies that rewrites have added."""
        self._prepared: set[object] = set()
        self._names: dict[Value, str] = {}
        self._positions: dict[Op, tuple[int, int]] = {}
        self._trips: dict[Op, Amount] = {}

    def enter(self, graph: Graph, program: Program) -> None:
        """Take note of a function's copies, before any of them is changed."""
        spans, function = self.spans, graph.function
        name = func.symbol_name(function) or ""
        if spans.text[spans.head(function)[1]] == '"':
            program.generic_form.add(function)
        for op, copy in graph.copies.items():
            if op.location and op not in self.entries:
                source, target = copy.read.view.value, copy.write.view.value
                size = Amount(usual_bytes(memref(source.type).element))
                for extent in copy.read.region.sizes:
                    size *= self._amount(extent)
                self.entries[op] = _Entry(name, source, target, size, self.runs(op.block.parent, function))
                if spans.is_marked_to_keep(op):
                    program.kept.add(op)

    def record(self, copy: Copy, rule: str, verdict: Plan | Obstacle) -> None:
        op = self.journal.stands_for.get(copy.op, copy.op)
        if entry := self.entries.get(op) if isinstance(op, Op) else None:
            if rule == "fallback" and entry.verdict:  # This run has made it one.
                return
            entry.rule, entry.verdict = rule, verdict
            if isinstance(verdict, Plan) and verdict.prepares:
                entry.preparation = verdict.prepares, rule
            elif isinstance(verdict, Plan) and entry.preparation and entry.preparation[0] in self._prepared:
                entry.rule = entry.preparation[1]
        elif rule != "fallback":
            self._added[copy.op] = verdict

    def applied(self, plan: Plan) -> None:
        if plan.prepares:
            self._prepared.add(plan.prepares)

    def fruitless(self, scaffolding: Mapping[Op, object], guards: bool) -> set[object]:
        """The preparations after which none of the user's copies went, or an added one stayed."""
        entries = (entry for entry in self.entries.values() if entry.preparation and _is_gone(entry.verdict, guards))
        fruitful = {entry.preparation[0] for entry in entries if entry.preparation}
        stuck = {key for op, key in scaffolding.items() if not _is_gone(self._added.get(op), guards=False)}
        return (self._prepared - fruitful) | stuck

    def findings(self) -> list[Finding]:
        return [self._finding(op, entry) for op, entry in self.entries.items()]

    def _finding(self, op: Op, entry: _Entry) -> Finding:
        verdict, spans = entry.verdict, self.spans
        assert verdict
        common = (
            entry.function,
            self.op_name(op),
            *self.position(op),
            self.name(entry.source),
            self.name(entry.target),
            self.type_of(entry.source),
            self.type_of(entry.target),
            entry.size,
            entry.trips,
        )
        origin = spans.parsed.origin(spans.head(op)[0], spans.end(op)) if spans.has_locations else None
        message = self.say(verdict.note)
        if isinstance(verdict, Obstacle):
            subjects = zip(_ROLES, verdict.witness or (), strict=False)
            witness = tuple(self._step(role, subject) for role, subject in subjects)
            hint, warning = (self.say(note) if note else None for note in (verdict.help, verdict.warning))
            return Finding(verdict.status, entry.rule, message, *common, witness, hint, warning, origin)
        if verdict.proof and verdict.needs_guard:
            pairs = list(verdict.proof.disjoint.values())
            apart = ", ".join(f"{self.name(left)} and {self.name(right)}" for left, right in pairs[:4])
            message += f", if these do not overlap: {apart}" + f", and {len(pairs) - 4} more pairs" * (len(pairs) > 4)
            return Finding(Status.GUARDED, entry.rule, message, *common, origin=origin)
        return Finding(Status.REMOVABLE, entry.rule, message, *common, origin=origin, becomes_fill=verdict.becomes_fill)

    def type_of(self, value: Value) -> str:
        return self.spans.parsed.spell(self.journal.retyped.get(value) or value.type)

    def op_name(self, op: Op) -> str:
        """The name as the user's version of MLIR has it."""
        if op in self.journal.lifted and isinstance(branch := self.journal.stands_for.get(op), Op):
            op = branch
        written = _OP_NAME.match(self.spans.text, self.spans.head(op)[1]) if self.spans.is_written(op) else None
        return written[1] if written and "." in written[1] else self.spans.parsed.spell(op.name)

    def say(self, note: Note) -> str:
        return note.text.format(*map(self._subject, note.subjects))

    def _subject(self, subject: Value | Buffer | Op | str) -> str:
        if isinstance(subject, Op):
            return f"line {self.position(subject)[0]}"
        return self.spans.parsed.spell(subject) if isinstance(subject, str) else self.name(subject)

    def name(self, subject: Value | Buffer) -> str:
        """What the user calls a value. One that a rewrite has made goes by what it came from."""
        if isinstance(subject, Buffer) and subject.symbol:
            return f"@{subject.symbol}"
        value = subject.value if isinstance(subject, Buffer) else subject
        if value not in self._names:
            self._names[value] = self._find_name(value)
        return self._names[value]

    def _find_name(self, value: Value) -> str:
        while not (name := self.spans.name(value)):
            earlier = self.journal.stands_for.get(value)
            if not isinstance(earlier, Value):
                memrefs = [operand for operand in value.op.operands if operand.view] if value.op else []
                if not memrefs:
                    return "a buffer" if value.view else "?"
                earlier = memrefs[-1]
            value = earlier
        return name

    def position(self, op: Op) -> tuple[int, int]:
        """The line and column of an op, or of the written op whose place it has."""
        if op not in self._positions:
            self._positions[op] = self._find_position(op)
        return self._positions[op]

    def _find_position(self, op: Op) -> tuple[int, int]:
        journal = self.journal
        while not (op.location and self.spans.is_written(op)):
            source, earlier = journal.sources.get(op), journal.stands_for.get(op)
            if isinstance(source, Written) and source.op is not op:
                op = source.op
            elif isinstance(earlier, Op):
                op = earlier
            elif op.block.owner.name:
                op = op.block.owner if op.location else journal.anchors.get(op, op.block.owner)
            else:
                break
        return self.spans.line_and_column(self.spans.head(op)[1])

    def _step(self, role: str, subject: Op | Buffer) -> Step:
        op = subject if isinstance(subject, Op) else subject.value.op or subject.value.block.owner
        text = f"`{self.op_name(op)}`" if isinstance(subject, Op) else self.name(subject)
        return Step(role, *self.position(op), text)

    def runs(self, op: Op, function: Op) -> Amount:
        """How often the regions of `op` run in one call."""
        if op is function:
            return Amount()
        if op not in self._trips:
            kind, trips = control(op), self.runs(op.block.parent, function)
            counters = kind.counters(op) if kind.counters else None
            for counter in (symbol for expr in counters or () for symbol in symbols(expr)):
                start, stop, step = counter.args
                count = ceil_div(stop - start, step) if isinstance(step, int) and step > 0 else None
                trips *= self._amount(count) if count is not None else Amount(1, (self._unknown_trips(op),))
            if kind.repeats and counters is None:
                trips *= Amount(1, (self._unknown_trips(op),))
            self._trips[op] = trips
        return self._trips[op]

    def _unknown_trips(self, loop: Op) -> str:
        return f"trips(line {self.position(loop)[0]})"

    def _amount(self, expr: Expr) -> Amount:
        """A size. One that varies, such as a tile's, counts with its upper bound."""
        if isinstance(expr, int):
            return Amount(max(expr, 0))
        most = bounds(expr)[1]
        if most < 1 << 31:
            return Amount(max(int(most), 0))
        if len(expr.terms) > 1:
            return Amount(1, (f"({self._formula(expr)})",))
        ((monomial, factor),) = expr.terms.items()
        return Amount(abs(factor), tuple(self._symbol(symbol) for symbol in monomial))

    def _formula(self, expr: Expr) -> str:
        if isinstance(expr, int):
            return str(expr)
        terms = sorted(expr.terms.items(), key=lambda term: not term[0])
        words = ("*".join([str(factor)] * (factor != 1 or not m) + [*map(self._symbol, m)]) for m, factor in terms)
        return " + ".join(words).replace("-1*", "-").replace("+ -", "- ")

    def _symbol(self, symbol: Symbol) -> str:
        if symbol.value:
            name = self.name(symbol.value)
            return name if symbol.axis is None else f"dim({name}, {symbol.axis})"
        args = [self._formula(arg) for arg in symbol.args]
        return f"({args[0]})/{args[1]}" if symbol.kind is Kind.DIV else f"{symbol.kind.name.lower()}({', '.join(args)})"


def _is_gone(verdict: Plan | Obstacle | None, guards: bool) -> bool:
    return isinstance(verdict, Plan) and not verdict.prepares and (guards or not verdict.needs_guard)
