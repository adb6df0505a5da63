"""From two texts to a verdict on each function."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from copyelim.options import Options
from copyelim.source.bindings import load_bindings
from copyelim.source.reader import read
from copyelim.verify.build import Builder, Library
from copyelim.verify.child import Job, run_job
from copyelim.verify.outcome import FunctionCheck, Outcome, Verification
from copyelim.verify.signature import Buffer, Scalar, Signature, signature_of
from copyelim.verify.symbols import Module, nested_functions, split
from copyelim.verify.toolchain import CannotRun, find_toolchains

_DEFAULTS = Options()
_SIDES = ("BEFORE", "AFTER")
# Compiling is not what `timeout` is about, but a tool that hangs must still end.
_TOOL_SECONDS = 600


@dataclass(frozen=True)
class Effort:
    """How hard to look. Less suits many small programs that are known to be well defined."""

    inputs: int = 24
    check_ops: bool = True
    """Test at run time what each op requires, which is how most inputs that BEFORE rejects are recognised."""


_THOROUGH = Effort()


def verify(
    before: str,
    after: str,
    *,
    options: Options = _DEFAULTS,
    toolchain: str | None = None,
    seed: int = 0,
    timeout: float = 60,
    timed: bool = False,
    effort: Effort = _THOROUGH,
) -> Verification:
    """Run both versions of a module on the same inputs, for at most about `timeout` seconds per function.

    `toolchain` is an `mlir-opt` program or its directory. Text that is not valid MLIR raises `CopyelimError`.
    """
    with tempfile.TemporaryDirectory(prefix="copyelim-") as directory:
        try:
            builders = [
                Builder(
                    tools, Path(directory), max(timeout, _TOOL_SECONDS), options.bufferize_options, effort.check_ops
                )
                for tools in find_toolchains(toolchain)
            ]
            builder, modules = _read_both(builders, (before, after), options)
            builder.write_runtime()
        except CannotRun as cause:
            read(after, "AFTER", options)
            names = _function_names(before, options)
            return Verification(tuple(FunctionCheck(name, Outcome.NOT_CHECKED, str(cause)) for name in names))

        def compare(signatures: Sequence[Signature]) -> list[FunctionCheck]:
            """Compile together what can be; halve the rest until the function at fault stands alone."""
            try:
                checked = _build_both(builder, modules, signatures, fast=False)
                fast = _build_both(builder, modules, signatures, fast=True) if timed else None
            except CannotRun as cause:
                if len(signatures) == 1:
                    return [FunctionCheck(signatures[0].name, Outcome.NOT_CHECKED, str(cause))]
                return compare(signatures[: len(signatures) // 2]) + compare(signatures[len(signatures) // 2 :])
            distinct = options.distinct_args
            return run_job(
                Job(tuple(signatures), builder.runtime, checked, fast, seed, distinct, timeout, effort.inputs)
            )

        plans = _plan(modules[0], modules[1], options)
        runnable = [plan for plan in plans if isinstance(plan, Signature)]
        ran = iter(compare(runnable) if runnable else ())
        return Verification(tuple(next(ran) if isinstance(plan, Signature) else plan for plan in plans))


def _read_both(builders: Sequence[Builder], texts: Sequence[str], options: Options) -> tuple[Builder, list[Module]]:
    """The first toolchain that reads BEFORE, and both modules as it prints them."""
    texts = [text.removeprefix("\ufeff") for text in texts]
    causes = []
    # Text newer than every toolchain still has a generic form, which changes more slowly.
    for respell in (False, True):
        for builder in builders:
            try:
                before = builder.generic(_generic(texts[0], "BEFORE", options) if respell else texts[0])
            except CannotRun as cause:
                causes.append(cause)
                continue
            try:
                foreign = respell or options.bufferize
                after = builder.generic(_generic(texts[1], "AFTER", options) if foreign else texts[1])
            except CannotRun as cause:
                raise CannotRun(f"the toolchain reads BEFORE but not AFTER: {cause}") from None
            return builder, [split(before), split(after)]
    raise CannotRun(f"the toolchain cannot read BEFORE: {causes[0]}")


def _generic(text: str, name: str, options: Options) -> str:
    return str(read(text, name, options).module.operation.get_asm(print_generic_op_form=True))


def _function_names(text: str, options: Options) -> list[str]:
    """What to report when no toolchain could be asked."""
    parsed = read(text, "BEFORE", options)
    module = split(parsed.module.operation.get_asm(print_generic_op_form=True, use_local_scope=True))
    return module.entry_points() + nested_functions(module) or ["<module>"]


def _plan(before: Module, after: Module, options: Options) -> list[Signature | FunctionCheck]:
    """For each function, how to call it, or its verdict if that needs no call."""
    ir = load_bindings(options.bindings).ir
    plans: list[Signature | FunctionCheck] = []
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        for name in before.entry_points():
            try:
                plans.append(_plan_function(before, after, name, ir))
            except CannotRun as cause:
                plans.append(FunctionCheck(name, Outcome.NOT_CHECKED, str(cause)))
    cause_of_nested = "only a func.func at the top level of the module can be called"
    return plans + [FunctionCheck(name, Outcome.NOT_CHECKED, cause_of_nested) for name in nested_functions(before)]


def _plan_function(before: Module, after: Module, name: str, ir: object) -> Signature | FunctionCheck:
    if name not in after.symbols or not after.symbols[name].is_function:
        return FunctionCheck(name, Outcome.DIFFERENT, "AFTER does not define it")
    old, new = signature_of(before, name, ir), signature_of(after, name, ir)
    if not _same_types(old.arguments, new.arguments) or not _same_types(old.results, new.results):
        return FunctionCheck(name, Outcome.DIFFERENT, "its signature changed")
    old_types, new_types = ({found.name: found.type for found in side.globals} for side in (old, new))
    for found in old.globals:
        if new_types.get(found.name, found.type) != found.type or (found.public and found.name not in after.symbols):
            return FunctionCheck(name, Outcome.DIFFERENT, f"the global @{found.name} changed its type or is gone")
    added = tuple(found for found in new.globals if found.name not in old_types)
    return replace(old, globals=old.globals + added, has_tensors=old.has_tensors or new.has_tensors)


def _same_types(old: Sequence[Scalar], new: Sequence[Scalar]) -> bool:
    """A tensor also matches the memref that it bufferizes to."""

    def same(one: Scalar, other: Scalar) -> bool:
        if not isinstance(one, Buffer) or not isinstance(other, Buffer):
            return one == other
        if one.is_tensor:
            return (one.element, one.shape) == (other.element, other.shape)
        return one == replace(other, distinct=one.distinct)

    return len(old) == len(new) and all(map(same, old, new))


def _build_both(
    builder: Builder, modules: Sequence[Module], signatures: Sequence[Signature], *, fast: bool
) -> tuple[Library, Library]:
    functions = [signature.name for signature in signatures]
    variables = sorted({found.name for signature in signatures for found in signature.globals})

    def build(side: str, module: Module) -> Library:
        try:
            return builder.build(module, functions, variables, fast=fast)
        except CannotRun as cause:
            raise CannotRun(f"{side} does not compile: {cause}") from None

    with ThreadPoolExecutor(2) as pool:
        before, after = pool.map(build, _SIDES, modules)
    return before, after
