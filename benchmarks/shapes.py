"""Buffer programs whose shape is hard on an analysis: `python -m benchmarks.shapes NAME SIZE > file`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import click

from benchmarks import model

WIDTH = 64
ROW = f"memref<{WIDTH}xf32>"
_HEADER = "#id = affine_map<(d0) -> (d0)>\n"
_NEST_DEPTH = 25


@dataclass(frozen=True)
class Shape:
    """A generator, and the size at which the benchmark runs it."""

    generate: Callable[[int], str]
    size: int


def block(size: int) -> str:
    """One block in which SIZE unrelated temporaries are computed, copied and read."""

    def body() -> Iterator[str]:
        for i in range(size):
            yield from (_alloc(f"%t{i}"), _add("%x", f"%t{i}", onto=False), _alloc(f"%u{i}"), _copy(f"%t{i}", f"%u{i}"))
            yield from (_add(f"%u{i}", "%out"), _free(f"%t{i}"), _free(f"%u{i}"))

    return _module(body())


def chain(size: int) -> str:
    """One value handed through SIZE copies."""

    def body() -> Iterator[str]:
        yield from (_alloc("%t0"), _add("%x", "%t0", onto=False))
        for i in range(size):
            yield from (_alloc(f"%t{i + 1}"), _copy(f"%t{i}", f"%t{i + 1}"), _free(f"%t{i}"))
        yield from (_add(f"%t{size}", "%out"), _free(f"%t{size}"))

    return _module(body())


def slices(size: int) -> str:
    """One buffer built from SIZE disjoint slices, each copied in as soon as it is computed."""
    return _concatenate(size, (line for i in range(size) for line in (*_produce(i), *_insert(i, size))))


def slices_late(size: int) -> str:
    """The same, but all slices are computed before the buffer is allocated."""
    producers = [line for i in range(size) for line in _produce(i)]
    return _concatenate(size, (line for i in range(size) for line in _insert(i, size)), producers)


def fill(size: int) -> str:
    """One filled buffer that seeds SIZE accumulators."""
    return _fan_out(size, f"linalg.fill ins(%one : f32) outs(%seed : {ROW})")


def fan_out(size: int) -> str:
    """One computed value copied to SIZE places that are then modified. Only the last copy can go."""
    return _fan_out(size, _add("%x", "%seed", onto=False))


def functions(size: int) -> str:
    """SIZE small private functions, each of which calls another and copies its result out."""

    def step(i: int) -> str:
        first = _call(f"f{(i - 1) // 2}", "%x", "%t") if i else _add("%x", "%t", onto=False)
        return _function(f"private @f{i}", [_alloc("%t"), first, _add("%x", "%t"), _copy("%t", "%out"), _free("%t")])

    calls = [_call(f"f{i}", "%x", "%t") for i in range(size // 2, size)]
    return _module([_alloc("%t"), *calls, _add("%t", "%out"), _free("%t")]) + "".join(map(step, range(size)))


def nests(size: int) -> str:
    """SIZE loops in nests 25 deep, with a round trip through a temporary at each level."""
    starts = range(0, size, _NEST_DEPTH)
    return _module(line for start in starts for line in _nest(range(start, min(start + _NEST_DEPTH, size))))


def deep(size: int) -> str:
    """One such nest, SIZE loops deep."""
    return _module(_nest(range(size)))


def guards(size: int) -> str:
    """SIZE results that are copied to arguments, each of which may overlap the inputs."""
    arguments = ", ".join([f"%x: {ROW}", *(f"%in{i}: {ROW}, %out{i}: {ROW}" for i in range(size))])

    def body() -> Iterator[str]:
        for i in range(size):
            yield from (_alloc(f"%t{i}"), _add(f"%in{i}", f"%t{i}", onto=False), _add("%x", f"%t{i}"))
            yield from (_copy(f"%t{i}", f"%out{i}"), _free(f"%t{i}"))

    return _module(body(), arguments)


SHAPES = {
    "model": Shape(model.generate, model.LAYERS),
    "block": Shape(block, 10_000),
    "chain": Shape(chain, 10_000),
    "slices": Shape(slices, 10_000),
    "slices-late": Shape(slices_late, 10_000),
    "fill": Shape(fill, 10_000),
    "fan-out": Shape(fan_out, 10_000),
    "functions": Shape(functions, 5_000),
    "nests": Shape(nests, 5_000),
    "deep": Shape(deep, 100),
    "guards": Shape(guards, 2_000),
}


def _module(body: Iterable[str], arguments: str | None = None) -> str:
    return _HEADER + _function("@main", body, arguments)


def _function(name: str, body: Iterable[str], arguments: str | None = None) -> str:
    lines = "\n".join(["%one = arith.constant 1.0 : f32", *body, "return"]).replace("\n", "\n  ")
    return f"func.func {name}({arguments or f'%x: {ROW}, %out: {ROW}'}) {{\n  {lines}\n}}\n"


def _alloc(name: str, type_: str = ROW) -> str:
    return f"{name} = memref.alloc() : {type_}"


def _free(name: str, type_: str = ROW) -> str:
    return f"memref.dealloc {name} : {type_}"


def _copy(source: str, target: str, target_type: str = ROW) -> str:
    return f"memref.copy {source}, {target} : {ROW} to {target_type}"


def _call(callee: str, source: str, target: str) -> str:
    return f"func.call @{callee}({source}, {target}) : ({ROW}, {ROW}) -> ()"


def _add(source: str, target: str, type_: str = ROW, *, onto: bool = True) -> str:
    """`target += source`, or else `target = source + 1`."""
    return f"""\
linalg.generic {{indexing_maps = [#id, #id], iterator_types = ["parallel"]}} \
ins({source} : {type_}) outs({target} : {type_}) {{
^bb0(%a: f32, %b: f32):
  %sum = arith.addf %a, {"%b" if onto else "%one"} : f32
  linalg.yield %sum : f32
}}"""


def _produce(i: int) -> list[str]:
    return [_alloc(f"%t{i}"), _add("%x", f"%t{i}", onto=False)]


def _insert(i: int, size: int) -> list[str]:
    part = f"memref<{WIDTH}xf32, strided<[1], offset: {i * WIDTH}>>"
    view = f"%s{i} = memref.subview %whole[{i * WIDTH}] [{WIDTH}] [1] : memref<{size * WIDTH}xf32> to {part}"
    return [view, _copy(f"%t{i}", f"%s{i}", part), _free(f"%t{i}")]


def _concatenate(size: int, body: Iterable[str], prologue: Iterable[str] = ()) -> str:
    whole = f"memref<{size * WIDTH}xf32>"
    lines = [*prologue, _alloc("%whole", whole), *body, _add("%whole", "%out", whole), _free("%whole", whole)]
    return _module(lines, f"%x: {ROW}, %out: {whole}")


def _fan_out(size: int, definition: str) -> str:
    def body() -> Iterator[str]:
        yield from (_alloc("%seed"), definition)
        for i in range(size):
            yield from (_alloc(f"%t{i}"), _copy("%seed", f"%t{i}"), _add("%x", f"%t{i}"))
            yield from (_add(f"%t{i}", "%out"), _free(f"%t{i}"))
        yield _free("%seed")

    return _module(body())


def _nest(levels: range) -> Iterator[str]:
    first = levels[0]
    yield from (f"%zero{first} = arith.constant 0 : index", f"%two{first} = arith.constant 2 : index")
    yield from (f"%step{first} = arith.constant 1 : index", _alloc(f"%root{first}"))
    yield _add("%x", f"%root{first}", onto=False)
    outer = {i: f"%t{i - 1}" if i > first else f"%root{first}" for i in levels}
    for i in levels:
        yield f"scf.for %i{i} = %zero{first} to %two{first} step %step{first} {{"
        yield from (_alloc(f"%t{i}"), _copy(outer[i], f"%t{i}"), _add("%x", f"%t{i}"))
    for i in reversed(levels):
        yield from (_copy(f"%t{i}", outer[i]), _free(f"%t{i}"), "}")
    yield from (_add(f"%root{first}", "%out"), _free(f"%root{first}"))


_LISTING = "\b\n" + "\n".join(f"{name:12} {shape.generate.__doc__}" for name, shape in SHAPES.items())


@click.command(epilog=_LISTING)
@click.argument("name", type=click.Choice(list(SHAPES)), metavar="NAME")
@click.argument("size", type=click.IntRange(min=1), required=False)
def main(name: str, size: int | None) -> None:
    """Print a program of this shape. SIZE defaults to the benchmark's."""
    click.echo(SHAPES[name].generate(size or SHAPES[name].size), nl=False)


if __name__ == "__main__":
    main()
