"""Launches, transfers, waits and device allocations.

The buffers of an asynchronous op escape, and every wait may touch all that has escaped. So a buffer stays in use
from the op to any later wait, whichever way the token gets there.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias import expr
from copyelim.alias.access import Needs
from copyelim.alias.buffer import Origin
from copyelim.alias.region import entire
from copyelim.ir.nodes import Op
from copyelim.ir.types import is_memref
from copyelim.ops import dma
from copyelim.ops.gpu import define_attributions, name_id, threads_at
from copyelim.ops.index import indices
from copyelim.ops.kernel import Kernel, Level
from copyelim.ops.registry import CONTROL, MODELS, Control, register, signature

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

_DEVICE_COPIES = {
    *signature("nvgpu", "device_async_copy", "mi*mi*", "dstElements bypassL1"),
    *signature("amdgpu", "gather_to_lds global_load_async_to_lds", "mi*mi*", "transferType async"),
}
_LAUNCHES = ("gpu.launch", "gpu.launch_func")


def is_asynchronous(op: Op) -> bool:
    """Whether the op may still be using its memrefs after it has ended."""
    if op.kind in _DEVICE_COPIES or op.kind in dma.STARTS or _is_on_stream(op):
        return True
    return any(result.type == "!gpu.async.token" for result in op.results)


def _is_on_stream(op: Op) -> bool:
    """The stream is an operand of any type, after the eleven groups of a launch or the twelve of a call."""
    return op.kind in _LAUNCHES and any(op.segments()[11 + (op.kind == "gpu.launch_func") :])


def _use(op: Op, builder: Builder, index: int, *, reads: bool, writes: bool) -> None:
    builder.access(op, index, reads=reads, writes=writes, needs=Needs.IDENTITY, narrow=entire)
    if is_asynchronous(op):
        builder.capture(op, op.operands[index])


def _memrefs(op: Op) -> list[int]:
    return [index for index, operand in enumerate(op.operands) if is_memref(operand.type)]


@register(MODELS, *signature("gpu", "wait", "k*"), *signature("nvgpu", "device_async_wait", "k", "numGroups"))
@register(MODELS, *signature("amdgpu", "memory_counter_wait", "", "load store ds exp tensor"))
def _wait(op: Op, builder: Builder) -> None:
    if op.kind != "gpu.wait":
        threads_at(op, builder)
    if not op.results:
        builder.reach(op, builder.graph.world, reads=True, writes=True)


@register(MODELS, *_DEVICE_COPIES, *signature("gpu", "memcpy", "k*mm"), *signature("gpu", "memset", "k*m[ixv]"))
def _transfer(op: Op, builder: Builder) -> None:
    if op.kind in _DEVICE_COPIES:
        threads_at(op, builder)
    operands = _memrefs(op)
    target = operands[-1 if op.kind.startswith("amdgpu.") else 0]
    for index in operands:
        _use(op, builder, index, reads=index != target, writes=index == target)
    _await_dependencies(op, builder)


def _await_dependencies(op: Op, builder: Builder) -> None:
    """A blocking op that takes tokens is a wait as well."""
    if not is_asynchronous(op) and any(operand.type == "!gpu.async.token" for operand in op.operands):
        builder.reach(op, builder.graph.world, reads=True, writes=True)


@register(MODELS, *signature("gpu", "launch_func", ".*", "kernel cooperative"))
def _launch_function(op: Op, builder: Builder) -> None:
    for index in _memrefs(op):
        _use(op, builder, index, reads=True, writes=True)
    if _is_on_stream(op) or any(operand.type.startswith("!llvm.") for operand in op.operands):
        builder.touch_world(op)
    else:  # The kernel may use globals, and memory whose address it finds in its arguments.
        builder.reach(op, builder.graph.world, reads=True, writes=True)
    _await_dependencies(op, builder)


@register(MODELS, *signature("gpu", "alloc", "k*i*", "hostShared"))
def _alloc(op: Op, builder: Builder) -> None:
    builder.define(op.results[0], Origin.RETURNED)
    _await_dependencies(op, builder)


@register(MODELS, *signature("gpu", "dealloc", "k*m"))
def _dealloc(op: Op, builder: Builder) -> None:
    builder.free(op, len(op.operands) - 1, always=not is_asynchronous(op))
    _await_dependencies(op, builder)


@register(MODELS, *signature("gpu", "launch", "k*i*[pxk]?", "workgroup_attributions cooperative module function"))
def _launch(op: Op, builder: Builder) -> None:
    kernel = builder.graph.kernels[op] = Kernel(op)
    kernel.is_threaded = True
    sizes = indices(group[0] for group in op.segments()[1:7])
    kernel.shape(Level.WORKGROUP, sizes[:3])
    kernel.shape(Level.THREAD, sizes[3:])
    ids = [*kernel.ids[Level.WORKGROUP], *kernel.ids[Level.THREAD]]
    for argument, value in zip(op.body.args, ids, strict=False):
        name_id(kernel, argument, value)
    for argument, size in zip(op.body.args[6:], sizes, strict=False):
        argument.expr = size
    for cluster in (argument for argument in op.body.args[12:] if argument.type == "index"):
        cluster.expr = expr.opaque(cluster)
        kernel.vary(cluster.expr, Level.WORKGROUP)
    define_attributions(op, builder)
    _await_dependencies(op, builder)
    if _is_on_stream(op):  # It runs after whatever else is queued there.
        builder.reach(op, builder.graph.world, reads=True, writes=True)
    builder.enter(op.regions[0])
    if is_asynchronous(op):
        inside = (operand for inner in op.walk() for operand in inner.operands if operand.view)
        for operand in inside:
            if not op.body.encloses(operand.block):
                builder.capture(op, operand)


CONTROL["gpu.launch"] = Control(counters=lambda op: indices(op.body.args[:6]))
