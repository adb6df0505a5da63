"""One module's way from text to verdicts and patched text."""

from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import networkx as nx

from copyelim.alias.export import export
from copyelim.ir.edit import Journal
from copyelim.ir.nodes import Op
from copyelim.options import Options
from copyelim.passes.buffers import BufferPass, has_tensors
from copyelim.results import Finding, Section, Totals
from copyelim.source.check import check
from copyelim.source.load import load
from copyelim.source.patch import patch
from copyelim.source.reader import Parsed, read
from copyelim.source.spans import Spans

_STACK_FRAMES = 10_000
_OBJECTS_WORTH_COLLECTING = 300_000


def process(
    text: str, name: str, options: Options, *, write: bool, first_line: int = 1, pass_name: str | None = None
) -> tuple[Section, str]:
    """Judge every copy in `text`. With `write`, also give the patched and checked text; else `text` itself."""
    # In a function of its own, so that the IR is garbage by the time the collector sees it, and is visited once.
    with _room_to_work():
        return _process(text, name, options, write, first_line, pass_name)


def _process(
    text: str, name: str, options: Options, write: bool, first_line: int, pass_name: str | None
) -> tuple[Section, str]:
    parsed = read(text, name, options, first_line)
    run = _judge(parsed, options)
    if write:
        text = patch(run.spans, run.journal) if run.journal else run.spans.text
    if write and run.journal:
        is_users_text = run.spans.parsed is parsed
        check(text, run.module, run.journal, name, options if is_users_text else replace(options, opt_tool=None))
    return Section(first_line, pass_name, run.functions, tuple(run.findings), run.before, run.after), text


class _Run(NamedTuple):
    module: Op
    spans: Spans
    journal: Journal
    functions: tuple[str, ...]
    findings: list[Finding]
    before: Totals
    after: Totals


def _load(parsed: Parsed, options: Options) -> tuple[Op, Spans]:
    module, spans = load(parsed.module), Spans(parsed)
    if options.bufferize and _has_tensors(module, parsed):
        from copyelim.tensor.bufferize import bufferize

        return bufferize(module, spans, options)
    return module, spans


def _has_tensors(module: Op, parsed: Parsed) -> bool:
    return "tensor" in parsed.draft.text and has_tensors(module)  # The text only spares most modules the walk.


def _judge(parsed: Parsed, options: Options) -> _Run:
    """Apply the rules. Some only clear the way for others; where that came to nothing, start again without."""
    fruitless: set[object] = set()
    while True:
        (module, spans), journal = _load(parsed, options), Journal()
        buffers = BufferPass(module, spans, journal, options, fruitless)
        before = buffers.totals()
        if not options.bufferize and _has_tensors(module, parsed):
            from copyelim.tensor.mixed import run_with_tensors

            findings = run_with_tensors(module, spans, buffers)
        else:
            findings = buffers.run()
        if not (in_vain := buffers.fruitless()):
            findings.sort(key=lambda finding: (finding.line, finding.column))
            after = buffers.totals()
            buffers.finish()
            return _Run(module, spans, journal, buffers.functions(), findings, before, after)
        fruitless |= in_vain


def alias_graph(text: str, name: str, options: Options, first_line: int = 1) -> nx.MultiDiGraph[int]:
    """The buffers, views and accesses of `text` as it is written, with the status of each copy."""
    with _room_to_work():
        parsed = read(text, name, options, first_line)
        buffers = BufferPass(*_load(parsed, options), Journal(), options)
        graph = export(buffers.graphs(), buffers.ledger)
        statuses = {(finding.line, finding.column): finding.status for finding in _judge(parsed, options).findings}
    for _, node in graph.nodes(data=True):
        if node.pop("is_copy", False) and (node["line"], node["column"]) in statuses:
            node["status"] = statuses[node["line"], node["column"]]
    return graph


@contextlib.contextmanager
def _room_to_work() -> Iterator[None]:
    """The IR is a million objects that all stay alive, so collecting only costs time. Deep nests need stack."""
    collecting, frames = gc.isenabled(), sys.getrecursionlimit()
    if gc.get_count()[0] > _OBJECTS_WORTH_COLLECTING:  # An earlier module's, if the caller never collects.
        gc.collect()
    gc.disable()
    sys.setrecursionlimit(max(frames, _STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if collecting:
            gc.enable()
