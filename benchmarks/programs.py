"""What a rewrite does to programs: the copies that go, and the time and memory that a call takes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from statistics import geometric_mean, median

import copyelim
from benchmarks import native, peers
from benchmarks.config import Config
from benchmarks.kernels import KERNELS
from benchmarks.native import Figures
from benchmarks.table import NOTHING, Table, megabytes, progress, ratio, share
from copyelim import Options, Status
from copyelim.verify.toolchain import CannotRun

_OURS = {"default": Options(), "distinct": Options(distinct_args=True)}
_KERNEL_SECONDS, _MODEL_SECONDS = 1.5, 0.25
_COSTS = ("guard cost", "noise", "copied MB", "peak heap MB")
_STRIDED_COPY = re.compile(r"memref\.copy (\S+), (\S+) : (?=.*strided)(.*) to (.*)")


def kernels(config: Config) -> Table:
    """Generated kernels: upstream's output against ours."""
    rows = []
    for copy_bound, label in ((True, "copy-bound"), (False, "compute-bound")):
        group = []
        for name in config.chosen(name for name, kernel in KERNELS.items() if kernel.copy_bound is copy_bound):
            versions, guarded = _versions(peers.bufferize(KERNELS[name].generate()))
            versions |= {f"{version} inlined": inline_copies(versions[version]) for version in ("upstream", "default")}
            figures = native.run(versions, ["upstream", *_OURS], _KERNEL_SECONDS * config.rounds)
            group.append(figures)
            speeds = map(ratio, _speed_ups(figures))
            rows.append([name, _milliseconds(figures), *speeds, *_costs(figures, guarded)])
            progress(rows[-1])
        rows += _averages(f"{label}: ", group)
    return Table(("kernel", "upstream ms", "default", "distinct", "copies inlined", *_COSTS), rows)


def models(config: Config) -> Table:
    """The corpus, compiled and run: the input against our output."""
    rows, group, skipped = [], [], []
    for name, text in config.texts(config.corpus).items():
        versions, guarded = _versions(text)
        try:
            figures = native.run(versions, ["upstream", "default"], _MODEL_SECONDS * config.rounds)
        except CannotRun as cause:
            skipped.append(f"{name} did not run: {cause}.")
            continue
        group.append(figures)
        rows.append([name, _milliseconds(figures), *map(ratio, _speed_ups(figures)), *_costs(figures, guarded)])
        progress(rows[-1])
    rows += _averages("", group)
    return Table(("model", "upstream ms", "default", "distinct", *_COSTS), rows, "\n".join(skipped))


def removal(config: Config) -> Table:
    """The corpus: copies removed, beside upstream's and IREE's passes."""
    texts = list(config.texts(config.corpus).values())
    ours = {name: copyelim.summarize([copyelim.analyze(text, _OURS[name]) for text in texts]) for name in _OURS}
    total = ours["default"].copies_before
    rows = []
    for name, clean in (("mlir-opt", peers.upstream_cleanup), ("iree-opt", peers.iree_cleanup)):
        left = sum(len(copyelim.analyze(clean(text)).findings) for text in texts)
        rows.append([name, f"{total - left:,}", NOTHING, NOTHING, f"{left:,}", *[share(total - left, total)] * 2])
    for name, summary in zip(("copyelim", "copyelim --distinct-args"), ours.values(), strict=True):
        removed, gone = summary.statuses[Status.REMOVABLE] - summary.fills, total - summary.copies_after
        counts = (removed, summary.fills, summary.guards, summary.copies_after - summary.guards)
        rows.append([name, *(f"{count:,}" for count in counts), share(removed, total), share(gone, total)])
    header = ("tool", "removed", "turned into fills", "guarded", "left", "share removed", "with fills")
    return Table(header, rows if texts else [], f"{total:,} copies of all kinds in {len(texts)} files.")


def _versions(upstream: str) -> tuple[dict[str, str], bool]:
    """The texts to compare, and whether the default one has guards. `again` shows the noise."""
    ours = {name: copyelim.rewrite(upstream, options) for name, options in _OURS.items()}
    versions = {"upstream": upstream, "again": upstream, **{name: result.text for name, result in ours.items()}}
    return versions, bool(ours["default"].report.summary.guards)


def inline_copies(text: str) -> str:
    """Strided copies as loops that LLVM can vectorize, in place of calls that move one element at a time."""
    return _STRIDED_COPY.sub(r"linalg.copy ins(\1 : \3) outs(\2 : \4)", text)


def _milliseconds(figures: Mapping[str, Figures]) -> str:
    return f"{1000 * figures['upstream'].seconds:.3g}"


def _speed_ups(figures: Mapping[str, Figures]) -> list[float]:
    pairs = [("upstream", "default"), ("upstream", "distinct"), ("upstream inlined", "default inlined")]
    return [figures[theirs].seconds / figures[ours].seconds for theirs, ours in pairs if ours in figures]


def _costs(figures: Mapping[str, Figures], guarded: bool) -> list[str]:
    def slower(one: str, other: str) -> str:
        return f"{figures[one].seconds / figures[other].seconds - 1:+.1%}"

    three = [figures[name] for name in ("upstream", *_OURS)]
    return [
        slower("default", "distinct") if guarded else NOTHING,
        slower("again", "upstream"),
        " / ".join(megabytes(version.copied) for version in three if version.copied is not None),
        " / ".join(megabytes(version.peak) for version in three),
    ]


def _averages(prefix: str, group: Sequence[Mapping[str, Figures]]) -> list[list[str]]:
    """One outlier can carry a geometric mean, so the median stands beside it."""
    columns = list(zip(*map(_speed_ups, group), strict=True))
    means, medians = [ratio(geometric_mean(c)) for c in columns], [ratio(median(c)) for c in columns]
    blanks = [""] * len(_COSTS)
    rows = [[f"{prefix}geometric mean", "", *means, *blanks], [f"{prefix}median", "", *medians, *blanks]]
    return rows if len(group) > 1 else []
