"""Where tensors meet memory.

Rewrites among tensors keep values whatever the bufferizer decides. But it does not see memrefs, so a tensor that lives
in one is safe only while nothing else touches that memory.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator

from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.types import is_memref, memref
from copyelim.ops.func import is_private
from copyelim.tensor import ops
from copyelim.tensor.draft import argument_attributes
from copyelim.tensor.slices import meaning, slice_of

VIEWS = frozenset(
    f"memref.{name}"
    for name in (
        *("subview", "cast", "reinterpret_cast", "expand_shape", "collapse_shape", "view", "transpose", "reshape"),
        *("assume_alignment", "memory_space_cast", "extract_strided_metadata"),
    )
)
ALLOCATIONS = frozenset(("memref.alloc", "memref.alloca"))
_FRESH = frozenset((ops.EMPTY, ops.ALLOCATE, ops.PAD, ops.CONCAT)) | {
    "tensor.generate",
    "tensor.from_elements",
    "tensor.splat",
}
_INERT = VIEWS | ALLOCATIONS | ops.LOADS | {ops.SUBSPAN, "memref.dim", "memref.get_global", "util.assume.int"}
_OPERANDS_ONLY = frozenset(("arith", "math", "index", "complex", "ub", "tensor", "linalg", "iree_linalg_ext")) | {
    "affine",
    "scf",
    "vector",
    "memref",
    "bufferization",
}
_QUERY = re.compile(r"hal\.interface\.(workgroup|constant)\.|.*\.workload\.ordinal|gpu\.\w+_(id|dim)$")


def base(buffer: Value) -> Value:
    """The memref of which this one is a view."""
    while buffer.op and buffer.op.name in VIEWS:
        buffer = buffer.op.operands[0]
    return buffer


def is_local(buffer: Value) -> bool:
    return buffer.op is not None and buffer.op.name in ALLOCATIONS


def is_parameter(value: Value) -> bool:
    return (
        isinstance(value.owner, Block) and ops.is_function(value.owner.owner) and value.owner is value.owner.owner.body
    )


def memory_of(bridge: Op) -> Value:
    """The memref or binding that a load or a store names."""
    return bridge.operands[0 if bridge.name in ops.LOADS else 1]


def place(bridge: Op) -> Hashable:
    """Equal for loads and stores of the same elements."""
    return view_key(memory_of(bridge)), slice_of(bridge).key if "static_offsets" in bridge.attrs else None


def view_key(buffer: Value) -> Hashable:
    op = buffer.op
    if not op or op.name not in VIEWS:
        return buffer
    return op.name, op.raw, buffer.type, view_key(op.operands[0]), tuple(map(meaning, op.operands[1:]))


def touched(op: Op) -> list[Value] | None:
    """The memory that the op itself, not its regions, reads, writes or frees. None means any."""
    if op.name in _INERT or _QUERY.match(op.name):
        return []
    if ops.is_store(op):
        return [op.operands[1]]
    if op.name.partition(".")[0] in _OPERANDS_ONLY:
        return [operand for operand in op.operands if is_memref(operand.type)]
    return None


def only_reader(writer: Op) -> Op | None:
    """The one op that reads the temporary which a copy or a materialization fills, if it follows in the same block."""
    target = writer.operands[1]
    if not is_local(target) or memref(target.type).space:
        return None
    others = [user for user in target.users if user is not writer and user.name != "memref.dealloc"]
    if len(others) != 1 or others[0].block is not writer.block or others[0].pos < writer.pos:
        return None
    return others[0] if others[0].operands.count(target) == 1 and others[0].operands[0] is target else None


def between(first: Op, last: Op) -> Iterator[Op]:
    """The ops of one block from `first` to `last`, and all inside them."""
    op: Op | None = first
    while op and op.pos <= last.pos:
        yield from op.walk()
        op = op.next


class Memory:
    """The memory that the tensors of one function live in."""

    def __init__(self, function: Op, distinct_args: bool) -> None:
        self.function = function
        self.is_public = not is_private(function)
        self._distinct = distinct_args and self.is_public
        self._homes: dict[Value, Value | None] = {}
        self._bridges: dict[Value, list[Op]] = {}
        self._shared: list[Value] = []
        """The bases in `_bridges` that are not this function's own allocations."""
        for op in function.walk():
            if op.name in ops.LOADS or ops.is_store(op):
                self.register(op)

    def register(self, bridge: Op) -> None:
        root = base(memory_of(bridge))
        if root not in self._bridges and not is_local(root):
            self._shared.append(root)
        self._bridges.setdefault(root, []).append(bridge)

    def bridges(self, buffer: Value) -> Iterator[Op]:
        """The loads and stores of tensors whose memory may overlap `buffer`, as far as its origin tells."""
        root = base(buffer)
        others = list(self._bridges) if _kind(root) == "unknown" else self._shared
        for other in dict.fromkeys([root, *others]):
            if self.may_overlap(root, other):
                yield from filter(is_attached, self._bridges.get(other, ()))

    def parameters(self, buffer: Value) -> Iterator[Value]:
        """The tensor arguments that may be given the memory of `buffer`."""
        tensors = (value for value in self.function.body.args if ops.is_tensor(value) and value.users)
        return (value for value in tensors if self.may_overlap(value, buffer))

    def is_restricted(self, buffer: Value) -> bool:
        """Whether the IR promises that no other `restrict` view overlaps this one."""
        key = view_key(buffer)
        return any(
            is_attached(op) and "restrict" in op.attrs and view_key(memory_of(op)) == key
            for op in self._bridges.get(base(buffer), ())
        )

    def may_overlap(self, first: Value, second: Value) -> bool:
        """For memrefs, bindings, and tensors that `home` gives."""
        one, other = base(first), base(second)
        kinds = {_kind(one), _kind(other)}
        if one is other:
            return True
        if (
            is_memref(first.type)
            and is_memref(second.type)
            and self.is_restricted(first)
            and self.is_restricted(second)
        ):
            return False
        if "unknown" in kinds:
            return True
        if "local" in kinds or "constant" in kinds or _is_exclusive(one) or _is_exclusive(other):
            return False
        if one.op and other.op and kinds == {"global"}:
            return one.op.attrs["name"] == other.op.attrs["name"]
        if one.op and other.op and kinds == {"binding"}:
            if ("ReadOnly" in _flags(one.op)) != ("ReadOnly" in _flags(other.op)):
                return False
            return not self._distinct or one.op.attrs.get("binding") == other.op.attrs.get("binding")
        return not self._distinct

    def could_be_promised(self, buffer: Value) -> bool:
        """Whether `--distinct-args` would say something new about the buffer."""
        return self.is_public and not self._distinct and _kind(base(buffer)) in ("argument", "global", "binding")

    def is_known_elsewhere(self, buffer: Value) -> bool:
        """Whether a caller or a callee in the module may know the buffer too."""
        root = base(buffer)
        is_own = is_local(root) or (self.is_public and _kind(root) == "argument")
        return not is_own or any("callee" in user.attrs for user in root.users)

    def home(self, tensor: Value) -> Value | None:
        """The tensor from outside whose buffer this one would reuse, or None if the function makes that buffer."""
        path = []
        while tensor not in self._homes:
            path.append(tensor)
            op = tensor.op
            if earlier := (op.operands[0] if op and op.name in ops.VIEWS else ops.updated(tensor)):
                tensor = earlier
            else:
                self._homes[tensor] = None if op and op.name in _FRESH else tensor
        self._homes.update(dict.fromkeys(path, self._homes[tensor]))
        return self._homes[tensor]

    def backing(self, tensor: Value) -> Value | None:
        """The memory, visible to others, that a tensor would live in."""
        home = self.home(tensor)
        if home and home.op and home.op.name in ops.LOADS:
            return memory_of(home.op)
        return None if home is None or _kind(home) == "constant" else home

    def is_in_memref(self, tensor: Value) -> bool:
        backing = self.backing(tensor)
        return backing is not None and not ops.is_tensor(backing)

    def forget(self, op: Op) -> None:
        """Call when the op's operands change."""
        pending = [op]
        while pending:
            op = pending.pop()
            for value in (*op.results, *(argument for block in op.blocks() for argument in block.args)):
                if value in self._homes:
                    del self._homes[value]
                    pending += value.users

    def first_access(self, buffer: Value, first: Op, last: Op, ignoring: Op | None = None) -> Op | None:
        """An op from `first` to `last` that may touch the memory of `buffer` other than through a tensor."""
        for op in between(first, last):
            # An assertion in a linalg body checks a value; one outside may guard the very write that would pass it.
            if op is ignoring or (op.name == "cf.assert" and op.block.owner.name.startswith("linalg.")):
                continue
            memory = touched(op)
            if memory is None or any(self.may_overlap(buffer, other) for other in memory):
                return op
        return None


def _kind(root: Value) -> str:
    if not root.op:
        return "argument" if is_parameter(root) else "unknown"
    kinds = {"memref.get_global": "global", ops.SUBSPAN: "binding", "arith.constant": "constant"}
    return "local" if is_local(root) else kinds.get(root.op.name, "unknown")


def _is_exclusive(root: Value) -> bool:
    return is_parameter(root) and "llvm.noalias" in argument_attributes(root)


def _flags(subspan: Op) -> str:
    """`ReadOnly` is the lowest bit where the generic form prints the flags as a number."""
    flags = subspan.attrs.get("descriptor_flags", "")
    number = re.match(r"\d+", flags)
    return "ReadOnly" if number and int(number[0]) & 1 else flags
