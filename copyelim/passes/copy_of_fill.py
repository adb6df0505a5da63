"""Turns a copy of a constant buffer into a fill, and drops the source once nothing reads it.

```mlir
linalg.fill ins(%zero) outs(%zeros)         // removed
memref.copy %zeros, %acc                    // becomes linalg.fill ins(%zero) outs(%acc)
```

1. Every write that can reach the source is a fill with the same value: `linalg.fill`, or a `linalg.map` or
   `linalg.generic` that yields a constant. Or the source is a constant global with one value everywhere.
2. That value can be named at the copy, and is not one of an earlier loop iteration.
3. Source and target are in the same memory space.
4. The input uses linalg, so your pipeline lowers the fill.
"""

from __future__ import annotations

from copyelim.alias.access import Access
from copyelim.alias.buffer import Origin
from copyelim.alias.liveness import reader_after, writers_before
from copyelim.alias.overlap import Cover, Proof
from copyelim.ir.nodes import Value, defined_before
from copyelim.ir.types import memref
from copyelim.ops import arith, gpu, vector
from copyelim.ops.emit import can_fill
from copyelim.passes.editor import Editor
from copyelim.passes.verdict import Answer, Attempt, Note, Plan, Witness, not_lowered, overlapping_arguments


def find(attempt: Attempt) -> Answer:
    copy = attempt.copy
    source, target = copy.read, copy.write
    if not source.root.splat and not (
        source.root.writes and (last := attempt.last_writer(source)) and last.access.fill
    ):
        return None
    types = [memref(access.view.value.type) for access in (source, target)]
    is_transfer = not gpu.is_same_memory(attempt.graph, source.view, target.view)
    part = vector.slice_of(target) if target.narrow else None
    if is_transfer or not types[1].plain or not can_fill(types[1].element):
        return None
    if target.narrow and not (part and part.type(types[1]) and attempt.program.vocabulary.has_slices):
        return None
    proof = attempt.proof()
    splat = source.root.splat if types[0].element == memref(source.root.value.type).element else None
    fills = [] if splat else _fills(proof, source)
    value = splat or (fills[0].fill if fills else None)
    if value is None:
        return None
    vocabulary = attempt.program.vocabulary
    if not (vocabulary.has_fills and vocabulary.admits_blocks(copy.op, attempt.graph.function)):
        return not_lowered("linalg.fill")
    if proof.disjoint:
        return overlapping_arguments(proof, Witness(fills[0].op, fills[0].op, copy.op))

    def apply(editor: Editor) -> None:
        emit = editor.emit(copy.op)
        fill = emit.fill(value, emit.subview(target.view.value, part) if part else target.view.value)
        editor.journal.stands_for[fill] = copy.op
        editor.remove(copy)
        for old in fills:
            if not reader_after(Proof(attempt.graph, strict=True), old.region, old.op.block, old.op.end):
                editor.erase(old.op)

    note = Note("{0} is one constant, so {1} can be filled directly", source.root, target.root)
    if fills:
        note = Note(
            "{0} only holds the fill on {1}, so {2} can be filled directly", source.root, fills[0].op, target.root
        )
    return Plan(note, apply, becomes_fill=True)


def _fills(proof: Proof, source: Access) -> list[Access]:
    """The fills that are all that `source` can read. Empty if it can read anything else."""
    found: list[Access] = []
    cover = None
    for write, scope, loop in writers_before(proof, source.region, source.op):
        if write.fill is None or not _is_alike(write, found[0] if found else write, source):
            return []
        if isinstance(write.fill, Value) and not defined_before(write.fill, loop or source.op):
            return []
        found += [write] * (write not in found)
        if not cover or cover.scope is not scope:
            cover = Cover(proof, source.region, scope)
        if not loop and cover.add(write):
            return found
    # The rest of a new buffer holds arbitrary values, and the fill's is as good as any.
    return found if source.root.origin is Origin.ALLOCATED else []


def _is_alike(write: Access, first: Access, source: Access) -> bool:
    if write.root is not source.root or memref(write.view.value.type).element != memref(source.view.value.type).element:
        return False
    is_in_phase = write.region.width == 1 or write.region.base == source.region.base
    return is_in_phase and _literal(write) == _literal(first)


def _literal(write: Access) -> object:
    return (isinstance(write.fill, Value) and arith.constant_value(write.fill)) or write.fill
