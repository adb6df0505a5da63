"""Copies in and around loops and branches. `body` writes a random statement."""

from contextlib import contextmanager
from dataclasses import replace

from programs import views
from programs.accesses import almost_copy, compute, copy, elementwise, fill, produce, read, renamed, snapshot, update
from programs.function import Scope, listed
from programs.idioms import consume, disturb, release
from programs.views import allocate, either, obtain


@contextmanager
def loop(f, carried=()):
    """An `scf.for`, `affine.for` or `scf.while`. Gives its block arguments, its results, and a list to yield."""
    i, name, types = f.fresh("i"), f.fresh(), listed(buffer.type for buffer in carried)
    inner = [replace(buffer, name=f.fresh()) for buffer in carried]
    kind = f.pick("for", "for", "for", "while", "affine")
    if kind == "while":
        results = [replace(buffer, name=f"{name}#{n + 1}") for n, buffer in enumerate(carried)]
        every, trips = listed(["index", *(buffer.type for buffer in carried)]), f.trips()
        entering = [f.fresh() for _ in range(len(carried) + 1)]
        initial = listed(f"{a} = {b}" for a, b in zip(entering, [f.index(0), *carried], strict=True))
        with f.region(f"{name}:{len(entering)} = scf.while ({initial}) : ({every}) -> ({every}) {{", footer=None):
            going = f.value(f"arith.cmpi ult, {entering[0]}, {trips} : index")
            f.emit(f"scf.condition({going}) {listed(entering)} : {every}")
        block = listed([f"{i}: index", *(f"{buffer}: {buffer.type}" for buffer in inner)])
        with f.region(f"}} do {{ ^bb0({block}):", i):
            following, yielded = f.value(f"arith.addi {i}, {f.index(1)} : index"), []
            yield inner, results, yielded
            f.terminate(f"scf.yield {listed([following, *yielded])} : {every}")
        return
    if kind == "affine":
        header = f"affine.for {i} = 0 to {f.pick(0, 1, 2, 3, 3)}"
    else:
        header = f"scf.for {i} = {f.index(0)} to {f.trips()} step {f.index(1)}"
    if carried:
        initial = listed(f"{a} = {b}" for a, b in zip(inner, carried, strict=True))
        header = f"{name}:{len(carried)} = {header} iter_args({initial}) -> ({types})"
    with f.region(f"{header} {{", i):
        yielded = []
        yield inner, [replace(buffer, name=f"{name}#{n}") for n, buffer in enumerate(carried)], yielded
        if carried:
            f.terminate(f"{'affine' if kind == 'affine' else 'scf'}.yield {listed(yielded)} : {types}")


def repeat(f, shape, body):
    with loop(f):
        body(f, shape)


def branch(f, shape, body):
    both = f.chance(0.5)
    with f.region(f"scf.if {f.condition()} {{", footer=None if both else "}"):
        body(f, shape)
    if both:
        with f.region("} else {"):
            body(f, shape)


def across_regions(f, shape, body):
    """A copy in, an update and a copy out, each perhaps under a loop or a branch of its own."""
    source, temporary = obtain(f, shape), allocate(f, shape)
    target = source if source.writable and f.chance(0.4) else obtain(f, shape, write=True)
    fill(f, temporary)
    steps = [
        lambda: f.pick(copy, copy, compute)(f, source, temporary),
        lambda: f.pick(update, consume)(f, temporary),
        lambda: f.pick(copy, copy, compute)(f, temporary, target),
    ]
    if f.chance(0.2):
        f.random.shuffle(steps)
    first = f.random.randrange(3)
    last = f.random.randrange(first, 3) + 1
    for step in steps[:first]:
        step()
    with loop(f) if f.chance(0.6) else f.region(f"scf.if {f.condition()} {{"):
        for step in steps[first:last]:
            step()
            disturb(f, source, temporary, target)
    for step in steps[last:]:
        step()
    release(f, temporary)


def tiled(f, shape, body):
    """Tiles of the first dimension, with a remainder, and now and then with gaps between them."""
    target = allocate(f, shape) if f.chance(0.5) else obtain(f, shape, write=True)
    source = obtain(f, shape, avoid=target.roots)
    copy(f, obtain(f, shape, avoid=target.roots), target) if f.chance(0.7) else fill(f, target)
    size, step, i = shape[0], f.pick(2, 2, 3), f.fresh("i")
    width = step - 1 if f.chance(0.2) else step
    kind = f.pick("for", "for", "forall", "parallel", "affine")
    shared = allocate(f, (width, *shape[1:])) if kind == "for" and f.chance(0.3) else None
    bounds = f.index(0), f.index(size), f.index(step)
    header = {
        "forall": f"scf.forall ({i}) = (0) to ({size}) step ({step}) {{",
        "parallel": "scf.parallel ({}) = ({}) to ({}) step ({}) {{".format(i, *bounds),
        "affine": f"affine.for {i} = 0 to {size} step {step} {{" if isinstance(size, int) else None,
    }.get(kind) or "scf.for {} = {} to {} step {} {{".format(i, *bounds)
    with f.region(header):
        rows, rest = width, (0,) * (len(shape) - 1)
        if not isinstance(size, int):
            rows = f.value(f"affine.min affine_map<(d0)[s0] -> ({width}, s0 - d0)>({i})[{size}]")
        elif size % step:
            rows = f.value(f"affine.min affine_map<(d0) -> ({width}, {size} - d0)>({i})")
        sizes = (rows, *shape[1:])

        def tile(buffer):
            return views.subview(f, buffer, (i, *rest), sizes)

        scratch = views.subview(f, shared, (0, *rest), sizes) if shared else allocate(f, sizes)
        way = f.pick("out", "out", "round", "in", "self", "direct")
        if way == "out":
            elementwise(f, [tile(source)], scratch)
            copy(f, scratch, tile(target))
        elif way == "round":
            copy(f, tile(target), scratch)
            elementwise(f, [tile(source)], scratch, accumulate=True)
            copy(f, scratch, tile(target))
        elif way == "in":
            copy(f, tile(source), scratch)
            elementwise(f, [scratch], tile(target))
        else:
            written = tile(target)
            f.pick(copy, lambda f, a, b: elementwise(f, [a], b))(f, tile(source), written)
            if way == "self":
                copy(f, written, tile(target))
    disturb(f, source, target)
    consume(f, target)


def carry(f, shape, body):
    """Two buffers as `iter_args`, passed through or swapped."""
    one = snapshot(f, obtain(f, shape)) if f.chance(0.6) else obtain(f, shape, write=True)
    other = obtain(f, shape, write=True, avoid=one.roots)
    saved = snapshot(f, other) if f.chance(0.4) else None
    pair, swapped = views.common(f, one, other), f.chance(0.5)
    with loop(f, pair) as (inner, results, yielded):
        if swapped:
            inner, results = ([either(b.name, b, *pair) for b in group] for group in (inner, results))
        way = f.pick("compute", "staged", "self")
        if way == "staged":
            temporary = allocate(f, shape)
            compute(f, inner[0], temporary)
            copy(f, temporary, f.pick(*inner))
        else:
            elementwise(f, [inner[0]], inner[way == "compute"])
        disturb(f, *inner, saved or one)
        yielded += inner[::-1] if swapped else inner
    if saved:
        read(f, saved)
    # The result is this very buffer or the other one, so the copy never partly overlaps.
    copy(f, results[0], f.pick(one, other))
    read(f, f.keep(f.pick(*results)))


def reallocate(f, shape, body):
    """Each iteration allocates, copies, updates and yields a new buffer."""
    state = allocate(f, shape, heap=True)
    produce(f, state)
    frees_previous = f.chance(0.7)
    if frees_previous:
        f.scopes[-1].owned.remove(state)
    with loop(f, [state]) as ([previous], [result], yielded):
        following = allocate(f, shape, heap=True)
        f.pick(copy, copy, compute)(f, previous, following)
        update(f, following)
        disturb(f, previous, following)
        f.scopes[-1].owned.remove(following)
        if frees_previous:
            f.own(previous)
        yielded.append(following)
    if frees_previous:
        result = f.own(renamed(result, result.name))
    else:
        disturb(f, state)
    consume(f, result)


def double_buffer(f, shape, body):
    """Each iteration computes the next state and copies it over the current one."""
    state = snapshot(f, obtain(f, shape)) if f.chance(0.6) else obtain(f, shape, write=True)
    outer = allocate(f, shape) if f.chance(0.7) else None
    if outer and f.chance(0.5):
        fill(f, outer)
    with loop(f, [state] if f.chance(0.4) else []) as (inner, results, yielded):
        current, following = inner[0] if inner else state, outer or allocate(f, shape)
        f.pick(compute, almost_copy)(f, current, following)
        disturb(f, current, following)
        copy(f, following, current)
        disturb(f, state, following)
        yielded += inner
    disturb(f, state, outer or state)
    consume(f, results[0] if results else state)


def branch_result(f, shape, body):
    """A buffer chosen by `scf.if` or by blocks, which may be the same one either way."""
    first = obtain(f, shape, write=True)
    saved = snapshot(f, first)
    sides = views.common(f, f.pick(first, saved), f.pick(first, saved, obtain(f, shape, write=True)))
    chosen, type_ = either(f.fresh(), *sides), sides[0].type

    def arm(side):
        if f.chance(0.5):
            f.pick(update, lambda f, _: body(f, shape))(f, side)

    if len(f.scopes) == 1 and f.chance(0.5):
        left, right, join = (f.fresh("block").replace("%", "^") for _ in range(3))
        f.emit(f"cf.cond_br {f.condition()}, {left}, {right}")
        for label, side in zip((left, right), sides, strict=True):
            with block(f, f"{label}:"):
                arm(side)
                f.terminate(f"cf.br {join}({side.typed})")
        f.emit(f"{join}({chosen}: {type_}):")
    else:
        headers = f"{chosen} = scf.if {f.condition()} -> ({type_}) {{", "} else {"
        for header, side, footer in zip(headers, sides, (None, "}"), strict=True):
            with f.region(header, footer=footer):
                arm(side)
                f.terminate(f"scf.yield {side.typed}")
    f.pick(update, read)(f, f.keep(chosen))
    if chosen.roots <= saved.roots or f.chance(0.5):
        copy(f, saved, first)
    read(f, f.pick(first, saved))


@contextmanager
def block(f, label, *indices):
    """A block whose values do not outlive it."""
    f.emit(label)
    f.scopes.append(Scope(indices=list(indices)))
    yield
    f.scopes.pop()


def block_loop(f, shape, body):
    """A loop of `cf` branches, with a snapshot taken before it."""
    if len(f.scopes) > 1 or f.managed_by_pass:
        repeat(f, shape, body)
        return
    source = obtain(f, shape, write=True)
    saved, trips, i = snapshot(f, source), f.trips(), f.fresh("i")
    head, inside, done = (f.fresh("block").replace("%", "^") for _ in range(3))
    f.emit(f"cf.br {head}({f.index(0)} : index)")
    f.emit(f"{head}({i}: index):")
    f.emit(f"cf.cond_br {f.value(f'arith.cmpi ult, {i}, {trips} : index')}, {inside}, {done}")
    with block(f, f"{inside}:", i):
        read(f, saved)
        disturb(f, source, saved)
        body(f, shape)
        f.terminate(f"cf.br {head}({f.value(f'arith.addi {i}, {f.index(1)} : index')} : index)")
    f.emit(f"{done}:")


CONTROL = (repeat, branch, across_regions, tiled, carry, reallocate, double_buffer, branch_result, block_loop)
