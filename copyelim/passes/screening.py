"""What is settled about a copy before any rule looks at it."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection

from copyelim.alias import threads
from copyelim.alias.buffer import Origin
from copyelim.alias.liveness import write_between
from copyelim.ir import layout
from copyelim.ir.types import memref
from copyelim.ops import func, gpu, gpu_runtime
from copyelim.ops.kernel import has_known_space
from copyelim.ops.signatures import UNMODELLED
from copyelim.passes.guard import is_fallback
from copyelim.passes.verdict import Attempt, Note, Obstacle, Witness, opaque_op, overlapping_arguments, unseen
from copyelim.results import Status

_FIRST = 100
"""A weight above that of any rule's obstacle."""
_IN_PLACE = ("self-copy", "dead-copy", "same-contents", "copy-of-fill")
"""The rules that move no access."""


def screen(attempt: Attempt) -> tuple[Obstacle | None, Collection[str] | None]:
    """What to say if no rule applies, and the only rules that may be tried. None leaves both to the rules."""
    copy = attempt.copy
    if is_fallback(copy.op):
        return _deliberate("fallback", Note("it runs only when a guard finds that arguments overlap")), ()
    function = attempt.graph.function
    cause = attempt.program.frozen.get(function)
    if copy.op in attempt.program.kept or (cause and cause in attempt.program.kept):
        return _deliberate("kept", Note("it is marked to be kept")), ()
    if cause:
        note = Note("`{0}` on {1} has this function differentiated, which depends on its buffers", cause.name, cause)
        return Obstacle(Status.UNKNOWN, "differentiated", note, weight=_FIRST), ()
    if copy.op.kind == UNMODELLED:
        return dataclasses.replace(opaque_op(copy.op), weight=_FIRST), ()
    if not func.is_definition(function):
        return Obstacle(Status.UNKNOWN, "no-function", Note("it stands outside any function"), weight=_FIRST), ()
    if copy.op.results and not layout.can_be_dense(memref(copy.op.result.type)):
        note = Note("no allocation has the layout of {0}", copy.write.root)
        witness = Witness(copy.read.root, copy.op, next(iter(copy.op.result.users), copy.op))
        return Obstacle(Status.NEEDED, "layout", note, witness, weight=_FIRST), ("borrow-argument",)
    transfer = _transfer(attempt)
    if copy.read.op is not copy.op and (obstacle := _snapshot(attempt)):
        return transfer or obstacle, ()
    if obstacle := _unclear_sharing(attempt):
        return transfer or obstacle, ("self-copy",)
    if transfer:
        return transfer, None
    for root in (copy.read.root, copy.write.root):
        if root.origin is Origin.UNKNOWN:
            return opaque_op(root.value.op or root.value.block.owner), None
        if root.is_local and root.escape and gpu_runtime.is_asynchronous(root.escape):
            note = Note("{0} uses {1} asynchronously, until it is waited for", root.escape, root)
            witness = Witness(root, *sorted((root.escape, copy.op), key=lambda op: op.pos))
            return Obstacle(Status.NEEDED, "asynchronous", note, witness, weight=_FIRST), _IN_PLACE
    return None, None


def _transfer(attempt: Attempt) -> Obstacle | None:
    views = attempt.copy.read.view, attempt.copy.write.view
    if gpu.is_same_memory(attempt.graph, *views):
        return None
    names = (gpu.memory_of(view) or "the default memory space" for view in views)
    return _deliberate("transfer", Note("it moves data from {0} to {1}", *names))


def _unclear_sharing(attempt: Attempt) -> Obstacle | None:
    copy, graph = attempt.copy, attempt.graph
    kernel = graph.kernel_at(copy.op.block)
    if not kernel or not kernel.is_threaded:
        return None
    for leaf in (*graph.leaves(copy.read.root), *graph.leaves(copy.write.root)):
        if lender := threads.may_be_lent(graph, kernel, leaf):
            return dataclasses.replace(opaque_op(lender, leaf), weight=_FIRST)
        if leaf.is_local and kernel.body.encloses(leaf.value.block) and not has_known_space(leaf.value.type):
            note = Note("it is not known which threads share an allocation in {0}", memref(leaf.value.type).space)
            return Obstacle(Status.UNKNOWN, "memory-space", note, weight=_FIRST)
    return None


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
