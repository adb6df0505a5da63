"""Give each writer of a shared tensor fill its own. Bufferization would otherwise copy the fill for all but one.

```mlir
%zero = linalg.fill ins(%c0 : f32) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
%p = linalg.matmul ins(%x, %u : ...) outs(%zero : tensor<8x8xf32>) -> tensor<8x8xf32>
%q = linalg.matmul ins(%x, %v : ...) outs(%zero : tensor<8x8xf32>) -> tensor<8x8xf32>
```

becomes

```mlir
%zero = linalg.fill ins(%c0 : f32) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
%own = tensor.empty() {copyelim.own = 0 : i64} : tensor<8x8xf32>
%fill = linalg.fill ins(%c0 : f32) outs(%own : tensor<8x8xf32>) -> tensor<8x8xf32>
%p = linalg.matmul ins(%x, %u : ...) outs(%fill : tensor<8x8xf32>) -> tensor<8x8xf32>
%q = linalg.matmul ins(%x, %v : ...) outs(%zero : tensor<8x8xf32>) -> tensor<8x8xf32>
```

The attribute keeps CSE from merging the two again, and goes away with the `tensor.empty`.

Conditions:

- The copied tensor is a fill, a splat constant, a slice or reshape of one, or a broadcast.
- It is in the default memory space.
- A broadcast's input cannot change in between.
"""

from __future__ import annotations

import functools

from copyelim.ir.nodes import Op
from copyelim.tensor import fills, ops
from copyelim.tensor.build import Builder
from copyelim.tensor.chain import matching_extracts
from copyelim.tensor.source import Site
from copyelim.tensor.work import Work


def apply(work: Work, op: Op) -> None:
    if not work.copies(op):
        return
    if op.name in ops.VIEWS:
        if filler := fills.filler(op.result):
            work.attempt(Site(op), lambda: _replace_view(work, op, filler))
        return
    for index, operand in enumerate(op.operands):
        if ops.is_tensor(operand) and ops.needs_contents(op, index) and fills.filler(operand):
            work.attempt(Site(op, (index,)), functools.partial(_refill, work, op, index))


def _refill(work: Work, op: Op, index: int) -> str:
    shared = op.operands[index]
    filler, users = fills.filler(shared), [*((extract, 0) for extract in matching_extracts(op, shared)), (op, index)]
    assert filler
    work.require_ordinary(shared)
    top = users[0][0]
    build = Builder(work, top)
    own = fills.fill_again(work, filler, build.empty(shared.type, build.sizes(shared)), top)
    for user, position in users:
        work.set_operand(user, position, own)
    work.expect(op, -1)
    return _message(work, filler, op)


def _replace_view(work: Work, view: Op, filler: Op) -> str:
    work.require_ordinary(view.result)
    build = Builder(work, view)
    work.replace(view, fills.fill_again(work, filler, build.empty(view.result.type, build.sizes(view.result)), view))
    return _message(work, filler, view)


def _message(work: Work, filler: Op, writer: Op) -> str:
    source = work.source
    kind = "a read-only splat" if filler.name == "arith.constant" else "shared, and as cheap to make as to copy"
    return f"{source.name(filler.result)} ({source.where(filler)}) is {kind}; {source.where(writer)} can have its own"
