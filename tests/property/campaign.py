"""Check many generated programs. By hand: `python tests/property/campaign.py --count 10000 --seed 1`."""

import hashlib
import math
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import click
import hypothesis
from harness import UNUSABLE, batches, check
from reducer import kind, reduce, report

BATCH = 100


@dataclass
class Tally:
    programs: int = 0
    rewritten: int = 0
    unusable: int = 0
    """Programs with no input on which they are well defined: the generator's misses."""
    failures: list = field(default_factory=list)
    """(batch, program, verdict)"""


def run(count, seed, *, distinct_args, tensors=False, tally=None):
    """Check `count` programs, rounded up to whole batches."""
    tally, size = tally or Tally(), min(count, BATCH)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=math.ceil(count / size),
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(batches(size, distinct_args=distinct_args, tensors=tensors, salt=seed))
    def explore(batch):
        drawn.append(batch)

    drawn = []
    explore()
    for batch in drawn:
        for text, verdict in zip(batch.programs, check(batch), strict=True):
            if verdict.broken == UNUSABLE:
                tally.unusable += 1
                continue
            tally.programs += 1
            tally.rewritten += verdict.rewritten
            if verdict.broken:
                tally.failures.append((batch, text, verdict))
    return tally


def save_failures(tally, directory, limit):
    """Write each failure to a file, then reduce the shortest `limit` of each kind in place. Gives their paths."""
    failures = {}
    for batch, text, verdict in sorted(tally.failures, key=lambda failure: len(failure[1])):
        directory.mkdir(parents=True, exist_ok=True)
        path = directory / f"{hashlib.sha256(text.encode()).hexdigest()[:8]}.mlir"
        path.write_text(report(batch, text, verdict))
        failures[path] = batch, text, verdict
    seen = Counter()
    for path, (batch, text, verdict) in failures.items():
        seen[kind(verdict)] += 1
        if seen[kind(verdict)] <= limit:
            path.write_text(report(batch, *reduce(batch, text, verdict)))
            yield path


@click.command()
@click.option("--count", default=10_000, show_default=True, type=click.IntRange(min=1), help="Programs to check.")
@click.option("--seed", default=0, show_default=True)
@click.option("--tensors", is_flag=True, help="Generate programs on tensors.")
@click.option("--reduce", "limit", default=3, show_default=True, help="Failures of each kind to reduce.")
@click.option("--out", default="property-failures", show_default=True, type=click.Path(path_type=Path))
def main(count, seed, tensors, limit, out):
    """Check generated programs, half of them with --distinct-args. Exits 1 if one breaks a property."""
    tally, started = Tally(), time.monotonic()
    for distinct_args in (False, True):
        run(math.ceil(count / 2), seed, distinct_args=distinct_args, tensors=tensors, tally=tally)
    click.echo(
        f"{tally.programs} programs in {time.monotonic() - started:.0f} s, "
        f"{tally.rewritten / max(tally.programs, 1):.0%} rewritten, {len(tally.failures)} failed "
        f"({tally.unusable} more had no usable input)"
    )
    for (broken, error), number in Counter(kind(verdict) for _, _, verdict in tally.failures).most_common():
        click.echo(f"{number:6} broke: {broken} {error}".rstrip())
    for path in save_failures(tally, out, limit):
        click.echo(path)
    raise SystemExit(bool(tally.failures))


if __name__ == "__main__":
    main()
