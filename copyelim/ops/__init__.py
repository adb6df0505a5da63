"""What each op does to memory, one module for each dialect. Supporting a new op touches only this package."""

from __future__ import annotations

from collections.abc import Mapping

from copyelim.ops import affine, arith, bufferization, cf, func, gpu, iree, linalg, memref, scf, vector, views
from copyelim.ops.registry import DIALECTS, MODELS, Model
from copyelim.ops.unknown import unknown

__all__ = [
    "ModelTable",
    "affine",
    "arith",
    "bufferization",
    "cf",
    "func",
    "gpu",
    "iree",
    "linalg",
    "memref",
    "scf",
    "vector",
    "views",
]


class ModelTable(dict[str, Model]):
    """The model for any op's name: ours, else one of `extra`, else a conservative one."""

    def __init__(self, extra: Mapping[str, Model]) -> None:
        super().__init__({**extra, **MODELS})
        self.extra = extra

    def __missing__(self, name: str) -> Model:
        written = name.removeprefix("masked__")  # The reader hides ops that the bindings would reject.
        model = self[name] = (
            self.extra[written] if written in self.extra else DIALECTS.get(name.partition(".")[0], unknown)
        )
        return model
