"""Which pass did it: follow copies through a log of the IR after each pass."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from copyelim.report.amounts import Traffic, weight
from copyelim.results import Finding, Section

# A pass may rename a copy, change its op or layout, or tile it. Each key forgives more than the one before.
_LIKENESS: tuple[Callable[[Finding], Hashable], ...] = (
    lambda f: (f.origin, f.op, f.source_type, f.target_type, f.source, f.target),
    lambda f: (f.origin, f.op, f.source_type, f.target_type, f.target),
    lambda f: (f.origin, f.op, f.source_type, f.target_type, f.source),
    lambda f: (f.origin, f.source_type, f.target_type),
    lambda f: f.origin,
    lambda f: (f.source_type, f.target_type),
    lambda f: (weight(f.size), weight(f.trips)),
    lambda f: weight(f.moved),
    lambda f: weight(f.size),
)


@dataclass(frozen=True, slots=True)
class Stage:
    """The whole program after one pass: the latest dump of every function."""

    pass_name: str
    line: int
    """Where the first dump of this pass starts."""
    copies: int
    bytes: Traffic


@dataclass(frozen=True)
class History:
    """The copies of a pass dump over time."""

    stages: tuple[Stage, ...] = ()
    first_seen: Mapping[Finding, Stage] = field(default_factory=dict)
    """For each copy of each dump, the stage at which it appeared."""


@dataclass(eq=False)
class _Run:
    """One run of a pass, which may be dumped once for each function."""

    pass_name: str
    line: int
    functions: dict[str, list[Finding]] = field(default_factory=dict)


def moment(pass_name: str) -> str:
    """`after CSE`. The name of a dump that was made before its pass says so itself."""
    return pass_name if pass_name.startswith("before ") else f"after {pass_name}"


def functions_of(section: Section) -> set[str]:
    """The names under which a section has or could have findings."""
    return {*section.functions, *(finding.function for finding in section.findings)}


def trace(sections: Sequence[Section]) -> History:
    """The history of the sections that are pass dumps."""
    stages = []
    latest: dict[str, list[Finding]] = {}
    first_seen: dict[Finding, Stage] = {}
    for run in _runs(sections):
        previous = {name: latest.get(name, []) for name in run.functions}
        latest |= run.functions
        copies = [finding for findings in latest.values() for finding in findings]
        stage = Stage(run.pass_name, run.line, len(copies), Traffic.of(copies))
        stages.append(stage)
        for name, findings in run.functions.items():
            ancestors = _ancestors(previous[name], findings)
            for index, finding in enumerate(findings):
                first_seen[finding] = first_seen[ancestors[index]] if index in ancestors else stage
    return History(tuple(stages), first_seen)


def _runs(sections: Sequence[Section]) -> list[_Run]:
    """Line up the dumps. A nested pipeline dumps all passes of one function, then all those of the next."""
    runs: list[_Run] = []
    reached: dict[str, _Run] = {}
    for section in sections:
        if section.pass_name is None:
            continue
        names = functions_of(section)
        start = max((runs.index(run) + 1 for run in {reached[name] for name in names if name in reached}), default=0)
        run = next((run for run in runs[start:] if run.pass_name == section.pass_name), None)
        if run is None:
            run = _Run(section.pass_name, section.line)
            # A pass that was dumped for this function alone comes right after this function's last one.
            runs.insert(start if start and len(names) == 1 else len(runs), run)
        run.functions.update((name, []) for name in names)
        for finding in section.findings:
            run.functions[finding.function].append(finding)
        reached.update(dict.fromkeys(names, run))
    return runs


def _ancestors(old: Sequence[Finding], new: Sequence[Finding]) -> dict[int, Finding]:
    """For the index of each new copy, the old one that it continues, if any."""
    ancestors: dict[int, Finding] = {}
    free = dict(enumerate(old))
    for key in _LIKENESS:
        if not free or len(ancestors) == len(new):
            break
        candidates: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, finding in free.items():
            candidates[key(finding)].append(index)
        candidates.pop(None, None)
        for index, finding in enumerate(new):
            if index not in ancestors and (alike := candidates.get(key(finding))):
                ancestors[index] = free.pop(alike.popleft())
    return ancestors
