"""Compile versions of one program and run them in turn, on the machinery of `copyelim verify`."""

from __future__ import annotations

import ctypes
import itertools
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks import peers
from copyelim import CopyelimError
from copyelim.source.bindings import load_bindings
from copyelim.verify.build import Builder, Library
from copyelim.verify.inputs import Array, Input, contents
from copyelim.verify.native import Program, Runtime
from copyelim.verify.outcome import Outcome
from copyelim.verify.signature import Buffer, Signature, signature_of
from copyelim.verify.symbols import split
from copyelim.verify.toolchain import CannotRun
from copyelim.verify.trial import Trial

_CALL_SECONDS = 60
_LEAST_CALLS = 3
# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Figures:
    """One version's costs for one call."""

    seconds: float
    peak: int
    copied: int | None


def run(versions: Mapping[str, str], checked: Collection[str], seconds: float) -> dict[str, Figures]:
    """Time the first entry point of each version, for about `seconds` in all.

    Those in `checked` must give the results of the first version, and have their copied bytes counted.
    """
    with tempfile.TemporaryDirectory(prefix="copyelim-") as directory:
        builder = Builder(peers.toolchain(), Path(directory), peers.TOOL_SECONDS, "", check_ops=False)
        builder.write_runtime()
        modules = {text: split(builder.generic(text)) for text in set(versions.values())}
        original = modules[next(iter(versions.values()))]
        if not original.entry_points():
            raise CannotRun("it has no function to call")
        ir = load_bindings("auto").ir
        with ir.Context():
            signature = signature_of(original, original.entry_points()[0], ir)
        # Checks of each op are slow to compile, and serve only to find dynamic sizes that the function accepts.
        dynamic = any(isinstance(kind, Buffer) and None in kind.shape for kind in signature.arguments)
        builder = replace(builder, check_ops=dynamic)
        variables = [found.name for found in signature.globals]

        def build(text: str, fast: bool) -> Library:
            return builder.build(modules[text], [signature.name], variables, fast=fast)

        wanted = {(text, True) for text in modules} | {(versions[name], False) for name in checked}
        with ThreadPoolExecutor(2) as pool:
            libraries = dict(zip(wanted, pool.map(lambda job: build(*job), wanted), strict=True))
        fast = {name: libraries[text, True] for name, text in versions.items()}
        slow = {name: libraries[versions[name], False] for name in checked}
        # The runtime takes over signals, and the allocator is tuned for good, so this needs its own process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
            return child.submit(_run, builder.runtime, signature, fast, slow, seconds).result()


class _TimedRuntime(Runtime):
    """Keeps the CPU time of the last call."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.seconds, call = 0.0, self.c.ce_call

        def timed(*arguments: object) -> object:
            started = time.thread_time()
            fault = call(*arguments)
            self.seconds = time.thread_time() - started
            return fault

        vars(self.c)["ce_call"] = timed


def _run(
    runtime_path: Path, signature: Signature, fast: Mapping[str, Library], slow: Mapping[str, Library], seconds: float
) -> dict[str, Figures]:
    # Keep freed memory, as a caching allocator does. Page faults would otherwise pass for the cost of a copy.
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    runtime = _TimedRuntime(runtime_path)
    call, copied = _check(runtime, signature, slow)
    programs = [(name, Program(runtime, library, checked=False)) for name, library in fast.items()]
    times: dict[str, list[float]] = {name: [] for name in fast}
    peaks = {}
    with _inputs_drawn_once(lambda: programs[0][1].call(signature, call, 0, _CALL_SECONDS)):
        order, deadline = random.Random(0), time.process_time() + seconds
        while min(map(len, times.values())) < _LEAST_CALLS or time.process_time() < deadline:
            order.shuffle(programs)
            for name, program in programs:
                result = program.call(signature, call, 0, _CALL_SECONDS)
                if result.fault:
                    raise CopyelimError(f"the version '{name}' {result.fault}")
                times[name].append(runtime.seconds)
                peaks[name] = result.peak
    return {name: Figures(min(times[name]), peaks[name], copied.get(name)) for name in fast}


def _inputs_drawn_once(first_call: Callable[[], object]) -> AbstractContextManager[object]:
    """Have later calls replay the contents of this one. Drawing them takes far longer than a kernel runs."""
    drawn = []

    def record(*arguments: Any) -> Array:
        drawn.append(contents(*arguments))
        return drawn[-1]

    with mock.patch("copyelim.verify.native.contents", record):
        first_call()
    replay = itertools.cycle(drawn)
    return mock.patch("copyelim.verify.native.contents", lambda *_: next(replay))


def _check(runtime: Runtime, signature: Signature, libraries: Mapping[str, Library]) -> tuple[Input, dict[str, int]]:
    """An input on which all versions agree, and the bytes that each copies."""
    (first, original), *others = ((name, Program(runtime, library)) for name, library in libraries.items())
    copied = {}
    for name, program in others:
        trial = Trial(signature, original, program, seed=0, distinct_args=True, timeout=_CALL_SECONDS, inputs=0)
        check = trial.check()
        if check.outcome is Outcome.DIFFERENT:
            raise CopyelimError(f"the version '{name}' gives other results: {check.detail}")
        if trial.first is None:
            raise CannotRun(check.detail)
        call, before, after = trial.first
        copied[first], copied[name] = before.copied, after.copied
    return call, copied
