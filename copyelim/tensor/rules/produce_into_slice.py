"""Compute a tensor in the slice that a pad, a concatenation or an `insert_slice` would copy it to.

```mlir
%relu = linalg.max ins(%x, %zero : ...) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
%padded = tensor.pad %relu low[1] high[1] { ... tensor.yield %c0 : f32 } : tensor<4xf32> to tensor<6xf32>
```

becomes

```mlir
%own = tensor.empty() {copyelim.own = 0 : i64} : tensor<6xf32>
%fill = linalg.fill ins(%c0 : f32) outs(%own : tensor<6xf32>) -> tensor<6xf32>
%slice = tensor.extract_slice %fill[1] [4] [1] : tensor<6xf32> to tensor<4xf32>
%relu = linalg.max ins(%x, %zero : ...) outs(%slice : tensor<4xf32>) -> tensor<4xf32>
%padded = tensor.insert_slice %relu into %fill[1] [4] [1] : tensor<4xf32> into tensor<6xf32>
```

The `insert_slice` bufferizes to a copy of a view to itself, which `--cse --canonicalize` erases. Each operand of a
concatenation is treated alone, and a concatenation that extends an earlier one grows it in place. Other readers of
the source, or of views of it, then read the slice.

Conditions:

- The larger tensor can be moved above the ops that build the source, or those can be moved below it.
- The producer keeps its unit innermost stride.
- At most 48 slices go into one tensor, since One-Shot Bufferize takes quartic time in their number.
- A pad has one value everywhere, and is not `nofold`.
- An operand that is returned next to its concatenation is copied, so that the two results share no buffer.
- If others can see the larger tensor's memory, nothing touches that memory while the source is built or read.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence

from copyelim.ir.edit import is_attached
from copyelim.ir.nodes import Op, Value, defined_before
from copyelim.tensor import ops, safety
from copyelim.tensor.build import Builder
from copyelim.tensor.chain import redirect, trace
from copyelim.tensor.delay import now_or_later
from copyelim.tensor.motion import hoist
from copyelim.tensor.nesting import flatten, nested_in
from copyelim.tensor.reasons import Blocked
from copyelim.tensor.rereads import spare_readers
from copyelim.tensor.slices import slice_of
from copyelim.tensor.source import Site
from copyelim.tensor.split import MOST_INSERTIONS, Joining, require_short_chain, split_pad
from copyelim.tensor.squeeze import require_collapsible, unexpanded
from copyelim.tensor.work import Work


def apply(work: Work, op: Op) -> None:
    if not work.copies(op):
        return
    if op.name in (ops.INSERT, ops.PARALLEL_INSERT):
        whole = work.source.name(op.operands[1])
        work.attempt(Site(op), lambda: now_or_later(work, op, lambda: _produce_alone(work, _flatten(work, op), whole)))
    elif op.name == ops.PAD:
        work.attempt(Site(op), lambda: _produce_alone(work, split_pad(work, op), work.source.name(op.result)))
    elif op.name == ops.CONCAT:
        _concatenate(work, op)


def _produce_alone(work: Work, insert: Op, whole: str) -> str:
    insert = unexpanded(work, insert)
    message = _produce(work, insert, whole)
    if insert.results:
        spare_readers(work, insert.result, [insert])
    return message


def _produce(work: Work, insert: Op, whole: str) -> str:
    require_short_chain(_position_in_chain(insert))
    chain = trace(work, insert)
    source, target = insert.operands[:2]
    part = slice_of(insert)
    safety.require_contiguous(work, source, target, part)
    safety.require_unguarded(chain, part, target)
    if backing := work.module.memory(insert).backing(target):
        safety.require_private(chain, backing)
    name, where = work.source.name(source), work.source.where(chain.producer)

    def destination(before: Op) -> Value:
        # One-Shot Bufferize lets an elementwise op update a slice only if it reads the very same value.
        for twin in (user for user, _ in ops.uses(target) if user.name == ops.EXTRACT and user.pos < insert.pos):
            is_near = twin.block.encloses(before.block) and work.unit.holds(twin)
            if is_near and twin.result.type == source.type and slice_of(twin).key == part.key:
                hoist(work, twin.result, before)
                return twin.result
        for operand in insert.operands[1:]:
            hoist(work, operand, before)
        return Builder(work, before).extract(target, part, source.type)

    require_collapsible(work, redirect(chain, destination), insert)
    return f"{name} is built in a buffer of its own; {where} can write its slice of {whole} directly"


def _position_in_chain(insert: Op) -> int:
    count, earlier = 1, insert.operands[1].op
    while earlier and earlier.name == ops.INSERT and count <= MOST_INSERTIONS:
        count, earlier = count + 1, earlier.operands[1].op
    return count


def _flatten(work: Work, inner: Op) -> Op:
    outer = next(iter(inner.result.users)) if inner.results and len(inner.result.users) == 1 else None
    return flatten(work, outer) if outer and outer.name == ops.INSERT and nested_in(work, outer) == [inner] else inner


def _concatenate(work: Work, concat: Op) -> None:
    """Where some operands would still be copied, it is better not to build the concatenation at all."""
    mark = work.edits.mark()
    if not _place_operands(work, concat):
        work.edits.undo(mark)
        work.delegate("read-parts", concat)
        if is_attached(concat):
            _place_operands(work, concat)


def _place_operands(work: Work, concat: Op) -> bool:
    """Each operand is an attempt of its own, in the order in which they are computed. Whether all succeed."""
    mark, name = work.edits.mark(), work.source.name(concat.result)
    operands = [work.rereads.get(operand, operand) for operand in concat.operands]
    work.site = Site(concat)
    try:
        is_result = _is_returned(concat.result)
        joining = Joining(work, concat)
        remaining, placed = list(range(len(operands))), list[Op]()

        def is_second_result(index: int) -> bool:
            return is_result and _is_returned(operands[index])

        def place(source: Value, indices: Sequence[int]) -> str:
            if len(indices) == 1 and is_second_result(indices[0]):
                raise Blocked(f"{work.source.name(source)} is returned too, and two results must not share a buffer")
            insert = unexpanded(work, joining.insert(source, indices))
            message = _produce(work, insert, name)
            _settle(work, insert)
            joining.tensor = insert.result
            placed.append(insert)
            remaining[:] = (index for index in remaining if index not in indices)
            return message

        with work.adding_no_hazard(concat):
            for length in range(len(operands) - 1, 1, -1):
                earlier = work.joined.get((joining.axis, *operands[:length]))
                if earlier and defined_before(earlier, concat):
                    work.attempt(Site(concat, tuple(range(length))), functools.partial(place, earlier, range(length)))
                    break
            for index in sorted(remaining, key=lambda index: ops.definer(operands[index]).pos):
                work.attempt(Site(concat, (index,)), functools.partial(place, concat.operands[index], [index]))
            if not placed:
                raise Blocked
            work.site = Site(concat, work.owners[placed[-1]].site.operands)
            result = joining.finish(remaining)
            work.edits.assign(work.joined, (joining.axis, *operands), result)
            spare_readers(work, result, placed)
            for index in filter(is_second_result, remaining):
                _keep_apart(work, operands[index])
    except Blocked as blocked:
        work.edits.undo(mark)
        work.note(Site(concat), blocked)
        return False
    return not remaining


def _is_returned(tensor: Value) -> bool:
    return any(user.name == "func.return" for _, user, _ in safety.aliases([tensor]))


def _keep_apart(work: Work, source: Value) -> None:
    """Give a result an allocation, since `--eliminate-empty-tensors` would compute it in the slice it is copied to."""
    op = source.op
    if not op or not work.unit.holds(op) or (index := ops.destination(source)) is None:
        return
    if (empty := op.operands[index].op) and empty.name == ops.EMPTY:
        work.set_operand(op, index, Builder(work, op).allocation(empty))


def _settle(work: Work, insert: Op) -> None:
    """Put an insertion right after its source, so that the chain's latest state is there for every reader."""
    latest = max((ops.definer(operand) for operand in insert.operands), key=lambda op: op.pos)
    if latest.block is insert.block and latest.next and latest.next is not insert:
        work.edits.move(insert, latest.next)
