"""The vector dialect's accesses to memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from copyelim.alias.access import Access, Needs
from copyelim.alias.expr import Expr, at_most, maximum, minimum
from copyelim.alias.region import Region, overrun, select_dims, window
from copyelim.ir.nodes import Op, Value
from copyelim.ir.syntax import integers, split_list
from copyelim.ir.types import Static, is_memref, is_packed, memref, shape_and_element
from copyelim.ops import affine
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Slice
from copyelim.ops.index import indices
from copyelim.ops.registry import CONTROL, MODELS, Control, register, signature
from copyelim.ops.scf import hand_over, structured
from copyelim.ops.unknown import on_values

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

register(MODELS, *signature("vector", "mask", "vv?"))(structured)
register(MODELS, *signature("vector", "yield", ".*"))(hand_over)
CONTROL["vector.mask"] = Control(repeats=False, parallel=False, is_sealed=True)
_BY_ADDRESS = Needs.TYPE | Needs.STRIDES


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
        if maker.kind == "vector.constant_mask":
            return list(integers(maker.attrs["mask_dim_sizes"]))
        if maker.kind == "vector.create_mask":
            return [minimum(maximum(on, 0), size) for on, size in zip(indices(maker.operands), sizes, strict=True)]
        return None


def transfer(op: Op) -> Transfer | None:
    """None where the vector is not made of the memref's own elements."""
    writes = not op.results
    source = memref(op.operands[writes].type)
    shape, element = shape_and_element((op.operands[0] if writes else op.result).type[len("vector<") : -1])
    if element != source.element or not source.plain or is_packed(element):
        return None
    rank = len(source.shape)
    at = op.operands[writes + 1 : writes + 1 + rank]
    if "permutation_map" not in op.attrs:
        dims = tuple(range(rank - len(shape), rank))
        return Transfer(writes, at, shape, dims, [False] * len(shape), None) if len(shape) <= rank else None
    flags = [flag == "true" for flag in split_list(op.attrs.get("in_bounds", "[]")[1:-1])] or [False] * len(shape)
    lanes = affine.lanes(op.attrs["permutation_map"])[1]
    return None if lanes is None else Transfer(writes, at, shape, lanes, flags, next(iter(op.segments()[-1]), None))


def _start(op: Op, block: Transfer) -> list[Expr] | None:
    return affine.subscripts(op) if op.kind.startswith("affine.") else indices(block.indices)


def _footprint(op: Op, operand: Region) -> Region:
    block = transfer(op)
    assert block
    at = _start(op, block)
    assert at is not None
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


@register(MODELS, *signature("vector", "transfer_read", "[mt]i*[ixv]v?", "permutation_map in_bounds"))
@register(MODELS, *signature("vector", "transfer_write", "v[mt]i*v?", "permutation_map in_bounds"))
def _transfer(op: Op, builder: Builder) -> None:
    writes = op.kind == "vector.transfer_write"
    if not is_memref(op.operands[writes].type):
        on_values(op, builder)
        return
    block = transfer(op)
    if not block:
        _by_address(op, builder, writes)
        return
    covers = writes and block.extents() is not None
    access = builder.access(
        op, writes, reads=not writes, writes=writes, covers=covers, needs=Needs.UNIT_STRIDE, narrow=_footprint
    )
    if covers and (read := _matching_read(op, block)):
        builder.copy(read, access)


def _matching_read(write: Op, block: Transfer) -> Access | None:
    """The read that only feeds `write`, if it takes the same lanes and pads none."""
    vector = write.operands[0]
    op = vector.op
    if not op or op.kind != "vector.transfer_read" or op.block is not write.block or len(vector.users) > 1:
        return None
    other = transfer(op) if op.accesses and op.accesses[0].narrow else None
    if not other or not block.is_in_order() or not other.is_in_order() or other.extents() != block.extents():
        return None
    return op.accesses[0] if _stays_inside(op, other) and _stays_inside(write, block) else None


def _stays_inside(op: Op, block: Transfer) -> bool:
    view = op.operands[block.operand].view
    assert view
    at = _start(op, block)
    return at is not None and all(
        in_bounds or (dim is not None and at_most(0, at[dim]) and at_most(at[dim] + extent, view.region.sizes[dim]))
        for dim, extent, in_bounds in zip(block.dims, block.extents() or (), block.in_bounds, strict=True)
    )


@register(MODELS, *signature("vector", "load", "mi*", "nontemporal alignment"))
@register(MODELS, *signature("vector", "store", "vmi*", "nontemporal alignment"))
@register(MODELS, *signature("affine", "vector_load", "mi*", "map alignment"))
@register(MODELS, *signature("affine", "vector_store", "vmi*", "map alignment"))
def _load_or_store(op: Op, builder: Builder) -> None:
    """These run on into the next row where they leave their own."""
    writes = not op.results
    block = transfer(op)
    view = builder.view_of(op.operands[writes])
    if block and block.extents() is not None and _stays_inside(op, block) and _has_rows(view.value):
        needs = memref_ops.hinted(op, Needs.UNIT_STRIDE)
        builder.access(op, writes, reads=not writes, writes=writes, covers=writes, needs=needs, narrow=_footprint)
    else:
        _by_address(op, builder, writes)


def _has_rows(operand: Value) -> bool:
    return memref(operand.type).strides[-1:] in ((), (1,))


@register(MODELS, *signature("vector", "maskedload maskedstore expandload compressstore", "mi*vv", "alignment"))
@register(MODELS, *signature("vector", "gather scatter", "[mt]i*vvv", "alignment"))
def _irregular(op: Op, builder: Builder) -> None:
    if not is_memref(op.operands[0].type):
        on_values(op, builder)
    elif op.kind not in ("vector.gather", "vector.scatter") and _stays_in_row(op, builder):
        builder.access(op, 0, reads=bool(op.results), writes=not op.results, needs=memref_ops.hinted(op, Needs.TYPE))
    else:
        _by_address(op, builder, 0)


def _stays_in_row(op: Op, builder: Builder) -> bool:
    """For a masked access, with all of its lanes on."""
    operand, *at, _, vector = op.operands
    shape, element = shape_and_element(vector.type[len("vector<") : -1])
    if not at or len(shape) != 1 or shape[0] is None or is_packed(element) or not _has_rows(operand):
        return False
    (start,) = indices(at[-1:])
    return at_most(0, start) and at_most(start + shape[0], builder.view_of(operand).region.sizes[-1])


def _by_address(op: Op, builder: Builder, index: int) -> None:
    """An access that counts its lanes from one address. Packed lanes mean something else to any other access."""
    is_opaque = is_packed(memref(op.operands[index].type).element)
    needs = Needs.IDENTITY if is_opaque else memref_ops.hinted(op, _BY_ADDRESS)
    builder.access(op, index, reads=bool(op.results) or is_opaque, writes=not op.results, needs=needs, narrow=overrun)
