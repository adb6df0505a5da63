"""What is settled about a copy before any rule looks at it."""

from __future__ import annotations

from collections.abc import Collection

from copyelim.alias.buffer import Origin
from copyelim.alias.liveness import write_between
from copyelim.ir.types import memref
from copyelim.passes.guard import is_fallback
from copyelim.passes.verdict import Attempt, Note, Obstacle, Witness, opaque_op, overlapping_arguments, unseen
from copyelim.results import Status

_FIRST = 100
"""A weight above that of any rule's obstacle."""


def screen(attempt: Attempt) -> tuple[Obstacle | None, Collection[str] | None]:
    """What to say if no rule applies, and the only rules that may be tried. None leaves both to the rules."""
    copy, graph = attempt.copy, attempt.graph
    if is_fallback(copy.op):
        return _deliberate("fallback", Note("it runs only when a guard finds that arguments overlap")), ()
    if copy.op in attempt.program.kept:
        return _deliberate("kept", Note("it is marked to be kept")), ()
    if copy.read.op is not copy.op and (obstacle := _snapshot(attempt)):
        return obstacle, ()
    spaces = [memref(access.view.value.type).space for access in (copy.read, copy.write)]
    transfer = None
    if spaces[0] != spaces[1]:
        names = (space or "the default memory space" for space in spaces)
        transfer = _deliberate("transfer", Note("it moves data from {0} to {1}", *names))
    if graph.on_device:
        note = Note("other threads may use these buffers")
        return transfer or Obstacle(Status.UNKNOWN, "parallel", note, weight=_FIRST), ("self-copy",)
    for root in (copy.read.root, copy.write.root):
        if root.origin is Origin.UNKNOWN and not transfer:
            return opaque_op(root.value.op or root.value.block.owner), None
    return transfer, None


def _snapshot(attempt: Attempt) -> Obstacle | None:
    """A vector that is read, and written later, is only a copy if the source has not changed meanwhile."""
    copy, proof = attempt.copy, attempt.proof()
    write = write_between(proof, copy.read.region, copy.read.op, copy.op)
    if write and write.opaque:
        return unseen(write)
    if write:
        note = Note("{0} writes {1} while the vector holds its old value", write.op, copy.read.root)
        return Obstacle(Status.NEEDED, "clobbered", note, Witness(copy.read.op, write.op, copy.op))
    return overlapping_arguments(proof, Witness(copy.read.op, copy.read.op, copy.op)) if proof.disjoint else None


def _deliberate(reason: str, note: Note) -> Obstacle:
    return Obstacle(Status.DELIBERATE, reason, note, weight=_FIRST)
