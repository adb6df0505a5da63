"""Time whole commands side by side."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.config import Config
from copyelim import CopyelimError

Command = Sequence[str | Path]
_SECONDS_PER_ROUND = 2
_LAUNCHER = Path(__file__).with_name("launch.py")


@dataclass(frozen=True)
class Usage:
    """What a command used, with its children."""

    cpu: float
    wall: float
    peak: int
    output: str
    """The end of its standard output."""


def measure(command: Command, config: Config) -> Usage | None:
    """Run a command once. None if it is out of time."""
    # An installed package has its modules compiled, which a checkout may not allow.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(config.scratch / "pycache")}
    launch: Command = [sys.executable, "-I", _LAUNCHER, str(config.timeout), *command]
    report = json.loads(subprocess.check_output(launch, cwd=config.scratch, env=environment))
    if report is None:
        return None
    if report["status"]:
        raise CopyelimError(f"{' '.join(map(str, command))} exited with {report['status']}: {report['errors']}")
    return Usage(**report["usage"])


def best(commands: Mapping[str, Command], config: Config, rounds: int) -> dict[str, Usage]:
    """Run the commands in turn, and keep the least of each figure. One that is out of time is left out.

    A long command varies little and would take up the whole run, so it gets fewer rounds.
    """
    runs: dict[str, list[Usage]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name in list(runs):
            if sum(run.wall for run in runs[name]) > _SECONDS_PER_ROUND * rounds:
                continue
            if usage := measure(commands[name], config):
                runs[name].append(usage)
            else:
                del runs[name]
    return {
        name: Usage(min(u.cpu for u in each), min(u.wall for u in each), min(u.peak for u in each), each[0].output)
        for name, each in runs.items()
    }
