"""`--bufferize`: turn the user's module into a bufferized text, which is then judged like any other."""

from __future__ import annotations

import bisect
import dataclasses
from collections.abc import Iterator
from typing import Any

from copyelim.errors import CopyelimError
from copyelim.ir.nodes import Op
from copyelim.options import Options
from copyelim.source.load import load
from copyelim.source.reader import Parsed, read
from copyelim.source.spans import Spans
from copyelim.tensor import ops
from copyelim.tensor.pipelines import Rejected, require_bufferizable, run, users_pipeline


class BufferizedSpans(Spans):
    """Positions in the bufferized text, which are reported as those of the user's ops that each op came from."""

    def __init__(self, parsed: Parsed, written: Spans, origins: dict[Op, int], kept: set[int]) -> None:
        super().__init__(parsed)
        self._written = written
        self._origins = origins
        self._kept = kept
        pairs = sorted((self.head(op)[1], origin) for op, origin in origins.items() if origin >= 0)
        self._offsets, self._written_offsets = [offset for offset, _ in pairs], [origin for _, origin in pairs]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        index = bisect.bisect_right(self._offsets, offset) - 1
        return self._written.line_and_column(self._written_offsets[index] if index >= 0 else 0)

    def is_marked_to_keep(self, op: Op) -> bool:
        return self._origins.get(op) in self._kept


def bufferize(module: Op, spans: Spans, options: Options) -> tuple[Op, Spans]:
    """The bufferized module and its text."""
    parsed = spans.parsed
    pipeline = users_pipeline(options.bufferize_options, parsed.bindings, parsed.module.context)
    kept = {spans.head(op)[1] for op in module.walk() if op.operands and spans.is_marked_to_keep(op)}
    clone = parsed.module.operation.clone().operation
    for table, native in list(_modules(module, clone)):
        code = [op for member in table.body if not _holds_modules(member) for op in member.walk()]
        if any(map(ops.has_tensors, code)):
            try:
                require_bufferizable(code, parsed.bindings, lambda op: op.location)
                run(pipeline.adding("allow-unknown-ops").text(any(map(ops.is_dispatch, code))), native, parsed.bindings)
            except Rejected as rejected:
                line, column = spans.line_and_column(spans.offset(rejected.location.removeprefix("loc(")))
                raise CopyelimError(f"{parsed.name}:{line}:{column}: cannot bufferize: {rejected.message}") from None
    result = read(
        parsed.spell(clone.get_asm()), f"{parsed.name} as bufferized", dataclasses.replace(options, opt_tool=None)
    )
    bufferized = load(result.module)
    pairs = zip(bufferized.walk(), load(clone).walk(), strict=True)
    origins = {op: spans.offset(located.location.lstrip("fused[")) for op, located in pairs}
    return bufferized, BufferizedSpans(result, spans, origins, kept)


def _holds_modules(op: Op) -> bool:
    return not ops.is_function(op) and any(inner.name == "builtin.module" for inner in op.walk())


def _modules(op: Op, native: Any) -> Iterator[tuple[Op, Any]]:
    """Each `builtin.module`, innermost first, with its twin in the bindings."""
    natives = (inner for region in native.regions for block in region.blocks for inner in block.operations)
    for inner, twin in zip((inner for block in op.blocks() for inner in block), natives, strict=True):
        if _holds_modules(inner):
            yield from _modules(inner, twin.operation)
    if op.name == "builtin.module" and op.regions[0]:
        yield op, native
