"""What each op does to memory, one module for each dialect. Supporting a new op touches only this package."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from copyelim.ir.nodes import Op
from copyelim.ops import (
    affine,
    amdgpu,
    arith,
    bufferization,
    cf,
    dma,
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
from copyelim.ops.registry import DIALECTS, FALLBACKS, MODELS, SIGNATURES, Model
from copyelim.ops.signatures import MASK, UNMODELLED
from copyelim.ops.unknown import as_stated, unknown

if TYPE_CHECKING:
    from copyelim.alias.builder import Builder

__all__ = [
    "ModelTable",
    "affine",
    "amdgpu",
    "arith",
    "bufferization",
    "cf",
    "dma",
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

_COPIES = ("memref.copy", "bufferization.clone", "linalg.copy", "linalg.generic", "linalg.map")


class ModelTable(dict[str, Model]):
    """The model for any op's kind: ours, else one of `extra`, else a conservative one."""

    def __init__(self, extra: Mapping[str, Model]) -> None:
        super().__init__({**extra, **MODELS, UNMODELLED: self._unmodelled})
        self.extra = extra

    def __missing__(self, name: str) -> Model:
        written = name.removeprefix(MASK)
        dialect = written.partition(".")[0]
        if written != name and (written in MODELS or dialect in SIGNATURES):
            model = FALLBACKS.get(dialect, unknown)
        else:
            model = DIALECTS.get(dialect, as_stated)
        self[name] = self.extra.get(written, model)
        return self[name]

    def _unmodelled(self, op: Op, builder: Builder) -> None:
        name = op.name.removeprefix(MASK)
        dialect = name.partition(".")[0]
        is_copy = name in _COPIES and builder.would_be_copy(op, self[name])
        (self.extra.get(name) or FALLBACKS.get(dialect, unknown))(op, builder)
        if is_copy:
            builder.unclear_copy(op)
