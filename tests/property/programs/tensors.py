"""Programs on tensors, in the shapes for which One-Shot Bufferize inserts copies."""

from dataclasses import dataclass

from programs.function import Function, listed
from programs.views import generic


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple

    def __str__(self):
        return self.name

    @property
    def type(self):
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}f32>"

    @property
    def typed(self):
        return f"{self.name} : {self.type}"


def make(f, op, shape, separator="->"):
    """The result of `op`, whose text stops before the result type."""
    return Tensor(f.value(f"{op} {separator} {Tensor('', shape).type}"), shape)


def empty(f, shape):
    """Often shared between users, as CSE leaves it."""
    op = f"tensor.empty() : {Tensor('', shape).type}"
    return Tensor(f.early(op) if f.chance(0.5) else f.value(op), shape)


def argument(f, shape):
    return Tensor(f.argument(Tensor("", shape).type, f.pick("", "", " {bufferization.writable = false}")), shape)


def obtain(f, shape):
    known = [tensor for tensor in f.visible if tensor.shape == shape]
    return f.pick(*known[-3:]) if known and f.chance(0.75) else f.keep(argument(f, shape))


def filled(f, shape):
    return make(f, f"linalg.fill ins({f.number()} : f32) outs({empty(f, shape).typed})", shape)


def compute(f, source, start=None):
    """A new value from `source`. With `start`, it accumulates onto that."""
    shape = source.shape
    if len(shape) == 2 and f.chance(0.3):
        weights, start = obtain(f, (shape[1], shape[1])), start or filled(f, shape)
        return make(
            f, f"linalg.matmul ins({source}, {weights} : {source.type}, {weights.type}) outs({start.typed})", shape
        )
    scale = f.early("arith.constant 0.75 : f32", "f")
    body = f"%p = arith.mulf %x0, {scale} : f32 %r = arith.addf %p, {'%out' if start else scale} : f32"
    loops = [f"d{axis}" for axis in range(len(shape))]
    maps = [loops[::-1] if shape == shape[::-1] and f.chance(0.2) else loops, loops]
    start = start or (obtain(f, shape) if f.chance(0.15) else empty(f, shape))
    return make(f, generic([source], start, f"{body} linalg.yield %r : f32", maps), shape)


def _slice(row, shape):
    return f"[{listed([row, *[0] * (len(shape) - 1)])}] [{listed(shape)}] [{listed([1] * len(shape))}]"


def extract(f, source, row, shape):
    return make(f, f"tensor.extract_slice {source}{_slice(row, shape)} : {source.type}", shape, "to")


def insert(f, piece, whole, row):
    op = f"tensor.insert_slice {piece} into {whole}{_slice(row, piece.shape)} : {piece.type}"
    return make(f, op, whole.shape, "into")


def shared_fill(f, shape):
    start = filled(f, shape)
    results = [compute(f, obtain(f, shape), start) for _ in range(f.pick(2, 3))]
    return [*results, start] if f.chance(0.2) else results


def insert_chain(f, shape):
    count = f.pick(2, 3)
    joined = (count * shape[0], *shape[1:])
    pieces = [compute(f, obtain(f, shape)) for _ in range(count)]
    overlap = f.chance(0.2)
    whole = f.pick(filled, obtain, filled if overlap else empty)(f, joined)
    for place, piece in enumerate(pieces):
        whole = insert(f, piece, whole, place * (shape[0] - overlap))
    return [whole, f.pick(*pieces)] if f.chance(0.3) else [whole]


def pad(f, shape):
    source = compute(f, obtain(f, shape))
    low, high = ([f.pick(0, 1) for _ in shape] for _ in range(2))
    block = listed(f"%d{axis}: index" for axis in range(len(shape)))
    region = f"{{ ^bb0({block}): tensor.yield {f.number()} : f32 }}"
    grown = tuple(map(sum, zip(shape, low, high, strict=True)))
    padded = make(f, f"tensor.pad {source} low{low} high{high} {region} : {source.type}", grown, "to")
    return [compute(f, padded), source] if f.chance(0.3) else [padded]


def concat(f, shape):
    axis = f.random.randrange(len(shape))
    pieces = [compute(f, obtain(f, shape)) if f.chance(0.8) else obtain(f, shape) for _ in range(f.pick(2, 3))]
    joined = (*shape[:axis], shape[axis] * len(pieces), *shape[axis + 1 :])
    op = f"tensor.concat dim({axis}) {listed(pieces)} : ({listed(piece.type for piece in pieces)})"
    return [make(f, op, joined), *pieces[: f.chance(0.3)]]


def reshaped(f, source):
    if len(source.shape) == 2:
        count = source.shape[0] * source.shape[1]
        return make(f, f"tensor.collapse_shape {source} [[0, 1]] : {source.type}", (count,), "into")
    shape = (2, source.shape[0] // 2)
    return make(f, f"tensor.expand_shape {source} [[0, 1]] output_shape {list(shape)} : {source.type}", shape, "into")


def materialize(f, shape):
    """Into a memref, which may be read before or written again, or into a tensor that has no other use."""
    value = f.pick(lambda: compute(f, obtain(f, shape)), lambda: tiled(f, shape)[0])()
    stored = reshaped(f, value) if f.chance(0.3) else value
    op = f"bufferization.materialize_in_destination {stored} in"
    if f.chance(0.25):
        target = Tensor(f.argument(stored.type), stored.shape)
        return [make(f, f"{op} {target} : ({stored.type}, {target.type})", stored.shape)]
    type_ = stored.type.replace("tensor", "memref")
    target, flags, results = f.argument(type_), f.pick("writable", "restrict writable"), []
    if flags == "writable" and f.chance(0.3):
        f.record(f.value(f"memref.load {target}[{listed([f.index(0)] * len(stored.shape))}] : {type_}"))
    f.emit(f"{op} {flags} {target} : ({stored.type}, {type_}) -> ()")
    if flags == "writable" and f.chance(0.3):
        again = compute(f, stored)
        f.emit(f"bufferization.materialize_in_destination {again} in writable {target} : ({again.type}, {type_}) -> ()")
    if f.chance(0.3):
        results.append(compute(f, value))
    return results


def tiled(f, shape):
    source, start = obtain(f, shape), f.pick(filled, obtain)(f, shape)
    name, i, carried, tile = f.fresh(), f.fresh("i"), Tensor(f.fresh(), shape), (2, *shape[1:])
    parallel = f.chance(0.3)
    if parallel:
        header = f"scf.forall ({i}) = (0) to ({shape[0]}) step (2) shared_outs({carried} = {start})"
    else:
        bound = f.index(shape[0]) if f.chance(0.7) else f.bounded(shape[0])
        header = f"scf.for {i} = {f.index(0)} to {bound} step {f.index(2)} iter_args({carried} = {start})"
    with f.region(f"{name} = {header} -> ({start.type}) {{"):
        own = extract(f, carried, i, tile)
        if f.chance(0.3):
            own = extract(f, own, 0, tile)
        result = compute(f, extract(f, f.pick(source, source, start), i, tile), own if f.chance(0.7) else None)
        if f.chance(0.3):
            result = insert(f, result, own, 0)
        if parallel:
            op = f"tensor.parallel_insert_slice {result} into {carried}{_slice(i, tile)}"
            f.emit(f"scf.forall.in_parallel {{ {op} : {result.type} into {start.type} }}")
        else:
            f.emit(f"scf.yield {insert(f, result, carried, i).typed}")
    return [Tensor(name, shape)]


def slice_update(f, shape):
    whole = obtain(f, (2 * shape[0], *shape[1:]))
    row = f.pick(0, 1, f.bounded(shape[0]))
    piece = extract(f, whole, row, shape)
    updated = insert(f, compute(f, obtain(f, shape), piece), whole, f.pick(row, row, shape[0]))
    return [updated, compute(f, whole)] if f.chance(0.3) else [updated]


def block_load(f, shape):
    """A private copy of a memref that is read as a tensor. The memref may be written before that read."""
    type_ = Tensor("", shape).type.replace("tensor", "memref")
    source, block = f.argument(type_), f.value(f"memref.alloc() : {type_}")
    f.emit(f"memref.copy {source}, {block} : {type_} to {type_}")
    loaded = make(f, f"bufferization.to_tensor {block} restrict writable : {type_}", shape, "to")
    if f.chance(0.4):
        f.emit(f"linalg.fill ins({f.number()} : f32) outs({f.pick(source, f.argument(type_))} : {type_})")
    return [compute(f, obtain(f, shape), loaded) if f.chance(0.2) else compute(f, loaded)]


def materialize_chain(f, shape):
    """Through a scratch tensor, and over an earlier materialization that may have been read."""
    value, type_ = obtain(f, shape), Tensor("", shape).type.replace("tensor", "memref")
    target, op = f.argument(type_), "bufferization.materialize_in_destination"
    if f.chance(0.5):
        scratch = f.value(f"tensor.empty() : {value.type}")
        value = make(f, f"{op} {value} in {scratch} : ({value.type}, {value.type})", shape)
    if f.chance(0.7):
        f.emit(f"{op} {obtain(f, shape)} in writable {target} : ({value.type}, {type_}) -> ()")
    if f.chance(0.3):
        f.record(f.value(f"memref.load {target}[{listed([f.index(0)] * len(shape))}] : {type_}"))
    f.emit(f"{op} {value} in writable {target} : ({value.type}, {type_}) -> ()")
    return []


def tensor_program(random):
    from programs.joins import joined_and_read, stacked
    from programs.tensor_memory import SHAPES

    shapes = shared_fill, insert_chain, pad, concat, materialize, materialize, tiled, slice_update, *SHAPES
    shapes += block_load, materialize_chain, *[joined_and_read] * 3, stacked, stacked
    f = Function(random)
    shape, results = f.pick((4,), (6,), (4, 4), (4, 2), (2, 4)), []
    for _ in range(f.pick(1, 2, 2, 3)):
        made = f.pick(*shapes)(f, shape)
        results += map(f.keep, made)
    results = [result for result in dict.fromkeys(results) if result == results[-1] or f.chance(0.8)]
    return f.text([*results, f.log()] if "log" in f.cache else results)
