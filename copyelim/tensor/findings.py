"""Turn the predicted copies, and what became of them, into findings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import usual_bytes
from copyelim.ops import autodiff
from copyelim.ops.func import symbol_name
from copyelim.passes.ledger import Ledger as BufferLedger
from copyelim.results import Amount, Finding, Status
from copyelim.tensor import ops, reasons
from copyelim.tensor.advice import Advice, advice
from copyelim.tensor.causes import Causes
from copyelim.tensor.oracle import State
from copyelim.tensor.pipelines import Rejected
from copyelim.tensor.predict import Copy
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.slices import Dimension, meaning, size
from copyelim.tensor.source import Site, Source
from copyelim.tensor.units import Unit
from copyelim.tensor.work import Module

_STATUSES = {
    reasons.EXPLICIT: Status.DELIBERATE,
    reasons.STRIDED: Status.DELIBERATE,
    reasons.KEPT: Status.DELIBERATE,
    reasons.UNBUFFERIZABLE: Status.UNKNOWN,
    reasons.LIMIT: Status.UNKNOWN,
    reasons.DIFFERENTIATED: Status.UNKNOWN,
    reasons.OPAQUE: Status.UNKNOWN,
}
_STILL_NEEDED = "in the destination the source would clobber what is still read, or lose a layout that a user needs"


@dataclass(frozen=True, slots=True)
class Credit:
    """The rule that prevented a copy, and how."""

    rule: str
    message: str


@dataclass(frozen=True, slots=True)
class _Entry:
    operand: int
    is_inherent: bool
    """Whether the op copies this operand by its nature, and not because of a conflict."""
    finding: Finding


class Ledger:
    """Findings are worded while the IR is as the user wrote it, and get their status once the rules are done."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.source = module.source
        self._buffers = BufferLedger(module.source.spans, module.journal)
        self._entries: dict[Op, list[_Entry]] = {}
        self._latent: dict[Op, Finding] = {}
        """Copies that are reported only if a rule takes them up: of a buffer to itself, or between memrefs."""
        self._unknown: list[Finding] = []
        self._credits: dict[Op, list[tuple[int | None, Credit]]] = {}
        self._obstacles: dict[Site, Blocked] = {}
        self._advice: dict[Op, Advice] = {}

    def open(self, unit: Unit, state: State) -> None:
        prediction, causes = state.prediction, Causes(self.module, state)
        for op in filter(unit.holds, state.draft.ops):
            copies = prediction.copies.get(op, ())
            if op in prediction.left or (op.results and self.source.updates_outs(op)):
                name = self.source.op_name(op)
                self._unknown.append(self._about(op, f"One-Shot Bufferize has no model of `{name}`, which may copy"))
            elif copies and ops.has_tensors(op):
                self._entries[op] = list(self._explain(op, copies, causes))
            elif op.name == ops.MATERIALIZE or ops.is_store(op) or op.name == "memref.copy":
                self._latent[op] = self._copy_of(op, 0, True, op.operands[0].type, op.operands[1].type)

    def reject(self, unit: Unit, state: State, rejected: Rejected) -> None:
        op = state.draft.op_at(rejected.location) or next(filter(ops.has_tensors, state.draft.ops))
        message = self.source.spans.parsed.spell(rejected.message)
        self._unknown.append(self._about(op, f"bufferization fails, so no copy is predicted: {message}"))

    def note(self, obstacles: Mapping[Site, Blocked]) -> None:
        """The first obstacle is the one in terms of the user's own ops."""
        for site, obstacle in obstacles.items():
            self._obstacles.setdefault(site, obstacle)

    def disappoint(self, sites: Iterable[Site]) -> None:
        """These attempts were made, and bufferization copied all the same."""
        for site in sites:
            self._obstacles.setdefault(self.module.written(site), Blocked(_STILL_NEEDED))

    def credit(self, op: Op, operand: int | None, credit: Credit) -> None:
        self._credits.setdefault(op, []).append((operand, credit))

    def advise(self, first: State, last: State) -> None:
        """Find what else would avoid the copies that are left."""
        left = [op for op in first.prediction.copies if len(self._credits.get(op, ())) < len(self._entries.get(op, ()))]
        self._advice.update(advice(self.module, first, left))

    def findings(self) -> list[Finding]:
        found = list(self._unknown)
        for op, entries in self._entries.items():
            credits = _share_out(entries, self._credits.get(op, ()))
            found += (self._settle(op, entry, credits.get(index)) for index, entry in enumerate(entries))
        for op, finding in self._latent.items():
            credit = next((credit for _, credit in self._credits.get(op, ())), None)
            if credit or (op.name == "memref.copy" and Site(op) in self._obstacles):
                found.append(self._settle(op, _Entry(0, True, finding), credit))
        return found

    def _settle(self, op: Op, entry: _Entry, credit: Credit | None) -> Finding:
        finding = entry.finding
        if credit:
            return _removable(finding, credit)
        obstacle = self._obstacles.get(Site(op, (entry.operand,))) or self._obstacles.get(Site(op))
        if self.source.is_kept(op):
            obstacle = self._why_kept(op)
        elif not entry.is_inherent:
            obstacle = None
        if obstacle:
            witness = finding.witness
            if obstacle.at and obstacle.at.location and obstacle.at is not op:
                role = "definition" if obstacle.at.pos < op.pos and obstacle.reason == reasons.UNSEEN else "read"
                step = self.source.step(role, obstacle.at)
                witness = (*(other for other in witness if other.role != role), step)
            finding = replace(
                finding, rule=obstacle.reason, message=obstacle.message, witness=witness, help=obstacle.help
            )
        status, tip = _STATUSES.get(finding.rule, Status.NEEDED), self._advice.get(op)
        # Upstream's passes do not look at memrefs, so where one is in use they avoid the copy by changing the results.
        is_settled = status is Status.DELIBERATE or finding.rule == reasons.DIFFERENTIATED
        if is_settled or (tip and tip.is_upstream and finding.rule == reasons.OVERLAP):
            tip = None
        helps = filter(None, (finding.help, tip.text if tip else None))
        return replace(finding, status=status, help="; ".join(helps) or None)

    def _why_kept(self, op: Op) -> Blocked:
        function = ops.function_of(op)
        cause = self.source.frozen.get(function)
        if not cause or self.source.is_marked(op) or (cause is function and not autodiff.differentiates(function)):
            return Blocked("marked `copyelim: keep`", reasons.KEPT)
        where = f"`{self.source.op_name(cause)}` on {self.source.where(cause)}"
        return Blocked(
            f"{where} has this function differentiated, which depends on its buffers", reasons.DIFFERENTIATED
        )

    def _explain(self, op: Op, copies: Sequence[Copy], causes: Causes) -> Iterator[_Entry]:
        """Match each copy with the operand that it moves. Those of conflicts come first, as in the bufferized IR."""
        tensors = [index for index, operand in enumerate(op.operands) if ops.is_tensor(operand)]
        moved = [index for index in ops.moved_operands(op) if any(_fits(copy, op.operands[index]) for copy in copies)]
        extra = len(copies) - len(moved)
        conflicted = causes.copied_operands(op, extra) if extra > 0 else []
        queue = [(index, False) for index in conflicted] + [(index, True) for index in ops.moved_operands(op)]
        queue += [(index, False) for index in reversed(tensors)]
        for copy in copies:
            fitting = (choice for choice in queue if _fits(copy, _moved(op, choice[0])))
            index, is_inherent = choice = next(fitting, (tensors[0] if tensors else -1, False))
            queue = [other for other in queue if other != choice]
            finding = self._copy_of(op, index, is_inherent, copy.source_type, copy.target_type)
            cause = causes.of(op, index, is_inherent)
            finding = replace(finding, rule=cause.reason, message=cause.message, witness=cause.witness, help=cause.help)
            yield _Entry(index, is_inherent, finding)

    def _copy_of(self, op: Op, index: int, is_inherent: bool, source_type: str, target_type: str) -> Finding:
        source, moved = self.source, _moved(op, index)
        target = "a new buffer"
        if is_inherent:
            target = source.name(op.result if op.name in (ops.PAD, ops.CONCAT) else op.operands[1])
        return replace(
            self._about(op, ""),
            source=source.name(moved),
            target=target,
            source_type=source.spans.parsed.spell(source_type),
            target_type=source.spans.parsed.spell(target_type),
            size=_bytes(source, moved),
            trips=self._buffers.runs(op.block.parent, ops.function_of(op)),
        )

    def _about(self, op: Op, message: str) -> Finding:
        source, name = self.source, symbol_name(ops.function_of(op)) or ""
        origin = source.spans.parsed.origin(source.spans.head(op)[0], source.spans.end(op))
        verdict = Status.UNKNOWN, reasons.UNBUFFERIZABLE, message
        return Finding(
            *verdict, name, source.op_name(op), *source.position(op), "", "", "", "", Amount(0), origin=origin
        )


def _removable(finding: Finding, credit: Credit) -> Finding:
    return replace(
        finding,
        status=Status.REMOVABLE,
        rule=credit.rule,
        message=credit.message,
        help=None,
        becomes_fill=credit.rule == "own-fill",
    )


def _share_out(entries: Sequence[_Entry], credits: Sequence[tuple[int | None, Credit]]) -> dict[int, Credit]:
    """Give each credit to the entry of its operand, or else to the first that fits its rule."""
    shares: dict[int, Credit] = {}
    for operand, credit in sorted(credits, key=lambda pair: pair[0] is None):
        is_inherent = credit.rule != "own-fill"
        free = [index for index in range(len(entries)) if index not in shares]
        free.sort(key=lambda index: (entries[index].operand != operand, entries[index].is_inherent != is_inherent))
        shares.update(dict.fromkeys(free[:1], credit))
    return shares


def _moved(op: Op, index: int) -> Value:
    """An `extract_slice` that is out of place copies the slice, not its source."""
    return op.result if op.name == ops.EXTRACT or index < 0 else op.operands[index]


def _fits(copy: Copy, value: Value) -> bool:
    copied, tensor = ops.shaped(copy.source_type), ops.shaped(value.type)
    return len(copied.shape) == len(tensor.shape) and all(
        one == other or None in (one, other) for one, other in zip(copied.shape, tensor.shape, strict=True)
    )


def _bytes(source: Source, value: Value) -> Amount:
    type_ = ops.shaped(value.type)
    total = Amount(usual_bytes(type_.element))
    for axis in range(len(type_.shape)):
        total *= _amount(source, size(value, axis))
    return total


def _amount(source: Source, index: int | Value | Dimension) -> Amount:
    if isinstance(index, Dimension):
        return Amount(1, (f"dim({source.name(index.tensor)}, {index.axis})",))
    if isinstance(index, Value) and not isinstance(meaning(index), int):
        return Amount(1, (source.name(index),))
    return Amount(cast(int, meaning(index)))
