"""The plan for a copy that can simply be left out."""

from __future__ import annotations

from copyelim.alias.overlap import Proof
from copyelim.ops.emit import only_if
from copyelim.passes import guard
from copyelim.passes.editor import Editor
from copyelim.passes.verdict import Attempt, Note, Obstacle, Plan, Witness, overlapping_arguments


def leave_out(attempt: Attempt, proof: Proof, note: Note) -> Plan | Obstacle:
    """Remove the copy, or run it only for overlapping arguments if `proof` assumes that there are none."""
    copy = attempt.copy
    if not proof.disjoint:
        return Plan(note, lambda editor: editor.remove(copy))
    hoists = guard.requirements(attempt.program, proof, copy.op) if copy.read.op is copy.op else None
    if hoists is None:
        return overlapping_arguments(proof, Witness(copy.read.root, copy.op, proof.graph.function.body.terminator))

    def apply(editor: Editor) -> None:
        for op in hoists:
            editor.move(op, copy.op)
        only_if(editor, guard.overlapping(editor, proof, copy.op), copy.op)

    return Plan(note, apply, proof)
