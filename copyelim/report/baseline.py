"""A record of accepted findings that survives renamed values and moved lines."""

from __future__ import annotations

import itertools
import json
import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from copyelim.errors import CopyelimError
from copyelim.files import read_file, write_file
from copyelim.report.jsontext import dumps
from copyelim.report.model import Report
from copyelim.results import Finding

FORMAT = "copyelim-baseline"
VERSION = 1

# What a reprint changes: comments, locations, spacing, and the names of values, blocks and aliases.
_INCIDENTAL = re.compile(r"//.*| loc\(.*|[%^#][\w$.#-]+|\s+")


class Accepted(NamedTuple):
    """One accepted copy. Copies of one function, op and pair of types are alike, and are counted."""

    function: str
    op: str
    source_type: str
    target_type: str
    context: str
    """A hash of the surroundings. It only chooses which of several alike copies to call the new one."""

    @classmethod
    def of(cls, report: Report, finding: Finding) -> Accepted:
        around = [_INCIDENTAL.sub("", report.lines.get(finding.line + step, "")) for step in (-1, 1)]
        context = zlib.crc32("\n".join([finding.rule, str(finding.trips.factor), *around]).encode(errors="replace"))
        return cls(finding.function, finding.op, finding.source_type, finding.target_type, f"{context:08x}")

    @property
    def kind(self) -> tuple[str, ...]:
        return self[:-1]


@dataclass(frozen=True)
class Baseline:
    """The accepted copies of each file, by its path from `root`."""

    root: Path
    files: Mapping[str, Sequence[Accepted]]

    def match(self, reports: Sequence[Report]) -> tuple[list[set[int]], int]:
        """For each report the indices of the accepted findings, and how many accepted copies are gone."""
        keys = [_key(report.name, self.root) for report in reports]
        unclaimed = defaultdict(list)
        for key in self.files.keys() - keys:
            unclaimed[PurePosixPath(key).name].append(key)
        matches, gone = [], 0
        for report, key in zip(reports, keys, strict=True):
            if key not in self.files:
                key = _claim_moved(key, unclaimed[PurePosixPath(key).name])
            accepted = self.files.get(key, ())
            matches.append(_match(report, accepted) if accepted else set())
            gone += len(accepted) - len(matches[-1])
        return matches, gone


def read_baseline(path: str | os.PathLike[str]) -> Baseline:
    """Load a baseline file."""
    if not os.path.exists(path):
        raise CopyelimError(f"{path}: no such baseline; create it with --write-baseline")
    try:
        content = json.loads(read_file(path))
    except (ValueError, RecursionError) as error:
        raise CopyelimError(f"{path}: not a copyelim baseline: {error}") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise CopyelimError(f'{path}: not a copyelim baseline: it has no "format": "{FORMAT}"')
    if content.get("version") != VERSION:
        raise CopyelimError(
            f"{path}: baseline has format version {json.dumps(content.get('version'))}, and this copyelim reads "
            f"version {VERSION}; upgrade copyelim, or delete the file and write it again"
        )
    files = content.get("files")
    if not isinstance(files, dict) or not all(isinstance(entries, list) for entries in files.values()):
        raise CopyelimError(f'{path}: damaged baseline: "files" must map each path to a list of copies')
    return Baseline(_root(path), {key: [_entry(path, key, entry) for entry in files[key]] for key in files})


def write_baseline(path: str | os.PathLike[str], reports: Sequence[Report]) -> int:
    """Accept the redundant copies of these reports, and give their number. Other existing files keep their entries."""
    root = _root(path)
    files: dict[str, Sequence[Accepted]] = {}
    if os.path.isfile(path) and os.path.getsize(path):
        try:
            old = read_baseline(path)
        except CopyelimError as error:
            raise CopyelimError(f"{error}\nIt was not overwritten. Delete it or choose another name.") from None
        files = {key: entries for key, entries in old.files.items() if (root / key).exists()}
    for report in reports:
        files[_key(report.name, root)] = sorted(Accepted.of(report, finding) for finding in report.redundant)
    rows = {key: [entry._asdict() for entry in files[key]] for key in sorted(files)}
    write_file(path, dumps({"format": FORMAT, "version": VERSION, "files": rows}, depth=3).encode())
    return sum(len(report.redundant) for report in reports)


def _entry(path: str | os.PathLike[str], key: str, entry: object) -> Accepted:
    if isinstance(entry, dict) and all(isinstance(entry.get(name), str) for name in Accepted._fields):
        return Accepted(*(entry[name] for name in Accepted._fields))
    raise CopyelimError(f"{path}: damaged baseline: each copy of {key} needs the strings {', '.join(Accepted._fields)}")


def _root(path: str | os.PathLike[str]) -> Path:
    return Path(path).absolute().parent.resolve()


def _key(name: str, root: Path) -> str:
    if name.startswith("<") and name.endswith(">"):
        return name
    # The folder is resolved like the root. The file is not: build systems link outputs to changing places.
    return Path(os.path.relpath(_root(name) / Path(name).name, root)).as_posix()


def _claim_moved(key: str, namesakes: list[str]) -> str:
    """Take from `namesakes` the one path that ends most like `key`, so that a folder can move."""

    def likeness(other: str) -> int:
        pairs = zip(key.split("/")[::-1], other.split("/")[::-1], strict=False)
        return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))

    ranked = sorted(namesakes, key=likeness, reverse=True)
    if not ranked or (len(ranked) > 1 and likeness(ranked[0]) == likeness(ranked[1])):
        return key
    namesakes.remove(ranked[0])
    return ranked[0]


def _match(report: Report, accepted: Sequence[Accepted]) -> set[int]:
    present = {
        index: Accepted.of(report, finding) for index, finding in enumerate(report.findings) if report.rewrites(finding)
    }
    left = Counter(accepted)
    matched = set()
    for index, entry in present.items():
        if left[entry]:
            left[entry] -= 1
            matched.add(index)
    alike = Counter(entry.kind for entry in left.elements())
    for index, entry in present.items():
        if index not in matched and alike[entry.kind]:
            alike[entry.kind] -= 1
            matched.add(index)
    return matched
