"""Run compiled code in a child process, so that nothing it does can take the caller down."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from copyelim.verify.build import Library
from copyelim.verify.outcome import FunctionCheck, Outcome
from copyelim.verify.signature import Signature

# A function's calls are each limited by the runtime. This many limits end a child that got past that.
_LIMITS_PER_FUNCTION = 10


@dataclass(frozen=True)
class Job:
    """How to compare functions."""

    runtime: Path
    seed: int
    distinct_args: bool
    timeout: float
    inputs: int
    call_seconds: float


def run_job(
    job: Job,
    groups: Sequence[Sequence[Signature]],
    checked: tuple[Library, Library],
    fast: tuple[Library, Library] | None,
) -> list[FunctionCheck]:
    """A check for each signature. When a function kills the child, a new child takes the rest.

    The functions of a group share state, so they are also called after each other.
    """
    tasks = [(signature, tuple(group)) for group in groups for signature in group]
    checks: list[FunctionCheck] = []
    answers = job.runtime.with_name("answers")
    # The child finds its modules where this process did, and not in the user's working directory.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "OMP_NUM_THREADS": "1"}
    while remaining := tasks[len(checks) :]:
        answers.write_bytes(b"")
        done = subprocess.run(
            [sys.executable, "-c", f"import {__name__} as child; child.serve()", str(answers)],
            input=pickle.dumps((job, remaining, checked, fast)),
            capture_output=True,
            cwd=answers.parent,
            env=environment,
            check=False,
        )
        with answers.open("rb") as stream:
            while stream.peek(1):
                checks.append(pickle.load(stream))
        if len(checks) < len(tasks):
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {done.returncode}"
            detail = "out of time" if done.returncode == -signal.SIGALRM else f"the test process died: {cause}"
            checks.append(FunctionCheck(tasks[len(checks)][0].name, Outcome.NOT_CHECKED, detail))
    return checks


def serve() -> None:
    """The child's side of `run_job`."""
    from copyelim.verify.native import Program, Runtime
    from copyelim.verify.trial import Trial

    job, tasks, checked, timed = pickle.load(sys.stdin.buffer)
    runtime = Runtime(job.runtime)
    before, after = (Program(runtime, library) for library in checked)
    fast = [Program(runtime, library, checked=False) for library in timed or ()]
    with open(sys.argv[1], "wb", buffering=0) as answers:
        for signature, peers in tasks:
            signal.setitimer(signal.ITIMER_REAL, _LIMITS_PER_FUNCTION * (job.timeout + 2))
            trial = Trial(
                signature, before, after, job.seed, job.distinct_args, job.timeout, job.inputs, peers, job.call_seconds
            )
            check = trial.check()
            if fast and check.outcome is Outcome.SAME:
                check = replace(check, seconds_before=trial.time(fast[0]), seconds_after=trial.time(fast[1]))
            answers.write(pickle.dumps(check))
