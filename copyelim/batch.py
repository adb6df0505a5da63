"""Many files, worked in parallel. A file that fails gives its error in place of a result."""

from __future__ import annotations

import functools
import gc
import importlib
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from copyelim.api import analyze, rewrite
from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.report.model import Report, Rewrite

_LARGE_FILE = 1 << 20

T = TypeVar("T")
Paths = Iterable[str | os.PathLike[str]]


def analyze_files(
    paths: Paths, options: Options | None = None, *, jobs: int | None = None
) -> Iterator[tuple[str, Report | CopyelimError]]:
    """Each path with its report, as they finish. `jobs` is the number of processes, by default one for each core."""
    return _each(analyze, paths, options or Options(), jobs)


def rewrite_files(
    paths: Paths, options: Options | None = None, *, jobs: int | None = None
) -> Iterator[tuple[str, Rewrite | CopyelimError]]:
    """Each path with its rewrite, as they finish. No file is written."""
    return _each(rewrite, paths, options or Options(), jobs)


def internal_error(error: Exception) -> str:
    """The message for a fault of our own. With COPYELIM_DEBUG set, it is raised instead."""
    if os.environ.get("COPYELIM_DEBUG"):
        raise error
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"internal error: {type(error).__name__}: {error}\nThis is a bug; COPYELIM_DEBUG=1 shows the traceback."


def _each(
    function: Callable[..., T], paths: Paths, options: Options, jobs: int | None
) -> Iterator[tuple[str, T | CopyelimError]]:
    names = list(dict.fromkeys(os.fspath(path) for path in paths))
    job = functools.partial(_attempt, function, options)
    workers = min(jobs or _cores(), len(names))
    if workers <= 1:
        yield from ((name, job(name)) for name in names)
        return
    _preload(options)
    # The largest go first, so that no core is left with one at the end.
    left = yield from _in_pool(job, sorted(names, key=_size, reverse=True), workers)
    # A crash in native code takes the whole pool along. One worker shows which file is to blame.
    while left and (left := (yield from _in_pool(job, left, 1))):
        culprit = left.pop(0)
        yield culprit, CopyelimError(f"{culprit}: the process working on this file crashed or ran out of memory")


def _attempt(function: Callable[..., T], options: Options, name: str) -> T | CopyelimError:
    if _size(name) > _LARGE_FILE:
        # The last file's constants are few objects but much memory, so they do not set off a collection.
        gc.collect()
    try:
        return function(Path(name), options, name=name)
    except CopyelimError as error:
        return error
    except Exception as error:
        return CopyelimError(f"{name}: {internal_error(error)}")


def _in_pool(job: Callable[[str], T], names: Sequence[str], workers: int) -> Generator[tuple[str, T], None, list[str]]:
    """Yield the results, and return the names that were lost when a worker died."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker)
    finished = set()
    try:
        futures = {pool.submit(job, name): name for name in names}
        for future in as_completed(futures):
            if not isinstance(future.exception(), BrokenExecutor):
                name = futures.pop(future)
                finished.add(name)
                yield name, future.result()
    except BrokenExecutor:
        pass
    finally:
        pool.shutdown(cancel_futures=True)
    return [name for name in names if name not in finished]


def _start_worker() -> None:
    # Ctrl-C ends a worker at once and without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Collections need not visit, and so copy, what the fork shares.
    gc.freeze()


def _preload(options: Options) -> None:
    """Import once what every forked worker needs."""
    from copyelim.source.bindings import load_bindings

    importlib.import_module("copyelim.engine")
    importlib.import_module("copyelim.source.document")
    _ = load_bindings(options.bindings).ir


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size(name: str) -> int:
    return os.path.getsize(name) if os.path.isfile(name) else 0
