"""Check the properties on many programs at once: a batch costs one native compilation of each side."""

import random
import re
import subprocess
import traceback
from dataclasses import dataclass, field, replace
from pathlib import Path

from hypothesis import strategies as st
from programs import SHAPES, buffer_program, tensor_program

from copyelim.engine import process
from copyelim.options import Options
from copyelim.passes import RULES
from copyelim.results import Status
from copyelim.verify import Effort, Outcome, verify
from copyelim.verify.toolchain import find_toolchains

# The programs are well defined by construction, so the run-time checks of each op are left to the reducer.
QUICK = Effort(inputs=8, check_ops=False)
UNUSABLE = "the program itself does not run"
# Programs to a call of the engine: enough to share its start-up, few enough to retry one by one if it raises.
_GROUP = 10
_MARKER = "// next program\n"


@dataclass(frozen=True)
class Batch:
    programs: tuple = field(repr=False)
    options: Options
    order: tuple
    """Another order of the rules."""


@dataclass(frozen=True)
class Verdict:
    """What became of one program. `broken` names the property that it breaks."""

    rewritten: bool = False
    output: str = ""
    broken: str | None = None
    detail: str = ""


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


def deallocated(programs):
    """Each program after MLIR's ownership-based deallocation, or as it was if that rejects it."""
    if not programs:
        return []
    tool, separator = find_toolchains()[0].mlir_opt, "// -----\n"
    command = [tool, "--split-input-file", "--buffer-deallocation-pipeline", "--mlir-print-local-scope"]
    printed = subprocess.run(command, input=separator.join(programs), capture_output=True, text=True, check=False)
    bodies = ("".join(re.findall(r"^  (.*\n)", module, re.MULTILINE)) for module in printed.stdout.split(separator))
    return [body.replace("@dealloc_helper", "@p_free") or text for body, text in zip(bodies, programs, strict=True)]


def join(programs):
    return _MARKER.join(text.replace("@p_", f"@p{number}_") for number, text in enumerate(programs))


def split(module):
    return [re.sub(r"@p\d+_", "@p_", text) for text in module.split(_MARKER)]


def check(batch, effort=QUICK):
    """A verdict for each program."""
    groups = (batch.programs[start : start + _GROUP] for start in range(0, len(batch.programs), _GROUP))
    rewrites = [rewrite for group in groups for rewrite in _rewrite(replace(batch, programs=group))]
    verdicts = [verdict for verdict, _ in rewrites]
    runs = []
    for number, (text, (verdict, reordered)) in enumerate(zip(batch.programs, rewrites, strict=True)):
        if verdict.rewritten:
            runs.append((number, verdict.output, "the same results"))
        if reordered not in (text, verdict.output):
            runs.append((number, reordered, "the same results in any order of rules"))
    outcomes = _run([(batch.programs[number], output) for number, output, _ in runs], batch.options, effort)
    for (number, output, name), outcome in reversed(list(zip(runs, outcomes, strict=True))):
        if outcome.outcome is Outcome.DIFFERENT:
            verdicts[number] = Verdict(True, output, name, outcome.detail)
        elif outcome.outcome is Outcome.NOT_CHECKED:
            unusable = outcome.detail.startswith(("no usable input", "BEFORE"))
            verdicts[number] = Verdict(True, output, UNUSABLE if unusable else "the output compiles", outcome.detail)
    return verdicts


def _run(pairs, options, effort):
    if not pairs:
        return []
    before, after = (join(side) for side in zip(*pairs, strict=True))
    checks = {c.name: c for c in verify(before, after, options=options, timeout=10, effort=effort).functions}
    if len(pairs) > 1 and any(c.detail.startswith("the toolchain") for c in checks.values()):
        return _run(pairs[: len(pairs) // 2], options, effort) + _run(pairs[len(pairs) // 2 :], options, effort)
    return [checks[f"p{number}_main"] for number in range(len(pairs))]


def _rewrite(batch):
    """For each program, the verdict on all that needs no execution, and its rewrite in the other order."""
    module, options, programs = join(batch.programs), batch.options, batch.programs
    stage = "the rewrite ends and its output verifies"
    try:
        section, output = process(module, "batch.mlir", options, write=True)
        analysis, _ = process(module, "batch.mlir", options, write=False)
        _, again = process(output, "batch.mlir", options, write=True)
        stage += " in any order of rules"
        _, reordered = process(module, "batch.mlir", replace(options, rules=batch.order), write=True)
    except Exception as error:
        if len(programs) == 1:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            detail = f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}: {error}"
            return [(Verdict(broken=stage, detail=detail), programs[0])]
        return [rewrite for text in programs for rewrite in _rewrite(replace(batch, programs=(text,)))]

    found, predicted = _by_program(section, len(programs)), _by_program(analysis, len(programs))
    verdicts = []
    for text, once, twice, findings, dry in zip(programs, split(output), split(again), found, predicted, strict=True):
        verdict = Verdict(once != text, once)
        promised = any(finding.status in (Status.REMOVABLE, Status.GUARDED) for finding in dry)
        if findings != dry or promised != verdict.rewritten:
            detail = "the findings differ" if findings != dry else f"promised: {promised}, changed: {verdict.rewritten}"
            verdict = replace(verdict, broken="analyze agrees with rewrite", detail=detail)
        elif twice != once:
            verdict = replace(verdict, broken="a second rewrite changes nothing", detail=f"it gives\n{twice}")
        verdicts.append(verdict)
    return list(zip(verdicts, split(reordered), strict=True))


def _by_program(section, count):
    findings = [[] for _ in range(count)]
    for finding in section.findings:
        findings[int(re.match(r"@?p(\d+)_", finding.function)[1])].append(finding)
    return findings
