"""Single ops that copy, fill, compute and read. None reads and writes one root at different indices."""

import math
from dataclasses import replace

from programs import views
from programs.function import Buffer, is_static, listed
from programs.views import generic, obtain

YIELD = "linalg.yield %r : f32"


def copy(f, source, target):
    """Some form of copy. The two must not partly overlap."""
    form = f.pick(*["memref"] * 7, "linalg", "linalg", "generic", "map", "vector")
    operands = f"ins({source.typed}) outs({target.typed})"
    if form == "linalg":
        f.emit(f"linalg.copy {operands}")
    elif form == "generic":
        f.emit(generic([source], target, "linalg.yield %x0 : f32"))
    elif form == "map":
        f.emit(f"linalg.map {operands} (%x0: f32, %out: f32) {{ linalg.yield %x0 : f32 }}")
    elif form == "vector" and _vectorizes(source) and _vectorizes(target):
        transfer(f, source, target, exact=True)
    else:
        f.emit(f"memref.copy {source}, {target} : {source.type} to {target.type}")


def _vectorizes(buffer):
    shape = buffer.shape
    return is_static(shape) and len(shape) <= 2 and math.prod(shape) <= 24 and buffer.strides[-1] == 1


def transfer(f, source, target, *, exact):
    """A vector read and write. Unless `exact`, one side is masked, or shifted out of bounds."""
    shape = source.shape
    lanes = "x".join(map(str, shape))
    whole = f"[{listed([f.index(0)] * len(shape))}]", f" {{in_bounds = [{listed(['true'] * len(shape))}]}}"
    sides = [whole, whole]
    if not exact and f.chance(0.5):
        bounds = listed([*map(f.index, shape[:-1]), f.bounded(shape[-1])])
        mask = f.value(f"vector.create_mask {bounds} : vector<{lanes}xi1>")
        sides[f.pick(0, 1)] = whole[0], f", {mask}{whole[1]}"
    elif not exact:
        sides[f.pick(0, 1)] = f"[{listed(f.index(f.pick(0, 1)) for _ in shape)}]", ""
    (at, rest), vector = sides[0], f"vector<{lanes}xf32>"
    loaded = f.value(f"vector.transfer_read {source}{at}, {f.number()}{rest} : {source.type}, {vector}")
    if not exact and f.chance(0.3) and source.writable:
        store(f, source)
    f.emit(f"vector.transfer_write {loaded}, {target}{''.join(sides[1])} : {vector}, {target.type}")


def almost_copy(f, source, target):
    """What looks like a copy and is none. The two share no root."""
    shape, loops = target.shape, [f"d{axis}" for axis in range(len(target.shape))]
    way = f.pick("transfer", "transfer", "permute", "reverse", "convert")
    if way == "transfer" and _vectorizes(source) and _vectorizes(target):
        transfer(f, source, target, exact=False)
    elif way == "permute" and shape == shape[::-1] and len(shape) > 1:
        f.emit(generic([source], target, "linalg.yield %x0 : f32", f.pick([loops[::-1], loops], [loops, loops[::-1]])))
    elif way == "convert" and is_static(shape):
        narrow = f"memref<{'x'.join(map(str, shape))}xi32>"
        middle = f"{f.value(f'memref.alloca() : {narrow}')} : {narrow}"
        f.emit(f"linalg.copy ins({source.typed}) outs({middle})")
        f.emit(f"linalg.copy ins({middle}) outs({target.typed})")
    elif isinstance(shape[0], int):
        first = f.pick(f"{shape[0] - 1} - d0", "0")
        f.emit(generic([source], target, "linalg.yield %x0 : f32", [[first, *loops[1:]], loops]))
    else:
        elementwise(f, [source], target)


def snapshot(f, source):
    """A new buffer that holds a copy of `source`."""
    if source.layout is None and not f.managed_by_pass and f.chance(0.15):
        name = f.value(f"bufferization.clone {source.typed} to {source.type}", "t")
        return f.own(Buffer(name, source.shape, frozenset([name])))
    target = views.allocate(f, source.shape)
    copy(f, source, target)
    return target


def fill(f, target):
    value, form = f.number(), f.pick("fill", "fill", "fill", "generic", "map")
    if form == "generic":
        f.emit(generic([], target, f"linalg.yield {value} : f32"))
    elif form == "map":
        f.emit(f"linalg.map outs({target.typed}) (%out: f32) {{ linalg.yield {value} : f32 }}")
    else:
        f.emit(f"linalg.fill ins({value} : f32) outs({target.typed})")


def elementwise(f, inputs, target, *, accumulate=False):
    """Each input is `target` itself or shares no root with it."""
    if not accumulate and f.chance(0.2):
        op = "linalg.negf" if len(inputs) == 1 else f.pick("linalg.add", "linalg.sub")
        f.emit(f"{op} ins({listed(inputs)} : {listed(b.type for b in inputs)}) outs({target.typed})")
        return
    scale = f.early(f"arith.constant {f.pick(0.75, -1.25)} : f32", "f")
    other = "%out" if accumulate else "%x1" if len(inputs) > 1 else f.pick(scale, scale, "%at")
    body = f"%p = arith.mulf %x0, {scale} : f32 %r = arith.addf %p, {other} : f32 {YIELD}"
    f.emit(generic(inputs, target, f"{views.position(len(target.shape))} {body}" if other == "%at" else body))


def element(f, buffer, access):
    """Call `access` with the text of one element, where the buffer has one."""
    sizes = [size for size in buffer.shape if not isinstance(size, int)]
    indices = [
        f.bounded(size - 1) if f.chance(0.2) else f.index(f.random.randrange(size))
        for size in buffer.shape
        if size not in sizes
    ]
    at = listed(f.index(0) if size in sizes else indices.pop(0) for size in buffer.shape)
    if not sizes:
        access(f"{buffer}[{at}] : {buffer.type}")
        return
    with f.region(f"scf.if {f.value(f'arith.cmpi ugt, {sizes[0]}, {f.index(0)} : index')} {{"):
        access(f"{buffer}[{at}] : {buffer.type}")


def store(f, target):
    element(f, target, lambda at: f.emit(f"memref.store {f.number()}, {at}"))


def read(f, source):
    """Make one element observable, or all of them."""
    if f.chance(0.35):
        element(f, source, lambda at: f.record(f.value(f"memref.load {at}")))
        return
    log, rank = f.log(), len(source.shape)
    slot = views.subview(f, log, [f.random.randrange(log.shape[0])], [1], drop=0)
    body = f"{views.position(rank)} %p = arith.mulf %x0, %at : f32 %r = arith.addf %p, %out : f32 {YIELD}"
    f.emit(generic([source], slot, body, [[f"d{axis}" for axis in range(rank)], []], ["reduction"] * rank))


def compute(f, source, target):
    """Write all of `target` from `source`, which has its shape and no root in common with it."""
    shape, way = target.shape, f.pick("map", "map", "map", "zip", "matmul", "transpose", "loop", "almost", "capture")
    if way == "zip":
        elementwise(f, [source, obtain(f, shape, avoid=target.roots)], target)
    elif way == "matmul" and len(shape) == 2:
        weights = obtain(f, (shape[1], shape[1]), avoid=target.roots)
        if f.chance(0.8):
            fill(f, target)
        f.emit(f"linalg.matmul ins({source}, {weights} : {source.type}, {weights.type}) outs({target.typed})")
    elif way == "transpose" and len(shape) == 2 and shape[0] == shape[1]:
        f.emit(f"linalg.transpose ins({source.typed}) outs({target.typed}) permutation = [1, 0]")
    elif way == "loop" and len(shape) == 1:
        scalar_loop(f, source, target)
    elif way == "almost":
        almost_copy(f, source, target)
    elif way == "capture" and is_static(shape):
        first = f"%p = memref.load {source}[{listed([f.index(0)] * len(shape))}] : {source.type}"
        f.emit(generic([source], target, f"{first} %r = arith.subf %x0, %p : f32 {YIELD}"))
    else:
        elementwise(f, [source], target)


def scalar_loop(f, source, target):
    """An element-by-element loop, which may read a neighbour or stop short. Any overlap is defined."""
    size, i, shift = target.shape[0], f.fresh("i"), f.pick(0, 0, 1, -1)
    affine = isinstance(size, int) and f.chance(0.5)
    low, short = int(shift < 0), int(shift > 0 or f.chance(0.15))
    if affine:
        header, dialect = f"affine.for {i} = {low} to {size - short} {{", "affine"
    else:
        high = f.value(f"arith.subi {f.index(size)}, {f.index(1)} : index") if short else f.index(size)
        header, dialect = f"scf.for {i} = {f.index(low)} to {high} step {f.index(1)} {{", "memref"
    with f.region(header):
        at = f"{i} + {shift}" if affine else f.value(f"arith.addi {i}, {f.index(shift)} : index") if shift else i
        loaded = f.value(f"{dialect}.load {source}[{at}] : {source.type}")
        result = f.value(f"arith.addf {loaded}, {f.early('arith.constant 0.25 : f32', 'f')} : f32")
        f.emit(f"{dialect}.store {result}, {target}[{i}] : {target.type}")


def produce(f, target):
    """Write `target`, usually all of it, without reading it."""
    shape, way = target.shape, f.pick(*["compute"] * 6, "fill", "reduce", "broadcast", "copy")
    if way == "fill":
        fill(f, target)
    elif way == "reduce" and len(shape) < 3:
        source = obtain(f, (*shape, 2), avoid=target.roots)
        fill(f, target)
        operands = f"ins({source.typed}) outs({target.typed})"
        f.emit(f"linalg.reduce {{ arith.addf }} {operands} dimensions = [{len(shape)}]")
    elif way == "broadcast" and len(shape) > 1:
        source = obtain(f, shape[1:], avoid=target.roots)
        f.emit(f"linalg.broadcast ins({source.typed}) outs({target.typed}) dimensions = [0]")
    else:
        (copy if way == "copy" else compute)(f, obtain(f, shape, avoid=target.roots), target)


def update(f, target):
    """Change `target` in a way that depends on what it held."""
    way = f.pick("self", "self", "zip", "accumulate", "store", "part", "loop")
    if way == "zip":
        elementwise(f, [target, obtain(f, target.shape, avoid=target.roots)], target)
    elif way == "accumulate":
        elementwise(f, [obtain(f, target.shape, avoid=target.roots)], target, accumulate=True)
    elif way == "store":
        store(f, target)
    elif way == "part":
        fill(f, views.part(f, target))
    elif way == "loop" and len(target.shape) == 1:
        scalar_loop(f, target, target)
    else:
        elementwise(f, [target], target)


def renamed(buffer, name):
    """A block argument or result of the same type, with a root of its own."""
    return replace(buffer, name=name, roots=frozenset([name]), writable=True)
