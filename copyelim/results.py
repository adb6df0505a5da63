"""What an analysis or a rewrite answers. Plain data: no MLIR object is held, so results pickle."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Status(str, Enum):
    """The one answer that each copy gets."""

    REMOVABLE = "removable"
    GUARDED = "guarded"
    NEEDED = "needed"
    DELIBERATE = "deliberate"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Amount:
    """A count that may depend on run-time values: `factor` times the product of `symbols`."""

    factor: int = 1
    symbols: tuple[str, ...] = ()
    """Run-time factors in the user's own names, such as `%n` or `dim(%arg0, 1)`."""

    def __mul__(self, other: Amount) -> Amount:
        return Amount(self.factor * other.factor, self.symbols + other.symbols)


@dataclass(frozen=True, slots=True)
class Step:
    """One op of a witness."""

    role: str
    """`definition`, `write` or `read`."""
    line: int
    column: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """The verdict on one copy. Lines and columns count from 1, in characters of the user's text."""

    status: Status
    rule: str
    """The rule that removes the copy, or else the kind of reason that keeps it."""
    message: str
    function: str
    op: str
    line: int
    column: int
    source: str
    target: str
    source_type: str
    target_type: str
    size: Amount
    """Bytes moved by one execution of the copy."""
    trips: Amount = Amount()
    """Executions per call of the function."""
    witness: tuple[Step, ...] = ()
    help: str | None = None
    """What would make a kept copy removable."""
    warning: str | None = None
    """A likely bug in the input, such as uninitialised memory copied to the caller."""
    origin: str | None = None
    """The op's own `loc(...)`, as `file:line:column` where it has that form."""
    becomes_fill: bool = False

    @property
    def moved(self) -> Amount:
        """Bytes moved per call of the function."""
        return self.size * self.trips


@dataclass(frozen=True, slots=True)
class Totals:
    """Static counts over a module."""

    allocations: int = 0
    workgroup_bytes: int = 0
    """An upper bound where sizes are dynamic."""
    barriers: int = 0


@dataclass(frozen=True, slots=True)
class Section:
    """One module of the input: the whole file, one part of a split file, or one pass dump."""

    line: int
    pass_name: str | None
    functions: tuple[str, ...]
    findings: tuple[Finding, ...]
    before: Totals
    after: Totals
