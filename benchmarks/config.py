"""What one run of the benchmarks was asked for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path


@dataclass(frozen=True)
class Config:
    scratch: Path
    cases: tuple[str, ...]
    """Globs that choose rows. Without any, all are chosen."""
    files: tuple[Path, ...]
    corpus: tuple[Path, ...]
    tensor_corpus: tuple[Path, ...]
    rounds: int
    scale: float
    million: bool
    timeout: float

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if any(fnmatchcase(name, case) for case in self.cases or ["*"])]

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def texts(self, corpus: Iterable[Path]) -> dict[str, str]:
        """The chosen files of a corpus, by name."""
        paths = {path.stem: path for path in corpus}
        return {name: paths[name].read_text(encoding="utf-8") for name in self.chosen(paths)}
