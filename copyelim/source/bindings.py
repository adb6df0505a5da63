"""The only place that imports the MLIR Python bindings."""

from __future__ import annotations

import functools
import importlib
import importlib.util
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from copyelim.errors import CopyelimError

_PACKAGES = {"upstream": "mlir", "iree": "iree.compiler"}
_INSTALL = {
    "upstream": "install mlir-python-bindings from conda-forge (the PyPI package of that name is a placeholder)",
    "iree": "run `pip install iree-base-compiler`",
}


@dataclass(frozen=True)
class Bindings:
    """One installed flavour of the bindings."""

    package: str

    @functools.cached_property
    def ir(self) -> Any:
        return self._import("ir")

    @functools.cached_property
    def passmanager(self) -> Any:
        return self._import("passmanager")

    @property
    def description(self) -> str:
        """The distribution and its version, found without loading the native library."""
        from importlib import metadata

        try:
            if self.package == "iree.compiler":
                return f"iree-base-compiler {metadata.version('iree-base-compiler')}"
            return f"upstream mlir.ir {_conda_version() or metadata.version('mlir-python-bindings')}"
        except metadata.PackageNotFoundError:
            return f"{self.package}.ir from {_folder(self.package)}"

    @property
    def hides_iree(self) -> bool:
        """Whether IREE's bindings, which know more dialects, are installed but not in use."""
        return self.package != _PACKAGES["iree"] and _folder(_PACKAGES["iree"]) is not None

    def context(self, *, complete: bool = False) -> Any:
        """A new single-threaded context that allows unregistered dialects.

        Loading dialects on demand is faster, but misses those that only come with another, such as IREE's `index`.
        """
        try:
            context = self.ir.Context() if complete else self.ir.Context(load_on_create_dialects=[])
        except TypeError:  # Before LLVM 20, every dialect is loaded at once.
            context = self.ir.Context()
        context.enable_multithreading(False)
        context.allow_unregistered_dialects = True
        return context

    def accepts(self, text: str, *, complete: bool = False) -> bool:
        """Whether `text` parses and verifies."""
        try:
            self.ir.Module.parse(text, self._complete if complete else self._scratch)
        except (self.ir.MLIRError, UnicodeError):
            return False
        return True

    def has_dialect(self, name: str) -> bool:
        try:
            self._complete.get_dialect_descriptor(name)
        except ValueError:
            return False
        return True

    def has_op(self, name: str) -> bool:
        return self.has_dialect(name.partition(".")[0]) and bool(self._complete.is_registered_operation(name))

    @functools.cached_property
    def _scratch(self) -> Any:
        return self.context()

    @functools.cached_property
    def _complete(self) -> Any:
        return self.context(complete=True)

    def _import(self, module: str) -> Any:
        try:
            return importlib.import_module(f"{self.package}.{module}")
        except ImportError as error:
            raise CopyelimError(f"the MLIR bindings in {_folder(self.package)} do not load: {error}") from None


@functools.cache
def load_bindings(choice: str = "auto") -> Bindings:
    """The bindings named by `choice`; `auto` prefers upstream's."""
    if choice != "auto" and choice not in _PACKAGES:
        raise CopyelimError(f"unknown bindings {choice!r}: choose auto, upstream or iree")
    for flavour, package in _PACKAGES.items():
        if choice in ("auto", flavour) and _folder(package):
            return _bindings(package)
    wanted = "iree" if choice == "auto" else choice
    raise CopyelimError(f"the {wanted} MLIR bindings are not installed: {_INSTALL[wanted]}")


_bindings = functools.cache(Bindings)


def _folder(package: str) -> Path | None:
    """Where the package is. Any folder called `mlir` imports as a namespace package, so look inside."""
    top, *rest = package.split(".")
    spec = importlib.util.find_spec(top)
    folders = (Path(place, *rest) for place in (spec and spec.submodule_search_locations) or ())
    return next((folder for folder in folders if (folder / "_mlir_libs").is_dir()), None)


def _conda_version() -> str | None:
    """conda-forge's package has no Python metadata, only a record in its environment."""
    folder = _folder("mlir")
    for parent in folder.parents if folder else ():
        for record in parent.glob("conda-meta/mlir-python-bindings-*.json"):
            return record.name.split("-")[-2]
    return None
