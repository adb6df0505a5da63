"""One module's way from text to verdicts and patched text."""

from __future__ import annotations

import contextlib
import gc
import re
import sys
from collections.abc import Iterator

import networkx as nx

from copyelim.alias.export import export
from copyelim.ir.edit import Journal
from copyelim.options import Options
from copyelim.passes.buffers import BufferPass
from copyelim.results import Section
from copyelim.source.check import check
from copyelim.source.load import load
from copyelim.source.patch import patch
from copyelim.source.reader import read
from copyelim.source.spans import Spans

_STACK_FRAMES = 10_000
_TENSOR = re.compile(r"tensor\s*<")


def process(
    text: str, name: str, options: Options, *, write: bool, first_line: int = 1, pass_name: str | None = None
) -> tuple[Section, str]:
    """Judge every copy in `text`. With `write`, also give the patched and checked text; else `text` itself."""
    with _room_to_work():
        parsed = read(text, name, options, first_line)
        module, spans, journal = load(parsed.module), Spans(parsed), Journal()
        if options.bufferize and _TENSOR.search(text):
            from copyelim.tensor.bufferize import bufferize

            module, spans = bufferize(module, spans, options)
            text = spans.text if write else text
        buffers = BufferPass(module, spans, journal, options)
        before = buffers.totals()
        if _TENSOR.search(text) and not options.bufferize:
            from copyelim.tensor.mixed import run_with_tensors

            findings = run_with_tensors(module, spans, buffers)
        else:
            findings = buffers.run()
        findings.sort(key=lambda finding: (finding.line, finding.column))
        if write and journal:
            text = patch(spans, journal)
            check(text, module, journal, name, options)
        return Section(first_line, pass_name, buffers.functions(), tuple(findings), before, buffers.totals()), text


def alias_graph(text: str, name: str, options: Options, first_line: int = 1) -> nx.MultiDiGraph[int]:
    """The buffers, views and accesses of `text` as it is written, with the status of each copy."""
    with _room_to_work():
        parsed = read(text, name, options, first_line)
        buffers = BufferPass(load(parsed.module), Spans(parsed), Journal(), options)
        graph = export(buffers.graphs(), buffers.ledger)
        statuses = {(finding.line, finding.column): finding.status for finding in buffers.run()}
    for _, node in graph.nodes(data=True):
        if node["kind"] == "op" and (node["line"], node["column"]) in statuses:
            node["status"] = statuses[node["line"], node["column"]]
    return graph


@contextlib.contextmanager
def _room_to_work() -> Iterator[None]:
    """The IR is a million objects that all stay alive, so collecting only costs time. Deep nests need stack."""
    collecting, frames = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    sys.setrecursionlimit(max(frames, _STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if collecting:
            gc.enable()
