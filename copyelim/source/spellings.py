"""The table of spellings: what some version of MLIR prints, and how to say it to bindings of another version.

An entry is used when the text holds one of its ops and the installed bindings reject its sample, so no version number
is ever compared. The samples are also the tests.
"""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from copyelim.source import respell, respell_linalg, scan
from copyelim.source.bindings import Bindings
from copyelim.source.draft import Draft, Edit
from copyelim.source.respell import Respell, out_of_dictionary, rename, rename_dialect

_NAME_PART = re.compile(r"\.([a-z_]\w*)")
_ARGUMENTS = (
    "%m: memref<4xf32>, %t: tensor<4xf32>, %v: vector<4xf32>, %k: vector<4xi1>, %n: vector<4xindex>, %f: f32, %i: index"
)


@dataclass(frozen=True, eq=False)
class Spelling:
    """One way of writing some ops that not all versions read."""

    title: str
    ops: tuple[str, ...]
    respell: Respell
    sample: str
    """Ops in this spelling. They may use the values in `_ARGUMENTS`."""
    top_level: bool = False

    @property
    def module(self) -> str:
        return self.sample if self.top_level else f"func.func @sample({_ARGUMENTS}) {{\n{self.sample}\nreturn\n}}"


def _in(dialect: str, names: str) -> tuple[str, ...]:
    return tuple(f"{dialect}.{name}" for name in names.split())


_DISPATCH = "dispatch.tensor.load dispatch.tensor.store dispatch.workload.ordinal"
_DISPATCH += " dispatch.workgroup_count_from_slice dispatch.workgroup_count_from_dag_root"

SPELLINGS = (
    Spelling(
        "alignment of an allocation in the dictionary",
        _in("memref", "alloc alloca realloc"),
        out_of_dictionary({"alignment": "alignment = {}"}),
        "%0 = memref.alloc() {alignment = 64 : i64} : memref<4xf32>",
    ),
    Spelling(
        "alignment of a global in the dictionary",
        ("memref.global",),
        out_of_dictionary({"alignment": "alignment = {}"}, respell.global_end),
        "memref.global constant @g : memref<4xf32> = dense<1.0> {alignment = 64 : i64}",
        top_level=True,
    ),
    Spelling(
        "hints of a scalar access in the dictionary",
        _in("memref", "load store"),
        out_of_dictionary({"alignment": "alignment({})", "nontemporal": "nontemporal({})"}),
        "%0 = memref.load %m[%i] {nontemporal = true} : memref<4xf32>",
    ),
    Spelling(
        "hints of a vector access in the dictionary",
        _in("vector", "load store"),
        out_of_dictionary({"alignment": "alignment = {}", "nontemporal": "nontemporal = {}"}),
        "%0 = vector.load %m[%i] {nontemporal = true} : memref<4xf32>, vector<4xf32>",
    ),
    Spelling(
        "to_tensor and to_memref without the tensor type",
        _in("bufferization", "to_tensor to_memref"),
        respell.add_tensor_type,
        "%0 = bufferization.to_tensor %m restrict : memref<4xf32>",
    ),
    Spelling(
        "to_memref",
        ("bufferization.to_memref",),
        rename("bufferization.to_buffer"),
        '%0 = "bufferization.to_memref"(%t) : (tensor<4xf32>) -> memref<4xf32>',
    ),
    Spelling(
        "assume_alignment without a result",
        ("memref.assume_alignment",),
        respell.add_alignment_result,
        '"memref.assume_alignment"(%m) <{alignment = 64 : i32}> : (memref<4xf32>) -> ()',
    ),
    Spelling(
        "named elementwise ops",
        respell_linalg.NAMED_ELEMENTWISE,
        respell_linalg.elementwise_as_generic,
        "linalg.add ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)",
    ),
    Spelling(
        "elemwise_unary and elemwise_binary",
        _in("linalg", "elemwise_unary elemwise_binary"),
        respell_linalg.elementwise_as_generic,
        "linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} ins(%m, %f : memref<4xf32>, f32) outs(%m : memref<4xf32>)",
    ),
    Spelling(
        "linalg.map without an argument for the output",
        ("linalg.map",),
        respell_linalg.add_map_argument,
        "linalg.map outs(%m : memref<4xf32>) () { linalg.yield %f : f32 }",
    ),
    Spelling(
        "tensor.pack and tensor.unpack",
        _in("tensor", "pack unpack"),
        rename_dialect("linalg"),
        "%0 = tensor.empty() : tensor<2x2xf32>\n"
        "%1 = tensor.pack %t inner_dims_pos = [0] inner_tiles = [2] into %0 : tensor<4xf32> -> tensor<2x2xf32>",
    ),
    Spelling(
        "dispatch ops in the flow dialect",
        (*_in("flow", _DISPATCH), "!flow.dispatch.tensor"),
        rename_dialect("iree_tensor_ext"),
        "%0 = flow.dispatch.workload.ordinal %i, 0 : index",
    ),
    Spelling(
        "the workgroup count of an export as a bare region",
        ("hal.executable.export",),
        respell.export_count_region,
        'hal.executable @e { hal.executable.variant @v target(<"a", "b">) {\n'
        "hal.executable.export @f layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) {\n"
        "^bb0(%device: !hal.device, %n: index):\nhal.return %n, %n, %n : index, index, index\n} } }",
        top_level=True,
    ),
)


def respellings(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """The edits that put `draft` in the spelling of `bindings`."""
    parts = set(_NAME_PART.findall(draft.code))
    for spelling in SPELLINGS:
        for name in spelling.ops:
            if parts.issuperset(name.split(".")[1:]) and is_needed(spelling, bindings):
                with contextlib.suppress(scan.Malformed):
                    for site in scan.sites(draft, name):
                        yield from spelling.respell(site)


@functools.cache
def is_needed(spelling: Spelling, bindings: Bindings) -> bool:
    return not bindings.accepts(spelling.module)
