"""Bytecode to text and back, by the version of MLIR that wrote it: the encoding of ops differs between versions."""

from __future__ import annotations

import io
import re
import shutil
import sys
from dataclasses import dataclass

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source import opt_tool
from copyelim.source.bindings import Bindings, load_bindings

_PRODUCER = re.compile(rb"ML\xefR.MLIR(\d+)\.", re.S)
_WAY_OUT = "pass --opt-tool with the path of the *-opt program of the compiler that wrote it"


@dataclass(frozen=True)
class Converter:
    """A `*-opt` program, or else the bindings."""

    name: str
    tool: str | None
    bindings: str

    def to_text(self, data: bytes) -> bytes:
        try:
            return opt_tool.convert(self.tool, data) if self.tool else self._in_child(data)
        except opt_tool.Rejected as error:
            raise CopyelimError(
                f"{self.name}: the bytecode does not load: {error}\n  = unless the file is damaged, {_WAY_OUT}"
            ) from None

    def to_bytecode(self, text: bytes) -> bytes:
        return opt_tool.convert(self.tool, text, "--emit-bytecode") if self.tool else self._in_child(text)

    def _in_child(self, data: bytes) -> bytes:
        """Damaged bytecode can crash MLIR's reader, so it runs in another process."""
        script = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _child; _child({self.bindings!r})"
        return opt_tool.run([sys.executable, "-c", script], data, load_bindings(self.bindings).description)


def converter_for(data: bytes, name: str, options: Options) -> Converter:
    """The user's tool; the bindings if they are of the same LLVM release; or else that release's `mlir-opt-N`."""
    producer = _PRODUCER.match(data)
    tool = options.opt_tool
    if producer and not tool:
        bindings = load_bindings(options.bindings)
        ours = _PRODUCER.match(_write(bindings, b""))
        release = producer[1].decode()
        if ours and ours[1] != producer[1] and not (tool := shutil.which(f"mlir-opt-{release}")):
            raise CopyelimError(
                f"{name}: this is bytecode of LLVM {release}, and {bindings.description} has LLVM {ours[1].decode()}"
                f"\n  = {_WAY_OUT}"
            )
    return Converter(name, tool, options.bindings)


def _write(bindings: Bindings, text: bytes) -> bytes:
    output = io.BytesIO()
    bindings.ir.Module.parse(text, bindings.context(complete=True)).operation.write_bytecode(output)
    return output.getvalue()


def _child(choice: str) -> None:
    """Turn standard input from bytecode into text, or from text into bytecode."""
    bindings, data = load_bindings(choice), sys.stdin.buffer.read()
    try:
        if data.startswith(b"ML\xefR"):
            module = bindings.ir.Module.parse(data, bindings.context(complete=True))
            module.operation.print(file=sys.stdout.buffer, binary=True, enable_debug_info=True)
        else:
            sys.stdout.buffer.write(_write(bindings, data))
    except bindings.ir.MLIRError as error:
        sys.exit(f"error: {next((found.message for found in error.error_diagnostics), error)}")
