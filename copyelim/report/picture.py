"""Cut the alias graph down to what a reader can follow, and draw it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from copyelim.errors import CopyelimError
from copyelim.report.catalog import suggestion
from copyelim.report.explain import no_copy
from copyelim.report.style import printable
from copyelim.results import Status

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.MultiDiGraph[Any]"

PICTURE_FORMATS = ("dot", "svg", "png", "pdf")
_MOST_DRAWN = 1500
_MOST_NEIGHBOURS = 24
_LONGEST_LABEL = 44
_FILLS = {
    Status.REMOVABLE: "#f4a6a0",
    Status.GUARDED: "#ffd98a",
    Status.NEEDED: "#a9dfb0",
    Status.DELIBERATE: "#a8c8f0",
    Status.UNKNOWN: "#d7b8ea",
}
_SHAPES = {
    "buffer": 'shape=cylinder, style=filled, fillcolor="#e8e8e8"',
    "view": 'shape=box, style="rounded,dashed", color="#666666"',
    "op": 'shape=box, color="#666666"',
}
_EDGES = {
    "view": 'style=dashed, color="#666666", arrowhead=empty',
    "flow": 'style=dotted, color="#666666", arrowhead=empty',
    "read": 'color="#2b6cb0"',
    "write": 'color="#c53030", penwidth=1.6',
    "free": 'color="#999999", arrowhead=none',
}


def function_graph(graph: Graph, function: str) -> Graph:
    """The part of the graph that is in one function, with the globals that it uses."""
    wanted = function.removeprefix("@")
    nodes = {node for node, data in graph.nodes(data=True) if data.get("function") == wanted}
    if not nodes:
        known = sorted({data["function"] for data in graph.nodes.values() if data.get("function")})
        hint = suggestion(wanted, known) if known else ""
        raise CopyelimError(f"no function @{wanted} that uses buffers{hint}")
    shared = {other for node in nodes for other in _adjacent(graph, node) if not graph.nodes[other].get("function")}
    return _subgraph(graph, nodes | shared)


def neighbourhood(graph: Graph, line: int, depth: int = 1) -> Graph:
    """The copies on a line, their buffers, and the ops that use those, repeated `depth` times.

    Each round takes the ops nearest in the text. `graph["omitted"]` of the result counts the others.
    """
    copies = {node: data["line"] for node, data in graph.nodes(data=True) if data.get("status")}
    ops = {node for node, at in copies.items() if at == line}
    if not ops:
        raise no_copy(graph.name, line, set(copies.values()))
    values = _operands(graph, ops)
    omitted: set[Hashable] = set()
    for round_ in range(depth):
        values = _aliases(graph, _operands(graph, ops))
        users = {op for value in values for op in _adjacent(graph, value) if _is_op(graph, op)} - ops
        nearest = sorted(users, key=lambda op: (abs(graph.nodes[op]["line"] - line), graph.nodes[op]["line"]))
        ops.update(nearest[: _MOST_NEIGHBOURS * (round_ + 1)])
        omitted = users - ops
    used = _aliases(graph, _operands(graph, ops) & values, upwards=True)
    part = _subgraph(graph, ops | used)
    part.graph.update(focus=line, omitted=len(omitted))
    return part


def to_dot(graph: Graph) -> str:
    """The graph in Graphviz's language: a box around each function, and copies coloured by status."""
    order = sorted(graph, key=lambda node: graph.nodes[node].get("line") or 0)
    ids = {node: f"n{index}" for index, node in enumerate(order)}
    functions = defaultdict(list)
    for node in order:
        data = graph.nodes[node]
        functions[data.get("function")].append(f"{ids[node]} [{_node(data, graph.graph.get('focus'))}]")
    lines = [
        'graph [fontname="Helvetica", fontsize=11, ranksep=0.35, nodesep=0.3, labelloc=b]',
        f"label=<{_legend(graph.graph.get('omitted', 0))}>",
        'node [fontname="Helvetica", fontsize=10, margin="0.12,0.06"]',
        "edge [arrowsize=0.7]",
    ]
    for index, (function, nodes) in enumerate(functions.items()):
        if function:
            title = f'label={_quote([f"@{function}"])}; labelloc=t; labeljust=l; color="#bbbbbb"'
            nodes = [f"subgraph cluster_{index} {{", *(f"  {line}" for line in (title, *nodes)), "}"]
        lines += nodes
    edges = dict.fromkeys((ids[tail], ids[head], data["kind"]) for tail, head, data in graph.edges(data=True))
    for tail, head, kind in edges:
        # An update is one arrow with two heads, and a free hangs below its buffer, so that data flows downwards.
        if kind == "write" and (head, tail, "read") in edges:
            lines.append(f"{tail} -> {head} [{_EDGES[kind]}, dir=both]")
        elif kind == "free":
            lines.append(f"{head} -> {tail} [{_EDGES[kind]}]")
        elif kind != "read" or (head, tail, "write") not in edges:
            lines.append(f"{tail} -> {head} [{_EDGES[kind]}]")
    return "digraph copyelim {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def draw(graph: Graph, format: str = "svg") -> bytes:
    """The graph in one of `PICTURE_FORMATS`. All but `dot` need Graphviz."""
    import subprocess

    if format not in PICTURE_FORMATS:
        raise CopyelimError(f"unknown picture format {format!r}; choose from {', '.join(PICTURE_FORMATS)}")
    source = to_dot(graph).encode()
    if format == "dot":
        return source
    if len(graph) > _MOST_DRAWN:
        raise CopyelimError(
            f"the graph has {len(graph):,} nodes, and a picture can hold {_MOST_DRAWN:,}; "
            "choose one copy with FILE:LINE or one function with --function, or write DOT"
        )
    try:
        done = subprocess.run(["dot", f"-T{format}"], input=source, capture_output=True, check=False)
    except OSError as error:
        raise CopyelimError(
            f"{format.upper()} needs Graphviz, but `dot` did not start ({error.strerror}); install it, or write DOT"
        ) from None
    if done.returncode:
        raise CopyelimError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _subgraph(graph: Graph, nodes: set[Hashable]) -> Graph:
    """An independent subgraph in the order of `graph`. That of networkx follows the set, which varies between runs."""
    part = graph.__class__(**graph.graph)
    part.add_nodes_from((node, data) for node, data in graph.nodes(data=True) if node in nodes)
    part.add_edges_from(edge for edge in graph.edges(list(part), data=True) if edge[1] in nodes)
    return part


def _is_op(graph: Graph, node: Hashable) -> bool:
    return bool(graph.nodes[node]["kind"] == "op")


def _adjacent(graph: Graph, node: Hashable) -> list[Hashable]:
    return [*graph.predecessors(node), *graph.successors(node)]


def _operands(graph: Graph, ops: Iterable[Hashable]) -> set[Hashable]:
    return {value for op in ops for value in _adjacent(graph, op) if not _is_op(graph, value)}


def _aliases(graph: Graph, values: set[Hashable], *, upwards: bool = False) -> set[Hashable]:
    """The values that views and control flow connect to these; with `upwards`, only those they derive from."""
    found, todo = set(values), list(values)
    while todo:
        value = todo.pop()
        for other in graph.predecessors(value) if upwards else _adjacent(graph, value):
            if other not in found and not _is_op(graph, other):
                found.add(other)
                todo.append(other)
    return found


def _node(data: dict[str, Any], focus: int | None) -> str:
    where = f"line {data['line']}" if data.get("line") else ""
    if status := data.get("status"):
        outline = 3 if data["line"] == focus else 1
        look = f'shape=box, style=filled, fillcolor="{_FILLS[status]}", penwidth={outline}'
        rows = [data["label"], f"{where}: {status.value}"]
    elif data["kind"] == "op":
        look, rows = _SHAPES["op"], [data["label"], where]
    else:
        look, rows = _SHAPES[data["kind"]], [f"{data['label']}, {where}".removesuffix(", "), data.get("type", "")]
    return f"label={_quote(rows)}, {look}"


def _quote(rows: Iterable[str]) -> str:
    """Lines of users' text as a DOT string, in which backslashes and entities would otherwise be read."""
    shown = (printable(row) for row in rows if row)
    clipped = (row if len(row) <= _LONGEST_LABEL else row[: _LONGEST_LABEL - 3] + "..." for row in shown)
    return '"' + "\\n".join(r.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for r in clipped) + '"'


def _legend(omitted: int) -> str:
    statuses = "".join(f'<td bgcolor="{fill}">{status.value}</td>' for status, fill in _FILLS.items())
    key = '<font color="#2b6cb0">read</font>, <font color="#c53030">write</font>, dashed: view, dotted: control flow'
    notes = [key] + [f"{omitted:,} more ops use these buffers"] * bool(omitted)
    rows = "".join(f'<tr><td colspan="{len(_FILLS)}">{note}</td></tr>' for note in notes)
    return f'<table border="0" cellpadding="3"><tr>{statuses}</tr>{rows}</table>'
