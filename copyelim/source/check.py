"""Before anything is written, read the patched text again and compare it with the edited IR."""

from __future__ import annotations

from collections.abc import Sequence

from copyelim.errors import CopyelimError
from copyelim.ir.edit import Journal, Template
from copyelim.ir.nodes import Op, Value
from copyelim.options import Options
from copyelim.source.load import load
from copyelim.source.reader import read


def check(patched: str, expected: Op, journal: Journal, name: str, options: Options) -> None:
    """Raise unless `patched` verifies and means what `expected` does."""
    try:
        found = load(read(patched, f"{name} as rewritten", options).module)
    except CopyelimError as error:
        raise _failure(name, str(error)) from None
    twins: dict[Value, Value] = {}
    forward = []
    # Each op's shape includes whether it is the last of its block, so neither walk can end early unnoticed.
    for ours, theirs in zip(expected.walk(), found.walk(), strict=False):
        source = journal.sources.get(ours)
        if source and isinstance(source, Template) and source.implies_body:
            theirs.regions = ()
        if not _same_shape(ours, theirs, source is not None, twins):
            raise _failure(name, f"it differs from what was meant at a `{ours.name}`")
        if list(map(twins.get, ours.operands)) != theirs.operands:  # Or it uses a value from further down.
            forward.append((ours, theirs))
    for ours, theirs in forward:
        if list(map(twins.get, ours.operands)) != theirs.operands:
            raise _failure(name, f"a `{ours.name}` has other operands than were meant")


def _same_shape(ours: Op, theirs: Op, edited: bool, twins: dict[Value, Value]) -> bool:
    """Compare all but the operands, and pair up the values that the two ops define."""
    if ours.name != theirs.name or (ours.next is None) != (theirs.next is None):
        return False
    # An edited op states only the attributes that matter; the parser adds defaults.
    if ours.raw != theirs.raw and not (edited and ours.attrs.items() <= theirs.attrs.items()):
        return False
    if ours.regions or theirs.regions:
        if list(map(len, ours.regions)) != list(map(len, theirs.regions)):
            return False
        for our, their in zip(ours.blocks(), theirs.blocks(), strict=True):
            if not _pair_up(our.args, their.args, twins):
                return False
    return not (ours.results or theirs.results) or _pair_up(ours.results, theirs.results, twins)


def _pair_up(ours: Sequence[Value], theirs: Sequence[Value], twins: dict[Value, Value]) -> bool:
    for our, their in zip(ours, theirs, strict=False):
        if our.type != their.type:
            return False
        twins[our] = their
    return len(ours) == len(theirs)


def _failure(name: str, cause: str) -> CopyelimError:
    return CopyelimError(f"{name}: the rewritten text failed its check, so nothing was written. This is a bug: {cause}")
