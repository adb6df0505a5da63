"""Compare the two versions of one function on many inputs. Runs in the child process."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from copyelim.verify.compare import first_difference, new_leak
from copyelim.verify.inputs import Input, Sampler
from copyelim.verify.native import OUT_OF_TIME, Program, Run
from copyelim.verify.outcome import FunctionCheck, Outcome
from copyelim.verify.signature import Scalar, Signature

# What uninitialised memory holds: as floats NaN, huge, hugely negative, zero, about 1 and about -1.
_POISONS = tuple(0x0101010101010101 * byte for byte in (0xFF, 0x7B, 0xFB, 0x00, 0x3F, 0xBF))
_TIMED_CALLS = 5


class _Differs(Exception):
    """Ends the trial at the first difference."""


@dataclass
class Trial:
    """The state of one function's comparison."""

    signature: Signature
    before: Program
    after: Program
    seed: int
    distinct_args: bool
    timeout: float
    inputs: int
    """How many inputs to vary, and how many overlaps to try."""
    agreed: int = 0
    overlapped: int = 0
    discarded: int = 0
    cause: str = "its types allow no input"
    """Why the first discarded input was of no use."""
    first: tuple[Input, Run, Run] | None = None
    leak: str | None = None
    unmanaged: bool = False
    """Whether BEFORE leaves freeing to a later pass, so that leaks mean nothing."""
    slowest: float = 0
    written: set[int | str] = field(default_factory=set)
    started: float = field(default_factory=time.monotonic)

    def check(self) -> FunctionCheck:
        try:
            self._explore()
            if self.leak and not self.unmanaged and not self.signature.has_tensors:
                raise _Differs(self.leak)
        except _Differs as difference:
            return self._verdict(Outcome.DIFFERENT, str(difference))
        if not self.agreed:
            return self._verdict(Outcome.NOT_CHECKED, f"no usable input: {self.cause}")
        detail = f"{self.agreed} input{'s' * (self.agreed != 1)}"
        detail += f", {self.overlapped} of them overlapping" if self.overlapped else ""
        detail += f"; {self.discarded} more discarded" if self.discarded else ""
        return self._verdict(Outcome.SAME, detail + ("; stopped early for time" if self._late() else ""))

    def time(self, program: Program) -> float | None:
        """The best of a few calls on the first input that agreed."""
        assert self.first is not None
        runs = [program.call(self.signature, self.first[0], 0, self.timeout) for _ in range(_TIMED_CALLS)]
        return min((run.seconds for run in runs if not run.fault), default=None)

    def _explore(self) -> None:
        sampler = Sampler(self.signature, self.seed)
        usable, flavours = self._start(sampler)
        if not usable:
            return
        plenty = self.inputs if sampler.is_size or Scalar("i1") in self.signature.arguments else self.inputs // 2
        mutations = (sampler.mutate(sampler.random.choice(usable)) for _ in range(plenty))
        for number, knobs in enumerate(itertools.chain(sampler.edges(usable[0]), mutations)):
            if self._late(0.5):
                break
            if self._agree(sampler.draw(knobs, flavours[(number + 1) % len(flavours)])):
                usable.append(knobs)
        if not self.distinct_args:
            for call in self._overlaps(sampler, usable, flavours):
                if self._late():
                    break
                self.overlapped += self._agree(call)

    def _start(self, sampler: Sampler) -> tuple[list[tuple[int, ...]], list[int]]:
        """Search for knobs that BEFORE accepts. Also gives the ranges of contents that are still worth trying."""
        for knobs in sampler.guesses():
            for flavour in range(3):
                if self._agree(sampler.draw(knobs, flavour)):
                    return [knobs], list(range(flavour, 3))
                if self._late():
                    return [], []
        return [], []

    def _overlaps(self, sampler: Sampler, usable: list[tuple[int, ...]], flavours: list[int]) -> Iterator[Input | None]:
        def draw() -> Input | None:
            knobs = sampler.random.choice([usable[0], sampler.random.choice(usable)])
            return sampler.draw(knobs, sampler.random.choice(flavours))

        plans = sampler.overlap_plans(self.written)
        if plans and (call := draw()):
            yield sampler.all_overlapped(call)
        for plan in itertools.islice(itertools.cycle(plans), min(max(len(plans), self.inputs), 2 * self.inputs)):
            if call := draw():
                yield sampler.overlapped(call, *plan)

    def _agree(self, call: Input | None) -> bool:
        """Whether both versions ran on `call` and agreed."""
        if call is None:
            return False
        turn = self.agreed % len(_POISONS)
        poisons = _POISONS[turn:] + _POISONS[:turn]
        limit = min(1 + 50 * self.slowest, self.timeout) if self.agreed else self.timeout
        befores = [self.before.call(self.signature, call, poisons[1], limit)]
        if befores[0].fault:
            return self._discard(call, befores[0])
        self.slowest = max(self.slowest, befores[0].seconds)
        after = self.after.call(self.signature, call, poisons[0], 2 + 20 * befores[0].seconds)
        if first_difference(befores, after):
            # Only now is it worth learning what BEFORE takes from uninitialised memory.
            befores += [self.before.call(self.signature, call, p, limit) for p in poisons if p != poisons[1]]
            if faulty := next((run for run in befores if run.fault), None):
                return self._discard(call, faulty)
        before = befores[0]
        if self.first is None and not after.fault:
            self.first = call, before, after
        if difference := first_difference(befores, after) if len(befores) > 1 else None:
            raise _Differs(f"with {call.describe(self.signature)}: {difference}")
        self.unmanaged |= before.leaked_blocks > 0 and before.frees == 0
        if self.leak is None and (leak := new_leak(before, after)):
            self.leak = f"with {call.describe(self.signature)}: {leak}"
        for label, memory in before.seen.items():
            if memory.written is not None and memory.written.any():
                self.written.add(label[1:] if label.startswith("@") else int(label.removeprefix("%arg")))
        self.agreed += 1
        return True

    def _discard(self, call: Input, run: Run) -> bool:
        if not self.discarded:
            within = f" in {self.timeout:g} s" if run.fault == OUT_OF_TIME else ""
            self.cause = f"with {call.describe(self.signature)}, BEFORE {run.fault}{within}"
        self.discarded += 1
        return False

    def _late(self, share: float = 1) -> bool:
        return time.monotonic() - self.started > share * self.timeout

    def _verdict(self, outcome: Outcome, detail: str) -> FunctionCheck:
        check = FunctionCheck(self.signature.name, outcome, detail)
        if self.first is None:
            return check
        _, before, after = self.first
        return replace(
            check,
            copied_before=before.copied,
            copied_after=after.copied,
            peak_before=before.peak,
            peak_after=after.peak,
        )
