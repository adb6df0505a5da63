"""IREE's dialects."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.access import Needs
from copyelim.alias.buffer import Buffer, Origin, View
from copyelim.alias.expr import Expr, Kind
from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.ir.syntax import integers, split_list
from copyelim.ir.types import MemRef, element_bytes, is_memref, memref
from copyelim.ops import gpu
from copyelim.ops.index import index, indices
from copyelim.ops.kernel import UNIFORM, Kernel, Level
from copyelim.ops.registry import DIALECTS, FALLBACKS, INDEX, MODELS, nothing, register, signature
from copyelim.ops.scf import hand_over
from copyelim.ops.unknown import on_values, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_BINDING_ATTRIBUTES = (
    "layout set binding type descriptor_type alignment descriptor_flags iree_gpu.use_rocdl_buffer_instructions"
)
(_SUBSPAN,) = signature("hal.interface", "binding.subspan", "i*", _BINDING_ATTRIBUTES)
_READ_ONLY = 1
_RENAMES = [
    *signature("iree_codegen", "index_hint", "i", "hint"),
    *signature("flow", "dispatch.workload.ordinal", "i", "ordinal"),
    *signature("iree_tensor_ext", "dispatch.workload.ordinal", "i", "ordinal"),
]
_IM2COL_ATTRIBUTES = (
    "strides dilations batch_pos m_pos k_pos input_k_perm output_perm static_kernel_size static_offsets "
    "static_output_sizes static_input_pad_low static_input_pad_high static_output_pad_low static_output_pad_high "
    "static_m_offset static_m_strides static_k_offset static_k_strides"
)
_ONE_OUTPUT = [
    *signature("iree_linalg_ext", "scatter gather", "[mt]{3,4}", "dimension_map unique_indices"),
    *signature("iree_linalg_ext", "map_scatter map_gather map_store map_load", "[mtv][mt]"),
    *signature("iree_linalg_ext", "im2col", "[mt]{2}[ix]*", _IM2COL_ATTRIBUTES),
    *signature("iree_linalg_ext", "attention", "[mt]{3}x[mt]{1,2}", "indexing_maps decomposition_config"),
]
"""The last memref is the output."""
_ANY_OUTPUTS = signature("iree_linalg_ext", "sort scan topk fft", "[mti]*", "dimension inclusive is_stable")
_BY_INDEX = [*_ONE_OUTPUT[:2], *_ANY_OUTPUTS]
_MICROKERNEL = signature(
    "iree_codegen", "ukernel.generic", ".*", "u_kernel_fn_name fn_def_attrs strided_dims strided_outer_dims"
)

register(MODELS, *_RENAMES, *signature("util", "assume.int", "i*", "assumptions"))(nothing)
register(MODELS, *signature("iree_linalg_ext", "index", "", "dim"))(nothing)
register(MODELS, *signature("iree_linalg_ext", "yield", ".*"))(hand_over)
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


@register(MODELS, *signature("hal.interface", "constant.load", "", attributes=None))
def _constant(op: Op, builder: Builder) -> None:
    _dispatch(builder)


@register(FALLBACKS, "hal")
def _unknown_interface(op: Op, builder: Builder) -> None:
    _dispatch(builder)
    unknown(op, builder)


@register(MODELS, *signature("hal.interface.workgroup", "id count size", "", "dimension upper_bound"))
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


@register(DIALECTS, "iree_codegen", "iree_gpu", "iree_linalg_ext", "iree_vector_ext", "iree_tensor_ext")
def _on_values(op: Op, builder: Builder) -> None:
    """Ops on vectors and tensors, unless they load from or store to a binding."""
    binds = any("dispatch.tensor<" in operand.type for operand in op.operands)
    (unknown if binds else on_values)(op, builder)


@register(MODELS, *signature("iree_codegen", "swizzle_hint", "[mt]", "swizzle"))
def _swizzle(op: Op, builder: Builder) -> None:
    """Later passes permute the accesses that go through the result, so none may move to or from it."""
    if is_memref(op.result.type):
        builder.choice(op.result, op.operands[:1])
        builder.capture(op, op.operands[0])


@register(MODELS, *_ONE_OUTPUT, *_ANY_OUTPUTS, *_MICROKERNEL)
def _inputs_and_outputs(op: Op, builder: Builder) -> None:
    """An op in destination-passing style reads its inputs, and may read and write any part of its outputs."""
    if any(is_memref(result.type) for result in op.results) or any(v.type.startswith("tensor<") for v in op.operands):
        on_values(op, builder)
        return
    memrefs = [number for number, operand in enumerate(op.operands) if is_memref(operand.type)]
    inputs = 0  # Where the outputs are not known, any operand may be one.
    if op.kind in _ONE_OUTPUT:
        inputs = memrefs[-1]
    elif len(integers(op.attrs.get("operandSegmentSizes", ""))) == 2 + (op.kind in _MICROKERNEL):
        inputs = len(op.segments()[0])
    needs = Needs.ELEMENTS if op.kind in _BY_INDEX else Needs.LAYOUT if op.kind in _MICROKERNEL else Needs.TYPE
    for number in memrefs:
        builder.access(op, number, reads=True, writes=number >= inputs, needs=needs)
    for region in op.regions:
        builder.enter(region)
