"""The pass pipelines that copies are predicted with, and running them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from copyelim.errors import CopyelimError
from copyelim.ir.nodes import Op
from copyelim.source.bindings import Bindings
from copyelim.tensor import ops

# Copies of a buffer to itself are recognised only after CSE, and go in the second canonicalization.
_CLEANUP = "canonicalize,cse,canonicalize"
_IREE_PREPARATION = "iree-eliminate-empty-tensors,empty-tensor-to-alloc-tensor,"
_OPTION = re.compile(r"[a-z-]+(=[\w.,-]+)?")


class Rejected(Exception):
    """A pipeline failed on a module."""

    def __init__(self, message: str, location: str = "") -> None:
        self.message = message
        self.location = location


@dataclass(frozen=True)
class Pipeline:
    """Bufferization with some options, after some passes."""

    options: tuple[str, ...]
    before: str = ""
    """Passes, each followed by a comma."""

    def has(self, name: str) -> bool:
        return any(option.partition("=")[0] == name for option in self.options)

    def enables(self, name: str) -> bool:
        return any(option in (name, f"{name}=1", f"{name}=true") for option in self.options)

    def adding(self, *options: str) -> Pipeline:
        """This pipeline with those of `options` that it does not set already."""
        return replace(self, options=(*self.options, *(o for o in options if not self.has(o.partition("=")[0]))))

    def after(self, passes: str) -> Pipeline:
        return replace(self, before=f"{self.before}{passes},")

    def text(self, is_dispatch: bool) -> str:
        """The passes, as `--pass-pipeline` takes them inside a module."""
        only_analyses = self.enables("test-analysis-only")
        cleanup = "" if only_analyses else f",{_CLEANUP}"
        if not is_dispatch:
            return f"{self.before}one-shot-bufferize{{{' '.join(self.options)}}}{cleanup}"
        options = "{test-analysis-only}" if only_analyses else ""
        return f"func.func({self.before}{_IREE_PREPARATION}iree-codegen-iree-comprehensive-bufferize{options}{cleanup})"


def users_pipeline(options: str, bindings: Bindings, context: Any) -> Pipeline:
    """The pipeline for `--bufferize-options`, which must be options that the bindings know."""
    pipeline = Pipeline(tuple(options.split()))
    for option in pipeline.options:
        if not _OPTION.fullmatch(option) or option.startswith(("test-analysis-only", "print-conflicts")):
            raise CopyelimError(f"--bufferize-options: {option!r} is not an option to bufferize with")
    try:
        _parse(f"builtin.module({pipeline.text(False)})", bindings, context)
    except Rejected as error:
        raise CopyelimError(f"--bufferize-options: {error.message}") from None
    return pipeline


def require_bufferizable(code: Iterable[Op], bindings: Bindings, location: Callable[[Op], str]) -> None:
    """Refuse the dispatches that the passes are not meant for."""
    for op in code:
        is_load = op.name in ops.DISPATCH_LOADS
        if is_load or op.name in ops.DISPATCH_STORES:
            binding = op.operands[0 if is_load else 1].op
            if not bindings.has_dialect("hal"):
                raise Rejected("a dispatch needs IREE's passes: pass --bindings iree", location(op))
            if not binding or binding.name != ops.SUBSPAN:
                raise Rejected("IREE bufferizes a dispatch only once its bindings are subspans", location(op))


def run(passes: str, operation: Any, bindings: Bindings) -> None:
    """Run passes on an op of the bindings, in place."""
    manager = _parse(f"any({passes})", bindings, operation.context)
    try:
        manager.run(operation)
    except bindings.ir.MLIRError as error:
        raise rejection(error) from None


def rejection(error: Any) -> Rejected:
    first = next(iter(error.error_diagnostics), None)
    return Rejected(first.message.split("\n")[0], str(first.location)) if first else Rejected(str(error))


def _parse(passes: str, bindings: Bindings, context: Any) -> Any:
    try:
        return bindings.passmanager.PassManager.parse(passes, context)
    except ValueError as error:
        raise Rejected(re.sub(r"^.*?(error|parser>): ", "", str(error).strip().split("\n")[0])) from None
