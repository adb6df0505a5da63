"""Concatenations of operands that exist already, and the many ops that may read them."""

from programs.function import listed
from programs.tensor_memory import poke, staged, store
from programs.tensors import Tensor, compute, empty, extract, filled, insert, make, obtain
from programs.views import generic, position


def _along(shape, axis, *sizes):
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def _loops(tensor):
    return [f"d{axis}" for axis in range(len(tensor.shape))]


def _join(f, shape, axis, lengths, memrefs):
    parts = []
    for length in lengths:
        own = _along(shape, axis, length)
        part = f.pick(obtain, obtain, _computed, _sliced, filled, _in_memref)(f, own)
        if isinstance(part, tuple):
            memrefs.append((part[0], own))
            part = part[1]
        parts.append(parts[0] if parts and parts[0].shape == own and f.chance(0.15) else part)
    if f.chance(0.15):
        parts = [make(f, f"tensor.cast {part.typed}", _along(shape, axis, "?"), "to") for part in parts]
    return _concat(f, parts, axis, _along(shape, axis, sum(lengths)))


def _concat(f, parts, axis, shape):
    return make(f, f"tensor.concat dim({axis}) {listed(parts)} : ({listed(part.type for part in parts)})", shape)


def _computed(f, shape):
    return compute(f, obtain(f, shape))


def _sliced(f, shape):
    return extract(f, f.pick(obtain, _computed)(f, (shape[0] + 1, *shape[1:])), f.pick(0, 1), shape)


def _in_memref(f, shape):
    """A tensor of a memref that is written again later."""
    if f.chance(0.5):
        return staged(f, shape)
    type_ = Tensor("", shape).type.replace("tensor", "memref")
    buffer = f.value(f"memref.alloc() : {type_}")
    f.emit(f"memref.copy {f.argument(type_)}, {buffer} : {type_} to {type_}")
    return buffer, make(f, f"bufferization.to_tensor {buffer} restrict : {type_}", shape, "to")


def _start(f, shape):
    return f.keep(f.pick(filled, filled, obtain)(f, shape))


def _elementwise(f, joined, other):
    loops, rank = _loops(joined), len(joined.shape)
    order = f.random.sample(range(rank), rank) if f.chance(0.3) else range(rank)
    shape = tuple(joined.shape[axis] for axis in order)
    kept = [axis for axis in range(rank) if f.chance(0.6)]
    second, subscripts = f.pick(
        lambda: (joined, loops),
        lambda: (other(), loops),
        lambda: (obtain(f, tuple(joined.shape[axis] for axis in kept)), [loops[axis] for axis in kept]),
        lambda: (obtain(f, (1, *joined.shape[1:])), ["0", *loops[1:]]),
    )()
    last = f.pick("%x1", "%out", "%at", f.number())
    body = f"{position(rank) if last == '%at' else ''} %p = arith.subf %x0, %x1 : f32 %r = arith.mulf %p, {last} : f32"
    start = _start(f, shape) if last == "%out" or f.chance(0.2) else empty(f, shape)
    maps = [loops, subscripts, [loops[axis] for axis in order]]
    return make(f, generic([joined, second], start, f"{body} linalg.yield %r : f32", maps), shape)


def _named(f, joined, other):
    shape, rank = joined.shape, len(joined.shape)
    order = f.random.sample(range(rank), rank)
    op, result, tail = f.pick(
        ("linalg.transpose", tuple(shape[axis] for axis in order), f"permutation = {order}"),
        ("linalg.broadcast", (*shape[:1], 2, *shape[1:]), "dimensions = [1]"),
        ("linalg.map { arith.negf }", shape, ""),
        ("linalg.negf", shape, f"-> {joined.type}"),
    )
    return Tensor(f.value(f"{op} ins({joined.typed}) outs({empty(f, result).typed}) {tail}"), result)


def _reduction(f, joined, other):
    """Neither the sum nor the recurrence gives the same bits in another order."""
    loops = _loops(joined)
    gone = sorted(f.random.sample(range(len(loops)), f.random.randint(1, min(2, len(loops)))))
    shape = tuple(size for axis, size in enumerate(joined.shape) if axis not in gone)
    start = _start(f, shape)
    if f.chance(0.3):
        op = f"linalg.reduce {{ arith.addf }} ins({joined.typed}) outs({start.typed}) dimensions = {gone}"
        return Tensor(f.value(op), shape)
    factor = f.pick("%at", "%x0", f.number())
    body = f"{position(len(loops)) if factor == '%at' else ''} %p = arith.mulf %x0, {factor} : f32"
    body += " %r = arith.subf %p, %out : f32 linalg.yield %r : f32"
    kinds = ["reduction" if axis in gone else "parallel" for axis in range(len(loops))]
    maps = [loops, [loop for axis, loop in enumerate(loops) if axis not in gone]]
    return make(f, generic([joined], start, body, maps, kinds), shape)


def _contraction(f, joined, other):
    shape = joined.shape
    if len(shape) == 2:
        rows, columns = shape
        op, inputs, result = f.pick(
            lambda: ("matmul", [joined, obtain(f, (columns, 3))], (rows, 3)),
            lambda: ("matmul", [obtain(f, (3, rows)), joined], (3, columns)),
            lambda: ("matvec", [joined, obtain(f, (columns,))], (rows,)),
        )()
    elif len(shape) == 3:
        a, b, c = shape
        window = f.pick(1, min(2, b, c))
        op, inputs, result = f.pick(
            lambda: ("conv_1d_ncw_fcw", [joined, obtain(f, (2, b, window))], (a, 2, c + 1 - window)),
            lambda: ("conv_1d_nwc_wcf", [joined, obtain(f, (window, c, 2))], (a, b + 1 - window, 2)),
            lambda: ("conv_1d_ncw_fcw", [obtain(f, (1, b, c + 1)), joined], (1, a, 2)),
            lambda: ("batch_matmul", [joined, obtain(f, (a, c, 2))], (a, b, 2)),
        )()
    else:
        return _reduction(f, joined, other)
    types = listed(tensor.type for tensor in inputs)
    return make(f, f"linalg.{op} ins({listed(inputs)} : {types}) outs({_start(f, result).typed})", result)


def _expansion(f, joined, other):
    axis = f.random.randrange(len(joined.shape))
    size = joined.shape[axis]
    outer = f.pick(*(factor for factor in (1, 2, 2, 3, 4) if size % factor == 0))
    shape = _along(joined.shape, axis, outer, size // outer)
    groups = _pairing(len(joined.shape), axis)
    view = make(f, f"tensor.expand_shape {joined} {groups} output_shape {list(shape)} : {joined.type}", shape, "into")
    return f.pick(_elementwise, _named, _reduction, _contraction)(f, view, lambda: obtain(f, shape))


def _box(f, tensor):
    """Any strided slice, which may leave out a dimension of size 1."""
    offsets = [f.random.randrange(size) // 2 for size in tensor.shape]
    steps = [f.pick(1, 1, 2, 3) for _ in tensor.shape]
    most = [len(range(*bounds)) for bounds in zip(offsets, tensor.shape, steps, strict=True)]
    sizes = [f.pick(count, f.random.randint(1, count)) for count in most]
    # LLVM 22 crashes on a slice that drops a dimension of size 1 with another stride.
    steps = [step if size > 1 else 1 for step, size in zip(steps, sizes, strict=True)]
    shape = tuple(sizes[len(sizes) > 1 and sizes[0] == 1 and f.chance(0.5) :])
    return make(f, f"tensor.extract_slice {tensor}{offsets} {sizes} {steps} : {tensor.type}", shape, "to")


def _slice(f, joined, other):
    if f.chance(0.5):
        return f.pick(_elementwise, _named, _reduction)(f, part := _box(f, joined), lambda: obtain(f, part.shape))
    rows = f.random.randint(1, min(2, joined.shape[0]))
    part = extract(f, joined, f.random.randint(0, joined.shape[0] - rows), (rows, *joined.shape[1:]))
    return f.pick(lambda: part, lambda: compute(f, part), lambda: compute(f, obtain(f, part.shape), part))()


def _at_run_time(f, shape):
    """Parts whose first dimension is dynamic, joined along that or along the last."""
    axis, parts = f.pick(0, len(shape) - 1), []
    rows = f.bounded(shape[0])
    for _ in range(2):
        rows, source = rows if axis else f.bounded(shape[0]), obtain(f, shape)
        where = f"[{listed([0] * len(shape))}] [{listed([rows, *shape[1:]])}] [{listed([1] * len(shape))}]"
        parts.append(make(f, f"tensor.extract_slice {source}{where} : {source.type}", ("?", *shape[1:]), "to"))
    whole = ("?", *shape[1:-1], 2 * shape[-1]) if axis else parts[0].shape
    joined = _concat(f, parts, axis, whole)
    size = f.value(f"tensor.dim {joined}, {f.index(0)} : {joined.type}")
    start = Tensor(f.value(f"tensor.empty({size}) : {joined.type}"), whole)
    body = f"{position(len(whole))} %r = arith.addf %x0, {f.pick('%at', '%x0')} : f32 linalg.yield %r : f32"
    return make(f, generic([joined], start, body), whole)


def _unsqueezed(f, tensor, axis):
    shape = (*tensor.shape[:axis], 1, *tensor.shape[axis:])
    op = f"tensor.expand_shape {tensor} {_pairing(len(tensor.shape), axis)} output_shape {list(shape)}"
    return make(f, f"{op} : {tensor.type}", shape, "into")


def _squeezed(f, tensor, axis):
    shape = _along(tensor.shape, axis)
    return make(f, f"tensor.collapse_shape {tensor} {_pairing(len(shape), axis)} : {tensor.type}", shape, "into")


def _pairing(rank, axis):
    return [[own, own + 1] if own == axis else [own + (own > axis)] for own in range(rank)]


def stacked(f, shape):
    """The states of a recurrence, joined or padded. They are also read through views, before and after that."""
    axis, state, steps, views = f.random.randrange(len(shape)), obtain(f, shape), [], []
    for _ in range(f.pick(1, 2, 3)):
        if f.chance(0.5):
            steps.append(_unsqueezed(f, state := compute(f, state), axis))
        else:
            steps.append(compute(f, _unsqueezed(f, state, axis)))
            state = _squeezed(f, steps[-1], axis)
        if f.chance(0.4):
            views.append(_box(f, steps[-1]) if f.chance(0.5) else state)
    joined = _concat(f, steps, axis, _along(steps[0].shape, axis, len(steps)))
    if len(steps) == 1 and f.chance(0.7):
        joined = steps[0]
    if joined in steps or f.chance(0.3):
        joined = insert(f, joined, f.pick(filled, obtain)(f, (joined.shape[0] + 2, *joined.shape[1:])), 1)
    results = [compute(f, joined) if f.chance(0.5) else joined]
    if f.chance(0.4):
        views.append(_box(f, f.pick(*steps)))
    results += (compute(f, obtain(f, view.shape), view) if f.chance(0.15) else compute(f, view) for view in views)
    return [*results, f.pick(state, *steps)] if f.chance(0.3) else results


def joined_and_read(f, shape):
    if f.chance(0.12):
        return [_at_run_time(f, shape)]
    shape = f.pick(shape, shape, (2, *shape))
    axis, memrefs = f.random.randrange(len(shape)), []
    lengths = f.pick((1, 1), (2, 2), (4, 4), (2, 2, 2), (8, 8), (1, 3), (8, 9), (10, 8, 8), (1,) * 5)
    joined = _join(f, shape, axis, lengths, memrefs)
    results = []
    for _ in range(f.pick(1, 1, 1, 2)):
        for buffer, own in memrefs:
            poke(f, buffer, own)
        read = f.pick(_elementwise, _elementwise, _named, _reduction, _contraction, _contraction, _expansion, _slice)
        results.append(read(f, joined, lambda: _join(f, shape, axis, f.pick(lengths, lengths[::-1]), memrefs)))
    if f.chance(0.2):
        store(f, results[-1], f.argument(results[-1].type.replace("tensor", "memref")))
        return results[:-1]
    return results
