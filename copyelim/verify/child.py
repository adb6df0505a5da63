"""Run compiled code in a child process, so that nothing it does can take the caller down."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from copyelim.verify.build import Library
from copyelim.verify.outcome import FunctionCheck, Outcome
from copyelim.verify.signature import Signature

# A function's calls are each limited by the runtime. This many limits end a child that got past that.
_LIMITS_PER_FUNCTION = 10


@dataclass(frozen=True)
class Job:
    """Functions to compare, and the libraries that hold them."""

    signatures: tuple[Signature, ...]
    runtime: Path
    checked: tuple[Library, Library]
    fast: tuple[Library, Library] | None
    seed: int
    distinct_args: bool
    timeout: float
    inputs: int


def run_job(job: Job) -> list[FunctionCheck]:
    """A check for each signature. When a function kills the child, a new child takes the rest."""
    checks: list[FunctionCheck] = []
    answers = job.runtime.with_name("answers")
    # The child finds its modules where this process did, and not in the user's working directory.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "OMP_NUM_THREADS": "1"}
    while remaining := job.signatures[len(checks) :]:
        answers.write_bytes(b"")
        done = subprocess.run(
            [sys.executable, "-c", f"import {__name__} as child; child.serve()", str(answers)],
            input=pickle.dumps(replace(job, signatures=remaining)),
            capture_output=True,
            cwd=answers.parent,
            env=environment,
            check=False,
        )
        with answers.open("rb") as stream:
            while stream.peek(1):
                checks.append(pickle.load(stream))
        if len(checks) < len(job.signatures):
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {done.returncode}"
            detail = "out of time" if done.returncode == -signal.SIGALRM else f"the test process died: {cause}"
            checks.append(FunctionCheck(job.signatures[len(checks)].name, Outcome.NOT_CHECKED, detail))
    return checks


def serve() -> None:
    """The child's side of `run_job`."""
    from copyelim.verify.native import Program, Runtime
    from copyelim.verify.trial import Trial

    job: Job = pickle.load(sys.stdin.buffer)
    runtime = Runtime(job.runtime)
    before, after = (Program(runtime, library) for library in job.checked)
    fast = [Program(runtime, library, checked=False) for library in job.fast or ()]
    with open(sys.argv[1], "wb", buffering=0) as answers:
        for signature in job.signatures:
            signal.setitimer(signal.ITIMER_REAL, _LIMITS_PER_FUNCTION * (job.timeout + 2))
            trial = Trial(signature, before, after, job.seed, job.distinct_args, job.timeout, job.inputs)
            check = trial.check()
            if fast and check.outcome is Outcome.SAME:
                check = replace(check, seconds_before=trial.time(fast[0]), seconds_after=trial.time(fast[1]))
            answers.write(pickle.dumps(check))
