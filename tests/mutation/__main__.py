"""Disable each condition of the engine in turn, and list those that no lit file or fault case misses.

Usage: python tests/mutation [PART_OF_A_NAME...]

It works on a temporary copy of the package and of the lit files. The exit status is 1 if a mutant survives that
survivors.toml does not explain.
"""

import builtins
import collections
import functools
import gc
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import tomli
from fault_cases import fault_cases
from mutants import MODULES, PROBE, instrument
from run_lines import run_lines

HERE = Path(__file__).resolve().parent
_CPU_SECONDS = 5


class OutOfTime(BaseException):
    """Not an `Exception`, which the command line would catch."""


class Switch:
    """Disables one clause, and notes the clauses that would have changed something if they were the one."""

    def __init__(self, mutants):
        self.forced = [mutant.forced for mutant in mutants]
        self.disabled = None
        self.decisive = collections.Counter()

    def probe(self, number, value):
        if number == self.disabled:
            return self.forced[number]
        if self.disabled is None and bool(value) is not self.forced[number]:
            self.decisive[number] += 1
        return value


def prepare(directory):
    """Put an instrumented copy of the package first on the path, and give its mutants."""
    for name, source in (("copyelim", HERE.parents[1] / "copyelim"), ("lit", HERE.parent / "lit")):
        shutil.copytree(source, directory / "copy" / name, ignore=shutil.ignore_patterns("__pycache__"))
    mutants = []
    for module in MODULES.split():
        path = directory / "copy" / "copyelim" / f"{module}.py"
        path.write_text(instrument(path.read_text(), module.removesuffix("/__init__").rpartition("/")[2], mutants))
    sys.path.insert(0, str(directory / "copy"))
    return mutants


def parse_each_text_once():
    from copyelim import engine
    from copyelim.source import check

    assert Path(engine.__file__).is_relative_to(sys.path[0])
    engine.read = check.read = functools.lru_cache(maxsize=256)(engine.read)


def passes(line):
    def stop(*_):
        raise OutOfTime

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)
    try:
        return line.passes()
    except OutOfTime:
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def main(directory, wanted):
    mutants = prepare(directory)
    switch = Switch(mutants)
    setattr(builtins, PROBE, switch.probe)
    parse_each_text_once()
    decisive = {}
    for line in (*run_lines(directory / "copy" / "lit"), *fault_cases()):
        switch.decisive = decisive[line] = collections.Counter()
        if not line.passes():
            sys.exit(f"{line.path.name} fails without any mutation: {line.command}")
    gc.freeze()

    explained = tomli.loads((HERE / "survivors.toml").read_text())
    reasons = {name: reason for reason, names in explained.items() for name in names}
    counts, kills = collections.Counter(), collections.Counter()
    for switch.disabled, mutant in enumerate(mutants):
        if wanted and not any(part in mutant.name for part in wanted):
            continue
        # A line on which the clause never decides anything runs just as it did.
        lines = [line for line, clauses in decisive.items() if switch.disabled in clauses]
        lines.sort(key=lambda line: (kills[mutant.module, line], decisive[line][switch.disabled]), reverse=True)
        killer = next((line for line in lines if not passes(line)), None)
        outcome = "killed" if killer else "explained" if mutant.name in reasons else "survived"
        counts[outcome] += 1
        kills[mutant.module, killer] += 1
        if outcome == "survived":
            print(f"{mutant.name}  (line {mutant.line}, made {mutant.forced}{'' if lines else ', never decisive'})")
        elif killer and mutant.name in reasons:
            print(f"{mutant.name}  (listed in survivors.toml, but {killer.path.name} kills it)")
        sys.stdout.flush()
    print(", ".join(f"{counts[outcome]} {outcome}" for outcome in ("killed", "explained", "survived")))
    return bool(counts["survived"])


with tempfile.TemporaryDirectory(prefix="copyelim-mutation-") as scratch:
    sys.exit(main(Path(scratch), sys.argv[1:]))
