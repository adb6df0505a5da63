"""Removes a copy whose target already holds the value.

```mlir
memref.copy %a, %b
%x = memref.load %b[%i]
memref.copy %b, %a                          // removed
```

1. An earlier copy between the same two regions, or ones that hold them in the same place, in either direction,
   runs on every path to this one.
2. The two regions do not overlap, and nothing writes either region in between, on a loop's back edge included.
"""

from __future__ import annotations

from copyelim.alias.access import Copy
from copyelim.alias.buffer import Buffer
from copyelim.alias.expr import Expr
from copyelim.alias.liveness import write_between, writers_before
from copyelim.alias.overlap import contains
from copyelim.alias.region import Region, is_injective, same_region, window
from copyelim.passes.removal import leave_out
from copyelim.passes.verdict import Answer, Attempt, Note

_FEW = 16


def find(attempt: Attempt) -> Answer:
    copy = attempt.copy
    for written, other in ((copy.write, copy.read), (copy.read, copy.write)):
        if not _may_be_copied_again(copy, written.root, other.root):
            continue
        last = attempt.last_writer(written)
        if last and last.access is copy.write:  # In a loop, it only writes again what is there.
            writers = writers_before(attempt.proof(), written.region, written.op)
            last = next((writer for writer in writers if writer.access is not copy.write), None)
        earlier = last.access.copy if last and not last.loop and last.access.op.block is last.scope else None
        if not earlier or not _pairs_up(earlier, written.region, other.region):
            continue
        if not is_injective(earlier.write.region):  # Then it holds only some of the values.
            continue
        proof = attempt.proof()
        # A copy between regions that partly overlap changes its own source.
        if proof.clash(earlier.read.region, earlier.write.region, earlier.op.block):
            continue
        ends = (written.region, earlier.op), (other.region, earlier.read.op)
        if not any(write_between(proof, region, since, copy.op) for region, since in ends):
            note = Note("{0} already holds the value, since the copy on {1}", copy.write.root, earlier.op)
            return leave_out(attempt, proof, note)
    return None


def _may_be_copied_again(copy: Copy, target: Buffer, source: Buffer) -> bool:
    """A quick look for another copy between the two buffers, which spares most copies the search."""
    accesses = min(target.writes.items, source.accesses.items, key=len)
    others = (access.copy for access in accesses if access.copy and access.copy is not copy)
    return len(accesses) > _FEW or any(other.write.root is target and other.read.root is source for other in others)


def _pairs_up(earlier: Copy, target: Region, source: Region) -> bool:
    """Whether `earlier` has put each element of `source` at the same index of `target`."""
    whole_target, whole_source = earlier.write.region, earlier.read.region
    if same_region(whole_target, target):
        return same_region(whole_source, source)
    if len(target.sizes) != len(whole_target.sizes) or not contains(whole_target, target):
        return False
    assert target.box
    assert whole_target.box
    starts: list[Expr] = [0 if a is None else target.box[a][0] - whole_target.box[a][0] for a in whole_target.axes]
    pairs = (whole_target, target), (whole_source, source)
    return all(same_region(window(whole, starts, target.sizes), part) for whole, part in pairs)
