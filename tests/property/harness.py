"""Check the properties on many programs at once: a batch costs one native compilation of each side."""

import multiprocessing
import random
import re
import signal
import traceback
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from hypothesis import strategies as st
from mutants import breed
from programs import SHAPES, buffer_program, tensor_program
from stock import DEALLOCATE, run_passes

from copyelim.engine import process
from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.passes import RULES
from copyelim.results import Status
from copyelim.source.reader import read
from copyelim.verify import Effort, Outcome, verify
from copyelim.verify.build import to_memrefs

# The run-time checks of each op are slow to compile, so they are left for the programs that fail without them.
QUICK = Effort(inputs=8, check_ops=False)
CAREFUL = Effort(inputs=16, call_seconds=0.2)
UNUSABLE = "the program itself does not run"
# Programs to a call of the engine: enough to share its start-up, few enough to retry one by one if it raises.
_GROUP = 10
_MARKER = "// next program\n"
_ENDS = "the rewrite ends and its output verifies"
_REWRITE_SECONDS, _RUN_SECONDS = 20, 10
# Ops that `verify` cannot run. Their programs still have the properties that need no execution.
_NOT_NATIVE = re.compile(r'^ *(?:%.*? = )?(?:"|(?:gpu|nvgpu|amdgpu|async)\.)', re.MULTILINE)


@dataclass(frozen=True)
class Batch:
    programs: tuple = field(repr=False)
    options: Options
    order: tuple
    """Another order of the rules to try, unless it is empty."""
    origins: dict = field(default_factory=dict, repr=False)
    """How each program that is a mutant came about."""
    dry_run: bool = True
    """Whether to compare `analyze` with `rewrite`."""


@dataclass(frozen=True)
class Verdict:
    """What became of one program. `broken` names the property that it breaks."""

    rewritten: bool = False
    output: str = ""
    broken: str | None = None
    detail: str = ""
    rules: tuple = ()
    """Those that the rewrite applied."""


@st.composite
def batches(draw, size, *, distinct_args, tensors=False, salt=0):
    """Batches of different programs. Some dwell on a few shapes, so that those meet each other often."""
    generator = random.Random(f"{salt} {distinct_args} {draw(st.integers(0, 2**64))}")
    focus = tuple(draw(st.lists(st.sampled_from(list(SHAPES)), min_size=2, max_size=4, unique=True)))
    order = list(RULES)
    generator.shuffle(order)
    programs = {}
    while len(programs) < size:
        shapes, managed = focus if generator.random() < 0.25 else tuple(SHAPES), generator.random() < 0.15
        text = tensor_program(generator) if tensors else buffer_program(generator, shapes, managed_by_pass=managed)
        programs[text] = managed and not tensors
    texts = [text for text, managed in programs.items() if not managed]
    texts += deallocated([text for text, managed in programs.items() if managed])
    return Batch(tuple(texts), Options(distinct_args=distinct_args), tuple(order))


def mutant_batch(seeds, size, seed, number):
    """Batch `number` of a campaign of mutants. Every other one has `--distinct-args`."""
    generator = random.Random(f"{seed} {number}")
    origins = breed(generator, seeds, size)
    # One tensor in a module makes the engine bufferize all of it.
    programs = tuple(sorted(origins, key=lambda text: "tensor<" in text))
    return Batch(programs, Options(distinct_args=bool(number % 2)), (), origins, dry_run=False)


def deallocated(programs):
    """Each program after MLIR's ownership-based deallocation, or as it was if that rejects it."""
    return [freed or text for freed, text in zip(run_passes(programs, DEALLOCATE), programs, strict=True)]


def join(programs):
    return _MARKER.join(text.replace("@p_", f"@p{number}_") for number, text in enumerate(programs))


def split(module):
    return [re.sub(r"@p\d+_", "@p_", text) for text in module.split(_MARKER)]


def check(batch, effort=QUICK):
    """A verdict for each program."""
    rewrites = _rewrite_apart(batch)
    verdicts = [verdict for verdict, _ in rewrites]
    runs = []
    for number, (text, (verdict, reordered)) in enumerate(zip(batch.programs, rewrites, strict=True)):
        if verdict.rewritten:
            runs.append((number, verdict.output, "the same results"))
        if reordered not in (text, verdict.output):
            runs.append((number, reordered, "the same results in any order of rules"))
    # Only modules with tensors need bufferizing.
    for tensors in (False, True):
        alike = [run for run in runs if ("tensor<" in batch.programs[run[0]]) == tensors]
        # One program that does not compile would cost its batch many compilations.
        lowered = run_passes([batch.programs[run[0]] for run in alike], *to_memrefs("" if tensors else None))
        for (number, *_), text in zip(alike, lowered, strict=True):
            if (not text or _NOT_NATIVE.search(text)) and not verdicts[number].broken:
                verdicts[number] = replace(verdicts[number], broken=UNUSABLE, detail="it cannot run natively")
        alike = [run for run, text in zip(alike, lowered, strict=True) if text and not _NOT_NATIVE.search(text)]
        outcomes = _run([(batch.programs[number], output) for number, output, _ in alike], batch.options, effort)
        for (number, output, name), outcome in reversed(list(zip(alike, outcomes, strict=True))):
            unusable = outcome.blames_before
            if outcome.outcome is not Outcome.SAME and not (unusable and verdicts[number].broken):
                broken = (
                    name if outcome.outcome is Outcome.DIFFERENT else UNUSABLE if unusable else "the output compiles"
                )
                verdicts[number] = replace(verdicts[number], output=output, broken=broken, detail=outcome.detail)
    return verdicts


def _run(pairs, options, effort):
    """For each pair, the worst check of its functions."""
    if not pairs:
        return []
    before, after = (join(side) for side in zip(*pairs, strict=True))
    checks = verify(before, after, options=options, timeout=_RUN_SECONDS, effort=effort).functions
    if len(pairs) > 1 and any(check.detail.startswith("the toolchain") for check in checks):
        return _run(pairs[: len(pairs) // 2], options, effort) + _run(pairs[len(pairs) // 2 :], options, effort)
    return [
        max(found, key=lambda check: (check.outcome is Outcome.DIFFERENT, check.outcome is not Outcome.SAME))
        for found in _by_program(checks, lambda check: check.name, len(pairs))
    ]


def _rewrite_apart(batch):
    """`_rewrite` in a child process, so that a crash or a hang of the engine is one program's verdict."""
    pending = [batch.programs[start : start + _GROUP] for start in range(0, len(batch.programs), _GROUP)]
    rewrites = []
    while pending:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
            try:
                while pending:
                    rewrites += child.submit(_rewrite_in_time, replace(batch, programs=pending[0])).result()
                    del pending[0]
            except BrokenProcessPool:
                if len(group := pending.pop(0)) == 1:
                    rewrites.append((Verdict(broken=_ENDS, detail="it crashed, or ran out of time"), group[0]))
                else:
                    pending[:0] = [(text,) for text in group]
    return rewrites


def _rewrite_in_time(batch):
    signal.setitimer(signal.ITIMER_VIRTUAL, _REWRITE_SECONDS)
    return _rewrite(batch)


def _rewrite(batch):
    """For each program, the verdict on all that needs no execution, and its rewrite in the other order."""
    module, options, programs = join(batch.programs), batch.options, batch.programs
    stage = _ENDS
    try:
        section, output = process(module, "batch.mlir", options, write=True)
        analysis = process(module, "batch.mlir", options, write=False)[0] if batch.dry_run else section
        _, again = process(output, "batch.mlir", options, write=True)
        stage += " in any order of rules"
        reordered = output
        if batch.order:
            _, reordered = process(module, "batch.mlir", replace(options, rules=batch.order), write=True)
    except Exception as error:
        if len(programs) == 1:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            detail = f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}: {error}"
            return [(Verdict(broken=stage if is_valid(programs[0], options) else UNUSABLE, detail=detail), programs[0])]
        return [rewrite for text in programs for rewrite in _rewrite(replace(batch, programs=(text,)))]

    found, predicted = (_by_program(one.findings, lambda f: f.function, len(programs)) for one in (section, analysis))
    verdicts = []
    for text, once, twice, findings, dry in zip(programs, split(output), split(again), found, predicted, strict=True):
        rules = {finding.rule for finding in dry if finding.status in (Status.REMOVABLE, Status.GUARDED)}
        verdict, promised = Verdict(once != text, once, rules=tuple(sorted(rules))), bool(rules)
        if findings != dry or promised != verdict.rewritten:
            detail = "the findings differ" if findings != dry else f"promised: {promised}, changed: {verdict.rewritten}"
            verdict = replace(verdict, broken="analyze agrees with rewrite", detail=detail)
        elif twice != once:
            verdict = replace(verdict, broken="a second rewrite changes nothing", detail=f"it gives\n{twice}")
        verdicts.append(verdict)
    return list(zip(verdicts, split(reordered), strict=True))


def is_valid(text, options):
    """Whether this is a program that the bindings accept. They may be stricter than the toolchain."""
    try:
        read(text, "program.mlir", options)
    except CopyelimError:
        return False
    return "@p_main" in text


def _by_program(items, function_of, count):
    groups = [[] for _ in range(count)]
    for item in items:
        groups[int(re.match(r"@?p(\d+)_", function_of(item))[1])].append(item)
    return groups
