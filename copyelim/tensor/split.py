"""Spell a pad or a concatenation as the `insert_slice` ops that it bufferizes to."""

from __future__ import annotations

from collections.abc import Sequence

from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers
from copyelim.tensor import ops
from copyelim.tensor.build import Builder
from copyelim.tensor.ops import shaped
from copyelim.tensor.reasons import EXPLICIT, LIMIT, Blocked
from copyelim.tensor.slices import Index, Slice, padding
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work

MOST_INSERTIONS = 48


def require_short_chain(length: int) -> None:
    """One-Shot Bufferize needs about 2 s for 64 slices of one buffer, and 30 s for 128."""
    if length > MOST_INSERTIONS:
        raise Blocked(f"computing more than {MOST_INSERTIONS} slices in one tensor makes bufferization too slow", LIMIT)


def split_pad(work: Work, pad: Op) -> Op:
    """Replace the pad by a fill and an `insert_slice`, and give the latter."""
    if "nofold" in pad.attrs:
        raise Blocked("the pad is marked `nofold`, which asks for a packed copy", EXPLICIT)
    source, build = pad.operands[0], Builder(work, pad, Site(pad))
    _require_plain(pad)
    scalar = _padding_value(build, pad)
    sizes, (low, high) = build.sizes(source), padding(pad)
    padded = [
        build.sum(*terms) if static is None else static
        for static, *terms in zip(shaped(pad.result.type).shape, low, sizes, high, strict=True)
    ]
    filled = build.fill(scalar, build.empty(pad.result.type, padded))
    insert = build.insert(source, filled, Slice(low, sizes, (1,) * len(sizes)))
    work.expect(insert, 1)
    work.replace(pad, insert.result)
    return insert


def _padding_value(build: Builder, pad: Op) -> Value:
    value = pad.body.terminator.operands[0]
    if not pad.encloses(ops.definer(value)):
        return value
    if value.op and value.op.name == "arith.constant":
        return build.constant(value.op.attrs["value"], value.type)
    raise Blocked("the padding is computed element by element")


class Joining:
    """A concatenation on its way to a chain of `insert_slice` ops, which may come in any order."""

    def __init__(self, work: Work, concat: Op) -> None:
        _require_plain(concat)
        require_short_chain(len(concat.operands))
        self.work = work
        self.concat = concat
        self.axis = integers(concat.attrs["dim"])[0]
        build = Builder(work, concat, Site(concat))
        self._sizes = [build.sizes(operand) for operand in concat.operands]
        self._offsets: list[Index] = [0]
        shape = shaped(concat.result.type).shape
        for sizes in self._sizes[: None if shape[self.axis] is None else -1]:
            self._offsets.append(build.sum(self._offsets[-1], sizes[self.axis]))
        self.tensor = build.empty(concat.result.type, self._along(self._sizes[0], self._offsets[-1]))

    def insert(self, source: Value, operands: Sequence[int]) -> Op:
        """An `insert_slice` that puts `source` in the place of some adjacent operands. `tensor` stays as it was."""
        build = Builder(self.work, self.concat, Site(self.concat, tuple(operands)))
        sizes = self._sizes[operands[0]] if len(operands) == 1 else build.sizes(source)
        offsets = self._along([0] * len(sizes), self._offsets[operands[0]])
        insert = build.insert(source, self.tensor, Slice(offsets, sizes, (1,) * len(sizes)))
        self.work.expect(insert, 1)
        return insert

    def finish(self, remaining: Sequence[int]) -> Value:
        """Copy the remaining operands, and put the chain in the concatenation's place."""
        for index in remaining:
            self.tensor = self.insert(self.concat.operands[index], [index]).result
        self.work.replace(self.concat, self.tensor)
        return self.tensor

    def _along(self, indices: Sequence[Index], index: Index) -> tuple[Index, ...]:
        return *indices[: self.axis], index, *indices[self.axis + 1 :]


def _require_plain(op: Op) -> None:
    if not all(shaped(value.type).plain for value in (op.operands[0], op.result)):
        raise Blocked("the tensor has an encoding")
