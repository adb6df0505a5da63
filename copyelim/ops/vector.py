"""The vector dialect's accesses to memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from copyelim.alias.access import Accepts, Access
from copyelim.alias.expr import Expr, at_most, maximum, minimum
from copyelim.alias.region import Region, select_dims, window
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers, split_list
from copyelim.ir.types import Static, is_memref, memref, shape_and_element
from copyelim.ops import affine
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Slice
from copyelim.ops.index import indices
from copyelim.ops.registry import CONTROL, MODELS, Control, nothing, prefixed, register
from copyelim.ops.scf import structured
from copyelim.ops.unknown import on_values

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

MODELS["vector.mask"] = structured
MODELS["vector.yield"] = nothing
CONTROL["vector.mask"] = Control(repeats=False, parallel=False)


class Transfer(NamedTuple):
    """A read or write of a block of elements."""

    operand: int
    indices: list[Value]
    shape: tuple[Static, ...]
    dims: tuple[int | None, ...]
    """For each dimension of the vector, the memref's dimension. None where it is broadcast."""
    in_bounds: list[bool]
    mask: Value | None

    def is_in_order(self) -> bool:
        return self.dims == tuple(range(len(self.indices) - len(self.dims), len(self.indices)))

    def extents(self) -> list[Expr] | None:
        """How many lanes are on in each dimension, if they form a block."""
        sizes: list[Expr] = [size for size in self.shape if size is not None]
        maker = self.mask.op if self.mask else None
        if len(sizes) < len(self.shape):
            return None
        if not self.mask:
            return sizes
        if not maker or not self.is_in_order() or not sizes:
            return None
        if maker.name == "vector.constant_mask":
            return list(integers(maker.attrs["mask_dim_sizes"]))
        if maker.name == "vector.create_mask":
            return [minimum(maximum(on, 0), size) for on, size in zip(indices(maker.operands), sizes, strict=True)]
        return None


def transfer(op: Op) -> Transfer | None:
    """None where the vector is not made of the memref's own elements."""
    writes = not op.results
    source = memref(op.operands[writes].type)
    shape, element = shape_and_element((op.operands[0] if writes else op.result).type[len("vector<") : -1])
    if element != source.element or not source.plain:
        return None
    rank = len(source.shape)
    at = op.operands[writes + 1 : writes + 1 + rank]
    if "permutation_map" not in op.attrs:
        dims = tuple(range(rank - len(shape), rank))
        return Transfer(writes, at, shape, dims, [False] * len(shape), None) if len(shape) <= rank else None
    flags = [flag == "true" for flag in split_list(op.attrs.get("in_bounds", "[]")[1:-1])] or [False] * len(shape)
    lanes = affine.lanes(op.attrs["permutation_map"])[1]
    return None if lanes is None else Transfer(writes, at, shape, lanes, flags, next(iter(op.segments()[-1]), None))


def _footprint(op: Op, operand: Region) -> Region:
    block = transfer(op)
    assert block
    at = indices(block.indices)
    sizes: list[Expr] = [1] * len(at)
    extents = block.extents() or block.shape
    for dim, extent, in_bounds in zip(block.dims, extents, block.in_bounds, strict=True):
        if dim is not None:
            room = operand.sizes[dim] - at[dim]
            sizes[dim] = room if extent is None else extent if in_bounds else minimum(extent, room)
    return select_dims(window(operand, at, sizes), [dim for dim in block.dims if dim is not None])


def slice_of(access: Access) -> Slice | None:
    """The subview of its operand that one side of a vector copy moves, where its sizes are constant."""
    block = transfer(access.op)
    sizes = [size for size in (block and block.extents()) or () if isinstance(size, int)]
    if not block or len(sizes) < len(block.shape):
        return None
    dropped = len(block.indices) - len(sizes)
    return Slice(block.indices, [1] * dropped + sizes, range(dropped, len(block.indices)))


@register(MODELS, "vector.transfer_read", "vector.transfer_write")
def _transfer(op: Op, builder: Builder) -> None:
    writes = op.name == "vector.transfer_write"
    if not is_memref(op.operands[writes].type):
        on_values(op, builder)
        return
    block = transfer(op)
    if not block:
        builder.access(op, writes, reads=not writes, writes=writes, accepts=Accepts.SAME_TYPE)
        return
    covers = writes and block.extents() is not None
    access = builder.access(op, writes, reads=not writes, writes=writes, covers=covers, narrow=_footprint)
    if covers and (read := _matching_read(op, block)):
        builder.copy(read, access)


def _matching_read(write: Op, block: Transfer) -> Access | None:
    """The read that only feeds `write`, if it takes the same lanes and pads none."""
    vector = write.operands[0]
    op = vector.op
    if not op or op.name != "vector.transfer_read" or op.block is not write.block or len(vector.users) > 1:
        return None
    other = transfer(op) if op.accesses and op.accesses[0].narrow else None
    if not other or not block.is_in_order() or not other.is_in_order() or other.extents() != block.extents():
        return None
    return op.accesses[0] if _stays_inside(op, other) and _stays_inside(write, block) else None


def _stays_inside(op: Op, block: Transfer) -> bool:
    view = op.operands[block.operand].view
    assert view
    at = indices(block.indices)
    return all(
        in_bounds or (dim is not None and at_most(at[dim] + extent, view.region.sizes[dim]))
        for dim, extent, in_bounds in zip(block.dims, block.extents() or (), block.in_bounds, strict=True)
    )


@register(MODELS, "vector.load", "vector.store")
def _load_or_store(op: Op, builder: Builder) -> None:
    """These run on into the next row where they leave their own, so only the same layout will do."""
    writes = not op.results
    block = transfer(op)
    builder.view_of(op.operands[writes])
    inside = block is not None and block.extents() is not None and _stays_inside(op, block)
    accepts = memref_ops.accepts(op) if inside or "alignment" in op.raw else Accepts.SAME_TYPE
    narrow = _footprint if inside else None
    builder.access(
        op, writes, reads=not writes, writes=writes, covers=writes and inside, accepts=accepts, narrow=narrow
    )


@register(MODELS, *prefixed("vector", "maskedload maskedstore gather scatter expandload compressstore"))
def _irregular(op: Op, builder: Builder) -> None:
    if not is_memref(op.operands[0].type):
        on_values(op, builder)
        return
    accepts = Accepts.NOTHING if "alignment" in op.raw else Accepts.SAME_TYPE
    builder.access(op, 0, reads=bool(op.results), writes=not op.results, accepts=accepts)
