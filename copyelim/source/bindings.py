"""The only place that imports the MLIR Python bindings."""

from __future__ import annotations

import functools
import importlib
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Bindings:
    """One installed flavour of the bindings."""

    package: str

    @functools.cached_property
    def ir(self) -> Any:
        return importlib.import_module(f"{self.package}.ir")

    @functools.cached_property
    def passmanager(self) -> Any:
        return importlib.import_module(f"{self.package}.passmanager")


@functools.cache
def load_bindings(choice: str = "auto") -> Bindings:
    return Bindings("iree.compiler")
