"""Print a unit as a module of its own, in generic form, with each op's number as its location."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from copyelim.ir.nodes import Block, Op, Value
from copyelim.ir.syntax import print_attributes, split_list
from copyelim.tensor import ops
from copyelim.tensor.units import Unit, is_replayed

_NUMBER = re.compile(r'\bop"?:(\d+):(\d+)')
_KEPT = ("sym_name", "sym_visibility", "arg_attrs", "res_attrs")


@dataclass(frozen=True, eq=False)
class Draft:
    """The text of a unit at one moment."""

    text: str
    ops: Sequence[Op]
    is_dispatch: bool

    def op_at(self, location: str) -> Op | None:
        found = _NUMBER.search(location)
        return self.ops[int(found[1])] if found else None

    def location_of(self, op: Op) -> str:
        return f"op:{self.ops.index(op)}:0"

    def argument_at(self, location: str) -> Value | None:
        """The function argument with this location."""
        found = _NUMBER.search(location)
        return self.ops[int(found[1])].body.args[int(found[2]) - 1] if found and found[2] != "0" else None


def draft(unit: Unit, updates_outs: Callable[[Op], bool]) -> Draft:
    """`updates_outs` tells the ops that no bufferizer knows but that are written with `outs`."""
    printer = _Printer(updates_outs)
    for symbol in unit.symbols:
        if not ops.is_function(symbol):
            printer.op(symbol)
        else:
            attributes = f"sym_name = {symbol.attrs['sym_name']}, function_type = {_signature(symbol)}"
            printer.add(f'"func.func"() ({{}}) {{{attributes}, sym_visibility = "private"}} : () -> ()')
    for function in unit.functions:
        if unit.is_window:
            printer.window(function, unit)
        else:
            printer.function(function)
    is_dispatch = any(map(ops.is_dispatch, printer.ops))
    return Draft("\n".join(printer.lines), printer.ops, is_dispatch)


def _signature(function: Op) -> str:
    """The attribute is dropped when a rule changes an argument's type."""
    if "function_type" in function.attrs:
        return function.attrs["function_type"]
    returns = (block.terminator for block in function.blocks() if block.terminator.name.endswith(".return"))
    return f"({_types(function.body.args)}) -> ({next((_types(op.operands) for op in returns), '')})"


def _types(values: Iterable[Value]) -> str:
    return ", ".join([value.type for value in values])


class _Names(dict[Value | Block, str]):
    def __missing__(self, key: Value | Block) -> str:
        name = self[key] = f"{'%' if isinstance(key, Value) else '^'}v{len(self)}"
        return name

    def of(self, keys: Iterable[Value | Block]) -> str:
        return ", ".join([self[key] for key in keys])


class _Printer:
    def __init__(self, updates_outs: Callable[[Op], bool]) -> None:
        self.updates_outs = updates_outs
        self.lines: list[str] = []
        self.add = self.lines.append
        self.ops: list[Op] = []
        self.names = _Names()

    def number(self, op: Op) -> int:
        self.ops.append(op)
        return len(self.ops) - 1

    def op(self, op: Op) -> None:
        names, location = self.names, f'loc("op":{self.number(op)}:0)'
        if op.results and self.updates_outs(op):
            self._stand_in(op, location)
            return
        if op.name == ops.FILL and not op.regions:  # The buffer rules leave the body of theirs to the parser.
            value, target = (f"{names[operand]} : {operand.type}" for operand in op.operands)
            self.add(f"linalg.fill ins({value}) outs({target}) {location}")
            return
        name = "func.return" if op.name.endswith(".return") and ops.is_function(op.block.owner) else op.name
        head = f'{names.of(op.results)}{" = " if op.results else ""}"{name}"({names.of(op.operands)})'
        if op.successors:
            head += f"[{names.of(op.successors)}]"
        # One-Shot Bufferize refuses the op without `restrict`, which does not change where it copies.
        raw = print_attributes({**op.attrs, "restrict": ""}) if name == ops.TO_TENSOR else op.raw
        tail = f"{{{raw}}} : ({_types(op.operands)}) -> ({_types(op.results)}) {location}"
        if not op.regions:
            self.add(f"{head} {tail}")
            return
        for index, region in enumerate(op.regions):
            self.add("}, {" if index else f"{head} ({{")
            for block in region:
                self._block(block, block.args, block)
        self.add(f"}}) {tail}")

    def function(self, function: Op) -> None:
        """Any kind of function becomes a `func.func`, which is the kind that every bufferizer handles."""
        number = self.number(function)
        self.add('"func.func"() ({')
        for block in function.regions[0]:
            self._block(block, block.args, block, number)
        attributes = {key: value for key, value in function.attrs.items() if key in _KEPT}
        attributes["function_type"] = _signature(function)
        self.add(f'}}) {{{print_attributes(attributes)}}} : () -> () loc("op":{number}:0)')

    def window(self, function: Op, unit: Unit) -> None:
        """Tensors from above become arguments, and those that are used below are returned, so that they stay read."""
        statements = list(unit.statements())
        arguments: dict[Value, None] = {}
        replayed: dict[Op, None] = {}

        def provide(value: Value) -> None:
            if not value.op or not (unit.holds(value.op) or is_replayed(value.op)):
                arguments[value] = None
            elif not unit.holds(value.op) and value.op not in replayed:
                for operand in value.op.operands:
                    provide(operand)
                replayed[value.op] = None

        for op in statements:
            for value in ops.captured(op):
                provide(value)
        body, number = [*replayed, *statements], self.number(function)
        self.add('"func.func"() ({')
        self._block(function.body, arguments, body, number)
        results = function.body.terminator.operands
        if last := unit.before:
            tensors = filter(ops.is_tensor, [*arguments, *(result for op in body for result in op.results)])
            results = [v for v in tensors if not ops.is_blank(v) and any(user.pos >= last.pos for user in v.users)]
            self.add(f'"func.return"({self.names.of(results)}) : ({_types(results)}) -> () loc(unknown)')
        signature = f"function_type = ({_types(arguments)}) -> ({_types(results)})"
        per_argument = ", ".join(_argument_attributes(function, value) for value in arguments)
        self.add(f'}}) {{sym_name = "copyelim.window", {signature}, arg_attrs = [{per_argument}]}} : () -> ()')

    def _block(self, block: Block, arguments: Iterable[Value], body: Iterable[Op], function: int | None = None) -> None:
        def location(value: Value) -> str:
            is_parameter = function is not None and value.owner is block is block.owner.body
            return f'"op":{function}:{value.index + 1}' if is_parameter else "unknown"

        declared = ", ".join([f"{self.names[value]}: {value.type} loc({location(value)})" for value in arguments])
        self.add(f"{self.names[block]}({declared}):")
        for op in body:
            self.op(op)

    def _stand_in(self, op: Op, location: str) -> None:
        """Ops with the effects of a structured op: it updates each of `outs`, and reads `ins` until it is done."""
        count, prefix = len(op.results), f"%s{len(self.ops)}"
        zero = f"{prefix}z"

        def element(value: Value) -> str:
            return f"{self.names[value]}[{', '.join([zero] * len(ops.shaped(value.type).shape))}] : {value.type}"

        self.add(f'{zero} = "copyelim.index"() : () -> index')
        for index, (result, out) in enumerate(zip(op.results, op.operands[-count:], strict=True)):
            self.add(f'{prefix}w{index} = "copyelim.value"() : () -> {ops.shaped(out.type).element}')
            self.add(f"{self.names[result]} = tensor.insert {prefix}w{index} into {element(out)} {location}")
        for index, value in enumerate(filter(ops.is_tensor, op.operands[:-count])):
            self.add(f"{prefix}r{index} = tensor.extract {element(value)} {location}")
            self.add(f'"copyelim.use"({prefix}r{index}) : ({ops.shaped(value.type).element}) -> ()')


def argument_attributes(argument: Value) -> str:
    """The dictionary of a function's argument."""
    dictionaries = split_list(argument.block.owner.attrs.get("arg_attrs", "[]")[1:-1])
    return dictionaries[argument.index] if dictionaries else "{}"


def _argument_attributes(function: Op, value: Value) -> str:
    if value.owner is function.body:
        return argument_attributes(value)
    if not ops.is_tensor(value) or not ops.shaped(value.type).plain:
        return "{}"
    axes = ", ".join(f"d{axis}" for axis in range(len(ops.shaped(value.type).shape)))
    return f"{{bufferization.buffer_layout = affine_map<({axes}) -> ({axes})>}}"
