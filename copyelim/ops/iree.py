"""IREE's dialects."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.access import Accepts
from copyelim.alias.buffer import Buffer, Origin, View
from copyelim.alias.expr import Expr, Kind
from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.ir.syntax import integers, split_list
from copyelim.ir.types import MemRef, element_bytes, is_memref, memref
from copyelim.ops import gpu
from copyelim.ops.index import index, indices
from copyelim.ops.kernel import UNIFORM, Kernel, Level
from copyelim.ops.registry import DIALECTS, INDEX, MODELS, nothing, prefixed, register
from copyelim.ops.scf import hand_over
from copyelim.ops.unknown import on_values, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_SUBSPAN = "hal.interface.binding.subspan"
_READ_ONLY = 1
_RENAMES = ["iree_codegen.index_hint", *(f"{name}.dispatch.workload.ordinal" for name in ("flow", "iree_tensor_ext"))]
_ONE_OUTPUT = prefixed("iree_linalg_ext", "scatter gather map_scatter map_gather map_store map_load im2col attention")
_INPUTS_FIRST = [*prefixed("iree_linalg_ext", "sort scan topk fft"), "iree_codegen.ukernel.generic"]
_ANY_LAYOUT = prefixed("iree_linalg_ext", "scatter gather sort scan topk fft")

MODELS.update(dict.fromkeys([*_RENAMES, "util.assume.int", "iree_linalg_ext.index"], nothing))
MODELS["iree_linalg_ext.yield"] = hand_over
INDEX.update(dict.fromkeys(_RENAMES, lambda op, _: index(op.operands[0])))
UNIFORM.update(_RENAMES, [_SUBSPAN, "util.assume.int", "hal.interface.constant.load"])


def _dispatch(builder: Builder) -> Kernel:
    kernel = gpu.device_function(builder.graph)
    if not kernel.is_dispatch:
        kernel.is_dispatch, kernel.targets_cpu = True, _targets_cpu(kernel.op)
    return kernel


def _targets_cpu(function: Op) -> bool:
    op = function
    while op.name:
        if re.search(r'"llvm-cpu"|iree_cpu\.|pipeline = CPU|pipeline = Mmt4d', op.raw):
            return True
        op = op.block.owner
    return False


@register(MODELS, "hal.interface.constant.load")
def _constant(op: Op, builder: Builder) -> None:
    _dispatch(builder)


@register(MODELS, *prefixed("hal.interface.workgroup", "id count size"))
def _workgroup(op: Op, builder: Builder) -> None:
    kernel, axis = _dispatch(builder), integers(op.attrs["dimension"])[0]
    table = kernel.ids if op.name.endswith(".id") else kernel.sizes
    gpu.name_id(kernel, op.result, table[Level.THREAD if op.name.endswith(".size") else Level.WORKGROUP][axis])


@register(INDEX, "util.assume.int")
def _assumed(op: Op, result: Value) -> Expr:
    """The operand, with the range that is promised for it if nothing else is known."""
    value = index(op.operands[result.index])
    symbol = next(iter(expr.symbols(value)), None)
    if not symbol or symbol.kind is not Kind.OPAQUE or symbol.value is not op.operands[result.index]:
        return value
    cases = split_list(split_list(op.attrs["assumptions"][1:-1])[result.index][1:-1])
    limits = [dict(re.findall(r"(umin|umax) = (\d+)", case)) for case in cases]
    high = max((int(limit.get("umax", 1 << 63)) for limit in limits), default=1 << 63)
    if high >= 1 << 63:  # Such a range has negative numbers in it.
        return value
    low = min(int(limit.get("umin", 0)) for limit in limits)
    return expr.opaque(result, low, high if high < 1 << 31 else math.inf)


# Bindings


@register(MODELS, _SUBSPAN)
def _subspan(op: Op, builder: Builder) -> None:
    """Bindings are like arguments. Several subspans of one binding are the same buffer, apart, or else unclear."""
    _dispatch(builder)
    graph, value = builder.graph, op.result
    if not is_memref(value.type):
        return
    binding = op.attrs.get("set"), op.attrs["binding"]
    key = _SUBSPAN, binding, value.type, *indices(op.operands)
    if not all(expr.is_fixed_in(size, graph.function.body) for size in indices(op.operands)):
        builder.define(value, Origin.UNKNOWN)
        return
    known = graph.named.get(key)
    siblings = [buffer for name, buffer in graph.named.items() if isinstance(name, tuple) and name[:2] == key[:2]]
    if known and (known.origin is Origin.ARGUMENT or defined_before(known.value, op)):
        value.view = View(known, value)
    else:
        graph.named[key] = _new_subspan(op, siblings, builder)
    for sibling in siblings if not _is_read_only(op) else ():
        sibling.constant = False


def _new_subspan(op: Op, siblings: list[Buffer], builder: Builder) -> Buffer:
    if met := [sibling.value for sibling in siblings if not _are_apart(sibling.value, op.result)]:
        builder.choice(op.result, met)
        return builder.view_of(op.result).root
    buffer = builder.define(op.result, Origin.ARGUMENT, lambda: indices(op.segments()[1]))
    buffer.constant = _is_read_only(op) and all(sibling.constant for sibling in siblings)
    builder.graph.disjoint.update(frozenset((buffer, sibling)) for sibling in siblings)
    return buffer


def _is_read_only(op: Op) -> bool:
    return bool(integers(op.attrs.get("descriptor_flags", "0"))[0] & _READ_ONLY)


def _are_apart(left: Value, right: Value) -> bool:
    first, second = _bytes(left), _bytes(right)
    return bool(first and second and (expr.at_most(first[1], second[0]) or expr.at_most(second[1], first[0])))


def _bytes(subspan: Value) -> tuple[Expr, Expr] | None:
    """Where in its binding a dense subspan starts and ends."""
    assert subspan.op
    type_, (offset, dynamic) = memref(subspan.type), subspan.op.segments()
    unit = element_bytes(type_.element)
    if not unit or not type_.plain or type_.strides != MemRef(type_.shape, type_.element).strides:
        return None
    start = index(offset[0]) if offset else 0
    return start, start + math.prod([unit, *filter(None, type_.shape), *indices(dynamic)])


# Other ops


@register(DIALECTS, "iree_codegen", "iree_gpu", "iree_vector_ext", "iree_tensor_ext")
def _on_values(op: Op, builder: Builder) -> None:
    """Ops on vectors and tensors, unless they load from or store to a binding."""
    binds = any("dispatch.tensor<" in operand.type for operand in op.operands)
    (unknown if binds else on_values)(op, builder)


@register(MODELS, "iree_codegen.swizzle_hint")
def _swizzle(op: Op, builder: Builder) -> None:
    """Later passes permute the accesses that go through the result, so none may move to or from it."""
    if is_memref(op.result.type):
        builder.choice(op.result, op.operands[:1])
        builder.capture(op, op.operands[0])


@register(DIALECTS, "iree_linalg_ext")
@register(MODELS, "iree_codegen.ukernel.generic")
def _inputs_and_outputs(op: Op, builder: Builder) -> None:
    """An op in destination-passing style reads its inputs, and may read and write any part of its outputs."""
    if any(is_memref(result.type) for result in op.results) or any(v.type.startswith("tensor<") for v in op.operands):
        on_values(op, builder)
        return
    inputs = 0  # Where the outputs are not known, any operand may be one.
    if op.name in _ONE_OUTPUT:
        inputs = len(op.operands) - 1
    elif op.name in _INPUTS_FIRST and "operandSegmentSizes" in op.attrs:
        inputs = len(op.segments()[0])
    accepts = Accepts.ANY_LAYOUT if op.name in _ANY_LAYOUT else Accepts.SAME_TYPE
    for number, operand in enumerate(op.operands):
        if is_memref(operand.type):
            builder.access(op, number, reads=True, writes=number >= inputs, accepts=accepts)
    for region in op.regions:
        builder.enter(region)
