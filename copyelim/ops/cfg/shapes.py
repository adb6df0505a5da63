"""Find the nest of branches and loops in a control-flow graph, by collapsing its smallest shapes until one is left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import networkx as nx

from copyelim.ir.nodes import Block, Op
from copyelim.ops import cf

_MAX_DEPTH = 64
"""Each early return nests the rest of the function, and lifting takes time for each level."""


@dataclass(frozen=True)
class Branch:
    """One arm for each successor of `op`. They all go on to the same place."""

    op: Op
    arms: list[list[Shape]]


@dataclass(frozen=True)
class Loop:
    """`op` ends the header, and goes to the body by its successor number `stays`."""

    op: Op
    header: list[Shape]
    body: list[Shape]
    stays: int


Shape = Block | Branch | Loop


def blocks_of(shapes: Sequence[Shape]) -> Iterator[Block]:
    for shape in shapes:
        if isinstance(shape, Block):
            yield shape
        else:
            for part in shape.arms if isinstance(shape, Branch) else (shape.header, shape.body):
                yield from blocks_of(part)


@dataclass(eq=False)
class _Node:
    shapes: list[Shape]
    successors: list[_Node] = field(default_factory=list)
    entries: int = 0
    """How many edges lead to it."""
    branch: Op | None = None
    """The op that chooses among the successors."""
    depth: int = 0


def nest(region: Sequence[Block]) -> list[Shape] | None:
    """None if a block is unreachable, a loop has several exits or entries, or the nest is too deep."""
    nodes, end = {block: _Node([block]) for block in region}, _Node([])
    edges: nx.DiGraph[Block] = nx.DiGraph()
    edges.add_nodes_from(region)
    for block, node in nodes.items():
        node.successors = [nodes[successor] for successor in block.terminator.successors] or [end]
        node.branch = block.terminator if block.terminator.successors and not cf.is_jump(block.terminator) else None
        edges.add_edges_from((block, successor) for successor in block.terminator.successors)
        for successor in node.successors:
            successor.entries += 1
    # From the entry on, so that a long sequence is absorbed one part at a time.
    pending = [nodes[block] for block in reversed(list(nx.dfs_postorder_nodes(edges, region[0])))]
    if len(pending) < len(region):
        return None
    entry, changed = pending[0], True
    entry.entries += 1
    while changed:
        changed = False
        for node in pending:
            while node.entries and (_absorb_next(node) or _close_loop(node) or _join_arms(node)):
                changed = True
        pending = [node for node in pending if node.entries]
    return entry.shapes if len(pending) == 1 and not entry.successors else None


def _absorb_next(node: _Node) -> bool:
    if node.branch or not node.successors or node.successors[0].entries != 1:
        return False
    (following,) = node.successors
    node.shapes += following.shapes
    node.successors, node.branch, following.entries = following.successors, following.branch, 0
    node.depth = max(node.depth, following.depth)
    return True


def _is_arm(node: _Node) -> bool:
    return node.entries == 1 and bool(node.successors) and not node.branch and node.depth < _MAX_DEPTH


def _close_loop(node: _Node) -> bool:
    if not node.branch or node.branch.kind != "cf.cond_br" or node.depth >= _MAX_DEPTH:
        return False
    for stays, (body, after) in enumerate((node.successors, node.successors[::-1])):
        if after is not node and (body is node or (_is_arm(body) and body.successors == [node])):
            node.shapes = [Loop(node.branch, node.shapes, [] if body is node else body.shapes, stays)]
            node.successors, node.branch, node.depth = [after], None, 1 + max(node.depth, body.depth)
            node.entries -= 1
            body.entries = node.entries if body is node else 0
            return True
    return False


def _join_arms(node: _Node) -> bool:
    if not node.branch:
        return False
    joins = {arm.successors[0] if _is_arm(arm) else arm for arm in node.successors}
    if len(joins) > 1:
        return False
    (join,) = joins
    node.shapes.append(Branch(node.branch, [[] if arm is join else arm.shapes for arm in node.successors]))
    join.entries -= len(node.successors) - 1
    for arm in node.successors:
        arm.entries = arm.entries if arm is join else 0
    node.depth = max([node.depth, *(1 + arm.depth for arm in node.successors if arm is not join)])
    node.successors, node.branch = [join], None
    return True
