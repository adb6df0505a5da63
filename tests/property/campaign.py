"""Check many generated or mutated programs. By hand: `python tests/property/campaign.py --count 10000 --seed 1`."""

import functools
import hashlib
import itertools
import math
import time
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import click
import hypothesis
from harness import CAREFUL, UNUSABLE, batches, check, mutant_batch
from mutants import SEED_FOLDERS, load_seeds
from reducer import kind, reduce, report, symptom

from copyelim.verify import Effort

BATCH, MUTANT_BATCH = 100, 400
_GLANCE = Effort(inputs=4, check_ops=False, call_seconds=0.02)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@dataclass
class Tally:
    programs: int = 0
    rewritten: int = 0
    unusable: int = 0
    """Programs with no input on which they are well defined: the generator's misses."""
    failures: list = field(default_factory=list)
    """(batch, program, verdict)"""

    def add(self, batch, verdicts):
        for text, verdict in zip(batch.programs, verdicts, strict=True):
            if verdict.broken == UNUSABLE:
                self.unusable += 1
                continue
            self.programs += 1
            self.rewritten += verdict.rewritten
            if verdict.broken:
                self.failures.append((batch, text, verdict))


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
        tally.add(batch, check(batch))
    return tally


def run_mutants(count, seed, seeds, *, jobs=1):
    """Check batches of mutants until `count` were usable. Yields the tally after each; `jobs` does not change it."""
    tally, numbers = Tally(), itertools.count()
    task = functools.partial(_check_mutants, seeds, min(count, MUTANT_BATCH), seed)
    with ProcessPoolExecutor(jobs) as pool:
        running = deque(pool.submit(task, next(numbers)) for _ in range(jobs))
        while True:
            tally.add(*running.popleft().result())
            yield tally
            if tally.programs >= count:
                return
            running.append(pool.submit(task, next(numbers)))


def _check_mutants(seeds, size, seed, number):
    """A mutant may be ill defined in ways that only the checks of each op show, so a failure must survive those."""
    batch = mutant_batch(seeds, size, seed, number)
    verdicts = dict(zip(batch.programs, check(batch, _GLANCE), strict=True))
    suspects = tuple(text for text, verdict in verdicts.items() if verdict.broken not in (None, UNUSABLE))
    verdicts.update(zip(suspects, check(replace(batch, programs=suspects), CAREFUL), strict=True))
    return batch, list(verdicts.values())


def save_failures(tally, directory, limit):
    """Write each failure to a file, then reduce the shortest `limit` of each symptom in place. Gives their paths."""
    failures = sorted(tally.failures, key=lambda failure: len(failure[1]))
    for failure in failures:
        _save(directory, *failure)
    seen = Counter()
    for batch, text, verdict in failures:
        seen[symptom(verdict)] += 1
        if seen[symptom(verdict)] <= limit:
            yield _save(directory, batch, text, verdict, reduce(batch, text, verdict))


def _save(directory, batch, text, verdict, reduced=None):
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f"{hashlib.sha256(text.encode()).hexdigest()[:8]}.mlir"
    path.write_text(report(batch, *(reduced or (text, verdict)), batch.origins.get(text, "generated")))
    return path


@click.command()
@click.option("--count", default=10_000, show_default=True, type=click.IntRange(min=1), help="Programs to check.")
@click.option("--seed", default=0, show_default=True)
@click.option("--tensors", is_flag=True, help="Generate programs on tensors.")
@click.option("--mutants", is_flag=True, help="Mutate real programs, and pass programs through stock pipelines.")
@click.option("--seeds", multiple=True, type=_FOLDER, help="Mutate the files in this folder too.")
@click.option("--exclude", multiple=True, type=_FOLDER, help="Do not mutate the files in this folder.")
@click.option("--jobs", default=1, show_default=True, type=click.IntRange(min=1), help="Processes that check mutants.")
@click.option("--reduce", "limit", default=1, show_default=True, help="Failures of each symptom to reduce.")
@click.option("--out", default="property-failures", show_default=True, type=click.Path(path_type=Path))
def main(count, seed, tensors, mutants, seeds, exclude, jobs, limit, out):
    """Check generated programs or mutants, half of them with --distinct-args. Exits 1 if one breaks a property."""
    if tensors if mutants else seeds or exclude or jobs > 1:
        raise click.UsageError("--seeds, --exclude and --jobs need --mutants, and --tensors excludes it.")
    tally, started = Tally(), time.monotonic()
    if mutants:
        for tally in run_mutants(count, seed, load_seeds([*SEED_FOLDERS, *seeds], exclude), jobs=jobs):
            list(save_failures(tally, out, 0))
            click.echo(f"{tally.programs} programs, {len(tally.failures)} failed", err=True)
    else:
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
