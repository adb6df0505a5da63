"""What each op does with its tensors: which buffer a result reuses, and which operands are only read."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import split_list
from copyelim.ir.types import Static, is_memref, memref, shape_and_element
from copyelim.ops.signatures import UNMODELLED

EMPTY = "tensor.empty"
ALLOCATE = "bufferization.alloc_tensor"
FILL = "linalg.fill"
EXTRACT = "tensor.extract_slice"
INSERT = "tensor.insert_slice"
PARALLEL_INSERT = "tensor.parallel_insert_slice"
COLLAPSE = "tensor.collapse_shape"
EXPAND = "tensor.expand_shape"
CAST = "tensor.cast"
PAD = "tensor.pad"
CONCAT = "tensor.concat"
MATERIALIZE = "bufferization.materialize_in_destination"
TO_TENSOR = "bufferization.to_tensor"
SUBSPAN = "hal.interface.binding.subspan"
STORE_TO_BUFFER = "iree_codegen.store_to_buffer"
DISPATCH_STORES = ("flow.dispatch.tensor.store", "iree_tensor_ext.dispatch.tensor.store")
DISPATCH_LOADS = ("flow.dispatch.tensor.load", "iree_tensor_ext.dispatch.tensor.load")
LOADS = frozenset((TO_TENSOR, "iree_codegen.load_from_buffer", *DISPATCH_LOADS))
"""Ops whose result is the very memory of their first operand."""
RESHAPES = frozenset((COLLAPSE, EXPAND, CAST))
VIEWS = RESHAPES | {EXTRACT}
LOOPS = frozenset(("scf.for", "scf.forall", "scf.while", "affine.for"))

_DESTINATION_SECOND = frozenset(
    (INSERT, MATERIALIZE, "tensor.insert", "tensor.scatter", "vector.transfer_write", "linalg.pack", "linalg.unpack")
) | {"tensor.pack", "tensor.unpack"}
_READS_FIRST = frozenset(("tensor.extract", "tensor.dim", "tensor.rank", "vector.transfer_read", PARALLEL_INSERT, PAD))
_PURE_DIALECTS = frozenset(("arith", "math", "index", "complex", "ub", "tensor", "linalg", "iree_linalg_ext")) | {
    *("scf", "affine", "vector")
}
_MAP = re.compile(r"affine_map<\(([^)]*)\)(?:\[[^\]]*\])? -> \((.*)\)>")


@dataclass(frozen=True, slots=True)
class Shaped:
    """A tensor or memref type. `plain` is False for unranked tensors and those with an encoding."""

    shape: tuple[Static, ...]
    element: str
    plain: bool = True


def is_tensor(value: Value) -> bool:
    return value.type.startswith("tensor<")


def has_tensors(op: Op) -> bool:
    return any(map(is_tensor, op.operands)) or any(map(is_tensor, op.results))


@functools.lru_cache(maxsize=1 << 14)
def shaped(type_: str) -> Shaped:
    """Take a tensor or memref type apart. Any other type counts as one element."""
    if is_memref(type_):
        return Shaped(memref(type_).shape, memref(type_).element, "*" not in type_)
    if not type_.startswith("tensor<"):
        return Shaped((), type_, plain=False)
    head, *encoding = split_list(type_[len("tensor<") : -1])
    if head.startswith("*x"):
        return Shaped((), head[2:], plain=False)
    return Shaped(*shape_and_element(head), plain=not encoding)


def resized(type_: str, sizes: Iterable[int | Value]) -> str:
    """A tensor type with the same elements. A size that is a value becomes `?`."""
    return f"tensor<{''.join(f'{size}x' if isinstance(size, int) else '?x' for size in sizes)}{shaped(type_).element}>"


def memory_space(buffer: Value) -> str:
    return memref(buffer.type).space if is_memref(buffer.type) else ""


def is_store(op: Op) -> bool:
    """Whether the op writes its first operand, a tensor, to the memory that its second names."""
    return op.name in DISPATCH_STORES or op.name == STORE_TO_BUFFER or (op.name == MATERIALIZE and not op.results)


def is_dispatch(op: Op) -> bool:
    """Whether only IREE's own passes bufferize the op."""
    return op.name != MATERIALIZE and is_store(op)


def is_structured(op: Op) -> bool:
    """Whether the op has `ins`, and then one of `outs` for each result."""
    count = len(op.results)
    return (
        op.name.startswith(("linalg.", "iree_linalg_ext."))
        and op.name not in _DESTINATION_SECOND
        and 0 < count <= len(op.operands)
        and all(is_tensor(a) and a.type == b.type for a, b in zip(op.results, op.operands[-count:], strict=True))
    )


def destination(result: Value) -> int | None:
    """The operand of a result's op that the result updates, and whose buffer it would reuse."""
    op = result.op
    if not op:
        return None
    if op.name in _DESTINATION_SECOND:
        return 1
    if is_structured(op) or (op.name in LOOPS and _is_carried(op, result.index)):
        return len(op.operands) - len(op.results) + result.index
    return None


def initial(argument: Value) -> Value | None:
    """What a loop-carried block argument starts as."""
    block = argument.block
    loop, from_end = block.owner, len(block.args) - argument.index
    if loop.name not in LOOPS or from_end > len(loop.operands):
        return None
    start = loop.operands[-from_end]
    return start if start.type == argument.type else None


def updated(value: Value) -> Value | None:
    """The tensor of which `value` is a later state: it has the same shape, and would have the same buffer."""
    if value.op:
        index = destination(value)
        return None if index is None else value.op.operands[index]
    start = initial(value)
    loop = value.block.owner
    return start if start and _is_carried(loop, len(loop.results) - len(value.block.args) + value.index) else None


def _is_carried(loop: Op, result: int) -> bool:
    """Whether each iteration hands on an update of the tensor that it received."""
    if loop.name == "scf.forall":
        return True
    from_end = len(loop.results) - result
    if loop.name == "scf.while" and len(loop.operands) != len(loop.results):
        return False
    return all(_leads_to(block.terminator.operands[-from_end], block.args[-from_end]) for block in loop.blocks())


def _leads_to(yielded: Value, argument: Value) -> bool:
    pending, seen = [yielded], {argument}
    for value in pending:
        if value in seen:
            continue
        seen.add(value)
        if not value.op or not argument.block.encloses(value.block):
            return False
        if value.op.name == "scf.if":
            pending += (block.terminator.operands[value.index] for block in value.op.blocks())
        elif earlier := updated(value):
            pending.append(earlier)
        else:
            return False
    return True


def indexing_maps(op: Op) -> list[tuple[list[str], list[str]]]:
    """The loops and the subscripts of each operand of a `linalg.generic`."""
    maps = (_MAP.fullmatch(text) for text in split_list(op.attrs.get("indexing_maps", "[]")[1:-1]))
    return [(split_list(found[1]), split_list(found[2])) for found in maps if found]


def overwrites(op: Op, index: int) -> bool:
    """Whether the op writes every element of this destination, and reads none."""
    if op.name in ("linalg.softmax", "linalg.pack", "tensor.pack", "linalg.unpack", "tensor.unpack", MATERIALIZE):
        return index == 1
    if not op.name.startswith("linalg.") or not op.regions or not is_structured(op) or only_reads(op, index):
        return False
    if any(argument.users for argument in op.body.args[index : index + 1]):
        return False
    if op.name != "linalg.generic":
        return op.name != "linalg.reduce"
    loops, subscripts = indexing_maps(op)[index]
    shape = shaped(op.operands[index].type).shape
    varying = [subscript for subscript, size in zip(subscripts, shape, strict=True) if (subscript, size) != ("0", 1)]
    return sorted(varying) == sorted(loops)


def only_reads(op: Op, index: int) -> bool:
    """Whether the op neither writes this tensor operand nor gives it another name."""
    if is_structured(op):
        return index < len(op.operands) - len(op.results)
    first_only = op.name in _READS_FIRST or op.name in _DESTINATION_SECOND or is_store(op)
    return op.name == CONCAT or (first_only and index == 0)


def needs_contents(op: Op, index: int) -> bool:
    """Whether the op may update this tensor operand, or a view of it, starting from what it holds."""
    return not only_reads(op, index) and not overwrites(op, index)


def forwards_input(op: Op) -> bool:
    """Whether the op is a linalg op whose body only yields its one input."""
    if not op.name.startswith("linalg.") or not op.regions or len(op.operands) != 2:
        return False
    return op.body.first is op.body.last and op.body.terminator.operands == op.body.args[:1]


def is_copy(op: Op) -> bool:
    """Whether a memref or linalg op moves each element of its first operand to the same index of its second."""
    if op.name == "memref.copy":
        return True
    if op.name not in ("linalg.copy", "linalg.map", "linalg.generic") or not forwards_input(op):
        return False
    same_index = all(loops == subscripts for loops, subscripts in indexing_maps(op))
    return same_index and shaped(op.operands[0].type).plain


def moved_operands(op: Op) -> range:
    """The operands that the op copies by its very nature, unless they were computed where they belong."""
    if op.name == CONCAT:
        return range(len(op.operands))
    moves = op.name in (INSERT, PARALLEL_INSERT, PAD, MATERIALIZE) or is_store(op) or is_copy(op)
    return range(1 if moves else 0)


def is_blank(value: Value) -> bool:
    """Whether the tensor's elements are undefined."""
    while value.op and value.op.name in VIEWS:
        value = value.op.operands[0]
    op = value.op
    return op is not None and op.name in (EMPTY, ALLOCATE) and not any(map(is_tensor, op.operands))


def computes_values(op: Op) -> bool:
    """Whether the op itself, not its regions, only computes values from values."""
    dialect = op.name.partition(".")[0]
    if op.kind == UNMODELLED and (dialect in ("scf", "affine") or "library_call" in op.attrs):
        return False
    has_memrefs = any(is_memref(value.type) for value in (*op.operands, *op.results))
    return dialect in _PURE_DIALECTS and op.name != "vector.print" and not has_memrefs


def is_lent(tensor: Value) -> bool:
    """Whether the tensor comes with a buffer that others may know: a parameter, or from a call or an unknown op."""
    op = definer(tensor)
    is_known = op.name in LOADS or op.name in (MATERIALIZE, ALLOCATE) or computes_values(op)
    return is_tensor(tensor) and not is_known


def is_pure(op: Op) -> bool:
    """Whether the op and all inside it only compute values from values."""
    return all(map(computes_values, op.walk()))


def statement(block: Block, op: Op) -> Op:
    """The op of the block that is or holds `op`, or else the terminator through which control gets there."""
    return block.statement(op) if block.encloses(op.block) else block.terminator


def uses(value: Value) -> Iterator[tuple[Op, int]]:
    """Each op that takes the value, with the operand's index, in the order of the text."""
    for user in sorted(value.users, key=lambda op: op.pos):
        yield from ((user, index) for index, operand in enumerate(user.operands) if operand is value)


def captured(op: Op) -> Iterator[Value]:
    """The values from outside that the op, or one inside it, uses."""
    for inner in op.walk():
        yield from (value for value in inner.operands if not op.encloses(definer(value)))


def definer(value: Value) -> Op:
    """The op that has the value as a result, or as an argument of a block."""
    return value.owner.owner if isinstance(value.owner, Block) else value.owner


def is_function(op: Op) -> bool:
    return op.name == "func.func" or (bool(op.regions) and "function_type = " in op.raw)


def function_of(op: Op) -> Op:
    """The function that is or holds the op, or else the module."""
    while not is_function(op) and op.block.owner.name:
        op = op.block.owner
    return op
