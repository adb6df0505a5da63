"""Keep an update in place recognisable behind a guard.

A loop that reads the host and writes the guard's choice would run with both at one address. LLVM cannot see
that, so its vectorizer tests their distance, finds 0, and takes the scalar loop just where the guard should win.
The loop therefore reads through the choice as well, and the fallback first copies the host into the temporary.
"""

from __future__ import annotations

from copyelim.alias.access import Access, Needs
from copyelim.alias.alignment import is_aligned
from copyelim.alias.buffer import Buffer, View
from copyelim.alias.overlap import Proof, contains
from copyelim.alias.region import same_region
from copyelim.ir.nodes import Value
from copyelim.ir.types import MemRef
from copyelim.ops.emit import only_if
from copyelim.passes.editor import Editor
from copyelim.passes.merge.images import Image, Images
from copyelim.passes.merge.interference import Sharing


class Mirror:
    def __init__(self, sharing: Sharing, host: View, temporary: View, type_: MemRef) -> None:
        self.sharing = sharing
        self.host = host
        self.type = type_
        self.images = Images(host, host.region)
        self.fallback = Images(host, temporary.region)
        """The same views where the guard fails. Their types must hold there as well."""
        self.reads: dict[Access, Image] = {}
        """The reads of the host in statements that write the temporary."""

    def is_possible(self, temporary: Buffer) -> bool:
        """False if an update in place would be left with two names for its memory."""
        sharing, web = self.sharing, self.sharing.web
        guests = [access for access in sharing.moved if access.copy not in sharing.levelling]
        written = {web.block.statement(access.op) for access in guests if access.writes and not access.copy}
        strict = Proof(sharing.proof.graph, strict=True)
        is_changed = False
        for access in self.host.root.accesses.near(sharing.host, web.start.before, web.stop.end):
            if access.copy or not strict.clash(sharing.host, access.region, web.block):
                continue
            if access.writes and any(guest.op is access.op for guest in guests):
                return False
            if not access.writes and web.block.statement(access.op) in written:
                image = self.images.of(access.view) if access.needs in Needs.UNIT_STRIDE else None
                other = self.fallback.of(access.view) if image else None
                if image and not (other and is_aligned(other.region, access.view.value.type)):
                    return False
                if image:
                    self.reads[access] = image
        if not self.reads:
            return True
        stop = web.block.statement(list(self.reads)[-1].op).end
        for write in strict.graph.touching(sharing.host, web.start.before, stop, writes=True):
            is_ours = (
                write in sharing.moved
                or write.copy in sharing.levelling
                or web.block.statement(write.op) in sharing.hoisted
            )
            is_changed = is_changed or (not is_ours and strict.clash(sharing.host, write.region, web.block))
        opening = temporary.accesses.between(web.start.before, web.block.statement(web.accesses[0].op).end)
        holds_old_value = any(access not in sharing.moved for access in opening)
        is_whole_view = same_region(sharing.host, self.host.region)
        if not is_whole_view or is_changed or holds_old_value:
            return False
        if self.images.assign_types(self.type) or self.fallback.assign_types(self.type):
            return False
        return all(image.type == self.fallback.all[view].type for view, image in self.images.all.items())

    def apply(self, editor: Editor, overlapping: Value, temporary: Value, choice: Image) -> None:
        if not self.reads:
            return
        start = self.sharing.web.start
        assert choice.value
        assert self.images.base.type
        copied_in = (copy.read.region for copy in self.sharing.levelling if copy.op is start)
        if not any(contains(region, self.sharing.host) for region in copied_in):
            only_if(editor, overlapping, editor.emit(start).copy(self.host.value, temporary))
        self.images.base.value = editor.emit(start).cast(choice.value, self.images.base.type)
        for access, image in self.reads.items():
            editor.retarget(access, self.images.materialise(image, editor, start))
