"""Drop dimensions of size 1 by slicing. Up to LLVM 22, collapsing them copies a strided buffer."""

from __future__ import annotations

import re

from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import groups
from copyelim.ir.types import memref
from copyelim.tensor import ops, safety
from copyelim.tensor.build import Builder
from copyelim.tensor.ops import shaped
from copyelim.tensor.reasons import LAYOUT, Blocked
from copyelim.tensor.slices import Slice, drops_unit_dimensions, slice_of
from copyelim.tensor.source import Site
from copyelim.tensor.subviews import lowers_in_any_layout
from copyelim.tensor.work import Work

_TENSOR_TYPE = re.compile(r"^![\w.]+<\w+:(.*)>$")


def unexpanded(work: Work, insert: Op) -> Op:
    """The insertion, or one in its place that itself adds the dimensions which an `expand_shape` added for it."""
    source, expand = insert.operands[0], insert.operands[0].op
    if insert.name != ops.INSERT or not expand or expand.name != ops.EXPAND:
        return insert
    if not drops_unit_dimensions(source, expand.operands[0]):
        return insert
    if not lowers_in_any_layout(insert.operands[1].type, slice_of(insert), expand.operands[0].type):
        return insert
    direct = Builder(work, insert, Site(insert)).insert(expand.operands[0], insert.operands[1], slice_of(insert))
    work.expect(direct, work.copies(insert))
    work.replace(insert, direct.result)
    return direct


def require_collapsible(work: Work, view: Value, sink: Op) -> None:
    """See to it that no tensor in the buffer of `view` is collapsed by a copy. Newer bindings would not tell."""
    collapses = [user for value, user, _ in safety.aliases([view], sink) if _merges_unit_dimension(user, value)]
    for collapse in collapses if collapses and not _is_dense(work, view) else ():
        source, result = collapse.operands[0], collapse.result
        is_aside = safety.is_only_read(result) and all(user is not sink for _, user, _ in safety.aliases([result]))
        if not (is_aside and drops_unit_dimensions(source, result) and work.unit.holds(collapse)):
            raise Blocked(f"{work.source.where(collapse)} needs the source to be contiguous", LAYOUT, collapse)
        build = Builder(work, collapse)
        sizes = build.sizes(source)
        work.replace(collapse, build.extract(source, Slice((0,) * len(sizes), sizes, (1,) * len(sizes)), result.type))


def _merges_unit_dimension(op: Op, source: Value) -> bool:
    shape, merged = shaped(source.type).shape, groups(op.attrs["reassociation"]) if op.name == ops.COLLAPSE else ()
    return any(len(group) > 1 and any(shape[axis] == 1 for axis in group) for group in merged)


def _is_dense(work: Work, tensor: Value) -> bool:
    """Whether the tensor's buffer would have the strides of a fresh one."""
    while True:
        op = tensor.op
        if op and op.name in (ops.EXTRACT, *ops.DISPATCH_LOADS):
            whole, part = ops.shaped(_TENSOR_TYPE.sub(r"\1", op.operands[0].type)).shape, slice_of(op)
            if not part.is_dense or None in whole[1:] or ops.shaped(tensor.type).shape[1:] != whole[1:]:
                return False
        if op and op.name in ops.LOADS:
            return op.name in ops.DISPATCH_LOADS or memref(op.operands[0].type).layout is None
        if not (earlier := op.operands[0] if op and op.name in ops.VIEWS else ops.updated(tensor)):
            return work.module.memory(ops.definer(tensor)).home(tensor) is None
        tensor = earlier
