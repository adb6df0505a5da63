"""The memref dialect, but for its views."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from copyelim.alias.access import Access, Needs
from copyelim.alias.buffer import Buffer, Origin, View
from copyelim.alias.expr import Expr, bounds, maximum, minimum
from copyelim.alias.region import Region, window
from copyelim.ir import layout
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers
from copyelim.ir.types import MemRef, is_memref, memref
from copyelim.ops import arith
from copyelim.ops.index import index, indices
from copyelim.ops.registry import CONTROL, INDEX, MODELS, MOVABLE, Control, nothing, prefixed, register, signature

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder, Narrow

MOVABLE.update(prefixed("memref", "alloc alloca get_global dim rank extract_aligned_pointer_as_index"))
register(
    MODELS,
    *signature("memref", "rank atomic_yield", "."),
    *signature("memref", "prefetch", "mi*", "isWrite localityHint isDataCache"),
)(nothing)
CONTROL["memref.generic_atomic_rmw"] = Control()


@register(MODELS, *signature("memref", "alloc alloca", "i*", "alignment"))
def _alloc(op: Op, builder: Builder) -> None:
    buffer = builder.define(op.result, Origin.ALLOCATED, lambda: indices(op.operands))
    buffer.is_stack = is_on_stack(op)


def is_on_stack(allocation: Op) -> bool:
    return allocation.kind == "memref.alloca"


def is_allocation(op: Op) -> bool:
    """Whether the op makes a buffer and does nothing else."""
    return op.kind in ("memref.alloc", "memref.alloca")


def written_alignment(allocation: Op | None) -> int:
    return integers(allocation.attrs.get("alignment", "1"))[0] if allocation and is_allocation(allocation) else 1


def align(edits: Edits, survivor: Op | None, alignment: int) -> None:
    """Give an allocation at least this alignment."""
    if survivor and is_allocation(survivor) and written_alignment(survivor) < alignment:
        edits.set_alignment(survivor, alignment)


def align_like(edits: Edits, survivor: Op | None, replaced: Op | None) -> None:
    """Give an allocation the alignment of one whose place it takes, if that is stricter."""
    align(edits, survivor, written_alignment(replaced))


@register(MODELS, *signature("memref", "dealloc", "m"))
def _dealloc(op: Op, builder: Builder) -> None:
    builder.free(op, 0, always=True)


def is_plain_free(op: Op) -> bool:
    """Whether the op frees one buffer and does nothing else."""
    return op.kind == "memref.dealloc"


@register(MODELS, *signature("memref", "realloc", "mi?", "alignment"))
def _realloc(op: Op, builder: Builder) -> None:
    builder.access(op, 0, reads=True, needs=Needs.IDENTITY)
    builder.free(op, 0, always=False)
    builder.define(op.result, Origin.RETURNED)


@register(MODELS, *signature("memref", "get_global", "", "name"))
def _get_global(op: Op, builder: Builder) -> None:
    op.result.view = View(global_buffer(op.result, builder), op.result)


def global_buffer(value: Value, builder: Builder) -> Buffer:
    """The buffer that a `memref.get_global` result, in this function or a callee, names."""
    assert value.op
    name = value.op.attrs["name"][1:].strip('"')
    buffer = builder.named(name, value, Origin.GLOBAL)
    buffer.symbol = name
    definition = builder.program.symbols.get(name)
    if not definition or definition.name != "memref.global":
        return buffer
    buffer.alignment = integers(definition.attrs.get("alignment", "1"))[0]
    if "constant" in definition.attrs:
        buffer.constant = True
        splat = re.match(r"dense<([-+.\w]+)> :", definition.attrs.get("initial_value", ""))
        if splat and not memref(value.type).element.startswith(("si", "ui")):  # No constant op makes those.
            buffer.splat = splat[1] if splat[1] in ("true", "false") else f"{splat[1]} : {memref(value.type).element}"
    return buffer


def record_copy(read: Access, write: Access, builder: Builder) -> None:
    """Two accesses of one op are a copy of the whole of its operands."""
    if not (read.view.value.type.startswith("memref<*") or write.view.value.type.startswith("memref<*")):
        read.lanes = write.lanes = tuple(range(len(memref(read.view.value.type).shape)))
        write.pointwise = True
    builder.copy(read, write)


@register(MODELS, *signature("memref", "copy", "mm"))
def _copy(op: Op, builder: Builder) -> None:
    read = builder.access(op, 0, reads=True, needs=Needs.ELEMENTS)
    record_copy(read, builder.access(op, 1, writes=True, covers=True, needs=Needs.ELEMENTS), builder)


def calls_runtime(op: Op, types: Iterable[MemRef]) -> bool:
    """Whether, with operands of these types, the op lowers to `memrefCopy`.

    That moves one element at a time, and only exists on a host that links MLIR's runner library.
    """
    return op.kind in ("memref.copy", "bufferization.clone") and not all(map(layout.is_one_block, types))


def element(operand: Region, at: Sequence[Expr] | None) -> Region:
    if at is None:
        return operand
    region = window(operand, at, [1] * len(at))
    if operand.is_whole or all(math.isfinite(end) for position in at for end in bounds(position)):
        return region
    # An index that nothing bounds is still inside the operand, which keeps it apart from the rest of the buffer.
    inside = [minimum(maximum(position, 0), size - 1) for position, size in zip(at, operand.sizes, strict=True)]
    return region._replace(box=window(operand, inside, [1] * len(at)).box)


def _indexed(op: Op, operand: Region) -> Region:
    return element(operand, indices(op.operands[len(op.operands) - len(operand.sizes) :]))


def hinted(op: Op, needs: Needs) -> Needs:
    """An access that states its alignment, or that its memory never changes, holds only for that memory."""
    is_hinted = op.raw and ("alignment" in op.attrs or op.attrs.get("invariant", "false") != "false")
    return Needs.IDENTITY if is_hinted else needs


def load(op: Op, builder: Builder, narrow: Narrow = _indexed) -> None:
    builder.access(op, 0, reads=True, needs=hinted(op, Needs.ELEMENTS), narrow=narrow)
    if is_memref(op.result.type):
        builder.define(op.result, Origin.UNKNOWN)


def store(op: Op, builder: Builder, narrow: Narrow = _indexed, covers: bool = True) -> None:
    builder.access(op, 1, writes=True, covers=covers, needs=hinted(op, Needs.ELEMENTS), narrow=narrow)
    if is_memref(op.operands[0].type):
        builder.capture(op, op.operands[0])


register(MODELS, *signature("memref", "load", "mi*", "nontemporal alignment invariant"))(load)
register(MODELS, *signature("memref", "store", ".mi*", "nontemporal alignment"))(store)


@register(
    MODELS, *signature("memref", "atomic_rmw", "[ixv]mi*", "kind"), *signature("memref", "generic_atomic_rmw", "mi*")
)
def _atomic(op: Op, builder: Builder) -> None:
    operand = 0 if op.regions else 1
    builder.access(op, operand, reads=True, writes=True, needs=Needs.IDENTITY, narrow=_indexed)
    if not builder.view_of(op.operands[operand]).root.is_local:  # It may be what synchronises with another thread.
        builder.touch_world(op)
    for region in op.regions:
        builder.enter(region)


@register(MODELS, *signature("memref", "dim", "mi"))
def _dim(op: Op, builder: Builder) -> None:
    builder.view_of(op.operands[0])
    index(op.result)  # Now, so that a chain of sizes, each taken from the last buffer, never recurses.


@register(INDEX, "memref.dim")
def _dim_value(op: Op, _: Value) -> Expr | None:
    view, axis = op.operands[0].view, index(op.operands[1])
    return view.region.sizes[axis] if view and isinstance(axis, int) and 0 <= axis < len(view.region.sizes) else None


def queried_axis(op: Op) -> int | None:
    """The dimension whose size the op asks for, if that is all it does."""
    axis = index(op.operands[1]) if op.kind == "memref.dim" else None
    return axis if isinstance(axis, int) else None


@register(MODELS, *signature("memref", "extract_aligned_pointer_as_index", "m"))
def _address(op: Op, builder: Builder) -> None:
    builder.require(op, op.operands[0])
    if not _is_only_compared(op.result, builder):
        builder.capture(op, op.operands[0])


def _is_only_compared(address: Value, builder: Builder) -> bool:
    """Whether an address ends in comparisons, and so never becomes a pointer again.

    Deallocation's helper function compares addresses that it is given in small arrays, so those are followed too.
    """
    pending, seen = [address], {address}
    while pending:
        value = pending.pop()
        for user in value.users:
            carriers = _carriers(user, value, builder)
            if carriers is None:
                return False
            pending += [carrier for carrier in carriers if carrier not in seen]
            seen.update(carriers)
    return True


def _carriers(user: Op, value: Value, builder: Builder) -> Sequence[Value] | None:
    """Where an address that is, or is held in, `value` goes next. None if that cannot be followed."""
    if user.kind in ("arith.cmpi", "memref.dealloc", "memref.dim"):
        return ()
    if arith.computes_with(user) or user.kind in ("memref.cast", "memref.load"):
        return user.results
    if user.kind == "memref.store":
        array = user.operands[1]
        return () if value is array else [array] if array.op and is_allocation(array.op) else None
    callee = builder.program.symbols.get(user.attrs["callee"][1:].strip('"')) if user.kind == "func.call" else None
    if not callee or not callee.regions[0]:
        return None
    return [callee.body.args[index] for index, operand in enumerate(user.operands) if operand is value]


def is_address(op: Op) -> bool:
    return op.kind == "memref.extract_aligned_pointer_as_index"
