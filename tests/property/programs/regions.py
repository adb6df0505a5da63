"""Copies whose fate turns on exactly which elements an op touches."""

from programs.accesses import copy, elementwise, fill, produce, read, snapshot
from programs.function import Buffer, listed
from programs.idioms import consume, disturb, release
from programs.views import allocate, obtain, subview


def _static(shape):
    return tuple(size if isinstance(size, int) else 4 for size in shape)


def symbolic_split(f, shape):
    """Two pieces that meet at a run-time cut, or miss or overlap each other by one row."""
    shape = _static(shape)
    source = obtain(f, shape)
    whole = snapshot(f, source) if f.chance(0.5) else obtain(f, shape, write=True)
    rest, cut = (0,) * (len(shape) - 1), f.bounded(shape[0] - 1)

    def after_cut(expression):
        return f.value(f"affine.apply affine_map<(d0) -> ({expression})>({cut})")

    gap, extra = f.pick((0, 0), (0, 0), (1, 0), (0, 1))
    pieces = [(0, after_cut(f"d0 + {extra}")), (after_cut(f"d0 + {gap}"), after_cut(f"{shape[0] - gap} - d0"))]
    staged = []
    for start, rows in pieces:
        sizes = (rows, *shape[1:])
        staged.append(allocate(f, sizes))
        origin = subview(f, f.pick(source, whole), (f.pick(start, start, 0), *rest), sizes)
        f.pick(copy, lambda f, a, b: elementwise(f, [a], b))(f, origin, staged[-1])
    disturb(f, source, whole)
    for (start, _), piece in f.random.sample(list(zip(pieces, staged, strict=True)), 2):
        copy(f, piece, subview(f, whole, (start, *rest), piece.shape))
    for piece in staged:
        f.free(piece)
    consume(f, whole)


def interleave(f, shape):
    """Every second or third row, moved to rows that may or may not be among them."""
    shape = _static(shape)
    whole, rest = obtain(f, (3 * shape[0], *shape[1:]), write=True), (0,) * (len(shape) - 1)

    def rows():
        start = f.bounded(2) if f.chance(0.25) else f.pick(0, 1, 2)
        return subview(f, whole, (start, *rest), shape, (f.pick(2, 2, 2, 3), *(1 for _ in rest)))

    saved = snapshot(f, rows())
    f.pick(fill, lambda f, target: elementwise(f, [saved], target), lambda f, target: copy(f, saved, target))(f, rows())
    if f.chance(0.5):
        read(f, saved)
    release(f, saved)
    read(f, whole)


def padded_tiles(f, shape):
    """A nest of tiles in two dimensions, each padded to full size, computed and cut again."""
    shape = f.pick((4, 4), (5, 4), (4, 6), (3, 5))
    target = snapshot(f, obtain(f, shape)) if f.chance(0.6) else obtain(f, shape, write=True)
    source, steps = obtain(f, shape, avoid=target.roots), (2, f.pick(2, 3))
    at = f.fresh("i"), f.fresh("i")
    ends = shape[0], shape[1] - f.chance(0.15) * steps[1]

    def tile():
        sizes = tuple(
            f.value(f"affine.min affine_map<(d0) -> ({step}, {size} - d0)>({i})") if size % step else step
            for i, size, step in zip(at, shape, steps, strict=True)
        )
        padded, result = allocate(f, steps), allocate(f, steps)
        fill(f, padded)
        copy(f, subview(f, f.pick(source, source, target), at, sizes), subview(f, padded, (0, 0), sizes))
        elementwise(f, [padded], result)
        copy(f, subview(f, result, (0, 0), sizes), subview(f, target, at, sizes))

    if f.chance(0.4):
        with f.region(f"scf.forall ({listed(at)}) = (0, 0) to {ends} step {steps} {{"):
            tile()
    else:
        outer, inner = (
            f"scf.for {i} = {f.index(0)} to {f.index(end)} step {f.index(step)} {{"
            for i, end, step in zip(at, ends, steps, strict=True)
        )
        with f.region(outer), f.region(inner):
            tile()
    consume(f, target)


def two_outputs(f, shape):
    """One op writes two temporaries, which may start from one buffer and may end in one."""
    seed = obtain(f, shape, write=True)
    outputs = [snapshot(f, f.pick(seed, obtain(f, shape))) for _ in range(2)]
    loops = listed(f"d{axis}" for axis in range(len(shape)))
    maps, kinds = listed([f"affine_map<({loops}) -> ({loops})>"] * 3), listed(['"parallel"'] * len(shape))
    body = f"%s = arith.addf %x, %a : f32 %d = arith.subf %x, {f.pick('%a', '%b')} : f32 linalg.yield %s, %d : f32, f32"
    f.emit(
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({seed.typed})"
        f" outs({listed(outputs)} : {listed(output.type for output in outputs)})"
        f" {{ ^bb0(%x: f32, %a: f32, %b: f32): {body} }}"
    )
    for output in outputs:
        copy(f, output, f.pick(seed, obtain(f, shape, write=True)))
    release(f, *outputs)


def grow(f, shape):
    """`memref.realloc` ends the life of a copy's source or target."""
    source = allocate(f, (4,), heap=True)
    produce(f, source)
    target = allocate(f, (4,), heap=True)
    copy(f, source, target)
    if f.frees:
        old = f.pick(source, target)
        f.scopes[-1].owned.remove(old)
        name = f.value(f"memref.realloc {old.typed} to memref<8xf32>")
        grown = f.own(Buffer(name, (8,), frozenset([name])))
        read(f, subview(f, grown, (0,), (4,)))
        target = source if old == target else target
    consume(f, target)


REGIONS = (symbolic_split, interleave, padded_tiles, two_outputs, grow)
