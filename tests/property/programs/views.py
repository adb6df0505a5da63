"""Where buffers come from: arguments, globals, allocations, and every kind of view of those."""

import math
from dataclasses import replace

from programs.function import Buffer, is_static, listed, row_major

NONE = frozenset()


def times(a, b):
    if a == 0 or b == 0:
        return 0
    return a * b if isinstance(a, int) and isinstance(b, int) else None


def allocate(f, shape, *, heap=False):
    """An uninitialised buffer, not yet offered to other statements."""
    name = f.fresh("t")
    buffer = Buffer(name, shape, frozenset([name]))
    sizes = listed(size for size in shape if not isinstance(size, int))
    if not heap and is_static(shape) and f.chance(0.12):
        f.emit(f"{name} = memref.alloca() : {buffer.type}")
        return buffer
    f.emit(f"{name} = memref.alloc({sizes}){f.pick('', '', ' {alignment = 64 : i64}')} : {buffer.type}")
    return f.own(buffer)


def argument(f, shape):
    buffer = Buffer("", shape, NONE)
    if f.chance(0.2):
        buffer = f.pick(buffer.any_layout(), replace(buffer, layout=(row_major(shape), None)))
    name = f.argument(buffer.type, " {llvm.noalias}" if f.chance(0.08) else "")
    buffer = replace(buffer, name=name, roots=frozenset([name]))
    for axis, size in enumerate(shape):
        if not isinstance(size, int):
            actual = f.early(f"memref.dim {name}, {f.index(axis)} : {buffer.type}")
            f.prologue.append(f'  cf.assert {f.early(f"arith.cmpi eq, {actual}, {size} : index")}, "sizes agree"')
    f.scopes[0].buffers.append(buffer)
    return buffer


def global_buffer(f, shape, *, constant, splat=False):
    symbol, type_ = f.symbol("global"), Buffer("", shape, NONE).type

    def nested(sizes):
        return f"[{listed(nested(sizes[1:]) for _ in range(sizes[0]))}]" if sizes else f.random.randint(-9, 9) / 4

    kind = '"private" constant ' if constant else f.pick("", '"private" ')
    f.symbols.append(f"memref.global {kind}{symbol} : {type_} = dense<{nested(() if splat else shape)}>")
    name = f.value(f"memref.get_global {symbol} : {type_}", "g")
    return f.keep(Buffer(name, shape, frozenset([symbol]), writable=not constant))


def derived(f, source, op, **changes):
    """A view of `source`. `op` is its text up to the result type."""
    view = replace(source, name=f.fresh(), **changes)
    f.emit(f"{view} = {op} {view.type}")
    return view


def subview(f, source, offsets, sizes, steps=None, *, drop=None):
    steps = steps or (1,) * len(sizes)
    terms = [source.offset, *map(times, offsets, source.strides)]
    kept = [axis for axis in range(len(sizes)) if axis != drop]
    strides = tuple(times(steps[axis], source.strides[axis]) for axis in kept)
    op = f"memref.subview {source}[{listed(offsets)}] [{listed(sizes)}] [{listed(steps)}] : {source.type} to"
    layout = strides, sum(terms) if is_static(terms) else None
    return derived(f, source, op, shape=tuple(sizes[axis] for axis in kept), layout=layout)


def window(f, source, shape):
    """A subview of this shape at a random place. A source of one more dimension loses one."""
    drop = f.pick(*dropped_axes(source.shape, shape))
    sizes = shape if drop is None else (*shape[:drop], 1, *shape[drop:])
    offsets, steps = [], []
    for size, room in zip(sizes, source.shape, strict=True):
        step = 2 if size != room and 2 * size - 1 <= room and f.chance(0.25) else 1
        slack = 0 if size == room else room - (size - 1) * step - 1
        offsets.append(f.bounded(slack) if slack and f.chance(0.3) else f.pick(0, slack, f.random.randint(0, slack)))
        steps.append(step)
    return subview(f, source, offsets, sizes, steps, drop=drop)


def dropped_axes(outer, shape):
    """The ways to cut `shape` out of `outer`: the axis that goes, or None."""

    def fits(rooms):
        pairs = zip(shape, rooms, strict=True)
        return all(size == room or (is_static((size, room)) and size < room) for size, room in pairs)

    if len(outer) == len(shape):
        return [None] if fits(outer) else []
    axes = range(len(outer)) if len(outer) == len(shape) + 1 and 1 not in shape else ()
    return [axis for axis in axes if isinstance(outer[axis], int) and fits(outer[:axis] + outer[axis + 1 :])]


def part(f, source):
    """Some of `source`, or all of it."""
    shape = tuple(
        f.pick(size, max(size // 2, 1), max(size - 1, 1)) if is_static([size]) else size for size in source.shape
    )
    return window(f, source, shape)


def cast(f, source, like):
    if source.type == like.type:
        return source
    return derived(f, source, f"memref.cast {source.typed} to", layout=like.layout)


def common(f, *buffers):
    """The buffers with one type, as the sides of a select or a branch need."""
    if len({buffer.type for buffer in buffers}) == 1:
        return buffers
    return [cast(f, buffer, buffer.any_layout()) for buffer in buffers]


def either(name, *buffers):
    roots = NONE.union(*(buffer.roots for buffer in buffers))
    return replace(buffers[0], name=name, roots=roots, writable=all(buffer.writable for buffer in buffers))


def select(f, one, other):
    one, other = common(f, one, other)
    return either(f.value(f"arith.select {f.condition()}, {one}, {other.typed}"), one, other)


def transpose(f, source):
    op = f"memref.transpose {source} (d0, d1) -> (d1, d0) : {source.type} to"
    return derived(f, source, op, shape=source.shape[::-1], layout=(source.strides[::-1], source.offset))


def expand(f, source, shape):
    """A one-dimensional buffer with more dimensions."""
    layout = tuple(times(stride, source.strides[0]) for stride in row_major(shape)), source.offset
    if (source.strides, source.offset) == ((1,), 0):
        layout = None
    op = f"memref.expand_shape {source} [[{listed(range(len(shape)))}]] output_shape [{listed(shape)}]"
    return derived(f, source, f"{op} : {source.type} into", shape=shape, layout=layout)


def can_collapse(source):
    shape = source.shape
    return len(shape) > 1 and is_static(shape) and 1 not in shape and source.strides == row_major(shape)


def collapse(f, source):
    op = f"memref.collapse_shape {source} [[{listed(range(len(source.shape)))}]] : {source.type} into"
    return derived(f, source, op, shape=(math.prod(source.shape),), layout=source.layout and ((1,), source.offset))


def reinterpret(f, source, shape):
    """`source` is a whole buffer with the identity layout, since the new offset counts from the base."""
    offset, strides = f.random.randint(0, math.prod(source.shape) - math.prod(shape)), row_major(shape)
    op = f"memref.reinterpret_cast {source} to offset: [{offset}], sizes: {list(shape)}, strides: {list(strides)}"
    return derived(f, source, f"{op} : {source.type} to", shape=shape, layout=(strides, offset) if offset else None)


def through_metadata(f, source):
    rank, name = len(source.shape), f.fresh()
    types = listed(["memref<f32>", *["index"] * (1 + 2 * rank)])
    f.emit(f"{name}:{2 + 2 * rank} = memref.extract_strided_metadata {source.typed} -> {types}")
    strides = listed(f"{name}#{2 + rank + axis}" for axis in range(rank))
    op = (
        f"memref.reinterpret_cast {name}#0 to offset: [{name}#1], sizes: [{listed(source.shape)}], strides: [{strides}]"
    )
    return derived(f, source, f"{op} : memref<f32> to", layout=source.any_layout().layout)


def alias(f, source):
    """The same elements under another name."""
    way = f.pick("cast", "subview", "metadata", "aligned", "reshape", "transpose")
    if way == "cast":
        return cast(f, source, source.any_layout())
    if way == "metadata":
        return through_metadata(f, source)
    if way == "aligned" and source.layout is None:
        return derived(f, source, f"memref.assume_alignment {source}, 4 :")
    if way == "reshape" and can_collapse(source):
        return expand(f, collapse(f, source), source.shape)
    if way == "transpose" and len(source.shape) == 2:
        return transpose(f, transpose(f, source))
    return subview(f, source, (0,) * len(source.shape), source.shape)


def pool_view(f, shape, avoid):
    """A view into a pool of bytes, where others may overlap it."""
    name = f.early("memref.alloca() {alignment = 16 : i64} : memref<512xi8>", "pool")
    if name in avoid or 4 * math.prod(shape) > 256:
        return None
    if "pool" not in f.cache:
        f.cache["pool"] = name
        byte = f.early("arith.constant 62 : i8")
        f.prologue.append(f"  linalg.fill ins({byte} : i8) outs({name} : memref<512xi8>)")
    shift = f.index(f.pick(0, 4, 2 * math.prod(shape) // 4 * 4, 4 * math.prod(shape)))
    return derived(f, Buffer(name, shape, frozenset([name])), f"memref.view {name}[{shift}][] : memref<512xi8> to")


def obtain(f, shape, *, write=False, avoid=NONE, depth=0):
    """A buffer of this shape that holds data and shares no root with `avoid`, old or new."""
    usable = [b for b in f.visible if not b.roots & avoid and (b.writable or not write)]
    exact = [buffer for buffer in usable if buffer.shape == shape]
    if exact and f.chance(0.6):
        found = f.pick(*exact[-4:])
        return f.keep(alias(f, found)) if f.chance(0.15) else found
    larger = [buffer for buffer in usable if buffer.shape != shape and dropped_axes(buffer.shape, shape)]
    if larger and f.chance(0.5):
        return f.keep(window(f, f.pick(*larger), shape))
    if depth < 2 and f.chance(0.4):
        view = _view(f, shape, lambda outer: obtain(f, outer, write=write, avoid=avoid, depth=depth + 1), avoid)
        if view:
            return f.keep(view)
    if is_static(shape) and math.prod(shape) <= 32 and f.chance(0.12):
        return global_buffer(f, shape, constant=not write and f.chance(0.6), splat=f.chance(0.3))
    if f.chance(0.25):
        return f.keep(numbered(f, allocate(f, shape)))
    return argument(f, shape)


def _view(f, shape, parent, avoid):
    way = f.pick("window", "window", "row", "reshape", "transpose", "reinterpret", "pool", "select")
    count = math.prod(shape) if is_static(shape) else None
    if way == "select":
        return select(f, parent(shape), parent(shape))
    if way == "transpose" and len(shape) == 2:
        return transpose(f, parent(shape[::-1]))
    if way == "row" and len(shape) < 3 and 1 not in shape:
        return window(f, parent(f.pick((2, *shape), (*shape, 2))), shape)
    if way == "reshape" and count and len(shape) > 1 and 1 not in shape:
        return expand(f, parent((count,)), shape)
    if way == "reshape" and count and len(shape) == 1 and count % 2 == 0 and count > 2:
        source = parent((2, count // 2))
        return collapse(f, source) if can_collapse(source) else None
    if way == "reinterpret" and count:
        source = parent((2 * count,))
        return reinterpret(f, source, shape) if source.layout is None else None
    if way == "pool" and count:
        return pool_view(f, shape, avoid)
    outer = tuple(f.pick(size, 2 * size) if isinstance(size, int) else size for size in shape)
    return window(f, parent(outer), shape)


def generic(inputs, output, body, maps=None, iterators=None):
    """A `linalg.generic` whose body sees `%x0`, `%x1`, ... and `%out`. Maps are lists of result expressions."""
    loops = [f"d{axis}" for axis in range(len(iterators or output.shape))]
    maps = [f"affine_map<({listed(loops)}) -> ({listed(results)})>" for results in maps or [loops] * (len(inputs) + 1)]
    kinds = listed(f'"{kind}"' for kind in iterators or ["parallel"] * len(loops))
    ins = f" ins({listed(inputs)} : {listed(b.type for b in inputs)})" if inputs else ""
    block = listed([*(f"%x{i}: f32" for i in range(len(inputs))), "%out: f32"])
    attributes = f"{{indexing_maps = [{listed(maps)}], iterator_types = [{kinds}]}}"
    return f"linalg.generic {attributes}{ins} outs({output.typed}) {{ ^bb0({block}): {body} }}"


def position(rank):
    """Body text that defines `%at`, an f32 that differs from element to element."""
    lines = ["%base = arith.constant 5 : index %s0 = arith.constant 1 : index"]
    for axis in range(rank):
        lines.append(f"%d{axis} = linalg.index {axis} : index %m{axis} = arith.muli %s{axis}, %base : index")
        lines.append(f"%s{axis + 1} = arith.addi %m{axis}, %d{axis} : index")
    return " ".join([*lines, f"%int = arith.index_cast %s{rank} : index to i32 %at = arith.sitofp %int : i32 to f32"])


def numbered(f, buffer):
    body = f"{position(len(buffer.shape))} %r = arith.addf %at, {f.number()} : f32 linalg.yield %r : f32"
    f.emit(generic([], buffer, body))
    return buffer
