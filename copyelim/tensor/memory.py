"""Where tensors meet memory.

Rewrites among tensors keep values whatever the bufferizer decides. But it does not see memrefs, so a tensor that lives
in one is safe only while nothing else touches that memory.
"""

from __future__ import annotations

import re
from collections.abc import Container, Hashable, Iterator

from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Block, Op, Value, walk_between
from copyelim.ir.syntax import integers
from copyelim.ir.types import is_memref, memref
from copyelim.ops.func import is_private
from copyelim.ops.signatures import UNMODELLED
from copyelim.tensor import ops
from copyelim.tensor.draft import argument_attributes
from copyelim.tensor.exposure import exposed_by, may_expose
from copyelim.tensor.lifetimes import origins_behind
from copyelim.tensor.slices import meaning, slice_of

DISTINCT_ARGS = "--distinct-args promises that the arguments do not overlap"
VIEWS = frozenset(
    f"memref.{name}"
    for name in (
        *("subview", "cast", "reinterpret_cast", "expand_shape", "collapse_shape", "view", "transpose", "reshape"),
        *("assume_alignment", "memory_space_cast", "extract_strided_metadata"),
    )
)
RESHAPE = "memref.reshape"
ALLOCATIONS = frozenset(("memref.alloc", "memref.alloca"))
_FRESH = frozenset((ops.EMPTY, ops.ALLOCATE, ops.PAD, ops.CONCAT)) | {
    "tensor.generate",
    "tensor.from_elements",
    "tensor.splat",
}
_INERT = VIEWS | ALLOCATIONS | ops.LOADS | {ops.SUBSPAN, "memref.dim", "memref.get_global", "util.assume.int"}
_OPERANDS_ONLY = frozenset(("memref.copy", "memref.load", "memref.store", "memref.dealloc", "memref.rank")) | {
    *("affine.load", "affine.store", "affine.vector_load", "affine.vector_store", "arith.select"),
    *("vector.load", "vector.store", "vector.transfer_read", "vector.transfer_write", "vector.print"),
    *("vector.maskedload", "vector.maskedstore", "vector.gather", "vector.scatter"),
    *("scf.for", "scf.if", "scf.while", "scf.yield", "scf.condition"),
    *("bufferization.clone", "bufferization.dealloc", ops.MATERIALIZE, ops.ALLOCATE),
}
"""Besides linalg's ops. Atomics and transfers by DMA are not among them: they order other accesses too."""
_QUERY = re.compile(r"hal\.interface\.(workgroup|constant)\.|.*\.workload\.ordinal|gpu\.\w+_(id|dim)$")


def base(buffer: Value) -> Value:
    """The memref of which this one is a view."""
    while buffer.op and buffer.op.kind in VIEWS:
        buffer = buffer.op.operands[0]
    return buffer


def is_local(buffer: Value) -> bool:
    return buffer.op is not None and buffer.op.kind in ALLOCATIONS


def is_parameter(value: Value) -> bool:
    return (
        isinstance(value.owner, Block) and ops.is_function(value.owner.owner) and value.owner is value.owner.owner.body
    )


def memory_of(bridge: Op) -> Value:
    """The memref or binding that a load or a store names."""
    return bridge.operands[0 if bridge.name in ops.LOADS else 1]


def memory_under(origin: Value) -> Value:
    """The memref or binding that a tensor is loaded from. Any other tensor stands for its own buffer."""
    return memory_of(origin.op) if origin.op and origin.op.name in ops.LOADS else origin


def place(bridge: Op) -> Hashable:
    """Equal for loads and stores of the same elements."""
    return view_key(memory_of(bridge)), slice_of(bridge).key if "static_offsets" in bridge.attrs else None


def view_key(buffer: Value) -> Hashable:
    """Equal for views of the same elements. Two reshapes may find different sizes in one shape operand."""
    steps = []
    while (op := buffer.op) and op.kind in VIEWS and op.kind != RESHAPE:
        steps.append((op.name, op.raw, buffer.type, *map(meaning, op.operands[1:])))
        buffer = op.operands[0]
    return buffer, *steps


def touched(op: Op) -> list[Value] | None:
    """The memory that the op itself, not its regions, reads, writes or frees. None means any."""
    if op.kind == RESHAPE:
        return [op.operands[1]]
    if op.kind in _INERT or _QUERY.match(op.kind) or ops.computes_values(op):
        return []
    if op.kind == UNMODELLED:
        return None
    if ops.is_store(op):
        return [op.operands[1]]
    if op.kind in _OPERANDS_ONLY or op.kind.startswith(("linalg.", "iree_linalg_ext.")):
        return [operand for operand in op.operands if is_memref(operand.type)]
    return None


def checks_element(op: Op) -> bool:
    """An assertion in a linalg body checks a value; one outside may guard the ops below it."""
    return op.name == "cf.assert" and op.block.owner.name.startswith("linalg.")


def only_reader(writer: Op) -> Op | None:
    """The one op that reads the temporary which a copy or a materialization fills, if it follows in the same block."""
    target = writer.operands[1]
    if writer.kind == UNMODELLED or not is_local(target) or memref(target.type).space:
        return None
    others = [user for user in target.users if user is not writer and user.name != "memref.dealloc"]
    if len(others) != 1 or others[0].block is not writer.block or others[0].pos < writer.pos:
        return None
    return others[0] if others[0].operands.count(target) == 1 and others[0].operands[0] is target else None


class Memory:
    """The memory that the tensors of one function live in."""

    def __init__(self, function: Op, distinct_args: bool, is_called: bool, harmless_calls: Container[Op]) -> None:
        self.function = function
        self.is_entry = not is_private(function) and not is_called
        """Whether only code outside the module calls the function."""
        self._distinct = distinct_args and self.is_entry
        self._written_bindings: set[Hashable] = set()
        self._has_twin_results = False
        self._homes: dict[Value, Value | None] = {}
        self._bridges: dict[Value, list[Op]] = {}
        self._shared: list[Value] = []
        """The bases in `_bridges` that are not this function's own allocations."""
        self._lent = list(filter(ops.is_tensor, function.body.args))
        self._exposers: list[Op] = []
        self.names_memory = False
        self.has_accesses = False
        """Whether an op may touch memory, other than by a `restrict` store of a tensor."""
        in_bodies: list[Op] = []
        for op in function.walk():
            self._lent += filter(ops.is_lent, op.results)
            memory = touched(op) if op is not function and not op.name.endswith(".return") else []
            self.names_memory |= bool(memory)
            self.has_accesses |= memory != [] and "restrict" not in op.attrs and op.name != "cf.assert"
            if ops.is_structured(op) and op.results:
                in_bodies += (inner for inner in op.walk() if inner is not op and not checks_element(inner))
            if may_expose(op, harmless_calls):
                self._exposers.append(op)
            if op.name in ops.LOADS or ops.is_store(op):
                self.register(op)
            elif op.name == ops.SUBSPAN and not _is_read_only(op):
                self._written_bindings.add(_binding(op))
            elif _has_twin_results(op):
                self._has_twin_results = True
        accesses = (op for op in in_bodies if touched(op) != []) if self._bridges or self.names_memory else iter(())
        self.access_in_body = next(accesses, None)
        """An op that touches memory from the body of a linalg op on tensors. Fusion moves it along with that."""

    def exposed(self) -> dict[Value, Op]:
        """The tensors whose buffer an op may keep, write or free behind the bufferizer's back, each with that op."""
        return exposed_by(filter(is_attached, self._exposers))

    def origins(self, tensor: Value) -> list[Value]:
        """The tensors in outside memory that a use of this one may read, once ops are folded or fused."""
        if not (self._bridges or self.names_memory or self._exposers):
            return []  # Only a call could write that memory, and a lent tensor is promised to outlast those.
        return origins_behind(tensor, self.exposed())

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

    def tenants(self, buffer: Value) -> Iterator[Value]:
        """The tensors that may live in the memory of `buffer` without a load."""
        yield from (value for value in self._lent if value.users and self.may_overlap(value, buffer))
        yield from self.exposed() if _kind(base(buffer)) == "unknown" else ()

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
        if one is other or (one.op and other.op and kinds == {"binding"} and _binding(one.op) == _binding(other.op)):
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
            is_written = {_binding(subspan) in self._written_bindings for subspan in (one.op, other.op)}
            return len(is_written) == 1 and not self._distinct
        return not self._distinct

    def could_be_promised(self, buffer: Value) -> bool:
        """Whether `--distinct-args` would say something new about the buffer."""
        return self.is_entry and not self._distinct and _kind(base(buffer)) in ("argument", "global", "binding")

    def help_against(self, buffer: Value, access: Op) -> str | None:
        """What would keep an access apart from the buffer."""
        is_other = all(base(other) is not base(buffer) for other in touched(access) or [buffer])
        return DISTINCT_ARGS if is_other and self.could_be_promised(buffer) else None

    def is_known_elsewhere(self, buffer: Value) -> bool:
        """Whether a caller or a callee in the module may know the buffer too."""
        root = base(buffer)
        is_own = is_local(root) or (self.is_entry and _kind(root) == "argument")
        views = [root]
        for view in views:
            for user in view.users:
                if user.kind in VIEWS:
                    views.append(user.result)
                elif touched(user) is None or any(is_memref(result.type) for result in user.results):
                    return True
        return not is_own

    def hidden_twin(self, tensor: Value) -> Op | None:
        """An op that may give the tensor's buffer as several results. One-Shot Bufferize takes those to be apart."""
        pending, seen = [tensor] if self._has_twin_results else [], set[Op]()
        for value in pending:
            home = self.home(value)
            if not home or is_parameter(home) or (op := ops.definer(home)) in seen:
                continue
            if _has_twin_results(op):
                return op
            seen.add(op)
            yielded = (operand for block in op.blocks() if block.last for operand in block.last.operands)
            pending += filter(ops.is_tensor, (*op.operands, *yielded))
        return None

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

    def first_access(self, buffer: Value, first: Op, last: Op, ignoring: Container[Op] = ()) -> Op | None:
        """An op from `first` to `last` that may touch the memory of `buffer` other than through a tensor."""
        for op in walk_between(first, last):
            if op in ignoring or checks_element(op):
                continue
            memory = touched(op)
            if memory is None or any(self.may_overlap(buffer, other) for other in memory):
                return op
        return None


def _kind(root: Value) -> str:
    if not root.op:
        return "argument" if is_parameter(root) else "unknown"
    kinds = {"memref.get_global": "global", ops.SUBSPAN: "binding", "arith.constant": "constant"}
    return "local" if is_local(root) else kinds.get(root.op.kind, "unknown")


def _is_exclusive(root: Value) -> bool:
    return is_parameter(root) and "llvm.noalias" in argument_attributes(root)


def _has_twin_results(op: Op) -> bool:
    return len(op.results) > 1 and sum(map(ops.is_tensor, op.results)) > 1 and not ops.computes_values(op)


def _binding(subspan: Op) -> Hashable:
    return subspan.attrs.get("set"), subspan.attrs.get("binding")


def _is_read_only(subspan: Op) -> bool:
    """`ReadOnly` is the lowest bit where the generic form prints the flags as a number."""
    flags = subspan.attrs.get("descriptor_flags", "")
    return bool(integers(flags)[0] & 1) if flags[:1].isdigit() else "ReadOnly" in flags
