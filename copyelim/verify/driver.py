"""From two texts to a verdict on each function."""

from __future__ import annotations

import math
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
from copyelim.verify.plan import WHOLE_MODULE, nested_functions, plan
from copyelim.verify.signature import Signature
from copyelim.verify.symbols import Module, split
from copyelim.verify.toolchain import CannotRun, find_toolchains

_DEFAULTS = Options()
_SIDES = ("BEFORE", "AFTER")
# Compiling is not what `timeout` is about, but a tool that hangs must still end.
_TOOL_SECONDS = 600
# These move reads of a tensor down, past writes of the buffer behind it.
_TENSOR_PRELUDES = {
    "canonicalization": ("--canonicalize",),
    "fusion": ("--convert-elementwise-to-linalg", "--linalg-generalize-named-ops", "--linalg-fuse-elementwise-ops"),
}


@dataclass(frozen=True)
class Effort:
    """How hard to look. Less suits many small programs that are known to be well defined."""

    inputs: int = 24
    check_ops: bool = True
    """Test at run time what each op requires, which is how most inputs that BEFORE rejects are recognised."""
    call_seconds: float = math.inf
    """The processor time after which a call of BEFORE counts as endless, if that is less than the timeout."""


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

        job = Job(builder.runtime, seed, options.distinct_args, timeout, effort.inputs, effort.call_seconds)
        plans = plan(modules[0], modules[1], load_bindings(options.bindings).ir)
        runnable = [found for found in plans if isinstance(found, Signature)]
        checks = _compare(builder, modules, _sharing_state(runnable), job, timed=timed)
        on_tensors = [
            found
            for found in runnable
            if found.has_tensors and modules[0].definition(found.name) != modules[1].definition(found.name)
        ]
        for title, passes in _TENSOR_PRELUDES.items():
            agreeing = [found for found in on_tensors if checks[found.name].outcome is Outcome.SAME]
            again = _compare(replace(builder, prelude=passes), modules, _sharing_state(agreeing), job, timed=False)
            checks |= {name: _combined(checks[name], check, title) for name, check in again.items()}
        return Verification(tuple(checks[found.name] if isinstance(found, Signature) else found for found in plans))


def _sharing_state(signatures: Sequence[Signature]) -> list[list[Signature]]:
    """The functions in groups, such that no two groups reach one private global."""
    groups: list[tuple[set[str], list[Signature]]] = []
    for signature in signatures:
        state, members = set(signature.state), [signature]
        for group in [group for group in groups if group[0] & state]:
            groups.remove(group)
            state, members = state | group[0], group[1] + members
        groups.append((state, members))
    return [members for _, members in groups]


def _compare(
    builder: Builder, modules: Sequence[Module], groups: Sequence[Sequence[Signature]], job: Job, *, timed: bool
) -> dict[str, FunctionCheck]:
    """Compile together what can be; halve the rest until the function at fault stands alone."""
    signatures = [signature for group in groups for signature in group]
    if not signatures:
        return {}
    try:
        checked = _build_both(builder, modules, signatures, fast=False)
        fast = _build_both(builder, modules, signatures, fast=True) if timed else None
    except CannotRun as cause:
        if len(signatures) == 1:
            return {signatures[0].name: FunctionCheck(signatures[0].name, Outcome.NOT_CHECKED, str(cause))}
        parts = groups if len(groups) > 1 else [[signature] for signature in signatures]
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        first, second = (_compare(builder, modules, half, job, timed=timed) for half in halves)
        return first | second
    return {check.name: check for check in run_job(job, groups, checked, fast)}


def _combined(plain: FunctionCheck, again: FunctionCheck, title: str) -> FunctionCheck:
    """The verdict on a function that agreed, given its check after some passes."""
    if again.outcome is Outcome.SAME:
        return replace(plain, detail=f"{plain.detail}; also after {title}")
    if again.blames_before:
        return replace(plain, detail=f"{plain.detail}; BEFORE does not run after {title}")
    return replace(plain, outcome=again.outcome, detail=f"after {title}, {again.detail}")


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
    parsed = read(text, name, options)
    return parsed.bulk.restore(parsed.module.operation.get_asm(print_generic_op_form=True))


def _function_names(text: str, options: Options) -> list[str]:
    """What to report when no toolchain could be asked."""
    parsed = read(text, "BEFORE", options)
    module = split(parsed.module.operation.get_asm(print_generic_op_form=True, use_local_scope=True))
    return module.entry_points() + nested_functions(module) or [WHOLE_MODULE]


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
