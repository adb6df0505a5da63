"""Compare the two versions of one function on many inputs. Runs in the child process."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from copyelim.verify.compare import first_difference, new_leak
from copyelim.verify.inputs import Input, Sampler
from copyelim.verify.native import OUT_OF_TIME, Program, Run
from copyelim.verify.outcome import UNREACHED, FunctionCheck, Outcome
from copyelim.verify.signature import Buffer, Scalar, Signature

# What uninitialised memory holds: as floats NaN, huge, hugely negative, zero, about 1 and about -1.
_POISONS = tuple(0x0101010101010101 * byte for byte in (0xFF, 0x7B, 0xFB, 0x00, 0x3F, 0xBF))
_TIMED_CALLS = 5
_MOST_ENDLESS = 3
_HISTORY_LENGTHS = (2, 1, 5, 3, 9, 1)
_PEER_GUESSES, _GUESSES_PER_INPUT = 64, 16
_Draw = Callable[[], Input | None]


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
    peers: tuple[Signature, ...] = ()
    """The functions that share private globals with this one, itself included."""
    call_seconds: float = math.inf
    endless: int = 0
    """How many calls of BEFORE did not finish."""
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
    reached: set[str] = field(default_factory=set)
    """The changed callees that ran on an input that agreed."""
    started: float = field(default_factory=time.monotonic)

    def check(self) -> FunctionCheck:
        try:
            self._explore()
            if self.leak and not self.unmanaged:
                raise _Differs(self.leak)
        except _Differs as difference:
            return self._verdict(Outcome.DIFFERENT, str(difference))
        if not self.agreed:
            return self._verdict(Outcome.NOT_CHECKED, f"no usable input: {self.cause}")
        if missed := [name for name in self.signature.changed_callees if name not in self.reached]:
            return self._verdict(Outcome.NOT_CHECKED, f"{UNREACHED} @{missed[0]}, which differs")
        detail = f"{self.agreed} input{'s' * (self.agreed != 1)}"
        detail += f", {self.overlapped} of them overlapping" if self.overlapped else ""
        if self.signature.hides_promise and not self.distinct_args:
            detail += "; overlap not tried, since any argument may be the one that is promised to be distinct"
        detail += f"; {self.discarded} more discarded" if self.discarded else ""
        detail += "; AFTER leaks more, but freeing is left to a later pass" if self.leak else ""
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

        def draw() -> Input | None:
            knobs = sampler.random.choice([usable[0], sampler.random.choice(usable)])
            return sampler.draw(knobs, sampler.random.choice(flavours))

        overlaps = () if self.distinct_args else self._overlaps(sampler, draw)
        stages = self._sequences(sampler, draw), self._misalignments(sampler, draw), self._negatives(sampler, draw)
        for call in itertools.chain(*stages, overlaps):
            if self._late():
                break
            if call and self._agree(call):
                self.overlapped += bool(call.overlaps)

    def _start(self, sampler: Sampler) -> tuple[list[tuple[int, ...]], list[int]]:
        """Search for knobs that BEFORE accepts. Also gives the ranges of contents that are still worth trying."""
        for knobs in itertools.islice(sampler.guesses(), _GUESSES_PER_INPUT * max(self.inputs, 1)):
            for flavour in range(3):
                if self._agree(sampler.draw(knobs, flavour)):
                    return [knobs], list(range(flavour, 3))
                if self._late() or self.endless >= _MOST_ENDLESS:
                    return [], []
        return [], []

    def _sequences(self, sampler: Sampler, draw: _Draw) -> Iterator[Input | None]:
        """Calls that find the private globals as earlier calls left them: each peer once, then any of them."""
        if not self.signature.state:
            return
        peers = self.peers or (self.signature,)
        accepted = {peer.name: self._accepted(peer) for peer in peers}
        peers = tuple(peer for peer in peers if accepted[peer.name])
        if not peers:
            return
        lengths = itertools.islice(itertools.cycle(_HISTORY_LENGTHS), self.inputs // 2)
        for called in [*([peer] for peer in peers), *(sampler.random.choices(peers, k=length) for length in lengths)]:
            history = tuple((peer, sampler.random.choice(accepted[peer.name])) for peer in called)
            yield (call := draw()) and replace(call, history=history)
            if call and any(
                isinstance(kind, Buffer) and not kind.is_tensor for peer in called for kind in peer.results
            ):
                yield replace(call, history=history, writes_results=True)

    def _accepted(self, peer: Signature) -> list[Input]:
        """Some inputs on which BEFORE's `peer` runs."""
        sampler = Sampler(peer, self.seed)
        knobs = itertools.islice(itertools.cycle(sampler.guesses()), _PEER_GUESSES)
        calls = (sampler.draw(guess, number % 3) for number, guess in enumerate(knobs) if not self._late(0.75))
        fine = (call for call in calls if call and not self.before.call(peer, call, 0, self._limit()).fault)
        return list(itertools.islice(fine, 1 + self.inputs // 3))

    def _misalignments(self, sampler: Sampler, draw: _Draw) -> Iterator[Input]:
        for _ in range(max(2, self.inputs // 4)):
            if (call := draw()) and (call := sampler.misaligned(call)).skews:
                yield call

    def _negatives(self, sampler: Sampler, draw: _Draw) -> Iterator[Input | None]:
        """All integers that may be negative at once, then each alone."""
        signed = self.signature.signed
        choices = [signed, *((index,) for index in signed)] if signed else []
        for chosen in itertools.islice(itertools.cycle(choices), max(len(choices), self.inputs // 4)):
            yield (call := draw()) and sampler.negated(call, chosen)

    def _overlaps(self, sampler: Sampler, draw: _Draw) -> Iterator[Input | None]:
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
        self._called()
        before = self.before.call(self.signature, call, poisons[1], self._limit())
        if before.fault:
            return self._discard(call, before)
        self.slowest = max(self.slowest, before.seconds)
        # Reuse hides uses of freed memory, so it comes second, and only where the code could notice it.
        heaps = [call, replace(call, reuses_addresses=True)] if self.signature.reads_addresses else [call]
        befores = [before, *(self.before.call(self.signature, heap, poisons[1], self._limit()) for heap in heaps[1:])]
        for heap, old in zip(heaps, befores, strict=True):
            if old.fault:
                return self._discard(heap, old)
            limit = 2 + 20 * (self.slowest if call.history else old.seconds)
            after = self.after.call(self.signature, heap, poisons[0], limit)
            reruns = []
            if first_difference([old], after) or (self.leak is None and new_leak([old], after)):
                # Only now is it worth learning what BEFORE takes from uninitialised memory.
                reruns = [self.before.call(self.signature, heap, p, self._limit()) for p in poisons if p != poisons[1]]
                if faulty := next((run for run in reruns if run.fault), None):
                    return self._discard(heap, faulty)
            if self.first is None and not after.fault:
                self.first = call, old, after
            if reruns and (difference := first_difference([*befores, *reruns], after)):
                raise _Differs(f"with {heap.describe(self.signature)}: {difference}")
            if self.leak is None and (leak := new_leak([old, *reruns], after)):
                self.leak = f"with {heap.describe(self.signature)}: {leak}"
        self.unmanaged |= self.signature.has_tensors or (before.leaked_blocks > 0 and not self.signature.frees)
        for label, memory in before.seen.items():
            if memory.written is not None and memory.written.any() and label[0] in "@%":
                self.written.add(label[1:] if label.startswith("@") else int(label.removeprefix("%arg")))
        self.reached |= self._called()
        self.agreed += 1
        return True

    def _called(self) -> set[str]:
        """The changed callees that BEFORE ran since this was last asked."""
        return {name for name in self.signature.changed_callees if self.before.was_called(name)}

    def _limit(self) -> float:
        """The seconds that a call of BEFORE may take."""
        return min(1 + 50 * self.slowest if self.agreed else math.inf, self.timeout, self.call_seconds)

    def _discard(self, call: Input, run: Run) -> bool:
        if not self.discarded:
            within = f" in {self._limit():g} s" if run.fault == OUT_OF_TIME else ""
            self.cause = f"with {call.describe(self.signature)}, BEFORE {run.fault}{within}"
        self.discarded += 1
        self.endless += run.fault == OUT_OF_TIME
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
