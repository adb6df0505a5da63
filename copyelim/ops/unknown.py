"""Ops without a model of their own, and ops that the user or the bindings describe."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

from copyelim.alias.access import Needs
from copyelim.alias.buffer import Origin
from copyelim.errors import CopyelimError
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref
from copyelim.ops.registry import DIALECTS, Model, register
from copyelim.options import OpEffects

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_DATA = re.compile(r"vector<|b?f\d|i(1|8|16|32)$")


def unknown(op: Op, builder: Builder) -> None:
    """The op reads, writes and captures its memrefs, and may touch whatever has escaped."""
    builder.touch_world(op)
    _assume_the_worst(op, builder)


@register(DIALECTS, "affine", "arith", "complex", "index", "math", "shape", "tensor", "tosa", "ub", "vector")
def on_values(op: Op, builder: Builder) -> None:
    """An op that is harmless unless it is given a memref, or a tensor that stands for one."""
    for value in (*op.operands, *op.results):
        if value.type.startswith("memref<"):
            unknown(op, builder)
            return
        if value.type.startswith("tensor<"):
            touch_tensors(op, builder)
            break
    if op.regions:
        _assume_the_worst(op, builder)


def touch_tensors(op: Op, builder: Builder) -> None:
    """After bufferization, an op on tensors may work on any memref that was made a tensor."""
    if builder.program.mixes_tensors:
        builder.reach(op, builder.graph.world, reads=True, writes=True).opaque = True


def _assume_the_worst(op: Op, builder: Builder) -> None:
    for index, operand in enumerate(op.operands):
        if is_memref(operand.type):
            builder.access(op, index, reads=True, writes=True, needs=Needs.IDENTITY).opaque = True
            builder.capture(op, operand)
    for region in op.regions:
        builder.enter(region)
    # The regions may run at any later time, so all that they use escapes.
    for inner in op.walk() if op.regions else ():
        for operand in inner.operands:
            if operand.view and not op.pos < operand.block.start < op.end:
                builder.capture(op, operand)
    define_unknown_results(op, builder)


def define_unknown_results(op: Op, builder: Builder) -> None:
    for result in op.results:
        if is_memref(result.type):
            builder.define(result, Origin.UNKNOWN)


def as_stated(op: Op, builder: Builder) -> None:
    """An op of a dialect without models. What its interface states is trusted where it can hide nothing."""
    effects = None if op.regions or op.successors or "dma" in op.name else builder.program.stated_effects(op)
    memrefs = {index for index, operand in enumerate(op.operands) if is_memref(operand.type)}
    # Any other result may be a view, a pointer, or the token of an access that is still under way.
    gives_data = all(_DATA.match(result.type) for result in op.results)
    is_apart = not any(value.type.startswith(("memref<", "tensor<")) for value in (*op.operands, *op.results))
    if effects and {*effects.reads, *effects.writes} == memrefs and (is_apart or (memrefs and gives_data)):
        _declared(effects, op, builder)
    else:
        unknown(op, builder)


def declared(effects: OpEffects) -> Model:
    """The model of an op that touches just what `effects` lists."""
    return functools.partial(_declared, effects)


def _declared(effects: OpEffects, op: Op, builder: Builder) -> None:
    viewed = {operand for _, operand in effects.views}
    listed = {*effects.reads, *effects.writes, *effects.overwrites}
    if any(index >= len(op.operands) for index in listed | viewed) or any(
        r >= len(op.results) for r, _ in effects.views
    ):
        raise CopyelimError(
            f"the effects declared for `{op.name}` name an operand or result that it does not have: "
            f"it has {len(op.operands)} operands and {len(op.results)} results, which count from 0"
        )
    if op.regions or op.successors:
        _assume_the_worst(op, builder)
        return
    for index in sorted(listed):
        if is_memref(op.operands[index].type):
            covers = index in effects.overwrites
            needs = Needs.LAYOUT & ~Needs.ALIGNMENT if effects.any_alignment else Needs.LAYOUT
            needs = Needs.ELEMENTS if effects.any_layout else needs
            builder.access(
                op,
                index,
                reads=index in effects.reads or (index in effects.writes and not covers),
                writes=covers or index in effects.writes,
                covers=covers,
                needs=Needs.IDENTITY if index in viewed else needs,
            )
    for index, value in enumerate(op.operands):
        if index not in listed and is_memref(value.type):
            builder.require(op, value)
    define_unknown_results(op, builder)
    for result, operand in effects.views:
        if is_memref(op.results[result].type) and is_memref(op.operands[operand].type):
            builder.choice(op.results[result], [op.operands[o] for r, o in effects.views if r == result])
    if any(result.view and result.view.root.origin is Origin.UNKNOWN for result in op.results):
        for value in op.operands:
            if is_memref(value.type):
                builder.capture(op, value)
