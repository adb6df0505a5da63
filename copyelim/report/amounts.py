"""Byte counts and other quantities, as people read and write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from copyelim.errors import CopyelimError
from copyelim.results import Amount, Finding

_BINARY = ("B", "KiB", "MiB", "GiB", "TiB")
_UNITS = {"": 1, "b": 1} | {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("", 1024), ("ib", 1024), ("b", 1000))
}


@dataclass(frozen=True, slots=True)
class Traffic:
    """The bytes that some copies move per call."""

    known: int = 0
    """The sum over the copies whose size and trip count are constants."""
    dynamic_copies: int = 0
    """How many copies move an amount that depends on run-time values."""
    dynamic_factor: int = 0
    """What those move when each run-time value is 1."""

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Traffic:
        """For disjoint arguments, with which the fallback of a guard does not run."""
        known = dynamic_copies = dynamic_factor = 0
        for amount in (finding.moved for finding in findings if finding.rule != "fallback"):
            if amount.symbols and amount.factor:
                dynamic_copies += 1
                dynamic_factor += amount.factor
            else:
                known += amount.factor
        return cls(known, dynamic_copies, dynamic_factor)

    def __str__(self) -> str:
        if not self.dynamic_copies:
            return format_bytes(self.known)
        dynamic = f"{self.dynamic_copies:,} dynamic"
        return f"{format_bytes(self.known)} + {dynamic}" if self.known else dynamic


def weight(amount: Amount) -> tuple[int, int]:
    """A key that orders amounts as they compare once their run-time values are large."""
    return (len(amount.symbols) if amount.factor else 0, amount.factor)


def format_bytes(count: int) -> str:
    """`512 KiB`, `1.5 MiB`."""
    power = min(max(count.bit_length() - 1, 0) // 10, len(_BINARY) - 1)
    return f"{count / 1024**power:.1f}".removesuffix(".0") + f" {_BINARY[power]}"


def format_amount(amount: Amount) -> str:
    """`512 KiB`, or `64 B * %n` with run-time factors."""
    return " * ".join((format_bytes(amount.factor), *amount.symbols))


def format_trips(trips: Amount) -> str:
    """`8`, `%n` or `8 * %n`."""
    constant = () if trips.factor == 1 and trips.symbols else (f"{trips.factor:,}",)
    return " * ".join((*constant, *trips.symbols))


def parse_bytes(text: str) -> int:
    """Read `4096`, `4KiB`, `4k` or `1.5 MB`."""
    match = re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)\s*([a-z]*)\s*", text.lower())
    if not match or match[2] not in _UNITS:
        raise CopyelimError(f"{text!r} is not a size; write it like 4096, 4KiB or 1.5MB")
    return int(Fraction(match[1]) * _UNITS[match[2]])


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """`1 file`, `2 files`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
