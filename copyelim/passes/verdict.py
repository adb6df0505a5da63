"""What a rule is asked, and what it may answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from copyelim.alias.access import Access, Copy
from copyelim.alias.buffer import Buffer
from copyelim.alias.graph import Graph
from copyelim.alias.liveness import Writer, writers_before
from copyelim.alias.overlap import Proof
from copyelim.alias.program import Program
from copyelim.ir.edit import Journal
from copyelim.ir.nodes import Op, Value
from copyelim.ops.signatures import UNMODELLED
from copyelim.results import Status

if TYPE_CHECKING:
    from copyelim.passes.editor import Editor


class Note:
    """A sentence about the IR. In `text`, `{0}` is a value's or buffer's name, or an op's line."""

    __slots__ = ("subjects", "text")

    def __init__(self, text: str, *subjects: Value | Buffer | Op | str) -> None:
        self.text = text
        self.subjects = subjects


class Witness(NamedTuple):
    """Where a value is defined, the write that would clobber it, and the read that would see that."""

    definition: Op | Buffer
    write: Op
    read: Op


@dataclass(slots=True)
class Plan:
    """A proven rewrite. It needs a guard if its proof assumes that memrefs are disjoint."""

    note: Note
    apply: Callable[[Editor], None]
    proof: Proof | None = None
    also: Sequence[Copy] = ()
    """Other copies that go with this one."""
    becomes_fill: bool = False
    reshapes: Sequence[Op | Buffer] = ()
    """For a plan that changes control flow or signatures: all that it relies on. The graphs are rebuilt after it."""
    prepares: object = None
    """Set, to a name that is the same in every run, if it only clears the way for a rule to remove the copy."""

    @property
    def needs_guard(self) -> bool:
        return bool(self.proof and self.proof.disjoint)


@dataclass(slots=True)
class Obstacle:
    """Why a rule leaves a copy. Of several, the user sees the one with the greatest `weight`."""

    status: Status
    reason: str
    note: Note
    witness: Witness | None = None
    help: Note | None = None
    weight: int = 1
    warning: Note | None = None
    final: bool = False
    """Whether no other rule may touch the copy."""


Answer = Plan | Obstacle | None


@dataclass(slots=True)
class Attempt:
    """One look at one copy."""

    copy: Copy
    graph: Graph
    program: Program
    journal: Journal
    proofs: list[Proof] = field(default_factory=list)
    memo: dict[object, Answer] = field(default_factory=dict)
    """For rules that share work."""
    writers: dict[Access, Writer | None] = field(default_factory=dict)

    def proof(self, strict: bool = False) -> Proof:
        self.proofs.append(Proof(self.graph, strict))
        return self.proofs[-1]

    def last_writer(self, side: Access) -> Writer | None:
        """The nearest write to what one side of the copy touches, if arguments are disjoint. It proves nothing."""
        if side not in self.writers:
            self.writers[side] = next(writers_before(self.proof(), side.region, side.op), None)
        return self.writers[side]

    def identity(self, result: Value) -> tuple[str, int]:
        """A name for an op's result that stays the same when its op is rebuilt, and in another run."""
        while isinstance(earlier := self.journal.stands_for.get(result), Value):
            result = earlier
        return (result.op.location if result.op else result.location), result.index


def unseen(access: Access) -> Obstacle:
    """An op without a model stands in the way."""
    return opaque_op(access.op, access.root)


def opaque_op(op: Op, buffer: Buffer | None = None) -> Obstacle:
    note = Note("`{0}` on {1} may read or write memory that the copy involves", op.name, op)
    if buffer and buffer.escape is op:
        note = Note("{2} escapes through `{0}` on {1}, so its later uses cannot be followed", op.name, op, buffer)
    hint = Note("if `{0}` is your own op, declare its effects under `[ops]` in the settings", op.name)
    if op.kind == UNMODELLED:
        note = Note("`{0}` on {1} has an operand, attribute or property that is not understood", op.name, op)
        hint = Note("if that is an attribute of your own, list it under `inert-attributes` in the settings")
        return Obstacle(Status.UNKNOWN, "unknown-op", note, help=hint, weight=5)
    is_upstream = op.name.partition(".")[0] in ("bufferization", "func", "linalg", "llvm", "memref", "scf", "tensor")
    return Obstacle(Status.UNKNOWN, "unknown-op", note, help=None if is_upstream else hint, weight=5)


def not_lowered(name: str) -> Obstacle:
    """The rewrite holds, but needs an op that the user's pipeline may not lower."""
    note = Note("only a new `{0}` could take its place, and nothing in the input shows that one gets lowered", name)
    return Obstacle(Status.DELIBERATE, "lowering", note, weight=6)


def overlapping_arguments(proof: Proof, witness: Witness) -> Obstacle:
    """The rewrite holds for disjoint arguments, but no guard can test for that."""
    first, second = next(iter(proof.disjoint.values()))
    note = Note("{0} and {1} may overlap, and no guard can test that here", first, second)
    hint = Note("--distinct-args removes the copy")
    return Obstacle(Status.NEEDED, "may-overlap", note, witness, hint, weight=4)
