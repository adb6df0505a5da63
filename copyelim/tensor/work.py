"""One trial of rewrites on a unit: the attempts that the rules make, and what each one promises."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from copyelim.ir.edit import Journal, Template, Written, is_attached
from copyelim.ir.nodes import Op, Value
from copyelim.ops.signatures import UNMODELLED
from copyelim.options import Options
from copyelim.passes import TENSOR_RULES
from copyelim.tensor import elimination, ops
from copyelim.tensor.attributes import foreign
from copyelim.tensor.memory import Memory, is_local
from copyelim.tensor.reasons import EXPLICIT, OPAQUE, OVERLAP, Blocked
from copyelim.tensor.snapshots import require_unchanged
from copyelim.tensor.source import Site, Source
from copyelim.tensor.undo import UndoableEdits
from copyelim.tensor.units import Unit


@dataclass(frozen=True, slots=True)
class Attempt:
    rule: str
    site: Site


@dataclass
class Module:
    """What lasts while one module is rewritten."""

    source: Source
    journal: Journal
    options: Options
    called: Collection[Op]
    """The functions that the module itself may call."""
    harmless_calls: Collection[Op]
    """Those whose callee treats its tensors as values."""
    has_linalg: bool
    """Whether any pipeline that lowers the input also lowers linalg ops."""
    memories: dict[Op, Memory] = field(default_factory=dict)
    leftovers: list[Op] = field(default_factory=list)
    """Ops of earlier windows that may have lost their last user."""

    def memory(self, op: Op) -> Memory:
        """That of the function which holds the op."""
        op = ops.function_of(op)
        if op not in self.memories:
            self.memories[op] = Memory(op, self.options.distinct_args, op in self.called, self.harmless_calls)
        return self.memories[op]

    def text_of(self, op: Op) -> Op:
        """The op whose text this one is printed from."""
        source = self.journal.sources.get(op)
        return source.op if isinstance(source, Written) else op

    def written(self, site: Site) -> Site:
        """The site in the user's text."""
        origin = self.source.origins.get(site.op, site)
        return origin if origin.operands else Site(origin.op, site.operands if origin.op is site.op else ())


class Work:
    """Edits to a unit, which are then bufferized: an attempt fails if it leaves more copies than `expected`."""

    def __init__(self, module: Module, unit: Unit, copies: dict[Op, int], banned: set[Attempt]) -> None:
        self.module = module
        self.source = module.source
        self.unit = unit
        self.edits = UndoableEdits(module.journal, lambda op: module.memory(op).forget(op))
        self.expected = dict(copies)
        self.attempts: dict[Attempt, str] = {}
        """Those that were made, each with its message."""
        self.owners: dict[Op, Attempt] = {}
        """The last attempt that made or changed each op."""
        self.obstacles: dict[Site, Blocked] = {}
        self.joined: dict[tuple[object, ...], Value] = {}
        """The result of each concatenation that was taken apart, by its axis and operands."""
        self.rereads: dict[Value, Value] = {}
        """For a slice that reads an operand back from its concatenation, that operand."""
        self.rule = ""
        self.site = Site(unit.functions[0])
        self._is_watched = False
        self._banned = banned

    def attempt(self, site: Site, action: Callable[[], str]) -> bool:
        """Run an action that prevents a copy and describes how. It leaves no trace if it raises `Blocked`."""
        attempt, mark, outer = Attempt(self.rule, site), self.edits.mark(), self.site
        if attempt in self._banned:
            return False
        self.site = site
        try:
            self.edits.assign(self.attempts, attempt, "")
            self.claim(site.op)
            with self.adding_no_hazard(site.op):
                self.attempts[attempt] = action()
        except Blocked as blocked:
            self.edits.undo(mark)
            self.note(site, blocked)
            return False
        finally:
            self.site = outer
        return True

    @contextlib.contextmanager
    def adding_no_hazard(self, op: Op) -> Iterator[None]:
        """Check the outcome of some edits against `eliminate-empty-tensors`. Inner steps are not checked alone."""
        if self._is_watched:
            yield
            return
        memory = self.module.memory(op)
        known, self._is_watched = elimination.hazards(memory), True
        try:
            yield
        finally:
            self._is_watched = False
        for hazard, access in elimination.hazards(memory).items():
            if hazard not in known:
                buffer = hazard.buffer
                name, where = self.source.name(buffer), self.source.where(access)
                message = f"`eliminate-empty-tensors` could then work in {name}, which {where} may touch meanwhile"
                raise Blocked(message, OVERLAP, access, memory.help_against(buffer, access))

    def delegate(self, rule: str, op: Op) -> None:
        """Give a rule its turn at an op, if the user has selected it."""
        if self.module.options.rules is None or rule in self.module.options.rules:
            outer, self.rule = self.rule, rule
            TENSOR_RULES[rule].module.apply(self, op)
            self.rule = outer

    def note(self, site: Site, blocked: Blocked) -> None:
        if blocked.message:
            self.obstacles.setdefault(self.module.written(site), blocked)

    def require_ordinary(self, tensor: Value | None) -> None:
        """No op may come to work in another memory space than it did, or in a buffer that has a hidden alias."""
        if tensor and (twin := self.module.memory(ops.definer(tensor)).hidden_twin(tensor)):
            raise Blocked(f"the results of {self.source.where(twin)} may share a buffer", OPAQUE, twin)
        if tensor:
            self.require_values(tensor)
        while tensor and self.source.has_memory_spaces:
            op = tensor.op
            if op and op.name == ops.ALLOCATE and "memory_space" in op.attrs:
                raise Blocked(f"{self.source.name(tensor)} is in a memory space of its own", EXPLICIT, op)
            if op and op.name == ops.TO_TENSOR and ops.memory_space(op.operands[0]):
                raise Blocked(f"{self.source.name(op.operands[0])} is in another memory space", EXPLICIT, op)
            tensor = op.operands[0] if op and op.name in ops.VIEWS else ops.updated(tensor)

    def require_values(self, *tensors: Value) -> None:
        """Check that all which may share a buffer with these tensors are only used as values."""
        exposed = self.module.memory(ops.definer(tensors[0])).exposed()
        for tensor in tensors:
            if user := exposed.get(tensor):
                where = f"`{self.source.op_name(user)}` at {self.source.where(user)}"
                raise Blocked(f"{where} may keep or free the buffer of {self.source.name(tensor)}", OPAQUE, user)

    def claim(self, op: Op) -> None:
        """Hold the present attempt responsible for the op."""
        if not self.unit.holds(op):
            raise Blocked
        if access := self.module.memory(op).access_in_body:
            raise Blocked(f"fusion may move the access to memory at {self.source.where(access)}", OPAQUE, access)
        self.edits.assign(self.owners, op, Attempt(self.rule, self.site))

    def require_modelled(self, op: Op) -> None:
        """An op that only computes values does so whatever its attributes, and keeps them when an operand changes."""
        if op.kind == UNMODELLED and not ops.computes_values(op):
            where = f"`{self.source.op_name(op)}` at {self.source.where(op)}"
            raise Blocked(f"{where} has an operand or attribute that its model does not name", OPAQUE, op)

    def has_foreign_attribute(self, op: Op) -> bool:
        """Whether something would be lost if other ops took this one's place."""
        return op.kind == UNMODELLED or bool(foreign(op).difference(self.module.options.inert_attributes))

    def is_settled(self, op: Op) -> bool:
        """Whether an attempt is already dealing with the op's copies."""
        owner = self.owners.get(op)
        return owner is not None and (owner.site.op is op or owner.rule == "fold-slices")

    def copies(self, op: Op) -> int:
        return self.expected.get(op, 0)

    def expect(self, op: Op, change: int) -> None:
        self.edits.assign(self.expected, op, max(0, self.copies(op) + change))

    def add(self, op: Op, before: Op, origin: Site | None = None) -> Op:
        """Insert a new op."""
        if op.name.startswith("linalg.") and not self.module.has_linalg:
            raise Blocked(f"the input has no linalg op, so its pipeline may not lower a new `{op.name}`")
        self.edits.insert(op, before)
        self.edits.assign(self.source.origins, op, self.module.written(origin or self.site))
        self.claim(op)
        if op.name in ops.LOADS or ops.is_store(op):
            self.module.memory(op).register(op)
        return op

    def set_operand(self, op: Op, index: int, value: Value) -> None:
        old = op.operands[index]
        self.require_modelled(op)
        self.require_values(old, value)
        self.claim(op)
        self.edits.set_operand(op, index, value)
        self.prune([old])

    def replace(self, op: Op, value: Value) -> None:
        """Erase an op with one result, whose users take `value` instead."""
        self.require_values(op.result, value)
        if op.name not in ops.LOADS:
            require_unchanged(self.source, self.module.memory(op), value, op.results, op)
        sources = self.module.journal.sources
        if value.op and isinstance(template := sources.get(value.op), Template):
            written = earlier.succeeds if isinstance(earlier := sources.get(op), Template) else op
            if written and written.location:
                self.edits.assign(sources, value.op, replace(template, succeeds=written))
        elif value.op and isinstance(clone := sources.get(value.op), Written) and clone.op is op:
            self.edits.assign(sources, value.op, replace(clone, lends_name=True))
        if value.op and not value.op.location:
            self.stand_in(value, op.result)
        self.edits.replace_uses(op.result, value)
        self.erase(op, sparing=value)

    def stand_in(self, value: Value, old: Value) -> None:
        """Let messages call a new value by the name of the one whose place it takes."""
        self.edits.assign(self.source.stand_ins, value, self.source.stand_ins.get(old, old))

    def erase(self, op: Op, sparing: Value | None = None) -> None:
        if self.source.is_kept(op):
            raise Blocked
        self.require_modelled(op)
        if self.has_foreign_attribute(op):
            raise Blocked(f"{self.source.where(op)} has an attribute that a rewrite would lose", OPAQUE, op)
        self.claim(op)
        operands = list(ops.captured(op))
        self._remove(op)
        self.prune(value for value in operands if value is not sparing)

    def erase_allocation(self, buffer: Value) -> None:
        """Erase a temporary memref, if all that is left of it is its deallocation."""
        if buffer.op and is_local(buffer) and all(user.name == "memref.dealloc" for user in buffer.users):
            for op in (*buffer.users, buffer.op):
                self.erase(op)

    def discard(self, op: Op) -> None:
        """Erase an op whose write is known to be pointless, unless `prune` already has."""
        if is_attached(op):
            self.erase(op)

    def prune(self, values: Iterable[Value]) -> None:
        """Erase the ops that made these tensors, if nothing uses them any more."""
        pending = list(values)
        while pending:
            value = pending.pop()
            if (op := value.op) and len(value.users) == 1:
                self._require_fusable(value)
            if not op or not is_dead(op) or self.source.is_kept(op):
                continue
            if self.has_foreign_attribute(op) and not op.name.startswith("linalg."):
                continue  # A fill or a broadcast has passed its attributes on to the ops that repeat it.
            if op.name not in ops.VIEWS and any(map(self.module.memory(op).backing, op.results)):
                continue  # It writes memory that others can see.
            if self.unit.holds(op):
                pending += ops.captured(op)
                self._remove(op)
            else:
                self.module.leftovers.append(op)
                self._require_fusable(*(operand for inner in _only_for(op) for operand in ops.captured(inner)))

    def _require_fusable(self, *tensors: Value) -> None:
        """Check that the producers of tensors that lose a user may be fused into the one that is left."""
        is_cleanup = self.site.op is self.unit.functions[0]  # Of leftovers, which their attempts have checked.
        for tensor in () if is_cleanup else filter(ops.is_tensor, tensors):
            if (op := tensor.op) and is_attached(op) and ops.computes_values(op):
                require_unchanged(self.source, self.module.memory(op), tensor, [tensor], op)

    def _remove(self, op: Op) -> None:
        for inner in op.walk():
            self.edits.assign(self.expected, inner, 0)
        self.edits.erase(op)


def is_dead(op: Op) -> bool:
    """Whether the op makes tensors that nothing uses, and does nothing else."""
    if not is_attached(op) or any(result.users or not ops.is_tensor(result) for result in op.results):
        return False
    return op.name == ops.ALLOCATE or (ops.is_pure(op) and all(inner.name != "scf.while" for inner in op.walk()))


def _only_for(dead: Op) -> list[Op]:
    """A dead op, and those that go with it."""
    found = [dead]
    for op in found:
        producers = dict.fromkeys(value.op for value in ops.captured(op) if value.op and value.op not in found)
        found += (one for one in producers if all(user in found for result in one.results for user in result.users))
    return found
