"""The public functions. They import the engine on first use, so that `import copyelim` stays quick."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, TypeAlias

from copyelim import live
from copyelim.errors import CopyelimError
from copyelim.files import read_file
from copyelim.live import Module
from copyelim.options import Options
from copyelim.report.diff import unified_diff
from copyelim.report.model import BYTECODE, Report, Rewrite, quoted_lines

if TYPE_CHECKING:
    from copyelim.report.picture import Graph
    from copyelim.source.document import Document
    from copyelim.verify import Verification

Source: TypeAlias = "str | bytes | os.PathLike[str] | Module"
"""MLIR text, the contents of a file, the path of one, or a live `ir.Module`."""

_DEFAULTS = Options()


def analyze(source: Source, options: Options = _DEFAULTS, *, name: str | None = None) -> Report:
    """Give every copy a status, and change nothing. `name` is what messages call the input."""
    name = name or _name(source)
    if isinstance(source, Module):
        return live.on_text(source, options, lambda text, chosen: analyze(text, chosen, name=name))
    return _process(_open(source, name, options), name, options, write=False)[0]


def rewrite(source: Source, options: Options = _DEFAULTS, *, name: str | None = None) -> Rewrite:
    """Remove the redundant copies. A live module is changed in place; a file is only read."""
    name = name or _name(source)
    if isinstance(source, Module):
        result = live.on_text(source, options, lambda text, chosen: rewrite(text, chosen, name=name))
        if result.changed:
            live.update(source, result.text)
        return result
    original = _contents(source)
    document = _open(original, name, options)
    report, texts = _process(document, name, options, write=True)
    data = document.assemble(texts)
    before = original.encode(errors="surrogateescape") if isinstance(original, str) else original
    return Rewrite(report, data, changed=data != before)


def diff(before: bytes, after: bytes, options: Options = _DEFAULTS, *, name: str = "<input>") -> bytes:
    """A unified diff of two versions of a file. Bytecode is compared as text."""
    old, new = (
        _open(data, name, options).text if data.startswith(BYTECODE) else data.decode(errors="surrogateescape")
        for data in (before, after)
    )
    return unified_diff(old, new, name).encode(errors="surrogateescape")


def compare(
    before: Source,
    after: Source,
    options: Options = _DEFAULTS,
    *,
    names: tuple[str, str] | None = None,
    toolchain: str | None = None,
    seed: int = 0,
    timeout: float = 60,
    timed: bool = False,
) -> Verification:
    """Compile two versions of a program, run both on the same inputs, and compare what a caller can see."""
    from copyelim.source.reader import read
    from copyelim.verify import Verification, verify

    names = names or (_name(before, "<before>"), _name(after, "<after>"))
    old, new = (_open(source, name, options).chunks for source, name in zip((before, after), names, strict=True))
    if len(old) != len(new):
        raise CopyelimError(f"{names[0]} holds {len(old)} modules but {names[1]} holds {len(new)}")
    for name, chunks in zip(names, (old, new), strict=True):
        for chunk in chunks:
            # Invalid IR is an error at the user's own line, not a function that could not run.
            read(chunk.text, name, options, chunk.first_line)
    parts = (
        verify(a.text, b.text, options=options, toolchain=toolchain, seed=seed, timeout=timeout, timed=timed)
        for a, b in zip(old, new, strict=True)
    )
    return Verification(tuple(check for part in parts for check in part.functions))


def alias_graph(
    source: Source, options: Options = _DEFAULTS, *, name: str | None = None, line: int | None = None
) -> Graph:
    """The buffers, their views and the ops that use them, as a networkx graph.

    Of a pass dump it shows the last dump of each function. `line` instead chooses the one dump, or part of a split
    file, that holds this line.
    """
    import networkx

    from copyelim import engine

    name = name or _name(source)
    if isinstance(source, Module):
        return live.on_text(source, options, lambda text, chosen: alias_graph(text, chosen, name=name, line=line))
    chunks = list(_open(source, name, options).chunks)
    if line is not None:
        chunks = [chunk for chunk in chunks if chunk.first_line <= line][-1:]
    parts: list[Graph] = []
    dumped: set[str] = set()
    for chunk in reversed(chunks):
        part = engine.alias_graph(chunk.text, name, options, chunk.first_line)
        if chunk.pass_name is not None:
            functions = {node: data["function"] for node, data in part.nodes(data=True)}
            part.remove_nodes_from(node for node, function in functions.items() if function in dumped)
            part.remove_nodes_from([node for node in networkx.isolates(part) if not functions[node]])
            dumped.update(filter(None, functions.values()))
        parts.append(part)
    graph: Graph = networkx.MultiDiGraph(name=name)
    for part in reversed(parts):
        numbers = {node: number for number, node in enumerate(part, len(graph))}
        graph.add_nodes_from((numbers[node], data) for node, data in part.nodes(data=True))
        graph.add_edges_from((numbers[tail], numbers[head], data) for tail, head, data in part.edges(data=True))
    return graph


def version() -> str:
    """The version of copyelim."""
    import importlib.metadata

    return importlib.metadata.version("copyelim")


def describe_bindings(choice: str = "auto") -> str:
    """The MLIR bindings that `Options.bindings` chooses, with their version."""
    from copyelim.source.bindings import load_bindings

    return load_bindings(choice).description


def _name(source: Source, default: str = "<input>") -> str:
    return os.fspath(source) if isinstance(source, os.PathLike) else default


def _contents(source: Source) -> str | bytes:
    if isinstance(source, str | bytes):
        return source
    if isinstance(source, os.PathLike):
        return read_file(source)
    if isinstance(source, Module):
        return live.printed(source)
    raise TypeError(f"expected MLIR text, bytes, a path or an ir.Module, not {type(source).__name__}")


def _open(source: Source, name: str, options: Options) -> Document:
    from copyelim.source.document import open_document

    if isinstance(source, str) and source.endswith(".mlir") and os.path.isfile(source):
        raise CopyelimError(f"a str is read as MLIR text; to read the file, pass pathlib.Path({source!r})")
    return open_document(_contents(source), name, options)


def _process(document: Document, name: str, options: Options, *, write: bool) -> tuple[Report, list[str]]:
    from copyelim.engine import process
    from copyelim.report.catalog import check_rules

    check_rules(options.rules or ())
    sections, texts = [], []
    for chunk in document.chunks:
        section, text = process(
            chunk.text, name, options, write=write, first_line=chunk.first_line, pass_name=chunk.pass_name
        )
        sections.append(section)
        texts.append(text)
    return Report(name, tuple(sections), options.guards, quoted_lines(document.text, sections)), texts
