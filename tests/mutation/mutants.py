"""Find the conditions of the engine, and make each of them switchable in a copy of its source."""

import ast
from dataclasses import dataclass

MODULES = """
    passes/self_copy passes/dead_copy passes/same_contents passes/copy_of_fill passes/swap_buffers
    passes/single_buffer passes/hand_on passes/borrow_argument
    passes/removal passes/screening passes/guard passes/lazy_temporary passes/motion passes/ownership
    passes/merge/__init__ passes/merge/plan passes/merge/web passes/merge/interference passes/merge/images
    passes/merge/mirror passes/merge/signature passes/merge/needs
    alias/liveness alias/overlap alias/graph alias/summary alias/program alias/region
"""
PROBE = "_mutation_probe"
_REFUSALS = ("None", "[]", "reasons.", "Obstacle(", "Conflict(", "Reader(", "overlapping_arguments(", "unseen(")


@dataclass(frozen=True)
class Mutant:
    """One clause, and the constant that disables it."""

    module: str
    function: str
    clause: str
    forced: bool
    line: int

    @property
    def name(self):
        """Stays the same when lines move."""
        return f"{self.module}.{self.function}: {self.clause}"


def instrument(source, module, mutants):
    """The source with each clause passed through `PROBE(number, clause)`. Appends the clauses to `mutants`."""
    tree = ast.parse(source)
    numbers = {}
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        for clause, forced in _clauses(function):
            if clause not in numbers and not _is_presence_test(clause, forced):
                numbers[clause] = len(mutants)
                mutants.append(Mutant(module, function.name, ast.unparse(clause), forced, clause.lineno))

    class Wrap(ast.NodeTransformer):
        def visit(self, node):
            self.generic_visit(node)
            if node not in numbers:
                return node
            return ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(numbers[node]), node], [])

    return ast.unparse(Wrap().visit(tree))


def _clauses(function):
    """A refusal loses each of its alternatives in turn. Any other condition loses each of its clauses."""
    gives_bool = function.returns is not None and ast.unparse(function.returns) == "bool"
    for node in ast.walk(function):
        if isinstance(node, ast.If) and _refuses(node):
            yield from _weakened(node.test, False)
        elif isinstance(node, ast.If | ast.IfExp) and isinstance(node.test, ast.BoolOp):
            yield from _dropped(node.test)
        elif isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return | ast.Continue):
            yield node.test, False
        elif isinstance(node, ast.Return) and gives_bool:
            yield from _dropped(node.value)
        elif isinstance(node, ast.Assign | ast.GeneratorExp):
            value = node.value if isinstance(node, ast.Assign) else node.elt
            if isinstance(value, ast.BoolOp) and any(isinstance(v, ast.Compare | ast.UnaryOp) for v in value.values):
                yield from _dropped(value)


def _refuses(branch):
    last = branch.body[-1]
    return isinstance(last, ast.Return) and last.value is not None and ast.unparse(last.value).startswith(_REFUSALS)


def _weakened(test, forced):
    """The parts of `test` each of which alone keeps it from being `forced`."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.operand, ast.BoolOp):
        yield from _weakened(test.operand, not forced)
    elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) is forced:
        for clause in test.values:
            yield from _weakened(clause, forced)
    else:
        yield test, forced


def _dropped(test):
    if isinstance(test, ast.BoolOp):
        for clause in test.values:
            yield clause, isinstance(test.op, ast.And)
            yield from _dropped(clause)


def _is_presence_test(clause, forced):
    """Whether the clause only says that a value is there. The type checker already insists on those."""
    if isinstance(clause, ast.UnaryOp) and not forced:
        return isinstance(clause.operand, ast.Name) or ast.unparse(clause).endswith((".view", ".op"))
    if isinstance(clause, ast.Compare):
        return ast.unparse(clause).endswith(" is not None" if forced else " is None")
    return forced and (isinstance(clause, ast.Name) or ast.unparse(clause).endswith((".view", ".op")))
