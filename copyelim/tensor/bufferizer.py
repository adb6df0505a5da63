"""Run passes on drafts in a child process, because MLIR's passes crash on some valid IR."""

from __future__ import annotations

import faulthandler
import os
import signal
import warnings
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from copyelim.source.bindings import Bindings
from copyelim.source.load import generic_text
from copyelim.tensor.draft import Draft
from copyelim.tensor.pipelines import Pipeline, Rejected, rejection, require_bufferizable, run


class Bufferizer:
    """The child starts on demand, and again after a crash. Where there is no `fork`, the passes run in this process."""

    def __init__(self, bindings: Bindings, context: Any) -> None:
        self._bindings = bindings
        self._context = context
        self._child: tuple[int, Connection] | None = None

    def bufferize(self, draft: Draft, pipeline: Pipeline) -> str:
        """The result in generic form, with locations. Raises `Rejected`."""
        require_bufferizable(draft.ops, self._bindings, draft.location_of)
        request = draft.text, pipeline.text(draft.is_dispatch)
        answer = self._ask(request) if hasattr(os, "fork") else self._answer(*request)
        if isinstance(answer, str):
            return answer
        raise Rejected(*answer)

    def close(self) -> None:
        if self._child:
            (process, connection), self._child = self._child, None
            connection.close()
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)

    def _ask(self, request: tuple[str, str]) -> str | tuple[str, str]:
        self._child = self._child or self._start()
        try:
            self._child[1].send(request)
            answer: str | tuple[str, str] = self._child[1].recv()
        except (EOFError, ConnectionError):
            self.close()
            return f"the passes of {self._bindings.description} crash on this function", ""
        return answer

    def _start(self) -> tuple[int, Connection]:
        ours, theirs = Pipe()
        with warnings.catch_warnings():  # About other threads' locks, none of which the child takes.
            warnings.simplefilter("ignore", DeprecationWarning)
            process = os.fork()
        if not process:
            ours.close()
            self._serve(theirs)
        theirs.close()
        return process, ours

    def _serve(self, connection: Connection) -> NoReturn:
        try:
            faulthandler.disable()
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            while True:
                connection.send(self._answer(*connection.recv()))
        finally:
            os._exit(0)

    def _answer(self, text: str, passes: str) -> str | tuple[str, str]:
        ir = self._bindings.ir
        try:
            module = ir.Module.parse(text, self._context)
            run(passes, module.operation, self._bindings)
        except (ir.MLIRError, Rejected) as error:
            rejected = error if isinstance(error, Rejected) else rejection(error)
            return rejected.message, rejected.location
        return generic_text(module)
