"""Kernels on tensors, at realistic sizes: `python -m benchmarks.kernels NAME > file` prints one, bufferized."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import click

from benchmarks.peers import bufferize
from benchmarks.tensors import DYNAMIC, Function, Tensor


@dataclass(frozen=True)
class Kernel:
    generate: Callable[[], str]
    copy_bound: bool = True
    """Whether it does only a few operations for each element that it moves."""


def adam() -> str:
    """An Adam step on flat parameters and moments, in four groups of 256K."""
    f, group = Function(), 1 << 18
    weights, mean, variance = (f.argument(4 * group) for _ in range(3))
    keep, blend, keep2, blend2, epsilon, rate = map(f.constant, (0.9, 0.1, 0.999, 0.001, 1e-8, 1e-3))
    for start in range(0, 4 * group, group):
        gradient = f.argument(group)
        w, m, v = (f.extract(state, [start], (group,)) for state in (weights, mean, variance))
        m = f.map(f"arith.mulf %a, {keep}", f"arith.mulf %b, {blend}", "arith.addf %x0, %x1", on=[m, gradient])
        square = ("arith.mulf %b, %b", f"arith.mulf %x0, {blend2}")
        v = f.map(*square, f"arith.mulf %a, {keep2}", "arith.addf %x1, %x2", on=[v, gradient])
        step = ("math.sqrt %c", f"arith.addf %x0, {epsilon}", "arith.divf %b, %x1", f"arith.mulf %x2, {rate}")
        w = f.map(*step, "arith.subf %a, %x3", on=[w, m, v])
        weights, mean, variance = (f.insert(*pair, [start]) for pair in ((w, weights), (m, mean), (v, variance)))
    return f.text(weights, mean, variance)


def jacobi() -> str:
    """Four five-point sweeps over the interior of a 1024x1024 grid."""
    f = Function()
    grid = f.argument(1024, 1024)
    for _ in range(4):
        grid = f.insert(_average_of_neighbours(f, grid), grid, [1, 1])
    return f.text(grid)


def diffusion() -> str:
    """Four five-point sweeps over a 1024x1024 grid that is padded with zeros each time."""
    f = Function()
    grid = f.argument(1024, 1024)
    for _ in range(4):
        grid = _average_of_neighbours(f, f.pad(grid, (1, 1)))
    return f.text(grid)


def kv_update() -> str:
    """One token written into two caches of 8x2048x64, whose mutation the front end has made functional."""
    f = Function()
    position, like = f.parameter("index"), Tensor("", (8, 2048, 64))
    for _ in ("keys", "values"):
        buffer = f.parameter(like.memref)
        cache = Tensor(f.op(f"bufferization.to_tensor {buffer} restrict : {like.memref} to {like.type}"), like.shape)
        token = f.map("arith.mulf %a, %b", on=[f.argument(8, 1, 64), f.argument(64)])
        updated = f.insert(token, cache, [0, position, 0])
        types = f"({like.type}, {like.memref}) -> ()"
        f.lines.append(f"bufferization.materialize_in_destination {updated.name} in writable {buffer} : {types}")
    return f.text()


def kv_append() -> str:
    """256 tokens appended to two caches of 8x1024x64, which are returned."""
    f = Function()
    tokens = [f.map("arith.mulf %a, %b", on=[f.argument(8, 256, 64), f.argument(64)]) for _ in ("keys", "values")]
    return f.text(*(f.concat([f.argument(8, 1024, 64), new], 1) for new in tokens))


def concat() -> str:
    """Four activations of 56x56x128 joined along their channels, then scaled."""
    f = Function()
    joined = f.concat([f.relu(f.argument(56, 56, 128), f.argument(128)) for _ in range(4)], 2)
    return f.text(f.map("arith.mulf %a, %b", on=[joined, f.argument(512)]))


def pad_depthwise() -> str:
    """An activation of 112x112x32, padded for a 3x3 depthwise convolution of stride 2."""
    f = Function()
    padded = f.pad(f.relu(f.argument(1, 112, 112, 32), f.argument(32)), (0, 1, 1, 0))
    op = "linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<2> : tensor<2xi64>}"
    return f.text(f.named(op, [padded, f.argument(3, 3, 32)], f.zeros(1, 56, 56, 32)))


def out_parameter() -> str:
    """Bias and ReLU on a dynamic batch of 512x1024, returned through an argument."""
    f = Function()
    x = f.argument(DYNAMIC, 512, 1024)
    batch = f.op(f"tensor.dim {x.name}, {f.index(0)} : {x.type}")
    return f.text(f.relu(x, f.argument(1024), f.empty(x.shape, batch)))


def tile_round_trip() -> str:
    """Each 32-row tile of 2048x1024 is copied out, updated and put back; then the whole is scaled."""
    f = Function()
    addend = f.argument(2048, 1024)

    def update(row: str, whole: Tensor) -> list[Tensor]:
        tile = f.extract(whole, [row, 0], (32, 1024))
        local = Tensor(f.op(f"bufferization.alloc_tensor() copy({tile.name}) : {tile.type}"), tile.shape)
        updated = f.map("arith.addf %a, %out", on=[f.extract(addend, [row, 0], tile.shape)], into=local)
        return [f.insert(updated, whole, [row, 0])]

    (result,) = f.loop(2048, 32, update, f.argument(2048, 1024))
    return f.text(f.map("arith.mulf %a, %b", on=[result, f.argument(1024)]))


def loop_state() -> str:
    """32 steps that carry a state of 256x1024, and add up how far it moves."""
    f = Function()
    decay, drive = f.argument(1024), f.argument(256, 1024)

    def step(_: str, state: Tensor, distance: Tensor) -> list[Tensor]:
        new = f.map("arith.mulf %a, %c", "arith.addf %x0, %b", on=[state, drive, decay])
        moved = f.map("arith.subf %a, %b", "math.absf %x0", "arith.addf %x1, %out", on=[new, state], into=distance)
        # One-Shot Bufferize wants each yielded tensor in the buffer of the one that it replaces.
        back = f"bufferization.materialize_in_destination {new.name} in {state.name}"
        return [Tensor(f.op(f"{back} : ({new.type}, {new.type}) -> {new.type}"), new.shape), moved]

    return f.text(f.loop(32, 1, step, f.zeros(256, 1024), f.zeros(256, 1024))[1])


def pad_conv() -> str:
    """Two padded 3x3 convolutions with ReLU on 28x28x32."""
    f = Function()
    x = f.argument(1, 28, 28, 32)
    for _ in range(2):
        padded = f.pad(f.relu(x, f.argument(32)), (0, 1, 1, 0))
        x = f.named("linalg.conv_2d_nhwc_hwcf", [padded, f.argument(3, 3, 32, 32)], f.zeros(*x.shape))
    return f.text(x)


def projections() -> str:
    """Query, key and value matmuls of 128x192x192 that share one fill, reshaped and returned."""
    f = Function()
    x = f.argument(128, 192)
    return f.text(*(f.split_rows(f.matmul(x, f.argument(192, 192)), 4) for _ in range(3)))


def mlp() -> str:
    """A gated MLP with a residual, on 64 tokens of width 192."""
    f = Function()
    return f.text(f.split_rows(_gated_mlp(f, f.argument(64, 192), 512), 4))


def network(layers: int) -> str:
    """One long function, to time the analysis of tensors."""
    f = Function()
    x = f.argument(64, 192)
    for _ in range(layers):
        halves = [f.relu(f.matmul(x, f.argument(192, 96)), f.argument(96)) for _ in range(2)]
        x = _gated_mlp(f, _average_of_neighbours(f, f.pad(f.concat(halves, 1), (1, 1))), 512)
    return f.text(x)


KERNELS = {
    generate.__name__.replace("_", "-"): Kernel(generate, copy_bound)
    for copy_bound, generators in (
        (True, (adam, jacobi, diffusion, kv_update, kv_append, concat, pad_depthwise)),
        (True, (out_parameter, tile_round_trip, loop_state)),
        (False, (pad_conv, projections, mlp)),
    )
    for generate in generators
}


def _average_of_neighbours(f: Function, grid: Tensor) -> Tensor:
    inner = (grid.shape[0] - 2, grid.shape[1] - 2)
    shifted = [f.extract(grid, corner, inner) for corner in ((0, 1), (2, 1), (1, 0), (1, 2))]
    sums = ("arith.addf %a, %b", "arith.addf %c, %d", "arith.addf %x0, %x1")
    return f.map(*sums, f"arith.mulf %x2, {f.constant(0.25)}", on=shifted)


def _gated_mlp(f: Function, x: Tensor, hidden: int) -> Tensor:
    width = x.shape[1]
    gate, up = (f.matmul(x, f.argument(width, hidden)) for _ in range(2))
    gated = f.map(f"arith.maximumf %a, {f.constant(0)}", "arith.mulf %x0, %b", on=[gate, up])
    return f.map("arith.addf %a, %b", on=[f.matmul(gated, f.argument(hidden, width)), x])


_LISTING = "\b\n" + "\n".join(f"{name:16} {kernel.generate.__doc__}" for name, kernel in KERNELS.items())


@click.command(epilog=_LISTING)
@click.argument("name", type=click.Choice(list(KERNELS)), metavar="NAME")
@click.option("--tensors", is_flag=True, help="Print it before bufferization.")
def main(name: str, tensors: bool) -> None:
    """Print a kernel as upstream's tuned pipeline bufferizes it."""
    text = KERNELS[name].generate()
    click.echo(text if tensors else bufferize(text), nl=False)


if __name__ == "__main__":
    main()
