"""What device code asks of a rewrite beyond the rule's own conditions: no new race, and no trust in an old one."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from copyelim.alias import threads
from copyelim.alias.access import Access
from copyelim.alias.buffer import Buffer
from copyelim.alias.graph import Graph
from copyelim.alias.overlap import Proof
from copyelim.alias.threads_races import LEVELS, Placed, Race, Races, placed
from copyelim.ir.nodes import Op, Value, walk_between
from copyelim.ops import gpu
from copyelim.ops.kernel import Kernel, Level, is_barrier
from copyelim.passes import barriers
from copyelim.passes.editor import Editor
from copyelim.passes.verdict import Attempt, Note, Obstacle, Plan, Witness, unseen
from copyelim.results import Status

if TYPE_CHECKING:
    from copyelim.passes.merge.plan import Merge

_THREAD_AWARE = {"dead-copy", "same-contents", "copy-of-fill", "round-trip", "forward-source", "forward-destination"}
_THREAD_AWARE |= {"self-copy", "pass-through", "write-after-barrier"}
_WHO = {Level.THREAD: "threads", Level.WORKGROUP: "workgroups"}
_WEIGHT = 5


def vet(attempt: Attempt, rule: str, plan: Plan) -> Plan | Obstacle | None:
    """The last word on a rule's plan for a copy in a kernel."""
    copy, graph = attempt.copy, attempt.graph
    kernel = graph.kernel_at(copy.op.block)
    if not kernel:
        return plan
    races = Races(attempt.proof(), kernel)
    shared = [end.root for end in (copy.read, copy.write) if any(races.is_shared(end.root, level) for level in LEVELS)]
    # Buffers that are carried by loops can no longer be kept in registers, or given a fixed place.
    if plan.needs_guard or (rule not in _THREAD_AWARE and (shared or kernel.is_threaded)):
        return None
    if plan.becomes_fill and kernel.is_threaded:
        if races.is_shared(copy.read.root, Level.THREAD) and not _fills_are_uniform(kernel, copy.read.root):
            return None
        if races.is_shared(copy.write.root, Level.THREAD) or gpu.states_its_distribution(copy.op) or copy.write.narrow:
            note = Note("{0} is constant, but a fill would not be spread over the threads as this is", copy.read.root)
            return Obstacle(Status.DELIBERATE, "cooperative", note, weight=_WEIGHT)
    if rule != "self-copy" and not _is_never_read(graph, copy.write.root):
        for root in shared:
            if race := races.in_input(root, copy.write if rule == "dead-copy" else None):
                return _unsynchronised(root, race)
    if not any(races.is_shared(root, Level.THREAD) for root in shared):
        return plan
    nearby = barriers.around(kernel, [copy, *plan.also])

    def apply(editor: Editor) -> None:
        attempt.program.loose_barriers.update(dict.fromkeys(nearby))
        plan.apply(editor)

    return dataclasses.replace(plan, apply=apply)


def _fills_are_uniform(kernel: Kernel, buffer: Buffer) -> bool:
    """Whether no thread fills a part of the buffer with a value of its own."""
    values = (write.fill for write in buffer.writes.items if isinstance(write.fill, Value))
    return all(kernel.value_level(value) < Level.THREAD for value in values)


def _is_never_read(graph: Graph, buffer: Buffer) -> bool:
    hidden = not buffer.is_local or buffer.escape or buffer in graph.flows
    return not hidden and not any(access.reads for access in buffer.accesses.items)


def may_hoist(graph: Graph, statement: Op) -> bool:
    """Whether other threads cannot tell when a statement runs."""
    kernel = graph.kernel_at(statement.block)
    if not kernel:
        return True
    return not any(
        is_barrier(op) or any(threads.is_shared(graph, kernel, access.root, Level.THREAD) for access in op.accesses)
        for op in statement.walk()
    )


def leaves_private_memory(merge: Merge) -> bool:
    """Whether a merge puts what a GPU thread had to itself in global memory. The types need not show that."""
    kernel = merge.graph.kernel_at(merge.web.block)
    if not kernel or not kernel.is_threaded:
        return False
    temporary, host = (threads.level_of(merge.graph, kernel, r) for r in (merge.side.root, merge.host.region.root))
    return host is Level.GRID and temporary is not Level.GRID


def check_merge(merge: Merge, proof: Proof, at: Op | None = None) -> Obstacle | None:
    """Whether a merge adds a race. With `at`, the accesses of the web all move to that op."""
    moved = [
        Placed(access, merge.landing(access), at or access.op)
        for access in merge.placed
        if access.copy not in merge.levelling
    ]
    kernel = merge.graph.kernel_at(merge.web.block)
    if not kernel:
        return _check_launches(merge, proof, moved)
    races = Races(proof, kernel)
    has_callers = not (kernel.is_entry and kernel.is_declared)
    if has_callers and not merge.host.region.root.is_local and (wait := _wait_within(merge)):
        note = Note("after {0}, threads that have returned to the caller may use {1}", wait, merge.host.region.root)
        return Obstacle(Status.NEEDED, "race", note, Witness(merge.side.root, merge.copy.op, wait), weight=_WEIGHT)
    for among in LEVELS:
        race = _shares_differently(merge, races, moved, among) or _new_race(merge, races, moved, among)
        if race:
            return _would_race(merge, kernel, race)
    return None


def _wait_within(merge: Merge) -> Op | None:
    return next(filter(gpu.may_synchronise, walk_between(merge.web.start, merge.web.stop)), None)


def _is_collective(merge: Merge, races: Races, among: Level) -> bool:
    """Whether all had one temporary, and would all get the same memory in its place."""
    regions = merge.anchor.region, merge.host.region
    return all(races.is_shared(r.root, among) and threads.is_uniform(races.kernel, r, among) for r in regions)


def _shares_differently(merge: Merge, races: Races, moved: Sequence[Placed], among: Level) -> Race | None:
    """Unless all agree on both regions, each must own its part of the temporary, and of the host if it writes."""
    if _is_collective(merge, races, among):
        return None
    write = next((one.access for one in moved if one.access.writes), None)
    scope = merge.web.block if among is Level.THREAD else races.kernel.body
    for region in (merge.anchor.region, merge.host.region) if write else (merge.anchor.region,):
        if races.is_shared(region.root, among) and races.meet(region, region, among, scope, (merge.copy.op,) * 2):
            return Race(write or merge.side, write or merge.side, among)
    return None


def _new_race(merge: Merge, races: Races, moved: Sequence[Placed], among: Level) -> Race | None:
    if not races.is_shared(merge.host.region.root, among):
        return None
    collective = _is_collective(merge, races, among)
    loop = _loop_that_orders(merge, races.kernel, moved) if among is Level.THREAD else None
    for number, one in enumerate(moved):
        near = (access for access in races.neighbours(one, among) if not loop or loop.encloses(access.op))
        staying = (access for access in near if access not in merge.placed and access.copy not in merge.levelling)
        for other in (*map(placed, staying), *moved[number:]):
            scope = races.scope(one, other, among) if one.access.writes or other.access.writes else None
            if not scope:
                continue
            # An op that all ran on the temporary meets itself on the host no more than it did there.
            itself = other.access.op is one.access.op and other.access in merge.placed
            if itself and collective and (among is Level.WORKGROUP or merge.web.block.encloses(scope)):
                continue
            if race := races.conflict(one, other, among, scope):
                return race
    return None


def _loop_that_orders(merge: Merge, kernel: Kernel, moved: Sequence[Placed]) -> Op | None:
    """A loop over threads, with no barrier in it, in which the copy already did to the host all that the web will.

    Whatever ordered the copy against the code outside that loop orders the web as well.
    """
    loops = kernel.loops_around(merge.web.block, Level.THREAD)
    if not loops or merge.host.widened or loops[0] in kernel.loops_with_barriers:
        return None
    return loops[0] if merge.side.reads or not any(one.access.writes for one in moved) else None


def _check_launches(merge: Merge, proof: Proof, moved: Sequence[Placed]) -> Obstacle | None:
    """A merge on the host may not make two buffers of one kernel the same memory, if the kernel writes either."""
    graph = merge.graph
    for one in moved:
        kernel = graph.kernel_at(one.at.block)
        if not kernel:
            continue
        for other in Races(proof, kernel).neighbours(one, Level.WORKGROUP):
            if other not in merge.placed and proof.clash(one.region, other.region, kernel.op.block):
                write, read = (one.access, other) if one.access.writes else (other, one.access)
                return _would_race(merge, kernel, Race(write, read, Level.THREAD))
    return None


def _would_race(merge: Merge, kernel: Kernel, race: Race) -> Obstacle:
    write, other, among = race
    if opaque := _opaque((write, other)):
        return unseen(opaque)
    host, temporary = merge.host.region.root, merge.side.root
    text = "{0} and {1} would use the same elements of {2} in different " + _WHO[among]
    if write.op is other.op:
        text = "different " + _WHO[among] + " would use the same elements of {2} on {0}"
    note = Note(text + ", with no barrier in between" * (among is Level.THREAD), write.op, other.op, host)
    hint = None
    if not kernel.is_dispatch and not all(isinstance(size, int) for size in kernel.sizes[among]):
        attribute = "known_block_size" if among is Level.THREAD else "known_grid_size"
        hint = Note("constant launch sizes, or `{0}` on the kernel, may show that they do not", attribute)
    return Obstacle(Status.NEEDED, "race", note, Witness(temporary, write.op, other.op), hint, _WEIGHT)


def _unsynchronised(buffer: Buffer, race: Race) -> Obstacle:
    write, other, among = race
    if opaque := _opaque((write, other)):
        return unseen(opaque)
    text = "{0} and {1} may already use the same elements of {2} in different " + _WHO[among] + ", in any order"
    note = Note(text, write.op, other.op, buffer)
    return Obstacle(Status.NEEDED, "unsynchronised", note, Witness(buffer, write.op, other.op), weight=_WEIGHT)


def _opaque(accesses: Collection[Access]) -> Access | None:
    return next((access for access in accesses if access.opaque), None)
