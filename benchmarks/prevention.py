"""What a rewrite on tensors does to the program that the user's own pipeline then makes of it."""

from __future__ import annotations

import re
from collections.abc import Callable

import copyelim
from benchmarks import kernels, native, peers
from benchmarks.config import Config
from benchmarks.programs import inline_copies
from benchmarks.table import Table, progress, ratio, share
from benchmarks.tensors import Function

_SECONDS = 1.0
_COPY = re.compile(r"memref\.copy (\S+), (\S+) ")
_PIPELINES = {
    "plain": peers.PLAIN,
    "plain, then --canonicalize": (*peers.PLAIN, "--canonicalize"),
    "tuned": peers.TUNED,
}


def prevented(config: Config) -> Table:
    """The tensor corpus: copies that each pipeline makes, without and with a rewrite first."""
    before = list(config.texts(config.tensor_corpus).values())
    after = [copyelim.rewrite(text).text for text in before]
    rows = []
    for name, passes in _PIPELINES.items() if before else ():
        old, new = ([c for text in side for c in _COPY.findall(peers.run(passes, text))] for side in (before, after))
        idle = sum(source == target for source, target in new)
        rows.append([name, f"{len(old):,}", f"{len(new):,}", share(len(old) - len(new), len(old)), f"{idle:,}"])
    header = ("pipeline", "as exported", "rewritten", "fewer", "of a view to itself")
    return Table(header, rows, f"`memref.copy` ops in {len(before)} files.")


def tensors(config: Config) -> Table:
    """Generated kernels that are rewritten on tensors, and then bufferized."""
    rows = []
    for name in config.chosen(TENSOR_KERNELS):
        text = TENSOR_KERNELS[name]()
        sides = {"upstream": text, "ours": copyelim.rewrite(text).text}
        versions = {side: peers.run((*peers.PLAIN, "--canonicalize"), text) for side, text in sides.items()}
        versions |= {f"{side} inlined": inline_copies(versions[side]) for side in sides}
        seconds = {side: run.seconds for side, run in native.run(versions, sides, _SECONDS * config.rounds).items()}
        speeds = (ratio(seconds[f"upstream{form}"] / seconds[f"ours{form}"]) for form in ("", " inlined"))
        copies = " / ".join(str(len(_COPY.findall(versions[side]))) for side in sides)
        rows.append([name, f"{1000 * seconds['upstream']:.3g}", *speeds, copies])
        progress(rows[-1])
    return Table(("kernel", "upstream ms", "rewritten", "copies inlined", "copies"), rows)


def rotary(heads: int, width: int) -> str:
    """The second half of each row, negated, changes places with the first, and a table scales the result."""
    f, half = Function(), (heads, 256, width // 2)
    x = f.argument(heads, 256, width)
    low, high = (f.extract(x, [0, 0, start], half) for start in (0, width // 2))
    swapped = f.concat([f.map("arith.negf %a", on=[high]), low], 2)
    return f.text(f.map("arith.mulf %a, %b", on=[swapped, f.argument(256, width)]))


def skip_connection() -> str:
    f = Function()
    joined = f.concat([f.argument(4096, 96), f.relu(f.argument(4096, 160), f.argument(160))], 1)
    return f.text(f.relu(joined, f.argument(256)))


def recurrent_cell() -> str:
    f = Function()
    return f.text(f.matmul(f.concat([f.argument(64, 120), f.argument(64, 200)], 1), f.argument(320, 200)))


TENSOR_KERNELS: dict[str, Callable[[], str]] = {
    **{name: kernels.KERNELS[name].generate for name in ("adam", "diffusion", "concat", "pad-depthwise")},
    "rotary": lambda: rotary(32, 128),
    "rotary-narrow": lambda: rotary(128, 8),
    "skip-connection": skip_connection,
    "recurrent-cell": recurrent_cell,
}
