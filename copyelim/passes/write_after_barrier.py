"""Lets threads store their values straight into the target of a cooperative copy, once they have passed its barrier.

```mlir
vector.transfer_write %v, %staging[%i]      // moves down, and becomes vector.transfer_write %v, %acc[%i]
gpu.barrier
memref.copy %staging, %acc                  // removed
gpu.barrier
```

Above the barrier, other threads may still be using the target, so `forward-destination` would add a race.

1. The source is a buffer of this kernel that has not escaped. Only stores and vector writes in the copy's own block
   make its value, and only the copy uses it.
2. At the copy's place, no store conflicts with an access by another thread or workgroup.
3. The copy is no transfer, and no store loses its unit stride.
"""

from __future__ import annotations

from copyelim.alias.access import Access
from copyelim.alias.region import is_injective
from copyelim.ops.kernel import Level
from copyelim.passes import merge, races
from copyelim.passes.editor import Editor
from copyelim.passes.merge import reasons
from copyelim.passes.merge.images import Image
from copyelim.passes.merge.interference import Sharing
from copyelim.passes.merge.payoff import check_cost
from copyelim.passes.merge.plan import Host, Merge
from copyelim.passes.verdict import Answer, Attempt, Note, Plan


def find(attempt: Attempt) -> Answer:
    copy = attempt.copy
    kernel = attempt.graph.kernel_at(copy.op.block)
    if not kernel or copy.read.op is not copy.op or not kernel.stops(copy.op.block, Level.WORKGROUP):
        return None
    if not merge.is_temporary(attempt, copy.read, copy.write) or copy.read.root.escape:
        return None
    return _LateMerge(attempt, copy.read, copy.read.view, Host(copy.write.view, None, copy.write.region)).plan()


class _LateMerge(Merge):
    """The stores run where the copy did, so the target's old value lives just as long as before."""

    def plan(self) -> Answer:
        if self._find_web() or not self._is_only_stored():
            return None
        proof = self.attempt.proof()
        self.sharing = Sharing(proof, self.web, self.host.region, {}, self.levelling, ())
        if not is_injective(self.host.region):
            return reasons.overlaps_itself(self, self.host.view)
        if obstacle := races.check_merge(self, proof, self.copy.op):
            return obstacle
        if proof.disjoint or self._check_types() or self.too_narrow or check_cost(self):
            return None
        text = "{0} only carries values across a barrier; {1} can write {2} directly once it has passed it"
        return Plan(Note(text, self.side.root, self.web.start, self.host.region.root), self._sink_and_apply, proof)

    def _is_only_stored(self) -> bool:
        *stores, last = self.web.accesses
        if last is not self.side or not stores or not all(map(self._is_store, stores)):
            return False
        kernel = self.graph.kernel_at(self.web.block)
        return bool(kernel and kernel.waits_between(stores[0].op, last.op, Level.WORKGROUP))

    def _is_store(self, access: Access) -> bool:
        op = access.op
        is_bare = len(op.accesses) == 1 and not op.regions and not op.results and op.block is self.web.block
        return is_bare and access.narrow is not None and not access.reads

    def _levels(self, access: Access, image: Image) -> bool:
        return access is self.side

    def _sink_and_apply(self, editor: Editor) -> None:
        for access in self.web.accesses[:-1]:
            editor.move(access.op, self.copy.op)
        self._apply(editor)
