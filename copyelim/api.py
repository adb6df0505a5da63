"""The public functions. They import the engine on first use, so that `import copyelim` stays quick."""

from __future__ import annotations

from copyelim.options import Options
from copyelim.report.model import Report, Rewrite, quoted_lines

_DEFAULTS = Options()


def analyze(source: str | bytes, options: Options = _DEFAULTS, *, name: str = "<input>") -> Report:
    """Give every copy in `source` a status."""
    return _process(source, name, options, write=False)[0]


def rewrite(source: str | bytes, options: Options = _DEFAULTS, *, name: str = "<input>") -> Rewrite:
    """Remove the redundant copies from `source`."""
    report, data = _process(source, name, options, write=True)
    return Rewrite(report, data, data != (source.encode() if isinstance(source, str) else source))


def _process(source: str | bytes, name: str, options: Options, *, write: bool) -> tuple[Report, bytes]:
    from copyelim.engine import process

    text = source if isinstance(source, str) else source.decode()
    section, output = process(text, name, options, write=write)
    return Report(name, (section,), options.guards, quoted_lines(text, [section])), output.encode()
