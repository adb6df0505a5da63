"""What each op does to memory, one module for each dialect. Supporting a new op touches only this package."""

from __future__ import annotations

from collections.abc import Mapping

from copyelim.ops import (
    affine,
    arith,
    bufferization,
    cf,
    func,
    gpu,
    gpu_runtime,
    iree,
    linalg,
    memref,
    scf,
    vector,
    views,
)
from copyelim.ops.registry import DIALECTS, MODELS, Model
from copyelim.ops.unknown import as_stated

__all__ = [
    "ModelTable",
    "affine",
    "arith",
    "bufferization",
    "cf",
    "func",
    "gpu",
    "gpu_runtime",
    "iree",
    "linalg",
    "memref",
    "scf",
    "vector",
    "views",
]

_UNCHANGED_BY_MASKS = {"memref.assume_alignment", "memref.distinct_objects", "amdgpu.fat_raw_buffer_cast"} & set(MODELS)


class ModelTable(dict[str, Model]):
    """The model for any op's name: ours, else one of `extra`, else a conservative one."""

    def __init__(self, extra: Mapping[str, Model]) -> None:
        super().__init__({**extra, **MODELS})
        self.extra = extra

    def __missing__(self, name: str) -> Model:
        written = name.removeprefix("masked__")  # The reader hides ops that the bindings would reject.
        dialect = written.partition(".")[0]
        model = self.extra.get(written) or DIALECTS.get(
            dialect if dialect != "linalg" or written == name else "", as_stated
        )
        self[name] = MODELS[written] if written in _UNCHANGED_BY_MASKS else model
        return self[name]
