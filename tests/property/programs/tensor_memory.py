"""Programs in which tensors meet memrefs, control flow and run-time sizes."""

from programs.function import listed
from programs.tensors import Tensor, compute, empty, extract, filled, insert, make, obtain, reshaped, tiled

MATERIALIZE = "bufferization.materialize_in_destination"


def _memref(shape):
    return Tensor("", shape).type.replace("tensor", "memref")


def _corner(f, shape):
    return listed([f.index(0)] * len(shape))


def poke(f, buffer, shape):
    """Now and then, read or write the memref behind the bufferizer's back."""
    if f.chance(0.2):
        f.record(f.value(f"memref.load {buffer}[{_corner(f, shape)}] : {_memref(shape)}"))
    if f.chance(0.2):
        f.emit(f"memref.store {f.number()}, {buffer}[{_corner(f, shape)}] : {_memref(shape)}")


def _to_tensor(f, buffer, shape, flags):
    return make(f, f"bufferization.to_tensor {buffer} {flags} : {_memref(shape)}", shape, "to")


def store(f, value, buffer, flags="writable"):
    f.emit(f"{MATERIALIZE} {value} in {flags} {buffer} : ({value.type}, {_memref(value.shape)}) -> ()")


def staged(f, shape):
    """A tensor of a private copy of an argument, as Triton loads a block."""
    source, staging = f.argument(_memref(shape)), f.value(f"memref.alloc() : {_memref(shape)}")
    f.emit(f"memref.copy {source}, {staging} : {_memref(shape)} to {_memref(shape)}")
    poke(f, source, shape)
    return source, _to_tensor(f, staging, shape, "restrict writable")


def accumulated(f, source, *buffers):
    """Several updates in place, between which memrefs may be touched."""
    value = f.pick(filled, splat, filled, obtain)(f, source.shape)
    for _ in range(f.pick(1, 2)):
        value = f.pick(compute, compute, _repeated, _either)(f, source, value)
        for buffer in buffers:
            poke(f, buffer, source.shape)
    return value


def splat(f, shape):
    return make(f, f"arith.constant dense<{f.pick(0.0, 1.5)}>", shape, ":")


def _repeated(f, source, start):
    name, carried = f.fresh(), Tensor(f.fresh(), start.shape)
    header = f"{f.fresh('i')} = {f.index(0)} to {f.trips()} step {f.index(1)} iter_args({carried} = {start})"
    with f.region(f"{name} = scf.for {header} -> ({start.type}) {{"):
        if f.chance(0.7):
            result = compute(f, source, carried)
        else:
            fresh = compute(f, f.pick(source, carried))
            result = make(f, f"{MATERIALIZE} {fresh} in {carried} : ({fresh.type}, {fresh.type})", start.shape)
        f.emit(f"scf.yield {result.typed}")
    return Tensor(name, start.shape)


def _either(f, source, start):
    name = f.fresh()
    with f.region(f"{name} = scf.if {f.condition()} -> ({start.type}) {{", footer=""):
        f.emit(f"scf.yield {compute(f, source, f.pick(start, None)).typed}")
    with f.region("} else {"):
        f.emit(f"scf.yield {f.pick(lambda: start, lambda: filled(f, start.shape))().typed}")
    return Tensor(name, start.shape)


def block_kernel(f, shape):
    source, loaded = staged(f, shape)
    target = f.pick(source, *[f.argument(_memref(shape))] * 3)
    value = f.pick(lambda: accumulated(f, loaded, source, target), lambda: compute(f, loaded, loaded))()
    poke(f, f.pick(source, target), shape)
    store(f, value, target)
    poke(f, target, shape)
    return [compute(f, f.pick(value, loaded), f.pick(None, value))] if f.chance(0.4) else []


def update_in_place(f, shape):
    """The one tensor of a local memref is written back to it."""
    source, buffer = f.argument(_memref(shape)), f.value(f"memref.alloc() : {_memref(shape)}")
    f.emit(f"memref.copy {source}, {buffer} : {_memref(shape)} to {_memref(shape)}")
    old = _to_tensor(f, buffer, shape, f.pick("restrict", "restrict writable"))
    store(f, f.pick(lambda: old, lambda: compute(f, old), lambda: accumulated(f, old))(), buffer)
    f.emit(f"memref.copy {buffer}, {f.argument(_memref(shape))} : {_memref(shape)} to {_memref(shape)}")
    return []


def relayed(f, shape):
    """A value that passes through a tensor or a local memref on its way out."""
    value, target = accumulated(f, obtain(f, shape)), f.argument(_memref(shape))
    if f.chance(0.4):
        scratch = empty(f, shape)
        relay = f"linalg.copy ins({value.typed}) outs({scratch.typed})"
        value = make(f, f.pick(relay, f"{MATERIALIZE} {value} in {scratch} : ({value.type}, {value.type})"), shape)
    else:
        staging = f.value(f"memref.alloc() : {_memref(shape)}")
        store(f, value, staging)
        poke(f, f.pick(staging, target), shape)
        if f.chance(0.5):
            f.emit(f"memref.copy {staging}, {target} : {_memref(shape)} to {_memref(shape)}")
            return []
        value = _to_tensor(f, staging, shape, "restrict")
    if f.chance(0.3):
        store(f, compute(f, value), target)
        poke(f, target, shape)
    store(f, value, target)
    return []


def broadcast_bias(f, shape):
    if len(shape) == 1:
        return [accumulated(f, obtain(f, shape))]
    op = f"linalg.broadcast ins({obtain(f, shape[1:]).typed}) outs({empty(f, shape).typed}) dimensions = [0]"
    bias = Tensor(f.value(op), shape)
    return [compute(f, obtain(f, shape), bias) for _ in range(2)]


def nested_slices(f, shape):
    outer, middle = ((factor * shape[0], *shape[1:]) for factor in (3, 2))
    whole, row = f.pick(obtain, filled)(f, outer), f.pick(0, 1, f.bounded(shape[0]))
    band = extract(f, whole, row, middle)
    value = f.pick(lambda: accumulated(f, extract(f, whole, 0, shape)), lambda: tiled(f, shape)[0])()
    whole = insert(f, insert(f, value, band, f.pick(0, 1)), whole, row)
    return [whole, *[reshaped(f, value)] * f.chance(0.2)]


def growing_concat(f, shape):
    pieces, joined = [accumulated(f, obtain(f, shape))], None
    for count in range(2, f.pick(4, 5)):
        pieces.append(compute(f, extract(f, joined, 1, shape) if joined else pieces[0]))
        op = f"tensor.concat dim(0) {listed(pieces)} : ({listed(piece.type for piece in pieces)})"
        joined = make(f, op, (count * shape[0], *shape[1:]))
    return [joined]


def sized_at_run_time(f, shape):
    rows, dynamic = f.bounded(shape[0]), ("?", *shape[1:])
    type_, source = Tensor("", dynamic).type, obtain(f, shape)
    where = f"[{listed([0] * len(shape))}] [{listed([rows, *shape[1:]])}] [{listed([1] * len(shape))}]"
    part = make(f, f"tensor.extract_slice {source}{where} : {source.type}", dynamic, "to")
    blank = Tensor(f.value(f"tensor.empty({rows}) : {type_}"), dynamic)
    start = make(f, f"linalg.fill ins({f.number()} : f32) outs({blank.typed})", dynamic)
    first, second = (compute(f, part, start) for _ in range(2))
    joined = make(f, f"tensor.concat dim(0) {first}, {second} : ({type_}, {type_})", dynamic)
    block, zeros = listed(f"%d{axis}: index" for axis in range(len(shape))), [0] * (len(shape) - 1)
    region = f"{{ ^bb0({block}): tensor.yield {f.number()} : f32 }}"
    op = f"tensor.pad {joined} low[{listed([f.bounded(2), *zeros])}] high{[1, *zeros]} {region} : {type_}"
    return [make(f, op, dynamic, "to") if f.chance(0.6) else joined]


def _snapshot(f, value):
    """The same elements, by way of an op that a rule may take away or that a later pass may fold."""
    shape, doubled = value.shape, (2 * value.shape[0], *value.shape[1:])

    def joined():
        other = obtain(f, shape)
        whole = make(f, f"tensor.concat dim(0) {value}, {other} : ({value.type}, {other.type})", doubled)
        return extract(f, whole, 0, shape)

    def stored():
        staging = f.value(f"memref.alloc() : {_memref(shape)}")
        store(f, value, staging)
        return _to_tensor(f, staging, shape, "restrict")

    return f.pick(joined, stored, lambda: extract(f, insert(f, value, filled(f, doubled), 0), 0, shape))()


def late_read(f, shape):
    """A memref is overwritten after its tensor's last reader, while a tensor derived from that is still to be read."""
    if f.chance(0.6):
        buffer, value = staged(f, shape)
    else:
        buffer, value = f.argument(_memref(shape)), accumulated(f, filled(f, shape))
        store(f, value, buffer)
    steps = [f.pick(compute, compute, _snapshot, lambda f, x: _either(f, x, filled(f, shape))) for _ in range(3)]
    late = f.pick(1, 2)
    for number, step in enumerate(steps):
        if number == late and f.chance(0.8):
            f.emit(f"linalg.fill ins({f.number()} : f32) outs({buffer} : {_memref(shape)})")
        value = step(f, value)
    f.record(f.value(f"tensor.extract {value}[{_corner(f, shape)}] : {value.type}"))
    return [value] if f.chance(0.3) else []


SHAPES = (
    *(block_kernel, update_in_place, relayed, late_read),
    *(broadcast_bias, nested_slices, growing_concat, sized_at_run_time),
)
