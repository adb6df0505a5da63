"""Compile some functions of a module to a shared library."""

from __future__ import annotations

import functools
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from copyelim.verify import instrument
from copyelim.verify.signature import has_tensors, is_mutable_global
from copyelim.verify.symbols import Module
from copyelim.verify.toolchain import CannotRun, Toolchain, run_tool

_COMMON = ("--allow-unregistered-dialect", "--mlir-disable-threading")
_GENERIC = ("--mlir-print-op-generic", "--mlir-print-local-scope")
_LOWER_OWNERSHIP = ("--expand-realloc", "--bufferization-lower-deallocations", "--convert-bufferization-to-memref")
# Nothing here canonicalizes: that would delete the very allocations and frees that are under test.
_LOWER = (
    "--convert-linalg-to-loops",
    "--lower-affine",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf=full-unroll",
    "--memref-expand",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-complex-to-standard",
    "--arith-expand",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
_RESOURCES = re.compile(r"^[^/\n]*?(\{-#.*?#-\})", re.MULTILINE | re.DOTALL)
_NOT_LOWERED = re.compile(r'^ *(?:%.*? = )?"?(?!llvm\.|builtin\.)([a-z_]\w*\.[\w.]+)', re.MULTILINE)


@dataclass(frozen=True)
class Library:
    """One compiled version. Entry points and globals are exported by their position in these tuples."""

    path: Path
    functions: tuple[str, ...]
    globals: tuple[str, ...]
    assertions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Builder:
    """Compiles with one toolchain into one directory."""

    tools: Toolchain
    directory: Path
    timeout: float
    bufferize_options: str
    check_ops: bool
    """Test at run time what each op requires: equal shapes, views within their source, true casts."""
    prelude: tuple[str, ...] = ()
    """Passes to run first."""

    def generic(self, text: str, *passes: str) -> str:
        """`text` after these passes, in generic form."""
        printed = self._run(self.tools.mlir_opt, *_COMMON, *passes, *_GENERIC, text=text)
        # Local scope leaves out the resources.
        return printed + "".join(_RESOURCES.findall(text))

    @property
    def runtime(self) -> Path:
        return self.directory / "runtime.so"

    def write_runtime(self) -> None:
        self.runtime.write_bytes(_compile_runtime(self.tools.cc))

    def build(self, module: Module, functions: Sequence[str], variables: Sequence[str], *, fast: bool) -> Library:
        """Compile with every check or, if `fast`, with none and at -O3."""
        variables = [name for name in variables if name in module.symbols and is_mutable_global(module.symbols[name])]
        text = module.extract([*functions, *variables])
        passes = [*self.prelude, *to_memrefs(self.bufferize_options if has_tensors(text) else None)]
        assertions: tuple[str, ...] = ()
        if not fast:
            if self.check_ops:
                terse = "=verbose-level=0" if self.tools.version >= 22 else ""
                passes += ["--lower-affine", f"--generate-runtime-verification{terse}"]
            text, assertions = instrument.hook_ops(self._lowered(text, *passes, *_GENERIC))
            text, passes = text + module.resources, []
        lowered = self._lowered(text, *passes, *_LOWER)
        if left := _NOT_LOWERED.search(lowered.partition("\n{-#")[0]):
            raise CannotRun(f"{left[1]} cannot be lowered to native code")
        llvm = instrument.hook_allocator(self._run(self.tools.mlir_translate, "--mlir-to-llvmir", text=lowered))
        if fast:
            llvm = instrument.export(llvm, functions, variables)
            llvm = self._run(self.tools.opt, "-S", "-O3", f"-mtriple={self._triple()}", "-mcpu=native", text=llvm)
        else:
            # Folding the descriptors away halves llc's work; masked accesses become ones that can be checked.
            llvm = self._run(self.tools.opt, "-S", "-passes=scalarize-masked-mem-intrin,instsimplify,dce", text=llvm)
            llvm = instrument.export(instrument.hook_entries(instrument.hook_accesses(llvm)), functions, variables)
        path = self._link(llvm, ("-O3", "-mcpu=native") if fast else ("-O0",))
        return Library(path, tuple(functions), tuple(variables), assertions)

    def _lowered(self, text: str, *passes: str) -> str:
        try:
            return self._run(self.tools.mlir_opt, *_COMMON, *passes, text=text)
        except CannotRun as error:
            # The position is in a text that the user has never seen.
            raise CannotRun(re.sub(r"line \d+:\d+: ", "", str(error))) from None

    def _link(self, llvm: str, flags: Sequence[str]) -> Path:
        # The loader knows a library by its path, so each gets its own.
        directory = Path(tempfile.mkdtemp(dir=self.directory))
        code, library = str(directory / "code.o"), directory / "code.so"
        self._run(self.tools.llc, *flags, "-filetype=obj", "-relocation-model=pic", "-o", code, text=llvm)
        linking = ("-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs", "-o", str(library), code, str(self.runtime), "-lm")
        try:
            self._run(self.tools.cc, *linking)
        except CannotRun as error:
            missing = re.search(r"undefined reference to .(.*)'", str(error))
            raise (CannotRun(f"@{missing[1]} is declared but not defined") if missing else error) from None
        return library

    def _triple(self) -> str:
        return self._run(self.tools.cc, "-dumpmachine").strip()

    def _run(self, *command: str, text: str = "") -> str:
        return run_tool(list(command), text, self.timeout)


def to_memrefs(bufferize_options: str | None) -> list[str]:
    """The passes that leave only plain allocations, copies and frees. With options, they bufferize tensors first."""
    if bufferize_options is None:
        return [*_LOWER_OWNERSHIP]
    needed = ["bufferize-function-boundaries", "allow-return-allocs-from-loops"]
    options = [option for option in bufferize_options.split() if option.partition("=")[0] not in needed] + needed
    return ["--convert-elementwise-to-linalg", f"--one-shot-bufferize={' '.join(options)}", *_LOWER_OWNERSHIP]


@functools.cache
def _compile_runtime(compiler: str) -> bytes:
    source = resources.files(__package__).joinpath("runtime.c").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix="copyelim-") as directory:
        library = Path(directory, "runtime.so")
        command = [compiler, "-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", str(library), "-x", "c", "-"]
        run_tool(command, source, 120)
        return library.read_bytes()
