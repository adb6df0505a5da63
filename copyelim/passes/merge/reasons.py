"""What the user is told about a merge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.access import Access, Needs
from copyelim.alias.buffer import View
from copyelim.alias.liveness import Reader
from copyelim.alias.overlap import contains
from copyelim.ir.nodes import Op
from copyelim.ops.registry import CONTROL
from copyelim.passes.verdict import Note, Obstacle, Witness, opaque_op, unseen
from copyelim.results import Status

if TYPE_CHECKING:
    from copyelim.passes.merge.interference import Conflict
    from copyelim.passes.merge.plan import Merge


def success(merge: Merge) -> Note:
    temporary, host = merge.side.root, merge.host.region.root
    users = [access for access in merge.web.accesses if access.copy not in merge.levelling]
    if merge.side.reads:
        producer = next((access.op for access in users if access.writes), merge.web.accesses[0].op)
        text = "{0} ({1}) is only built to be copied; {2} can write {3} directly"
        return Note(text, temporary, temporary.value.op or producer, producer, host)
    if back := next((copy for copy in merge.levelling if copy.read.root is temporary), None):
        return Note("{0} is copied back on {1}; {2} can be updated in place", temporary, back.op, host)
    return Note("{0} is only a stand-in; {1} can use {2} directly", temporary, (users or [merge.side])[0].op, host)


def _needed(reason: str, note: Note, witness: Witness, weight: int, hint: Note | None = None) -> Obstacle:
    return Obstacle(Status.NEEDED, reason, note, witness, hint, weight)


def _deliberate(reason: str, note: Note) -> Obstacle:
    return Obstacle(Status.DELIBERATE, reason, note, weight=6)


def conflict(merge: Merge, found: Conflict) -> Obstacle:
    write, reader = found.write, found.reader
    if opaque := next((access for access in (write, found.read) if access and access.opaque), None):
        return unseen(opaque)
    temporary, host = merge.side.root, merge.host.region.root
    if found.loop and found.loop.kind not in CONTROL:
        return opaque_op(found.loop)
    if found.loop:
        note = Note(
            "iterations of the parallel loop on {0} would share {1}; {2} is private to each",
            found.loop,
            host,
            temporary,
        )
        return _needed("parallel", note, Witness(temporary, write.op, reader), 3)
    return clobbered(merge, write, reader)


def clobbered(merge: Merge, write: Access, reader: Op) -> Obstacle:
    temporary, host = merge.side.root, merge.host.region.root
    if write.frees:
        note = Note("{0} may free {1} before {2} uses the value", write.op, host, reader)
    elif write.op is reader:
        note = Note("{0} would write {1} while it still reads other elements of it", reader, host)
    elif write in merge.placed:
        note = Note("{0} writes {1}, while {2} still needs the value of {3}", write.op, temporary, reader, host)
    else:
        note = Note("{0} writes {1}, while {2} still needs the value of {3}", write.op, write.root, reader, temporary)
    made = merge.attempt.last_writer(merge.side) if merge.side.reads else None
    definition = host if write in merge.placed and merge.side.reads else made.access.op if made else merge.copy.op
    hint = Note("the copy can go once {0} no longer needs the value that {1} overwrites", reader, write.op)
    return _needed("clobbered", note, Witness(definition, write.op, reader), 3, None if write.op is reader else hint)


def too_many_arguments(merge: Merge) -> Obstacle:
    note = Note(
        "{0} may overlap any of the many arguments that are used meanwhile: too many for a guard",
        merge.host.region.root,
    )
    witness = Witness(merge.side.root, merge.web.start, merge.web.stop)
    return _needed("may-overlap", note, witness, 4, Note("--distinct-args rules that out"))


def outlives_block(merge: Merge, reader: Reader) -> Obstacle:
    if reader.access and reader.access.opaque:
        return unseen(reader.access)
    note = Note("{0} may read {1} in a later iteration, or on a path that skips the copy", reader.op, merge.side.root)
    if not reader.access:
        note = Note("{1} is handed on by {0}, and lives on under another name", reader.op, merge.side.root)
    return _needed("live-range", note, Witness(merge.side.root, merge.copy.op, reader.op), 1)


def made_elsewhere(merge: Merge, write: Op) -> Obstacle:
    if opaque := next((access for access in write.accesses if access.opaque), None):
        return unseen(opaque)
    note = Note("{0} is written on {1}, which does not run once for each run of the copy", merge.side.root, write)
    return _needed("live-range", note, Witness(merge.side.root, write, merge.copy.op), 1)


def cannot_move(merge: Merge, access: Access) -> Obstacle:
    temporary, op = merge.side.root, access.op
    witness = (
        Witness(temporary, op, merge.copy.op) if op.pos < merge.copy.op.pos else Witness(temporary, merge.copy.op, op)
    )
    if access.root is not temporary:
        return _needed("fixed-buffers", Note("{0} may use {1} under another name", op, temporary), witness, 1)
    if Needs.IDENTITY in access.needs or access in merge.placed:
        return _needed("fixed-buffers", Note("{0} needs {1} itself, not just its contents", op, temporary), witness, 1)
    if contains(merge.anchor.region, access.region):
        return needs_layout(merge, op)
    note = Note("the copy is only a part of what {0} uses of {1}", op, temporary)
    return _needed("part-of-buffer", note, witness, 2 if merge.side.writes or temporary.value.block is op.block else 1)


def needs_layout(merge: Merge, op: Op) -> Obstacle:
    note = Note("{0} needs the layout of {1}, which {2} does not have", op, merge.side.root, merge.host.region.root)
    return _needed("layout", note, Witness(merge.copy.read.root, merge.copy.op, op), 4)


def needs_alignment(merge: Merge, op: Op) -> Obstacle:
    note = Note("{0} needs the alignment of {1}, which {2} may not have", op, merge.side.root, merge.host.view.value)
    return _needed("layout", note, Witness(merge.copy.read.root, merge.copy.op, op), 4)


def overlaps_itself(merge: Merge, view: View) -> Obstacle:
    note = Note("the strides of {0} may map several indices to one element", view.value)
    return _needed("layout", note, Witness(merge.side.root, merge.copy.op, merge.copy.op), 4)


def write_only(merge: Merge, read: Access) -> Obstacle:
    note = Note("{0} would read {1}, which is declared write-only", read.op, merge.host.region.root)
    return _needed("fixed-buffers", note, Witness(merge.side.root, merge.web.start, read.op), 4)


def defined_late(merge: Merge) -> Obstacle:
    note = Note("{0} is not known yet when {1} builds the value", merge.host.view.value, merge.web.start)
    return _needed("defined-late", note, Witness(merge.side.root, merge.web.start, merge.copy.op), 4)


def guarded_by_check(merge: Merge, abort: Op) -> Obstacle:
    note = Note("{0} may stop the program before {1} is written", abort, merge.host.region.root)
    return _needed("checked-first", note, Witness(merge.side.root, merge.web.start, abort), 4)


def unit_stride(merge: Merge, access: Access) -> Obstacle:
    return _deliberate(
        "packing", Note("{0} would lose its unit innermost stride in {1}", access.op, merge.host.region.root)
    )


def packing(merge: Merge, user: Access) -> Obstacle:
    text = (
        "{0} packs a strided tile that {1} "
        + ("updates" if user.reads and user.writes else "writes" if user.writes else "reads")
        + " many times"
    )
    return _deliberate("packing", Note(text, merge.copy.op, user.op))


def accumulator(merge: Merge, user: Access) -> Obstacle:
    text = "{0} uses {1} many times, which would be slower in memory that the compiler knows as little of as {2}"
    return _deliberate("accumulator", Note(text, user.op, merge.side.root, merge.host.region.root))


def unrolled(merge: Merge, user: Access) -> Obstacle:
    text = "{0} can compute {1} in registers, but not {2}, which the compiler cannot tell from the operands"
    return _deliberate("accumulator", Note(text, user.op, merge.side.root, merge.host.region.root))


def strided_copy(merge: Merge, op: Op) -> Obstacle:
    note = Note("the copy on {0} would become a strided one in {1}", op, merge.host.region.root)
    return _deliberate("strided-copy", note)


def promotion(merge: Merge, user: Access) -> Obstacle:
    text = "{0} is a thread's own memory and {1} is not, and {2} uses each element many times"
    return _deliberate("transfer", Note(text, merge.side.root, merge.host.region.root, user.op))


def peak_memory(merge: Merge, op: Op) -> Obstacle:
    note = Note("moving {0} would raise peak memory by more than the copy's size", op)
    return _deliberate("peak-memory", note)
