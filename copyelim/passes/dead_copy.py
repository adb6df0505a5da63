"""Removes a copy whose result nobody can use.

```mlir
memref.copy %a, %tmp                        // removed
linalg.fill ins(%zero) outs(%tmp)
```

Either of these is enough:

- No op reads the target before it is freed or wholly overwritten, and the caller does not get it. Tiles that
  together cover the target count as overwriting it.
- Nothing has written the source, and the target is scratch memory. Uninitialised memory that is copied to the
  caller is usually a bug in the compiler that made the input, so that copy stays, with a warning.
"""

from __future__ import annotations

import dataclasses

from copyelim.alias.buffer import Buffer, Origin
from copyelim.alias.graph import Graph
from copyelim.alias.liveness import reader_after
from copyelim.passes.removal import leave_out
from copyelim.passes.verdict import Answer, Attempt, Note, Obstacle, Witness, opaque_op, unseen
from copyelim.results import Status


def find(attempt: Attempt) -> Answer:
    copy, graph = attempt.copy, attempt.graph
    target, proof = copy.write.root, attempt.proof()
    reader = reader_after(proof, copy.write.region, copy.op.block, copy.op.end)
    if not reader:
        return leave_out(attempt, proof, Note("nothing reads {0} before it is overwritten or freed", target))
    if copy.read.root.origin is Origin.ALLOCATED and not attempt.last_writer(copy.read):
        if unclear := next(filter(_is_out_of_sight, graph.leaves(target)), None):
            return dataclasses.replace(
                opaque_op(unclear.escape or unclear.value.op or graph.function, unclear), final=True
            )
        if not _reaches_caller(graph, target):
            return leave_out(attempt, attempt.proof(), Note("nothing has written {0}", copy.read.root))
        note = Note("nothing has written {0}, and the caller sees {1}", copy.read.root, target)
        warning = Note("uninitialised memory is copied to the caller, which is usually a compiler bug")
        witness = Witness(copy.read.root, copy.op, reader.op)
        return Obstacle(Status.NEEDED, "uninitialised", note, witness, warning=warning, final=True)
    if reader.access and reader.access.opaque and target.is_local:
        return unseen(reader.access)
    note = Note("{2} needs the value in {1}, and {0} cannot take its place", copy.read.root, target, reader.op)
    return Obstacle(Status.NEEDED, "fixed-buffers", note, Witness(copy.read.root, copy.op, reader.op), weight=0)


def _is_out_of_sight(buffer: Buffer) -> bool:
    """Whether it cannot be told if the caller sees the buffer."""
    if not buffer.is_local or not buffer.escape:
        return buffer.origin is Origin.UNKNOWN
    stores = (access for access in buffer.escape.accesses if access.writes and not access.opaque)
    return not any(access.root.origin in (Origin.ARGUMENT, Origin.GLOBAL) for access in stores)


def _reaches_caller(graph: Graph, buffer: Buffer) -> bool:
    leaves = graph.leaves(buffer)
    if not all(leaf.is_local and not leaf.escape for leaf in leaves):
        return True
    returned = (access.root for op in graph.returns for access in op.accesses)
    return any(leaf in leaves for root in returned for leaf in graph.leaves(root))
