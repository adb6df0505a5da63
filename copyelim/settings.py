"""Settings from `copyelim.toml`, or from `[tool.copyelim]` of `pyproject.toml`."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from copyelim.errors import CopyelimError
from copyelim.files import anchored, read_file
from copyelim.options import OpEffects, Options
from copyelim.report.amounts import parse_bytes
from copyelim.report.baseline import read_baseline
from copyelim.report.catalog import choose_rules, suggestion
from copyelim.report.formats import FORMATS
from copyelim.report.gates import Gates

BINDINGS = ("auto", "iree", "upstream")
ORDERS = ("bytes", "line")


@dataclass(frozen=True)
class Settings:
    """A field for each key, which is spelled with hyphens and is also a flag."""

    distinct_args: bool = Options.distinct_args
    guards: bool = Options.guards
    bindings: str = Options.bindings
    opt_tool: str | None = None
    bufferize: bool = Options.bufferize
    bufferize_options: str = Options.bufferize_options
    ops: tuple[OpEffects, ...] = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    min_bytes: int = 0
    max_copies: int | None = None
    max_bytes: int | None = None
    baseline: str | None = None
    exit_zero: bool = False
    format: str = "text"
    all: bool = False
    sort: str = "bytes"
    exclude: tuple[str, ...] = ()
    jobs: int | None = None
    toolchain: str | None = None
    inert_attributes: tuple[str, ...] = ()

    def options(self, *, limit_rules: bool = False) -> Options:
        """The options of an analysis. A rewrite passes `limit_rules`, to run only the selected rules."""
        return Options(
            distinct_args=self.distinct_args,
            guards=self.guards,
            rules=choose_rules(self.select, self.ignore) if limit_rules else None,
            effects=self.ops,
            bindings=self.bindings,
            opt_tool=self.opt_tool,
            bufferize=self.bufferize,
            bufferize_options=self.bufferize_options,
            inert_attributes=self.inert_attributes,
        )

    def gates(self) -> Gates:
        """What fails the lint. This reads the baseline."""
        baseline = read_baseline(self.baseline) if self.baseline else None
        return Gates(choose_rules(self.select, self.ignore), self.min_bytes, baseline, self.max_copies, self.max_bytes)

    def overridden(self, **flags: Any) -> Settings:
        """These settings with flags on top. A `select` starts afresh, without the file's `ignore`."""
        return replace(replace(self, ignore=()) if "select" in flags else self, **flags)


def load_settings(path: str | os.PathLike[str] | None = None) -> Settings:
    """The settings in `path`, or else in the nearest settings file from the working directory upwards."""
    if path is not None:
        table = _table(Path(path))
        if table is None:
            raise CopyelimError(f"{path}: has no [tool.copyelim] table")
        return _settings(table, Path(path))
    for folder in (Path.cwd(), *Path.cwd().parents):
        for file in (folder / "copyelim.toml", folder / "pyproject.toml"):
            if os.path.isfile(file) and (table := _table(file)) is not None:
                return _settings(table, Path(os.path.relpath(file)))
    return Settings()


def _table(path: Path) -> object:
    data = read_file(path)
    shared = path.name == "pyproject.toml"
    if shared and b"copyelim" not in data and b"\0" not in data:
        # Another tool's mistake in a file that says nothing to us is not ours to report.
        return None
    import tomli

    try:
        content = tomli.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise CopyelimError(f"{path}: is not UTF-8, which TOML requires; save it as UTF-8") from None
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise CopyelimError(f"{path}: invalid TOML: {error}") from None
    tools = content.get("tool")
    table = tools.get("copyelim") if isinstance(tools, dict) else None
    if shared and table is None and "copyelim" in content:
        raise CopyelimError(f"{path}: the table is called [tool.copyelim], not [copyelim]")
    # A table pasted from pyproject.toml into a file of its own keeps working.
    return table if shared or (table is not None and len(content) == 1) else content


def _settings(table: object, path: Path) -> Settings:
    if not isinstance(table, dict):
        raise CopyelimError(f"{path}: tool.copyelim must be a table")
    values = {}
    for key, value in table.items():
        if key not in _READERS:
            raise CopyelimError(f"{path}: unknown key {key!r}{suggestion(key, _READERS)}")
        try:
            values[key.replace("-", "_")] = _READERS[key](value)
        except CopyelimError as error:
            raise CopyelimError(f"{path}: {key}: {error}") from None
    settings = Settings(**values)
    folder = path.parent
    return replace(
        settings,
        baseline=settings.baseline and str(folder / os.path.expanduser(settings.baseline)),
        opt_tool=_program(settings.opt_tool, folder),
        toolchain=_program(settings.toolchain, folder),
        exclude=anchored(settings.exclude, folder),
    )


def _program(name: str | None, folder: Path) -> str | None:
    """A path is relative to the settings file. A bare name is left to be looked up on PATH."""
    return os.path.abspath(folder / os.path.expanduser(name)) if name and os.path.dirname(name) else name


def _expect(holds: bool, what: str, value: Any) -> Any:
    if not holds:
        raise CopyelimError(f"expected {what}, found {str(value).lower() if isinstance(value, bool) else repr(value)}")
    return value


def _boolean(value: object) -> object:
    return _expect(isinstance(value, bool), "true or false", value)


def _string(value: object) -> object:
    return _expect(isinstance(value, str), "a string", value)


def _at_least(least: int) -> Callable[[object], object]:
    return lambda value: _expect(type(value) is int and value >= least, f"a whole number from {least} up", value)


def _one_of(choices: tuple[str, ...]) -> Callable[[object], object]:
    return lambda value: _expect(value in choices, f"one of {', '.join(choices)}", value)


def _size(value: object) -> object:
    return parse_bytes(value) if isinstance(value, str) else _at_least(0)(value)


def _strings(value: object) -> tuple[str, ...]:
    is_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return tuple(_expect(is_list, "a list of strings", value))


def _rules(value: object) -> object:
    names = _strings(value)
    choose_rules(names)
    return names


def _ops(value: object) -> object:
    from copyelim.source.effects import parse_effects

    return parse_effects(_expect(isinstance(value, dict), "a table for each op", value))


_READERS: dict[str, Callable[[object], Any]] = {
    "all": _boolean,
    "baseline": _string,
    "bindings": _one_of(BINDINGS),
    "bufferize": _boolean,
    "bufferize-options": _string,
    "distinct-args": _boolean,
    "exclude": _strings,
    "exit-zero": _boolean,
    "format": _one_of(FORMATS),
    "guards": _boolean,
    "ignore": _rules,
    "inert-attributes": _strings,
    "jobs": _at_least(1),
    "max-bytes": _size,
    "max-copies": _at_least(0),
    "min-bytes": _size,
    "ops": _ops,
    "opt-tool": _string,
    "select": _rules,
    "sort": _one_of(ORDERS),
    "toolchain": _string,
}
