"""The tensor rules, one per file. Each file's docstring is the rule's documentation."""

from __future__ import annotations

from types import ModuleType

from copyelim.tensor.rules import drop_materialization, fold_slices, own_fill, produce_into_slice, thread_destination

RULES: dict[str, ModuleType] = {
    "drop-materialization": drop_materialization,
    "fold-slices": fold_slices,
    "thread-destination": thread_destination,
    "produce-into-slice": produce_into_slice,
    "own-fill": own_fill,
}
"""In the order in which they are tried. Each module has `apply(work, op)`."""
