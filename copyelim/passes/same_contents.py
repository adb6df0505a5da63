"""Removes a copy whose target already holds the value.

```mlir
memref.copy %a, %b
%x = memref.load %b[%i]
memref.copy %b, %a                          // removed
```

1. An earlier copy between the same two regions, in either direction, runs on every path to this one.
2. The two regions do not overlap, and nothing writes either region in between, on a loop's back edge included.
"""

from __future__ import annotations

from copyelim.alias.liveness import write_between, writers_before
from copyelim.alias.region import same_region
from copyelim.passes.removal import leave_out
from copyelim.passes.verdict import Answer, Attempt, Note


def find(attempt: Attempt) -> Answer:
    copy = attempt.copy
    for written, other in ((copy.write, copy.read), (copy.read, copy.write)):
        if len(written.root.writes.items) <= (written is copy.write):
            continue
        proof = attempt.proof()
        last = next(writers_before(proof, written.region, copy.op), None)
        earlier = last.access.copy if last and not last.loop and last.access.op.block is last.scope else None
        if not earlier or not same_region(earlier.write.region, written.region):
            continue
        # A copy between regions that partly overlap changes its own source.
        if proof.clash(earlier.read.region, earlier.write.region, earlier.op.block):
            continue
        if same_region(earlier.read.region, other.region) and not write_between(
            proof, other.region, earlier.read.op, copy.op
        ):
            note = Note("{0} already holds the value, since the copy on {1}", copy.write.root, earlier.op)
            return leave_out(copy, proof, note)
    return None
