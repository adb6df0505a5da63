"""Which code is a kernel, and the ops of the gpu dialect and its kin that threads run."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.access import Needs
from copyelim.alias.buffer import Buffer, Origin, View
from copyelim.alias.expr import Expr
from copyelim.alias.region import entire
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import closing, integers, split_list
from copyelim.ir.types import is_memref, memref
from copyelim.ops import scf
from copyelim.ops.kernel import UNIFORM, Kernel, Level, mapped_level, space_level
from copyelim.ops.registry import DIALECTS, FALLBACKS, MODELS, prefixed, register, signature
from copyelim.ops.signatures import MASK
from copyelim.ops.unknown import on_values, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder
    from copyelim.alias.graph import Graph

_LEVELS = {"block": Level.THREAD, "grid": Level.WORKGROUP}
_IREE_SIZE = re.compile(r"workgroup_size = \[([\d, ]+)\]")
_IDS = {"gpu.thread_id": Level.THREAD, "gpu.block_id": Level.WORKGROUP}
_SIZES = {"gpu.block_dim": Level.THREAD, "gpu.grid_dim": Level.WORKGROUP}
_DEVICE_DIALECTS = ("gpu.", "amdgpu.", "nvgpu.", "nvvm.", "rocdl.", "xevm.", "xegpu.", "spirv.", "iree_gpu.")
_QUERY = re.compile(r"gpu\.\w+_(id|dim|size)")
_ON_HOST = re.compile(r"(masked__)?gpu\.(launch|launch_func|alloc|dealloc|memcpy|memset|wait)")
_WITHOUT_MEMORY = re.compile(
    r"(masked__)?(amdgpu\.(.*mfma|.*wmma|.*packed.*|permlane.*|dpp|dot|swizzle_bitmode|sched_barrier)|nvgpu\.mma\..*)"
)


# Kernels


def prepare(function: Op, builder: Builder) -> None:
    """Note whether a function is device code, before its body is recorded."""
    stated = _stated_sizes(function, "block")
    is_foreign = function.name not in ("func.func", "util.func")
    if stated or is_foreign or function.block.owner.name == "gpu.module" or _is_marked_as_kernel(function):
        device_function(builder.graph).is_threaded = stated != [1, 1, 1]
    if function.name == "gpu.func":
        define_attributions(function, builder)


def finish(function: Op, builder: Builder) -> None:
    """Settle what only the whole body can tell."""
    graph = builder.graph
    for buffer in (*graph.allocated, *graph.arguments.values(), *graph.named.values()):
        # A number may name any fast memory. Threads only share it by a barrier, which is then a call or an unknown op.
        may_wait = not memref(buffer.value.type).space[:1].isdigit() or graph.world.root.accesses
        if may_wait and space_level(buffer.value.type) is Level.WORKGROUP:
            (graph.kernel_at(buffer.value.block) or device_function(graph)).is_threaded = True
    if graph.on_device:
        for loop in [op for op in graph.kernels if mapped_level(op)]:
            graph.kernels[function].is_threaded |= graph.kernels.pop(loop).is_threaded
        is_helper = function.block.owner.name == "gpu.module" and not _is_marked_as_kernel(function)
        is_called = function.attrs.get("sym_visibility") == '"private"' or builder.program.call_sites.get(function)
        kernel = graph.kernels[function]
        is_handed_memory = any(space_level(buffer.value.type) for buffer in graph.arguments.values())
        kernel.is_declared = bool(
            kernel.is_dispatch or _is_marked_as_kernel(function) or _stated_sizes(function, "block")
        )
        kernel.is_entry = kernel.is_dispatch or not (is_helper or is_called or is_handed_memory)


def inherit(graph: Graph, sites: Sequence[tuple[Graph, Op]]) -> None:
    """A function that device code calls is device code, though nothing in it may say so."""
    for caller, call in sites:
        if outer := caller.kernel_at(call.block):
            kernel = device_function(graph)
            kernel.is_entry = False
            kernel.is_threaded |= outer.is_threaded


def call_device_function(call: Op, callee: Kernel, builder: Builder) -> None:
    kernel = builder.graph.kernel_at(call.block) or device_function(builder.graph)
    kernel.is_threaded |= callee.is_threaded
    if callee.used_ids:  # Its ids are other symbols than ours.
        kernel.used_ids.update(kernel.ids[Level.WORKGROUP])


def device_function(graph: Graph) -> Kernel:
    """The kernel that the whole function is."""
    function = graph.function
    if function not in graph.kernels:
        kernel = graph.kernels[function] = Kernel(function)
        for name, level in _LEVELS.items():
            kernel.shape(level, _stated_sizes(function, name))
    return graph.kernels[function]


def _is_marked_as_kernel(function: Op) -> bool:
    return "kernel" in function.attrs or "gpu.kernel" in function.attrs


def _stated_sizes(function: Op, name: str) -> list[Expr] | None:
    attrs = function.attrs
    stated = attrs.get(f"known_{name}_size") or attrs.get(f"gpu.known_{name}_size")
    if not stated and name == "block" and (found := _IREE_SIZE.search(function.raw)):
        stated = found[1]
    return list((*integers(stated), 1, 1)[:3]) if stated else None


def _attributions(kernel: Op) -> list[Value]:
    """The buffers that a `gpu.func` or `gpu.launch` declares: the workgroup's, then the private ones."""
    signature = kernel.attrs.get("function_type", "()")
    parameters = len(split_list(signature[1 : closing(signature, 0) - 1]))
    return [argument for argument in kernel.body.args[parameters:] if is_memref(argument.type)]


def define_attributions(kernel: Op, builder: Builder) -> None:
    shared = integers(kernel.attrs.get("workgroup_attributions", "0"))[0]
    for number, argument in enumerate(_attributions(kernel)):
        # The list that it stands in says who shares it. The rules go by its type, so that must agree.
        if (number < shared) == (space_level(argument.type) is Level.WORKGROUP):
            builder.define(argument, Origin.ALLOCATED).is_stack = True
        else:
            builder.define(argument, Origin.UNKNOWN)


def drop_attribution(edits: Edits, unused: Value) -> None:
    kernel = unused.block.owner
    attributes, declared = dict(kernel.attrs), _attributions(kernel)
    if unused not in declared or "attrib_attrs" in kernel.raw:  # Those go by position.
        return
    shared = integers(attributes.pop("workgroup_attributions", "0"))[0]
    if shared := shared - (declared.index(unused) < shared):
        attributes["workgroup_attributions"] = f"{shared} : i64"
    edits.drop_argument(unused, attributes)


def threads_at(op: Op, builder: Builder) -> Kernel:
    """The kernel around an op that only a GPU thread can run."""
    kernel = builder.graph.kernel_at(op.block) or device_function(builder.graph)
    kernel.is_threaded = True
    return kernel


@register(MODELS, "scf.forall")
def _forall(op: Op, builder: Builder) -> None:
    level, graph = mapped_level(op), builder.graph
    if level is Level.THREAD:
        threads_at(op, builder)
    elif level and not graph.kernel_at(op.block):
        kernel = graph.kernels[op] = Kernel(op)
        kernel.shape(Level.WORKGROUP, [1, 1, 1])
        kernel.shape(Level.THREAD, None)
    scf.structured(op, builder)


# Inside a kernel


def name_id(kernel: Kernel, value: Value, meaning: Expr) -> None:
    """`value` is one of the kernel's ids or sizes."""
    value.expr = meaning
    kernel.used_ids.add(meaning)
    for symbol in expr.symbols(meaning):
        if symbol.value and symbol.value.index < 0:
            symbol.value = value


def _axis(op: Op) -> int:
    return "xyz".index(op.attrs["dimension"].rstrip(">")[-1])


@register(MODELS, *signature("gpu", "thread_id block_id block_dim grid_dim", "", "dimension upper_bound"))
def _id_or_size(op: Op, builder: Builder) -> None:
    kernel, axis = threads_at(op, builder), _axis(op)
    level = _IDS.get(op.name) or _SIZES[op.name]
    if level is Level.WORKGROUP and mapped_level(kernel.op):  # The loop stands for a grid that does not exist yet.
        return
    if "upper_bound" in op.attrs and _is_run_by_all(op, kernel, builder.graph):
        kernel.limit(level, axis, integers(op.attrs["upper_bound"])[0])
    name_id(kernel, op.result, (kernel.ids if op.name in _IDS else kernel.sizes)[level][axis])


def _is_run_by_all(op: Op, kernel: Kernel, graph: Graph) -> bool:
    """A bound holds only for the threads that run the op."""
    return op.block is kernel.body and not any(graph.aborts.between(kernel.body.start, op.pos))


@register(MODELS, *signature("gpu", "global_id", "", "dimension upper_bound"))
def _global_id(op: Op, builder: Builder) -> None:
    kernel, axis = threads_at(op, builder), _axis(op)
    size, group = kernel.sizes[Level.THREAD][axis], kernel.ids[Level.WORKGROUP][axis]
    kernel.used_ids.add(group)
    if isinstance(size, int) and not mapped_level(kernel.op):
        name_id(kernel, op.result, group * size + kernel.ids[Level.THREAD][axis])


_ON_REGISTERS = (
    "lane_id subgroup_id num_subgroups subgroup_size shuffle rotate ballot printf subgroup_broadcast "
    "cluster_id cluster_dim cluster_dim_blocks cluster_block_id subgroup_reduce all_reduce subgroup_mma_compute "
    "subgroup_mma_constant_matrix subgroup_mma_elementwise subgroup_mma_extract_thread_local "
    "subgroup_mma_insert_thread_local"
)


@register(
    MODELS,
    *signature("gpu", _ON_REGISTERS, "[ixv]*", attributes=None),
    *signature("gpu", "barrier", "x?", "address_spaces scope"),
    *signature("amdgpu", "lds_barrier"),
    *signature("nvgpu", "device_async_create_group", "k*"),
)
def _on_registers(op: Op, builder: Builder) -> None:
    threads_at(op, builder)
    on_values(op, builder)


register(MODELS, *signature("gpu", "terminator yield", ".*"))(scf.hand_over)
UNIFORM.update(prefixed("gpu", "num_subgroups subgroup_size dynamic_shared_memory"))


@register(
    MODELS, *signature("gpu", "subgroup_mma_load_matrix subgroup_mma_store_matrix", "x?mi*", "leadDimension transpose")
)
@register(MODELS, *signature("nvgpu", "ldmatrix", "mi*", "transpose numTiles"))
@register(MODELS, *signature("amdgpu", "transpose_load global_transpose_load", "mi*"))
def _matrix(op: Op, builder: Builder) -> None:
    """A whole subgroup moves a tile by address, with a row pitch and an alignment of its own."""
    threads_at(op, builder)
    writes = not op.results
    builder.access(op, writes, reads=not writes, writes=writes, needs=Needs.IDENTITY, narrow=entire)


@register(MODELS, *signature("gpu", "dynamic_shared_memory"))
def _dynamic_memory(op: Op, builder: Builder) -> None:
    graph = builder.graph
    key = op.kind, threads_at(op, builder)
    if key not in graph.named:
        graph.named[key] = Buffer(Origin.ARGUMENT, op.result)
    op.result.view = View(graph.named[key], op.result)


@register(DIALECTS, "nvgpu", "nvvm", "amdgpu", "rocdl")
def _device_op(op: Op, builder: Builder) -> None:
    threads_at(op, builder)
    (on_values if _WITHOUT_MEMORY.fullmatch(op.name) else unknown)(op, builder)


@register(MODELS, *signature("gpu", "warp_execute_on_lane_0 initialize_named_barrier", ".*", attributes=None))
@register(FALLBACKS, "gpu", "nvgpu", "amdgpu")
def _unknown_device_op(op: Op, builder: Builder) -> None:
    if not _ON_HOST.fullmatch(op.name):
        threads_at(op, builder)
    unknown(op, builder)


# Questions that the rules ask


def relies_on_barriers(op: Op) -> bool:
    """Whether barriers order something that an op does out of sight: its output, or memory that it is lowered to."""
    return op.name in ("gpu.printf", "gpu.all_reduce", "func.call")


def may_synchronise(op: Op) -> bool:
    """Whether some threads may wait for each other here. Any device op may, but for those that only give an id."""
    is_device_op = op.name.removeprefix(MASK).startswith(_DEVICE_DIALECTS) and not _QUERY.fullmatch(op.name)
    return is_device_op or op.name == "func.call" or any(access.opaque for access in op.accesses)


def states_its_distribution(op: Op) -> bool:
    """Whether an op carries an attribute that tells later passes how to spread it over threads."""
    return "lowering_config" in op.attrs or "__internal_linalg_transform__" in op.attrs


def memory_of(view: View) -> str:
    """The kind of memory that a memref is in. Empty for the default one."""
    made = view.root.value.op
    return memref(view.value.type).space or ("device memory" if made and made.name == "gpu.alloc" else "")


def is_same_memory(graph: Graph, left: View, right: View) -> bool:
    """Whether two memrefs are in one kind of memory. On a CPU, IREE's bindings are memory like any other."""
    kinds = {memory_of(left), memory_of(right)}
    if len(kinds) == 1:
        return True
    kernel = graph.kernels.get(graph.function)
    return kernel is not None and kernel.targets_cpu and kinds == {"", "#hal.descriptor_type<storage_buffer>"}
