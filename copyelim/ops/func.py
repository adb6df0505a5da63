"""Functions, calls and returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from copyelim.alias.access import Accepts
from copyelim.alias.buffer import Origin, View
from copyelim.alias.region import entire
from copyelim.ir.nodes import Op
from copyelim.ir.syntax import parse_attributes, split_list
from copyelim.ir.types import is_memref
from copyelim.ops import gpu, memref
from copyelim.ops.registry import MODELS, nothing, register
from copyelim.ops.unknown import touch_tensors, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder
    from copyelim.alias.summary import Result, Use


def symbol_name(op: Op) -> str | None:
    return op.attrs["sym_name"].strip('"') if "sym_name" in op.raw and "sym_name" in op.attrs else None


def is_definition(op: Op) -> bool:
    """Whether the op is a function with a body. Unregistered ones are known by their type attribute."""
    return len(op.regions) == 1 and bool(op.regions[0]) and (op.name == "func.func" or "function_type" in op.attrs)


def has_loose_code(module: Op) -> bool:
    """Whether a module works on memrefs outside any function. Its body has no order, so that is only reported."""
    return module.name == "builtin.module" and any(
        is_memref(value.type) for op in module.body if not symbol_name(op) for value in (*op.operands, *op.results)
    )


MODELS["func.func"] = MODELS["builtin.module"] = nothing


def is_private(function: Op) -> bool:
    return function.attrs.get("sym_visibility") == '"private"' and "llvm.emit_c_interface" not in function.attrs


def callee_name(op: Op) -> str | None:
    return op.attrs["callee"][1:].strip('"') if op.name == "func.call" else None


def enter(function: Op, builder: Builder) -> None:
    """Record a whole function."""
    graph = builder.graph
    attributes = [parse_attributes(item[1:-1]) for item in split_list(function.attrs.get("arg_attrs", "[]")[1:-1])]
    gpu.prepare(function, builder)
    for argument in function.body.args:
        if is_memref(argument.type) and not argument.view:
            buffer = graph.arguments[argument.index] = builder.define(argument, Origin.ARGUMENT)
            own = attributes[argument.index] if argument.index < len(attributes) else {}
            buffer.exclusive = "llvm.noalias" in own
            buffer.write_only = "llvm.writeonly" in own or own.get("bufferization.access") == '"write"'
            buffer.pinned = "llvm.align" in own or "llvm.dereferenceable" in own
    builder.enter(function.regions[0])
    builder.settle()
    gpu.finish(function, builder)


@register(MODELS, "func.return", "gpu.return", "util.return")
def _return(op: Op, builder: Builder) -> None:
    builder.graph.returns[op] = None
    for index, operand in enumerate(op.operands):
        if is_memref(operand.type):
            builder.access(op, index, reads=True, accepts=Accepts.NOTHING, narrow=entire)
        elif operand.type.startswith("tensor<"):
            touch_tensors(op, builder)


@register(MODELS, "func.call")
def _call(op: Op, builder: Builder) -> None:
    name = builder.graph.calls[op] = callee_name(op) or ""
    callee = builder.program.symbols.get(name)
    summary = builder.program.summaries.get(callee) if callee else None
    if not summary or any(value.type.startswith("tensor<") for value in (*op.operands, *op.results)):
        unknown(op, builder)
        return
    if summary.kernel:
        gpu.call_device_function(op, summary.kernel, builder)
    for index, use in summary.arguments.items():
        _pass(op, index, use, builder)
    for use in summary.globals:
        if use.reads or use.writes:
            buffer = memref.global_buffer(use.buffer.value, builder)
            builder.reach(op, View(buffer, buffer.value), reads=use.reads, writes=use.writes)
    if summary.touches_world:
        builder.touch_world(op)
    elif summary.aborts:
        builder.abort(op)
    for index, result in summary.results.items():
        _receive(op, index, result, builder)
    for value in op.results:
        if is_memref(value.type) and not value.view:  # The callee never returns.
            builder.define(value, Origin.UNKNOWN)


def _pass(op: Op, index: int, use: Use, builder: Builder) -> None:
    if use.reads or use.writes:
        accepts = Accepts.NOTHING if use.pinned or use.frees or use.captures else Accepts.SAME_TYPE
        narrow = entire if use.strays else None
        builder.access(
            op, index, reads=use.reads, writes=use.writes, covers=use.overwrites, accepts=accepts, narrow=narrow
        )
    if use.frees:
        builder.free(op, index, always=False)
    if use.captures:
        builder.capture(op, op.operands[index])
    if use.pinned:
        builder.pin(op.operands[index], use.strays)


def _receive(op: Op, index: int, result: Result, builder: Builder) -> None:
    value, operands = op.results[index], [op.operands[number] for number in result.arguments]
    if result.identical:
        builder.view(value, operands[0])
    elif result.unknown:
        builder.choice(value, [*operands, builder.graph.world.value])
    elif operands:
        builder.choice(value, operands)
    else:
        builder.define(value, Origin.RETURNED)
