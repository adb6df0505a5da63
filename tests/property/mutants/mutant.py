"""A program under mutation: where it can be edited, and what is in scope there."""

import itertools
import re
from dataclasses import dataclass

from mutants.tree import Block, Value, parse, text_of, walk

# An edit inside any other op could make a race, or break what the op requires of its body.
_SEQUENTIAL = ("func.func", "scf.for", "scf.if", "scf.while", "scf.execute_region", "affine.for", "affine.if")


class Inapplicable(Exception):
    """The program has nothing of the kind that a mutation needs."""


@dataclass(frozen=True)
class Site:
    """The place before an op."""

    block: Block
    index: int
    visible: tuple
    """The values that dominate it, without the buffers that are plainly freed."""

    @property
    def op(self):
        return self.block.ops[self.index]

    def insert(self, text):
        self.block.ops.insert(self.index, text)


class Mutant:
    """Takes one mutation. Its text must then go through `mlir-opt` before it takes another."""

    def __init__(self, text, random):
        self.random, self.symbols = random, parse(text)
        self.sites = [site for op in self.symbols for site in _sites(op, ())]
        self._numbers = itertools.count(1 + max(map(int, re.findall(r"p_m(\d+)", text)), default=0))

    def __str__(self):
        return text_of(self.symbols)

    def pick(self, choices):
        if not (choices := list(choices)):
            raise Inapplicable
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def fresh(self):
        return f"m{next(self._numbers)}"

    def value(self, type_):
        return Value(f"%{self.fresh()}", type_)

    def symbol(self, definition):
        """Add a function or a global, whose name `definition` gives as `@NAME`."""
        name = f"@p_{self.fresh()}"
        self.symbols.append(definition.replace("@NAME", name))
        return name

    def argument(self, type_):
        """Add a first argument to `@p_main`. Gives it, and the sites that see it."""
        main = self.pick(op for op in self.symbols if 'sym_name = "p_main"' in op.head and "arg_attrs" not in op.head)
        value, entry = self.value(type_), main.regions[0][0]
        arguments = [value, *entry.arguments]
        main.head = main.head.replace("function_type = (", f"function_type = ({type_}{', ' * (len(arguments) > 1)}")
        entry.label = f"^bb0({', '.join(f'{found.name}: {found.type}' for found in arguments)}):"
        return value, list(_sites(main, ()))

    def condition(self):
        """An `i1` that varies from input to input, and the lines that define it."""
        name = self.symbol("memref.global @NAME : memref<i1> = dense<false>")
        cell, flag = self.fresh(), self.fresh()
        return (
            f"%{flag}",
            f"%{cell} = memref.get_global {name} : memref<i1>\n%{flag} = memref.load %{cell}[] : memref<i1>\n",
        )

    def repeated(self, body):
        """A loop of a few iterations around the text that `body` gives for the induction variable."""
        low, high, step, index = (self.fresh() for _ in range(4))
        bounds = zip((low, high, step), (0, self.pick((2, 3)), 1), strict=True)
        constants = "".join(f"%{name} = arith.constant {number} : index\n" for name, number in bounds)
        return f"{constants}scf.for %{index} = %{low} to %{high} step %{step} {{\n{body(f'%{index}')}}}\n"

    def branched(self, body):
        flag, lines = self.condition()
        return f"{lines}scf.if {flag} {{\n{body}}}\n"

    def copied(self):
        """The names of the buffers that copies read or write."""
        copies = (op for op in walk(self.symbols) if op.name.endswith((".copy", ".clone", ".to_tensor")))
        return {value.name for op in copies for value in (*op.operands, *op.results)}


def _sites(op, visible):
    for region in op.regions if op.name in _SEQUENTIAL else ():
        outer = visible
        for block in region:
            scope = (*outer, *block.arguments)
            for index, inner in enumerate(block.ops):
                yield Site(block, index, scope)
                yield from _sites(inner, scope)
                freed = inner.operands if inner.name == "memref.dealloc" else ()
                scope = (*(value for value in scope if value not in freed), *inner.results)
            # The entry block dominates the others.
            outer = scope if block is region[0] else outer
