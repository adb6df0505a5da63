"""Functions, calls and returns."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING

from copyelim.alias.access import Needs
from copyelim.alias.buffer import Origin, View
from copyelim.alias.region import allocation, entire
from copyelim.ir.nodes import Op
from copyelim.ir.syntax import integers, parse_attributes, split_list
from copyelim.ir.types import is_memref
from copyelim.ops import gpu, memref
from copyelim.ops.registry import MODELS, nothing, register, signature
from copyelim.ops.unknown import touch_tensors, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder
    from copyelim.alias.summary import Result, Use

_ABOUT_CONTENTS = {
    *("llvm.noalias", "llvm.readonly", "llvm.writeonly", "llvm.nocapture", "llvm.noundef", "llvm.nonnull"),
    *("bufferization.access", "bufferization.writable", "bufferization.buffer_layout", "bufferize.result"),
}
"""Attributes of an argument that say nothing of where it is. Any other may, as `llvm.align` does."""


def symbol_name(op: Op) -> str | None:
    return op.attrs["sym_name"].strip('"') if "sym_name" in op.raw and "sym_name" in op.attrs else None


def is_definition(op: Op) -> bool:
    """Whether the op is a function with a body. Unregistered ones are known by their type attribute."""
    has_body = bool(op.regions and op.regions[0]) and not any(op.regions[1:])
    return has_body and (op.name == "func.func" or "function_type" in op.attrs)


def has_loose_code(module: Op) -> bool:
    """Whether a module works on memrefs outside any function. Its body has no order, so that is only reported."""
    return module.name == "builtin.module" and any(
        is_memref(value.type) for op in module.body if not symbol_name(op) for value in (*op.operands, *op.results)
    )


register(MODELS, *signature("func", "func", attributes=None), *signature("builtin", "module", attributes=None))(nothing)


def is_private(function: Op) -> bool:
    return function.attrs.get("sym_visibility") == '"private"' and "llvm.emit_c_interface" not in function.attrs


def callee_name(op: Op) -> str | None:
    return op.attrs["callee"][1:].strip('"') if op.kind == "func.call" else None


def attributes_at(function: Op, key: str, index: int) -> Mapping[str, str]:
    """The attributes of one argument, in `arg_attrs`, or of one result, in `res_attrs`."""
    dictionaries = _dictionaries(function.attrs.get(key, "[]"))
    return parse_attributes(dictionaries[index][1:-1]) if index < len(dictionaries) else {}


@functools.lru_cache(maxsize=1 << 8)
def _dictionaries(array: str) -> list[str]:
    return split_list(array[1:-1])


def enter(function: Op, builder: Builder) -> None:
    """Record a whole function."""
    graph = builder.graph
    gpu.prepare(function, builder)
    for argument in function.body.args:
        if is_memref(argument.type) and not argument.view:
            buffer = graph.arguments[argument.index] = builder.define(argument, Origin.ARGUMENT)
            own = attributes_at(function, "arg_attrs", argument.index)
            buffer.alignment = integers(own.get("llvm.align", "1"))[0]
            buffer.exclusive = "llvm.noalias" in own
            buffer.write_only = "llvm.writeonly" in own or own.get("bufferization.access") == '"write"'
            if not own.keys() <= _ABOUT_CONTENTS:
                builder.require(function, argument)
    builder.enter(function.regions[0])
    builder.settle()
    gpu.finish(function, builder)


@register(MODELS, *(name for dialect in ("func", "gpu", "util") for name in signature(dialect, "return", ".*")))
def _return(op: Op, builder: Builder) -> None:
    builder.graph.returns[op] = None
    for index, operand in enumerate(op.operands):
        if is_memref(operand.type):
            builder.access(op, index, reads=True, needs=Needs.IDENTITY, narrow=allocation)
        elif operand.type.startswith("tensor<"):
            touch_tensors(op, builder)


@register(MODELS, *signature("func", "call", ".*", "callee no_inline"))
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
        narrow = entire if use.strays else None
        builder.access(
            op, index, reads=use.reads, writes=use.writes, covers=use.overwrites, needs=use.needs, narrow=narrow
        )
    if use.frees:
        builder.free(op, index, always=False)
    if use.captures:
        builder.capture(op, op.operands[index])
    if (needs := use.needs & ~(Needs.TYPE | Needs.UNIT_STRIDE)) or use.strays:
        builder.require(op, op.operands[index], needs, use.strays)


def _receive(op: Op, index: int, result: Result, builder: Builder) -> None:
    value, operands = op.results[index], [op.operands[number] for number in result.arguments]
    for operand in operands if not result.identical else ():  # It may come back as any part of its allocation.
        builder.require(op, operand, strays=True)
    if result.identical:
        builder.view(value, operands[0])
    elif result.unknown:
        builder.choice(value, [*operands, builder.graph.world.value])
    elif operands:
        builder.choice(value, operands)
    else:
        builder.define(value, Origin.RETURNED).is_complete = result.is_complete
