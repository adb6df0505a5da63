"""Run the tensor rules and the buffer rules on one module, until neither finds more."""

from __future__ import annotations

from copyelim.ir.nodes import Op
from copyelim.passes.buffers import BufferPass
from copyelim.results import Finding, Status
from copyelim.source.spans import Spans
from copyelim.tensor.driver import TensorPass


def run_with_tensors(module: Op, spans: Spans, buffers: BufferPass) -> list[Finding]:
    """Each kind of rule may clear the way for the other, by removing an access that stood in its range."""
    tensors = TensorPass(module, spans, buffers.journal, buffers.options)
    changed, removed = tensors.run(), 0
    while True:
        if changed:
            buffers.rebuild()
        found = buffers.run()
        before, removed = removed, sum(finding.status in (Status.REMOVABLE, Status.GUARDED) for finding in found)
        if removed == before or not (changed := tensors.run()):
            break
    # A tensor rule may have erased a copy between memrefs that the buffer rules had kept.
    own = tensors.findings()
    taken = {(finding.line, finding.column) for finding in own if finding.status is Status.REMOVABLE}
    return own + [finding for finding in found if (finding.line, finding.column) not in taken]
