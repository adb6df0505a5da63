"""How long copyelim itself takes."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from benchmarks import kernels, model, peers
from benchmarks.config import Config
from benchmarks.process import Command, Usage, best, measure
from benchmarks.shapes import SHAPES
from benchmarks.table import NOTHING, Table, megabytes, progress, ratio, share
from copyelim.files import read_file
from copyelim.source.bindings import load_bindings

_COMPARISON = ("CPU s", "CPU ratio", "wall s", "wall ratio", "peak MB")
_NETWORK_LAYERS = 50
_FILES = 200
_API = """\
import json, pathlib, sys, copyelim
result = getattr(copyelim, sys.argv[1])(pathlib.Path(sys.argv[2]))
print(json.dumps(getattr(result, "report", result).summary.statuses))
"""


def warm_up(config: Config) -> None:
    """Have Python compile the modules that the timed commands import."""
    tensors, buffers = config.write("warm.mlir", kernels.network(1)), config.write("model.mlir", model.generate(1))
    for command in (_analyze(tensors), _analyze(buffers, "--format=sarif"), _rewrite(buffers, "--diff")):
        measure(command, config)


def large(config: Config) -> Table:
    """Commands and API calls on a large model, against mlir-opt."""
    inputs = {"model": config.write("model.mlir", model.generate(config.scaled(model.LAYERS)))}
    inputs |= {path.name.partition(".mlir")[0]: _unpacked(path, config) for path in config.files}
    rows: list[list[str]] = []
    for name in config.chosen(inputs):
        path = inputs[name]
        commands = {"mlir-opt": _mlir_opt(path), "rewrite": _rewrite(path), "analyze": _analyze(path)}
        # What the other routes add does not depend on the file, so the generated one stands for all.
        if name == "model":
            commands["API rewrite"], commands["API analyze"] = _api("rewrite", path), _api("analyze", path)
            commands["rewrite --diff"] = _rewrite(path, "--diff")
            commands["analyze --format sarif"] = _analyze(path, "--format=sarif")
        rows += _compare(commands, config, config.rounds, f"{name}: ")
    return Table(("command", *_COMPARISON), rows)


def inputs(config: Config) -> Table:
    """Tensors and pass dumps, against the mlir-opt run that bufferizes or prints them."""
    tensors = config.write("network.mlir", kernels.network(config.scaled(_NETWORK_LAYERS)))
    bufferize = [peers.toolchain().mlir_opt, str(tensors), *peers.TUNED, "-o", "/dev/null"]
    dumping = [*bufferize, "--mlir-print-ir-after-all"]
    dump = config.write("passes.log", subprocess.run(dumping, capture_output=True, text=True, check=True).stderr)
    cases: dict[str, dict[str, Command]] = {
        "tensors": {"mlir-opt": bufferize, "analyze": _analyze(tensors), "rewrite": _rewrite(tensors)},
        "dump": {"mlir-opt": dumping, "analyze": _analyze(dump)},
    }
    rows = [row for name in config.chosen(cases) for row in _compare(cases[name], config, config.rounds, f"{name}: ")]
    sizes = megabytes(tensors.stat().st_size), megabytes(dump.stat().st_size)
    return Table(("command", *_COMPARISON), rows, f"The tensor program is {sizes[0]} MB, and its dump {sizes[1]} MB.")


def startup(config: Config) -> Table:
    """A small file and --help, against importing the bindings and networkx."""
    small = config.write("small.mlir", peers.bufferize(kernels.pad_conv()))
    commands: dict[str, Command] = {
        "import the bindings and networkx": [
            sys.executable,
            "-c",
            f"import {load_bindings('auto').ir.__name__}, networkx",
        ],
        "analyze": _analyze(small),
        "rewrite": _rewrite(small),
        "--help": [peers.script("copyelim"), "--help"],
    }
    return Table(("command", *_COMPARISON), list(_compare(commands, config, 3 * config.rounds)))


def workers(config: Config) -> Table:
    """Many files with one worker, against two."""
    count = config.scaled(_FILES)
    for number in range(count):
        folder = config.write(f"many/{number}.mlir", model.generate(1)).parent
    commands = {f"analyze --jobs {jobs}": _analyze(folder, f"--jobs={jobs}") for jobs in (2, 1)}
    return Table((f"{count} files", *_COMPARISON), list(_compare(commands, config, config.rounds)))


def growth(config: Config) -> Table:
    """Hard shapes, at a tenth of their size and in full."""
    cases = {name: (shape.generate, shape.size) for name, shape in SHAPES.items()}
    if config.million:
        cases["million"] = model.generate, 10 * model.LAYERS
    # Start-up would hide the growth, so it is taken off both sides.
    start = _api("rewrite", config.write("tiny.mlir", SHAPES["chain"].generate(1)))
    tiny = best({"tiny": start}, replace(config, timeout=peers.TOOL_SECONDS), 3)["tiny"]
    rows = []
    for name in config.chosen(cases):
        generate, size = cases[name]
        tenth = config.scaled(size // 10)
        small, full = config.write("tenth.mlir", generate(tenth)), config.write("full.mlir", generate(10 * tenth))
        limits = replace(config, timeout=10 * config.timeout) if name == "million" else config
        usages = best({"tenth": _api("rewrite", small)}, limits, config.rounds)
        # Where even linear growth would be out of time, the wait is saved.
        if usages and 10 * (usages["tenth"].cpu - tiny.cpu) < limits.timeout:
            usages |= best({"mlir-opt": _mlir_opt(full), "full": _api("rewrite", full)}, limits, 1)
        rows.append([name, f"{10 * tenth:,}", *_growth(usages, tiny, limits)])
        progress(rows[-1])
    header = ("shape", "size", "CPU s", "to mlir-opt", "peak MB", "time growth", "memory growth")
    return Table((*header, "rewritten at a tenth", "in full", "unknown"), rows)


def _growth(usages: Mapping[str, Usage], tiny: Usage, config: Config) -> list[str]:
    if "tenth" not in usages or "full" not in usages:
        return [f"over {config.timeout:g}", *[NOTHING] * 7]
    tenth, full, peer = usages["tenth"], usages["full"], usages.get("mlir-opt")
    counts: list[dict[str, int]] = [json.loads(usage.output) for usage in (tenth, full)]

    def grown(start: float, before: float, after: float, noise: float) -> str:
        return f"{(after - start) / (before - start):.1f}x" if before - start > noise else NOTHING

    return [
        f"{full.cpu:.2f}",
        ratio(full.cpu / peer.cpu) if peer else NOTHING,
        megabytes(full.peak),
        grown(tiny.cpu, tenth.cpu, full.cpu, noise=0.02),
        grown(tiny.peak, tenth.peak, full.peak, noise=2e6),
        *(share(count["removable"] + count["guarded"], sum(count.values())) for count in counts),
        f"{counts[1]['unknown']:,}",
    ]


def _compare(commands: Mapping[str, Command], config: Config, rounds: int, prefix: str = "") -> Iterator[list[str]]:
    """A row for each command, with its ratios to the first."""
    usages = best(commands, config, rounds)
    base = usages.get(next(iter(commands)))
    for name, usage in usages.items():
        cpu, wall = (ratio(usage.cpu / base.cpu), ratio(usage.wall / base.wall)) if base else (NOTHING, NOTHING)
        yield [prefix + name, f"{usage.cpu:.2f}", cpu, f"{usage.wall:.2f}", wall, megabytes(usage.peak)]
    for name in (name for name in commands if name not in usages):
        yield [prefix + name, NOTHING, NOTHING, f"over {config.timeout:g}", NOTHING, NOTHING]


def _unpacked(path: Path, config: Config) -> Path:
    return config.write(path.stem, read_file(path).decode()) if path.suffix == ".gz" else path


def _mlir_opt(path: Path) -> Command:
    return [peers.toolchain().mlir_opt, path, *peers.CLEANUP, "-o", "out.mlir"]


def _rewrite(path: Path, *flags: str) -> Command:
    return [peers.script("copyelim"), "rewrite", "--isolated", path, *(flags or ("-o", "out.mlir"))]


def _analyze(path: Path, *flags: str) -> Command:
    return [peers.script("copyelim"), "analyze", "--isolated", "--exit-zero", path, *flags]


def _api(function: str, path: Path) -> Command:
    return [sys.executable, "-c", _API, function, path]
