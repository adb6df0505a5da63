"""Prove one merge, in the order of its rules' conditions, and apply it."""

from __future__ import annotations

from dataclasses import dataclass

from copyelim.alias.access import Access, Copy, Needs
from copyelim.alias.alignment import stated_alignment
from copyelim.alias.buffer import View
from copyelim.alias.liveness import Reader, reader_after, write_between
from copyelim.alias.overlap import Proof, contains
from copyelim.alias.region import Region, is_contiguous, is_injective, same_mapping
from copyelim.ir import layout
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import MemRef, memref
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Slice, only_if
from copyelim.ops.registry import MOVABLE
from copyelim.passes import cost, guard, motion, races
from copyelim.passes.editor import Editor
from copyelim.passes.merge import needs, reasons, signature
from copyelim.passes.merge.images import Image, Images
from copyelim.passes.merge.interference import Conflict, Sharing
from copyelim.passes.merge.mirror import Mirror
from copyelim.passes.merge.payoff import check_cost
from copyelim.passes.merge.web import Web, earlier_uses, later_uses
from copyelim.passes.verdict import Answer, Attempt, Obstacle, Plan, Witness, not_lowered, overlapping_arguments, unseen

_MAX_HOISTED_STATEMENTS = 8


@dataclass(frozen=True, slots=True)
class Host:
    """The memory that takes the temporary's place: a view, or a part of one."""

    view: View
    part: Slice | None
    region: Region
    widened: bool = False
    """Whether it reaches beyond what the copy touches."""

    @property
    def type(self) -> MemRef | None:
        whole = memref(self.view.value.type)
        return self.part.type(whole) if self.part else whole

    @property
    def values(self) -> list[Value]:
        offsets = self.part.offsets if self.part else ()
        return [self.view.value, *(offset for offset in offsets if isinstance(offset, Value))]


class Merge:
    """`side` is the copy's access to the temporary, and `anchor` the view of it that the host replaces."""

    web: Web
    sharing: Sharing

    def __init__(self, attempt: Attempt, side: Access, anchor: View, host: Host) -> None:
        self.attempt = attempt
        self.copy = attempt.copy
        self.graph = attempt.graph
        self.side = side
        self.anchor = anchor
        self.host = host
        self.images = Images(anchor, host.region)
        self.placed: dict[Access, Image] = {}
        self.levelling: dict[Copy, None] = {}
        self.hoists: dict[Op, None] = {}
        self.too_narrow: list[tuple[Access, Image]] = []
        """Calls whose callee would have to accept another layout."""
        self.mirror: Mirror | None = None
        self.alignment = 1
        """What the uses need of the host's buffer."""

    def plan(self) -> Answer:
        obstacle = (
            self._find_web()
            or self._check_sharing()
            or (races.check_merge(self, self.sharing.proof) if self.graph.kernels else None)
            or self._make_host_available()
            or self._check_types()
            or check_cost(self)
            or self._keep_updates_in_place()
        )
        if obstacle:
            return obstacle
        if self.too_narrow:
            return signature.widen(self.attempt, self.too_narrow, self.sharing.proof)
        others = [copy for copy in self.levelling if copy is not self.copy]
        return Plan(reasons.success(self), self._apply, self.sharing.proof, others)

    def _find_web(self) -> Obstacle | None:
        """Collect the live range, and stop at the first access that cannot go to the host."""
        proof, region, op = self.attempt.proof(strict=True), self.anchor.region, self.side.op
        if not is_injective(region):
            return reasons.overlaps_itself(self, self.anchor)
        accesses = [self.side]
        last = self.attempt.last_writer(self.side) if self.side.reads else None
        if last and last.scope is not op.block:  # Other rules have asked this already.
            return reasons.made_elsewhere(self, last.access.op)
        for access in earlier_uses(proof, region, op) if self.side.reads else ():
            if isinstance(access, Op):
                return reasons.made_elsewhere(self, access)
            if obstacle := self._place(access):
                return obstacle
            if not accesses[1:] and (obstacle := self._rewritten_while_in_use()):
                return obstacle
            accesses.append(access)
        accesses.reverse()
        for use in later_uses(proof, region, op):
            if isinstance(use, Reader):
                return reasons.outlives_block(self, use)
            if obstacle := self._place(use):
                return obstacle
            accesses.append(use)
        self.web = Web(op.block, accesses)
        return self._place(self.side) or self._check_returned_operands()

    def _check_returned_operands(self) -> Obstacle | None:
        """A call that returns its operand takes the result along to the host, so no use of that may stay behind."""
        for access in (access for access in self.placed if access.op.results):
            pending = [value for value in access.op.results if value.view and value.view.parent is access.view]
            while pending:
                value = pending.pop()
                for user in value.users:
                    views = [result for result in user.results if result.view and result.view.parent]
                    uses = [use for use in user.accesses if use.view is value.view]
                    if not all(use in self.placed for use in uses) or not (uses or (views and user.kind in MOVABLE)):
                        return reasons.cannot_move(self, access)
                    pending += views
        return None

    def _rewritten_while_in_use(self) -> Obstacle | None:
        """Spot the commonest conflict early: a value that is copied to many places has a long live range."""
        copy, block, proof = self.copy, self.copy.op.block, self.attempt.proof()
        write = next(copy.write.root.writes.near(copy.write.region, copy.op.end, block.stop), None)
        if not write or write.frees or write.copy or not contains(copy.write.region, write.region):
            return None
        statement = block.statement(write.op)
        if any(self.side.root.writes.between(copy.op.end, statement.end)):
            return None
        reader = reader_after(proof, self.side.region, block, statement.end) if self.side.region.is_whole else None
        return (
            reasons.clobbered(self, write, reader.op) if reader and reader.access and not reader.access.opaque else None
        )

    def _place(self, access: Access) -> Obstacle | None:
        movable = access.root is self.side.root and (Needs.IDENTITY not in access.needs or access.copy)
        if access.strays and not (self.anchor.region.is_whole and access.root.is_complete):
            movable = False
        image = self.images.of(access.view) if movable else None
        if not image:
            return unseen(access) if access.opaque else reasons.cannot_move(self, access)
        self.placed[access] = image
        if access.copy and self._levels(access, image):
            self.levelling[access.copy] = None
        elif Needs.IDENTITY in access.needs or access is self.side:
            return reasons.cannot_move(self, access)
        return None

    def _levels(self, access: Access, image: Image) -> bool:
        """Whether a copy would move elements onto themselves, and is free to go."""
        copy = access.copy
        assert copy
        other = copy.write if access is copy.read else copy.read
        if other.root is not self.host.region.root or not same_mapping(access.footprint(image.region), other.region):
            return False
        if copy.op in self.attempt.program.kept:
            return False
        if copy.op.results and not layout.can_be_dense(memref(copy.op.result.type)):
            return False
        return copy.read.op is copy.op or not any(
            write_between(Proof(self.graph, strict=True), end.region, copy.read.op, copy.op)
            for end in (copy.read, copy.write)
        )

    def landing(self, access: Access) -> Region:
        """The footprint that an access would have. One that strays stays within what was all of the temporary."""
        return self.host.region if access.strays else access.footprint(self.placed[access].region)

    def _check_sharing(self) -> Obstacle | None:
        moved = {access: self.landing(access) for access in self.placed}
        conflict: Conflict | None = None
        for _ in range(_MAX_HOISTED_STATEMENTS):
            self.sharing = Sharing(self.attempt.proof(), self.web, self.host.region, moved, self.levelling, self.hoists)
            conflict = self.sharing.conflict()
            if not conflict or not self._hoist_blocker(conflict):
                break
        if self.sharing.too_many_arguments:
            return reasons.too_many_arguments(self)
        if conflict:
            return reasons.conflict(self, conflict)
        if self.host.widened and (self.sharing.leaves_changes or self.sharing.proof.disjoint):
            return reasons.cannot_move(self, self.side)
        if self.sharing.writes and not is_injective(self.host.region):
            return reasons.overlaps_itself(self, self.host.view)
        reads = (access for access in moved if access.reads and access.copy not in self.levelling)
        if any(leaf.write_only for leaf in self.graph.leaves(self.host.region.root)) and (read := next(reads, None)):
            return reasons.write_only(self, read)
        return None

    def _hoist_blocker(self, conflict: Conflict) -> bool:
        """Move a fill or copy of the host, which is in the way, above the web."""
        blocker = conflict.read if conflict.write in self.placed else conflict.write
        if conflict.loop or not blocker or not self.web.start.end < blocker.op.pos < self.web.stop.pos:
            return False
        statement = self.web.block.statement(blocker.op)
        if any(access in self.placed for op in statement.walk() for access in op.accesses):
            return False
        if not races.may_hoist(self.graph, statement):
            return False
        hoists = motion.statement(self.graph, statement, self.web.start, self.hoists)
        self.hoists.update(dict.fromkeys(hoists or ()))
        return hoists is not None

    def _make_host_available(self) -> Obstacle | None:
        start, proof = self.web.start, self.sharing.proof
        wanted = [*self.host.values, *self.images.sized_by(), *([self.anchor.value] if proof.disjoint else [])]
        hoists = motion.definitions(wanted, start, self.copy.op if self.copy.op.results else None)
        if hoists is None:
            return reasons.defined_late(self)
        self.hoists.update(dict.fromkeys(hoists))
        last = self.web.stop if self.sharing.writes else max(self.hoists, key=lambda op: op.pos, default=start)
        abort = motion.abort_between(self.graph, start, last)
        if abort and self.side.reads and not motion.is_surely_valid(self.host.region, self.hoists):
            return reasons.guarded_by_check(self, abort)
        if abort and self.sharing.writes and not self.host.region.root.is_local:
            return reasons.guarded_by_check(self, abort)
        if proof.disjoint:
            program, function = self.attempt.program, self.graph.function
            whole_ops = all(c.read.op is c.op and guard.can_branch(program, c.op, function) for c in self.levelling)
            for_guard = guard.requirements(program, proof, start) if whole_ops else None
            if for_guard is None:
                return overlapping_arguments(proof, Witness(self.side.root, start, self.web.stop))
            self.hoists.update(dict.fromkeys(for_guard))
        return None

    def _base_type(self) -> MemRef:
        own = self.host.type
        assert own
        return layout.join(memref(self.anchor.value.type), own) if self.sharing.proof.disjoint else own

    def _check_types(self) -> Obstacle | None:
        if not self.host.type:
            return reasons.needs_layout(self, self.copy.op)
        vocabulary = self.attempt.program.vocabulary
        if self.host.part and not vocabulary.has_slices:
            return not_lowered("memref.subview")
        if untyped := self.images.assign_types(self._base_type()):
            return reasons.needs_layout(self, untyped.old.value.op or self.copy.op)
        views = [image.made for image in self.images.all.values() if image.step and image.made]
        if not all(map(vocabulary.lowers_view, [*views, self.host.type] if self.host.part else views)):
            return not_lowered("affine.apply")
        for access, image in self.placed.items():
            if access.copy in self.levelling:
                continue
            if not needs.keeps_layout(access, image, self.host.view) or (access.strays and not self._is_one_block()):
                return reasons.needs_layout(self, access.op)
            if not (alignment := needs.host_alignment(access, image)):
                return reasons.needs_alignment(self, access.op)
            self.alignment = max(self.alignment, alignment)
            if Needs.TYPE in access.needs and not needs.can_cast(image, memref(access.view.value.type)):
                if not signature.can_widen(self.attempt.program, access, image):
                    return reasons.needs_layout(self, access.op)
                self.too_narrow.append((access, image))
            if cost.loses_unit_stride(access, image.region, image.type):
                return reasons.unit_stride(self, access)
        return None

    def _is_one_block(self) -> bool:
        return is_contiguous(self.anchor.region) and is_contiguous(self.host.region)

    def _keep_updates_in_place(self) -> Obstacle | None:
        if not self.sharing.proof.disjoint:
            return None
        self.mirror = Mirror(self.sharing, self.host.view, self.anchor, self._base_type())
        if self.mirror.is_possible(self.side.root):
            # The fallback's new copy may only call the runtime if an old one does.
            is_strided = self.mirror.reads and not layout.is_one_block(memref(self.host.view.value.type))
            if not is_strided or any(map(cost.is_strided_copy, self.levelling)):
                return None
        return overlapping_arguments(self.sharing.proof, Witness(self.side.root, self.web.start, self.web.stop))

    def _apply(self, editor: Editor) -> None:
        start, proof = self.web.start, self.sharing.proof
        for op in sorted(self.hoists, key=lambda op: op.pos):
            editor.move(op, start)
        for op in self.sharing.sunk:
            editor.move(op, self.web.stop.next or op)
        overlapping = guard.overlapping(editor, proof, start) if proof.disjoint else None
        self._emit_base(editor, start, overlapping)
        if overlapping and self.mirror:
            self.mirror.apply(editor, overlapping, self.anchor.value, self.images.base)
        for access in self.web.accesses:
            if access.copy not in self.levelling:
                value = self.images.materialise(self.placed[access], editor, start)
                if Needs.TYPE in access.needs:
                    value = editor.emit(access.op).cast(value, memref(access.view.value.type))
                editor.retarget(access, value)
        for copy in self.levelling:
            if overlapping:
                only_if(editor, overlapping, copy.op)
            else:
                editor.remove(copy)
        for leaf in self.graph.leaves(self.host.region.root):
            memref_ops.align_like(editor, leaf.value.op, self.side.root.value.op)
        if stated_alignment(self.host.region.root) < self.alignment:
            memref_ops.align(editor, self.host.region.root.value.op, self.alignment)

    def _emit_base(self, editor: Editor, start: Op, overlapping: Value | None) -> None:
        emit, base, value = editor.emit(start), self.images.base, self.host.view.value
        if self.host.part:
            value = emit.subview(value, self.host.part)
        if overlapping:
            common = self._base_type()
            value = emit.select(overlapping, emit.cast(self.anchor.value, common), emit.cast(value, common))
            self.attempt.program.selects += filter(None, [value.op])
        assert base.type
        base.value = emit.cast(value, base.type)
