"""The rules, one to a file, and the driver that applies them."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from types import ModuleType

from copyelim.tensor.reasons import REASONS as TENSOR_REASONS


@dataclass(frozen=True)
class Rule:
    """A rule's module holds its `find` function, and has its user documentation as the docstring."""

    name: str
    module_name: str

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(self.module_name)

    @property
    def doc(self) -> str:
        return (self.module.__doc__ or "").strip()


def _rules(package: str, names: str) -> dict[str, Rule]:
    return {name: Rule(name, f"{package}.{name.replace('-', '_')}") for name in names.split()}


BUFFER_RULES = _rules(
    "copyelim.passes",
    "self-copy dead-copy same-contents copy-of-fill round-trip forward-source forward-destination "
    "write-after-barrier pass-through swap-buffers single-buffer hand-on borrow-argument",
)
"""In the order in which they are tried on a copy."""
TENSOR_RULES = _rules(
    "copyelim.tensor.rules",
    "drop-materialization fold-slices thread-destination produce-into-slice read-parts read-in-place own-fill",
)
"""Always tried in this order: a fill gets a buffer of its own only if it has found no better place."""
RULES = {**BUFFER_RULES, **TENSOR_RULES}

REASONS = {
    "clobbered": "With one buffer in place of two, a write would destroy a value that a later op still reads.",
    "part-of-buffer": "The copy fills or takes only a part of a buffer that another op uses as a whole, as in "
    "padding a tile or concatenating an argument.",
    "fixed-buffers": "The value is needed in both places, and neither buffer can be replaced: they belong to the "
    "caller, are returned or freed elsewhere, or are chosen at run time.",
    "live-range": "The temporary's value is made or used outside the loop or branch that holds the copy.",
    "layout": "An op needs a layout that the other buffer does not have, such as a contiguous one for a reshape or "
    "for a public or external function.",
    "defined-late": "The target depends on something that is computed only after the value has been built.",
    "checked-first": "An assertion or a call lies between the producer and the copy, and may be what keeps the "
    "write from going out of bounds.",
    "parallel": "The temporary is private to one iteration of a parallel loop, and the other buffer is not.",
    "race": "With one buffer in place of two, different GPU threads would use an element with no barrier in between, "
    "or different workgroups would, and one of them would write it.",
    "unsynchronised": "Threads may already use one of the buffers in an order that no barrier fixes. A rewrite would "
    "have to rely on that order.",
    "asynchronous": "An asynchronous copy or launch uses one of the buffers, and goes on doing so until it is waited "
    "for.",
    "may-overlap": "Only overlapping arguments need the copy, but their address ranges cannot be compared at run "
    "time. `--distinct-args` removes it.",
    "uninitialised": "Memory that nothing has written is copied to the caller. That is usually a bug in the "
    "compiler that made the input, so the copy stays for you to see.",
    "transfer": "The copy moves data to another memory space, which is its purpose.",
    "packing": "The copy makes a strided tile contiguous for ops that read it many times, or that would otherwise "
    "lose their unit innermost stride.",
    "cooperative": "The source is constant, but later passes hand the copy out to a kernel's threads. Every thread "
    "would run all of a fill.",
    "peak-memory": "Removing the copy would keep a large buffer alive for longer, and raise peak memory by more than "
    "the copy's size.",
    "accumulator": "A loop uses a small temporary many times, or computes it from operands that it reuses. The "
    "compiler can keep those in registers, but not if it writes memory that other pointers may reach.",
    "strided-copy": "Without it, a contiguous `memref.copy` would become a strided one, which calls `memrefCopy` and "
    "moves one element at a time.",
    "lowering": "The rewrite needs an op of a kind that the input does not use, so your pipeline may not lower it.",
    "fallback": "A guard's copy, which runs only when arguments overlap.",
    "kept": "A `// copyelim: keep` comment or a `copyelim.keep` attribute protects the copy, or its function.",
    "differentiated": "A later pass differentiates the function, and may go wrong on other buffers than these.",
    "memory-space": "A kernel allocates in a memory space of which it is not known which threads share it.",
    "unknown-op": "An op without a model may touch one of the buffers. Declare your own ops' effects in the settings. "
    "An op with an operand, attribute or property that its model does not name counts as one without a model.",
    "no-function": "The copy stands directly in a module, whose ops have no order of execution.",
    "control-flow": "The function's blocks form no nest of loops and branches, as when a loop has two exits, so their "
    "order is not known.",
    "limit": "The proof was given up because it grew too large.",
    **TENSOR_REASONS,
}
"""Why a copy stays."""
