"""Try the rules on every copy until none applies.

Each rewrite takes a copy away, or turns it into a fill or a guard's fallback, so this ends. A copy is looked at
again only when the accesses to one of its buffers have changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from copyelim.alias.access import Copy
from copyelim.alias.buffer import Buffer
from copyelim.alias.builder import Builder
from copyelim.alias.graph import Graph
from copyelim.alias.program import Program
from copyelim.ir.edit import Journal
from copyelim.ir.nodes import Block, Op, Position
from copyelim.ir.types import memref
from copyelim.ops.registry import control
from copyelim.passes import Rule, barriers, races, screening
from copyelim.passes.editor import Editor
from copyelim.passes.ledger import Ledger
from copyelim.passes.verdict import Answer, Attempt, Note, Obstacle, Plan
from copyelim.results import Status

_OVER_BUDGET = Obstacle(Status.UNKNOWN, "limit", Note("the regions are too intricate to compare within the budget"))
_NO_NEST = Obstacle(Status.UNKNOWN, "control-flow", Note("the blocks around it form no nest of loops and branches"))
_NO_RULE = Obstacle(Status.NEEDED, "fixed-buffers", Note("none of the selected rules applies"), weight=-1)


class Driver:
    def __init__(self, program: Program, journal: Journal, ledger: Ledger, rules: Sequence[Rule], guards: bool) -> None:
        self.program = program
        self.journal = journal
        self.ledger = ledger
        self.rules: list[tuple[str, Callable[[Attempt], Answer]]] = [(rule.name, rule.module.find) for rule in rules]
        self.guards = guards
        self.waiting: dict[Op, tuple[Builder, Plan]] = {}
        """Plans that need a guard or reshape the function. They are made only when nothing simpler is left."""
        self.reserved: dict[object, Op] = {}
        """Buffers that a waiting plan wants for a loop. Copies outside it run less often, and wait their turn."""
        self.postponed = False
        self.leftovers: list[Editor] = []
        """The editors of the last reshaping, which could not tidy up without graphs."""

    def run(self) -> None:
        """Rewrite the program, whose graphs must be built. They are current again afterwards."""
        while self._round() or barriers.sweep(self.program, self.journal):
            self.program.build()

    def _round(self) -> bool:
        """Rewrite, and say whether the graphs must be built again."""
        program = self.program
        self.waiting, self.reserved, self.postponed = {}, {}, False
        by_function = {function: Editor(self.journal, builder) for function, builder in program.builders.items()}
        editors = list(by_function.values())
        while self.leftovers:
            self.leftovers.pop().hand_over(by_function)
        for editor in editors:
            self.ledger.enter(editor.graph, program)
            editor.tidy()
        stale = [self._settle(editor, editor.graph.copies.values(), guards=False) for editor in editors]
        if any(stale) or self._reshape(guards=False) or self.postponed:
            return True
        if not self.guards:
            return False
        for editor in editors:
            copies = [copy for op, copy in editor.graph.copies.items() if op in self.waiting]
            stale.append(self._settle(editor, copies, guards=True))
        return any(stale) or self._reshape(guards=True) or self.postponed

    def _settle(self, editor: Editor, copies: Iterable[Copy], guards: bool) -> bool:
        """Rewrite one function. Say whether that has outdated what others know of it, or it of them."""
        graph, builder = editor.graph, editor.builder
        pending, changed = list(copies), False
        judged: dict[Copy, int] = {}
        while pending:
            builder.touched.clear()
            for copy in sorted(pending, key=_turn):
                if graph.copies.get(copy.op) is copy:
                    judged[copy] = builder.clock
                    changed |= self._try(editor, copy, guards)
            pending = [copy for copy, time in _copies_of(graph, builder.touched).items() if time > judged.get(copy, -1)]
        has_callees = any(self.program.symbols.get(name) in self.program.builders for name in graph.calls.values())
        return changed and (has_callees or bool(self.program.call_sites.get(graph.function)))

    def _try(self, editor: Editor, copy: Copy, guards: bool) -> bool:
        name, answer = self._judge(editor.graph, copy)
        self.waiting.pop(copy.op, None)
        self.ledger.record(copy, name, answer)
        if isinstance(answer, Obstacle):
            return False
        if answer.reshapes or (answer.needs_guard and not guards):
            self.waiting[copy.op] = editor.builder, answer
            if answer.reshapes and not answer.prepares:
                self.reserved.update(dict.fromkeys(answer.reshapes, copy.op.block.owner))
            return False
        loops = filter(None, map(self.reserved.get, (copy.read.root, copy.write.root)))
        if any(not loop.encloses(copy.op) for loop in loops):
            self.postponed = True
            return False
        if clones := [other for other in (copy, *answer.also) if other.op.results]:
            # The allocation behind a cast is a buffer of its own, which only fresh graphs know.
            self.postponed |= any(memref(other.op.result.type).layout for other in clones)
            halves = {other: editor.split(other) for other in clones}
            self._try(editor, halves.get(copy, copy), guards)
            return True
        for other in answer.also:
            self.waiting.pop(other.op, None)
            self.ledger.record(other, name, answer)
        answer.apply(editor)
        editor.tidy()
        return True

    def _judge(self, graph: Graph, copy: Copy) -> tuple[str, Plan | Obstacle]:
        """The first plan that needs no guard, else the best that needs something, else the weightiest obstacle."""
        attempt = Attempt(copy, graph, self.program, self.journal)
        obstacle, allowed = screening.screen(attempt)
        obstacle = obstacle or _NO_RULE
        deferred: list[tuple[str, Plan]] = []
        for name, find in self.rules:
            answer = find(attempt) if allowed is None or name in allowed else None
            if graph.kernels and isinstance(answer, Plan):
                answer = races.vet(attempt, name, answer)
            if isinstance(answer, Plan):
                if not answer.needs_guard and not answer.reshapes:
                    return name, answer
                deferred.append((name, answer))
            elif answer and answer.final:
                return answer.reason, answer
            elif answer and answer.weight > obstacle.weight:
                obstacle = answer
        if deferred:
            return min(deferred, key=lambda found: found[1].needs_guard)
        if obstacle.status is Status.NEEDED and any(proof.gave_up for proof in attempt.proofs):
            obstacle = _OVER_BUDGET
        elif obstacle.status is Status.NEEDED and _rests_on_unordered_blocks(copy, obstacle):
            obstacle = _NO_NEST
        return obstacle.reason, obstacle

    def _reshape(self, guards: bool) -> bool:
        """Apply as many waiting plans as rely on nothing in common. They leave the graphs behind."""
        taken: set[object] = set()
        busy: set[object] = set()
        """Functions that a chosen plan changes. A plan that relies on a whole function needs it to itself."""
        chosen: list[tuple[Builder, Plan]] = []
        for op, (builder, waiting) in self.waiting.items():
            copy = builder.graph.copies.get(op)
            if not copy or not waiting.reshapes:
                continue
            name, plan = self._judge(builder.graph, copy)  # Other rewrites have been made since it was proved.
            self.ledger.record(copy, name, plan)
            if not isinstance(plan, Plan) or (plan.needs_guard and not guards):
                continue
            function = builder.graph.function
            if plan.reshapes and taken.isdisjoint((function, *plan.reshapes)) and busy.isdisjoint(plan.reshapes):
                taken.update(plan.reshapes)
                busy.add(function)
                chosen.append((builder, plan))
        for builder, plan in chosen:
            self.leftovers.append(Editor(self.journal, builder, tracks=False))
            plan.apply(self.leftovers[-1])
            self.ledger.applied(plan)
        return bool(chosen)


def _rests_on_unordered_blocks(copy: Copy, obstacle: Obstacle) -> bool:
    """Whether a witness goes from one such block to another, which may be a path that does not exist."""
    if not (copy.read.root.is_local or copy.write.root.is_local) or not obstacle.witness:
        return False
    blocks = [_unordered_block(op) for op in (copy.op, obstacle.witness.write, obstacle.witness.read)]
    return any(blocks) and (obstacle.reason == "live-range" or len(set(blocks)) > 1)


def _unordered_block(op: Op) -> Block | None:
    while op.name and not op.block.is_unordered:
        op = op.block.owner
    return op.block if op.name else None


def _copies_of(graph: Graph, touched: Mapping[Buffer, int]) -> dict[Copy, int]:
    """The copies whose verdicts may depend on the touched buffers, and when the last of those was touched."""
    times: dict[Buffer, int] = {}
    outside = max((time for buffer, time in touched.items() if not buffer.is_local), default=0)
    if outside and not graph.all_disjoint:
        times.update(dict.fromkeys([*graph.arguments.values(), *graph.named.values()], outside))
    for buffer, time in touched.items():
        for name in (buffer, *graph.leaves(buffer), *graph.choices(buffer)):
            times[name] = max(time, times.get(name, 0))
    ordered = sorted(times.items(), key=lambda item: item[1])
    return {access.copy: time for buffer, time in ordered for access in buffer.accesses.items if access.copy}


def _turn(copy: Copy) -> tuple[bool, bool, Position]:
    """In the order of the text. But a loop's copy of its whole state goes first, as it stands to gain the most.

    Before that come copies within one buffer: a merge could part the two sides of a self-copy.
    """
    of_state = control(copy.op.block.parent).counters and not (copy.read.view.parent or copy.write.view.parent)
    gains_most = of_state and copy.write.root.value.block is not copy.op.block
    return copy.read.root is not copy.write.root, not gains_most, copy.op.pos
