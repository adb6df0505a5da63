"""What is settled about a copy before any rule looks at it."""

from __future__ import annotations

from collections.abc import Collection

from copyelim.alias.buffer import Origin
from copyelim.alias.liveness import write_between
from copyelim.ir import layout
from copyelim.ir.types import memref
from copyelim.ops import func, gpu, gpu_runtime
from copyelim.passes.guard import is_fallback
from copyelim.passes.verdict import Attempt, Note, Obstacle, Witness, opaque_op, overlapping_arguments, unseen
from copyelim.results import Status

_FIRST = 100
"""A weight above that of any rule's obstacle."""


def screen(attempt: Attempt) -> tuple[Obstacle | None, Collection[str] | None]:
    """What to say if no rule applies, and the only rules that may be tried. None leaves both to the rules."""
    copy = attempt.copy
    if is_fallback(copy.op):
        return _deliberate("fallback", Note("it runs only when a guard finds that arguments overlap")), ()
    if copy.op in attempt.program.kept:
        return _deliberate("kept", Note("it is marked to be kept")), ()
    if not func.is_definition(attempt.graph.function):
        return Obstacle(Status.UNKNOWN, "no-function", Note("it stands outside any function"), weight=_FIRST), ()
    if copy.op.results and not layout.can_be_dense(memref(copy.op.result.type)):
        note = Note("no allocation has the layout of {0}", copy.write.root)
        witness = Witness(copy.read.root, copy.op, next(iter(copy.op.result.users), copy.op))
        return Obstacle(Status.NEEDED, "layout", note, witness, weight=_FIRST), ("borrow-argument",)
    transfer = _transfer(attempt)
    if copy.read.op is not copy.op and (obstacle := _snapshot(attempt)):
        return transfer or obstacle, ()
    if transfer:
        return transfer, None
    for root in (copy.read.root, copy.write.root):
        if root.origin is Origin.UNKNOWN:
            return opaque_op(root.value.op or root.value.block.owner), None
        if root.is_local and root.escape and gpu_runtime.is_asynchronous(root.escape):
            note = Note("{0} uses {1} asynchronously, until it is waited for", root.escape, root)
            witness = Witness(root, *sorted((root.escape, copy.op), key=lambda op: op.pos))
            return Obstacle(Status.NEEDED, "asynchronous", note, witness, weight=_FIRST), None
    return None, None


def _transfer(attempt: Attempt) -> Obstacle | None:
    views = attempt.copy.read.view, attempt.copy.write.view
    if gpu.is_same_memory(attempt.graph, *views):
        return None
    names = (gpu.memory_of(view) or "the default memory space" for view in views)
    return _deliberate("transfer", Note("it moves data from {0} to {1}", *names))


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
