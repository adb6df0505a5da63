"""What a verification answers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

UNREACHED = "no input reaches"


class Outcome(str, Enum):
    """The one answer that each function gets."""

    SAME = "same"
    DIFFERENT = "different"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True, slots=True)
class FunctionCheck:
    """The comparison of one function. Figures are for one call, and None unless both versions ran."""

    name: str
    outcome: Outcome
    detail: str
    """The input and the first difference, or why the function could not run, or how many inputs agreed."""
    copied_before: int | None = None
    """Bytes moved by copies."""
    copied_after: int | None = None
    peak_before: int | None = None
    """Peak bytes held on the heap."""
    peak_after: int | None = None
    seconds_before: float | None = None
    seconds_after: float | None = None

    @property
    def blames_before(self) -> bool:
        """Whether the function was not checked because BEFORE itself does not compile, run or reach the change."""
        return self.outcome is Outcome.NOT_CHECKED and self.detail.startswith(("no usable input", "BEFORE", UNREACHED))


@dataclass(frozen=True, slots=True)
class Verification:
    """The checks of a module's entry points, in the order of the text."""

    functions: tuple[FunctionCheck, ...]

    @property
    def differs(self) -> bool:
        """Whether some function behaved differently."""
        return any(check.outcome is Outcome.DIFFERENT for check in self.functions)

    @property
    def complete(self) -> bool:
        """Whether there was a function to check, and every one was run and compared."""
        return bool(self.functions) and all(check.outcome is not Outcome.NOT_CHECKED for check in self.functions)
