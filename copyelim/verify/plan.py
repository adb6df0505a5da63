"""Account for all of both modules: each part is run, or is the same in both, or gets a verdict that is no pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from copyelim.verify.effects import require_observable
from copyelim.verify.outcome import FunctionCheck, Outcome
from copyelim.verify.signature import Buffer, Scalar, Signature, is_mutable_global, signature_of
from copyelim.verify.symbols import Module, Symbol
from copyelim.verify.toolchain import CannotRun

WHOLE_MODULE = "<module>"


def plan(before: Module, after: Module, ir: Any) -> list[Signature | FunctionCheck]:
    """For each function, how to call it, or its verdict if that needs no call. Then what no call can compare."""
    entries = before.entry_points()
    reached = {symbol.name for symbol in before.reachable(entries)}
    # No caller can tell, but the user asked about the whole file.
    unused = [name for name in before.uncalled() if name not in reached and name in after.symbols]
    entries += [name for name in unused if before.definition(name) != after.definition(name)]
    plans: list[Signature | FunctionCheck] = []
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        for name in entries:
            try:
                plans.append(_plan_function(before, after, name, ir))
            except CannotRun as cause:
                plans.append(FunctionCheck(name, Outcome.NOT_CHECKED, str(cause)))
    cause_of_nested = "only a func.func at the top level of the module can be called"
    plans += [FunctionCheck(name, Outcome.NOT_CHECKED, cause_of_nested) for name in nested_functions(before)]
    return [*plans, *_remainder(before, after, entries)]


def nested_functions(module: Module) -> list[str]:
    """The functions inside other ops, such as nested modules and GPU modules, and those of other dialects."""
    return [name for symbol in module.symbols.values() if symbol.op != "func.func" for name in symbol.functions()]


def _remainder(before: Module, after: Module, entries: Sequence[str]) -> Iterator[FunctionCheck]:
    """The differences that running `entries` says nothing about."""
    run = {symbol.name for side in (before, after) for symbol in side.reachable(entries)}
    for name in {**before.symbols, **after.symbols}:
        old, new = before.symbols.get(name), after.symbols.get(name)
        if name in entries or (old and old.op != "func.func" and old.functions()):
            continue
        if not any(symbol and _is_interface(symbol) for symbol in (old, new)) and (name in run or not (old and new)):
            continue
        if old is None or new is None:
            yield FunctionCheck(name, Outcome.NOT_CHECKED, f"only {'BEFORE' if old else 'AFTER'} has it")
        elif before.definition(name) != after.definition(name):
            yield FunctionCheck(name, Outcome.NOT_CHECKED, f"this {old.op} differs, and no call compares all of it")
    if before.attributes != after.attributes:
        yield FunctionCheck(WHOLE_MODULE, Outcome.NOT_CHECKED, "the module's own attributes differ")


def _is_interface(symbol: Symbol) -> bool:
    """Whether it may matter in other ways than through the functions that refer to it."""
    return not symbol.is_declaration and (symbol.exported or symbol.op not in ("func.func", "memref.global"))


def _plan_function(before: Module, after: Module, name: str, ir: Any) -> Signature | FunctionCheck:
    if name not in after.symbols or not after.symbols[name].is_function:
        return FunctionCheck(name, Outcome.DIFFERENT, "AFTER does not define it")
    if len({(side.symbols[name].public, side.symbols[name].has_c_interface) for side in (before, after)}) > 1:
        return FunctionCheck(name, Outcome.DIFFERENT, "its visibility or its C interface changed")
    old, new = _callable("BEFORE", before, name, ir), _callable("AFTER", after, name, ir)
    if not _same_types(old.arguments, new.arguments) or not _same_types(old.results, new.results):
        return FunctionCheck(name, Outcome.DIFFERENT, "its signature changed")
    old_types, new_types = ({found.name: found.type for found in side.globals} for side in (old, new))
    for found in old.globals:
        if new_types.get(found.name, found.type) != found.type or (found.public and found.name not in after.symbols):
            return FunctionCheck(name, Outcome.DIFFERENT, f"the global @{found.name} changed its type or is gone")
    for found in (*old.globals, *new.globals):
        symbols = [side.symbols[found.name] for side in (before, after) if found.name in side.symbols]
        if found.public and not all(map(is_mutable_global, symbols)):
            return FunctionCheck(name, Outcome.DIFFERENT, f"the global @{found.name} is constant in only one version")
    return replace(
        old,
        globals=old.globals + tuple(found for found in new.globals if found.name not in old_types),
        has_tensors=old.has_tensors or new.has_tensors,
        reads_addresses=old.reads_addresses or new.reads_addresses,
        changed_callees=tuple(
            callee.name
            for callee in before.reachable([name])
            if callee.is_function
            and callee.name in after.symbols
            and before.code(callee.name) != after.code(callee.name)
        ),
    )


def _callable(side: str, module: Module, name: str, ir: Any) -> Signature:
    try:
        require_observable(module.reachable([name]))
        return signature_of(module, name, ir)
    except CannotRun as cause:
        raise CannotRun(f"{side} cannot be run: {cause}") from None


def _same_types(old: Sequence[Scalar], new: Sequence[Scalar]) -> bool:
    """A tensor also matches the memref that it bufferizes to."""

    def same(one: Scalar, other: Scalar) -> bool:
        if not isinstance(one, Buffer) or not isinstance(other, Buffer):
            return one == other
        if one.is_tensor:
            return (one.element, one.shape) == (other.element, other.shape)
        return one == replace(other, distinct=one.distinct, alignment=one.alignment)

    return len(old) == len(new) and all(map(same, old, new))
