"""The shapes in which compilers leave copies. `disturb` turns some of each into near misses."""

import math

from programs import calls, views
from programs.accesses import compute, copy, elementwise, fill, produce, read, snapshot, store, update
from programs.function import is_static
from programs.views import allocate, obtain, subview


def disturb(f, *buffers):
    """Now and then, touch one of these buffers, perhaps by a route that hides it."""
    if not f.chance(f.noise):
        return
    buffer = f.pick(*buffers)
    route = f.pick("direct", "direct", "direct", "alias", "part", "select", "relative", "returned")
    relatives = [other for other in f.visible if other.roots & buffer.roots]
    if route == "alias":
        buffer = views.alias(f, buffer)
    elif route == "part":
        buffer = views.part(f, buffer)
    elif route == "select":
        buffer = views.select(f, buffer, obtain(f, buffer.shape, write=True))
    elif route == "relative" and relatives:
        buffer = f.pick(*relatives)
    elif route == "returned":
        buffer = calls.call_returning(f, buffer)
    writers = [store, store, fill, update, calls.call_writer] if buffer.writable else []
    touch = f.pick(read, read, read, calls.call_reader, *writers)
    if f.chance(0.15):
        with f.region(f"scf.if {f.condition()} {{"):
            touch(f, buffer)
    else:
        touch(f, buffer)


def release(f, *temporaries):
    """Free each at once, or leave it for later statements to reuse."""
    for temporary in temporaries:
        if f.chance(0.55):
            f.free(temporary)
        else:
            f.keep(temporary)


def consume(f, source):
    """Use `source` without changing it."""
    way = f.pick("read", "read", "compute", "compute", "copy", "call", "part", "reshape")
    if way in ("compute", "copy"):
        (compute if way == "compute" else copy)(f, source, obtain(f, source.shape, write=True, avoid=source.roots))
    elif way == "call":
        calls.call_reader(f, source)
    elif way == "part":
        read(f, views.part(f, source))
    elif way == "reshape" and views.can_collapse(source):
        read(f, views.collapse(f, source))
    elif way == "reshape" and source.layout is None and is_static(source.shape):
        read(f, views.reinterpret(f, source, (max(math.prod(source.shape) // 2, 1),)))
    else:
        read(f, source)


def copy_then_read(f, shape):
    source = obtain(f, shape)
    chain = [snapshot(f, source)]
    while f.chance(0.2):
        disturb(f, source, *chain)
        chain.append(snapshot(f, chain[-1]))
    for _ in range(f.pick(1, 1, 2)):
        disturb(f, source, *chain)
        consume(f, chain[-1])
    release(f, *chain)


def reuse_source(f, shape):
    """A copy whose source may be dead, and even freed, before the target is used."""
    source = allocate(f, shape)
    produce(f, source)
    target = snapshot(f, source)
    disturb(f, source, target)
    release(f, source)
    update(f, target)
    consume(f, target)
    f.keep(target)


def produce_then_copy(f, shape):
    target = obtain(f, shape, write=True) if f.chance(0.5) else None
    temporary = allocate(f, shape)
    for _ in range(f.pick(1, 1, 1, 2)):
        produce(f, temporary)
        if f.chance(0.3):
            update(f, temporary)
        disturb(f, temporary, target or temporary)
        target = target or obtain(f, shape, write=True, avoid=temporary.roots)
        copy(f, temporary, target)
        disturb(f, temporary, target)
        target = None
    release(f, temporary)


def reshape_then_copy(f, shape):
    temporary = allocate(f, shape)
    produce(f, temporary)
    if views.can_collapse(temporary):
        view = views.collapse(f, temporary)
    elif len(shape) == 1 and shape[0] in (4, 6, 8):
        view = views.expand(f, temporary, (2, shape[0] // 2))
    else:
        view = views.part(f, temporary)
    if len(view.shape) == 2 and f.chance(0.2):
        view = views.transpose(f, view)
    disturb(f, temporary, view)
    copy(f, view, obtain(f, view.shape, write=True, avoid=view.roots))
    release(f, temporary)


def round_trip(f, shape):
    home = obtain(f, shape, write=True)
    temporary = snapshot(f, home)
    disturb(f, home, temporary)
    for _ in range(f.pick(0, 1, 1, 1, 2)):
        update(f, temporary)
    disturb(f, home, temporary)
    back = f.pick(lambda: home, lambda: home, lambda: views.alias(f, home), lambda: obtain(f, shape, write=True))()
    copy(f, temporary, back)
    disturb(f, home, temporary)
    release(f, temporary)


def in_place(f, shape):
    """Compute from a buffer and put the result back, at the same place or a shifted one."""
    source = target = obtain(f, shape, write=True)
    if is_static(shape) and f.chance(0.5):
        whole = obtain(f, (2 * shape[0], *shape[1:]), write=True)
        source, target = views.window(f, whole, shape), views.window(f, whole, shape)
    if f.chance(0.5):
        temporary = allocate(f, shape)
        f.pick(compute, compute, copy)(f, source, temporary)
        disturb(f, source, temporary)
        copy(f, temporary, target)
    else:
        temporary = snapshot(f, source)
        disturb(f, source, temporary)
        compute(f, temporary, target)
    release(f, temporary)


def shared_fill(f, shape):
    if is_static(shape) and f.chance(0.25):
        source = views.global_buffer(f, shape, constant=f.chance(0.8), splat=True)
    else:
        source = allocate(f, shape)
        fill(f, source)
    for _ in range(f.pick(1, 2, 3)):
        disturb(f, source)
        if f.chance(0.3):
            copy(f, source, obtain(f, shape, write=True, avoid=source.roots))
            continue
        target = snapshot(f, source)
        update(f, target)
        consume(f, target)
        release(f, target)
    release(f, source)


def _slab(f, whole, axis, start, size):
    offsets = [start if index == axis else 0 for index in range(len(whole.shape))]
    return subview(f, whole, offsets, (*whole.shape[:axis], size, *whole.shape[axis + 1 :]))


def pad(f, shape):
    inner = allocate(f, shape)
    produce(f, inner)
    disturb(f, inner)
    grown = [
        size + 2 if isinstance(size, int) else f.value(f"affine.apply affine_map<()[s0] -> (s0 + 2)>()[{size}]")
        for size in shape
    ]
    padded = allocate(f, tuple(grown))
    fill(f, padded)
    # A disturbance may ask for another buffer of the same shape, and no argument has the grown dynamic size.
    touchable = (inner, padded) if is_static(grown) else (inner,)
    disturb(f, *touchable)
    copy(f, inner, subview(f, padded, [f.pick(0, 1, 1, 2) for _ in shape], shape))
    disturb(f, *touchable)
    release(f, inner)
    read(f, padded)
    if is_static(grown):
        release(f, padded)


def concat(f, shape):
    """Pieces side by side, or overlapping by one. As in DenseNet, each round may join all the pieces so far."""
    axes = [axis for axis, size in enumerate(shape) if isinstance(size, int)]
    if not axes:
        return
    axis, pieces, growing = f.pick(*axes), [], f.chance(0.4)
    size, count = shape[axis], f.pick(2, 2, 3)
    for number in range(1, count + 1):
        pieces.append(allocate(f, shape))
        produce(f, pieces[-1])
        if number < count and not (growing and number > 1):
            continue
        joined_shape = (*shape[:axis], size * number, *shape[axis + 1 :])
        roots = views.NONE.union(*(piece.roots for piece in pieces))
        joined = obtain(f, joined_shape, write=True, avoid=roots) if f.chance(0.3) else allocate(f, joined_shape)
        for place, piece in enumerate(pieces):
            start = place * size - (place > 0 and f.chance(f.noise / 3))
            copy(f, f.pick(*pieces) if f.chance(0.1) else piece, _slab(f, joined, axis, start, size))
            disturb(f, joined, piece)
        read(f, joined)
    release(f, *pieces)


def dead_copy(f, shape):
    """A copy that is overwritten, wholly or nearly, or that nobody reads, or whose source was never written."""
    target = obtain(f, shape, write=True) if f.chance(0.5) else allocate(f, shape)
    copy(f, allocate(f, shape) if f.chance(0.15) else obtain(f, shape, avoid=target.roots), target)
    disturb(f, target)
    way = f.pick("whole", "whole", "halves", "part", "unread")
    if way == "halves" and isinstance(shape[0], int) and shape[0] > 2:
        cut = shape[0] // 2
        fill(f, _slab(f, target, 0, 0, cut - f.chance(0.3) or 1))
        produce(f, _slab(f, target, 0, cut, shape[0] - cut))
    elif way != "unread":
        produce(f, views.part(f, target) if way == "part" else target)
    if way != "unread":
        read(f, target)


def repeated_copy(f, shape):
    """A copy onto itself, or onto what already holds the value."""
    source = obtain(f, shape, write=True)
    if f.chance(0.3):
        copy(f, source, f.pick(source, views.alias(f, source)))
        return
    target = obtain(f, shape, write=True, avoid=source.roots)
    copy(f, source, target)
    disturb(f, source, target)
    copy(f, *f.pick((source, target), (target, source)))
    read(f, target)


def swap(f, shape):
    one = obtain(f, shape, write=True)
    other = obtain(f, shape, write=True)
    saved = snapshot(f, one), snapshot(f, other)
    if f.chance(0.5):
        update(f, one)
        read(f, one)
    order = f.pick(saved, saved[::-1])
    copy(f, order[0], one)
    copy(f, order[1], other)
    release(f, *saved)


def staged_call(f, shape):
    """Copies around a call, as a change of layout leaves them."""
    source, target = obtain(f, shape), obtain(f, shape, write=True)
    way = f.pick("in", "out", "both", "direct", "update", "consume", "return", "recurse")
    if way == "consume":
        calls.call_consumer(f, source)
    elif way == "return":
        result = calls.call_returning(f, source)
        disturb(f, source, result)
        copy(f, result, obtain(f, shape, write=True, avoid=result.roots))
    elif way == "recurse":
        calls.call_recursive(f, target)
    elif way == "update":
        staged = snapshot(f, target)
        calls.call_writer(f, staged)
        copy(f, staged, target)
    else:
        given = snapshot(f, source) if way in ("in", "both") else source
        result = snapshot(f, target) if way in ("out", "both") else target
        calls.call_compute(f, given, result)
        if result != target:
            copy(f, result, target)


def cloned_result(f, shape):
    source = allocate(f, shape)
    produce(f, source)
    result = calls.call_returning(f, source) if f.managed_by_pass else calls.call_cloning(f, source)
    disturb(f, source, result)
    read(f, result)
    f.free(result)
    release(f, source)


def escape(f, shape):
    """A snapshot while one side is reachable through memory, or has its address compared."""
    source = obtain(f, shape, write=True)
    temporary = allocate(f, shape)
    if f.managed_by_pass or f.chance(0.3):
        copy(f, source, temporary)
        ops = (f"memref.extract_aligned_pointer_as_index {b.typed} -> index" for b in (source, temporary))
        equal = f.value(f"arith.cmpi eq, {', '.join(map(f.value, ops))} : index")
        f.record(f.value(f"arith.uitofp {equal} : i1 to f32"))
    else:
        hidden = f.pick(source, temporary)
        table = f"{f.value(f'memref.alloca() : memref<{hidden.type}>')}[] : memref<{hidden.type}>"
        f.emit(f"memref.store {hidden}, {table}")
        copy(f, source, temporary)
        loaded = views.either(f.value(f"memref.load {table}"), hidden)
        elementwise(f, [loaded], loaded)
    read(f, temporary)


IDIOMS = (
    copy_then_read,
    reuse_source,
    produce_then_copy,
    reshape_then_copy,
    round_trip,
    in_place,
    shared_fill,
    pad,
    concat,
    dead_copy,
    repeated_copy,
    swap,
    staged_call,
    cloned_result,
    escape,
)
