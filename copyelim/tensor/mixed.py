"""Run the tensor rules and the buffer rules on one module, until neither finds more."""

from __future__ import annotations

from copyelim.ir.nodes import Op
from copyelim.passes.buffers import BufferPass
from copyelim.results import Finding, Status
from copyelim.source.spans import Spans
from copyelim.tensor.driver import TensorPass


def run_with_tensors(module: Op, spans: Spans, buffers: BufferPass) -> list[Finding]:
    """Each kind of rule may clear the way for the other, by removing an access that stood in its range."""
    tensors = TensorPass(module, spans, buffers)
    changed, removed = tensors.run(), 0
    while True:
        if changed:
            buffers.rebuild()
        found = buffers.run()
        before, removed = removed, sum(finding.status in (Status.REMOVABLE, Status.GUARDED) for finding in found)
        if removed == before or not (changed := tensors.run()):
            break
    return _merged(tensors.findings(), found)


def _merged(of_tensors: list[Finding], of_buffers: list[Finding]) -> list[Finding]:
    """Both kinds of rule may judge a copy between memrefs. The buffer rules do not look through a `to_tensor`."""
    settled = {_place(finding) for finding in of_buffers if finding.status is not Status.UNKNOWN}
    kept = [finding for finding in of_tensors if finding.status is Status.REMOVABLE or _place(finding) not in settled]
    taken = set(map(_place, kept))
    return kept + [finding for finding in of_buffers if _place(finding) not in taken]


def _place(finding: Finding) -> tuple[int, int]:
    return finding.line, finding.column
