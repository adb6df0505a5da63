"""The table of spellings: what some version of MLIR prints, and how to say it to bindings of another version.

Each entry's sample tells whether the bindings need the entry, and is also its test.
"""

from __future__ import annotations

from dataclasses import dataclass

from copyelim.source import opaque, respell, respell_async, respell_iree, respell_linalg
from copyelim.source.respell import Respell, into_dictionary, into_properties, out_of_dictionary, rename, rename_dialect

_ARGUMENTS = (
    "%m: memref<4xf32>, %M: memref<4x4xf32>, %t: tensor<4xf32>, %T: tensor<4x4xf32>, %v: vector<4xf32>, "
    "%f: f32, %i: index, %j: i32"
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
    crashes: bool = False
    """Some bindings crash on the sample, so it is not tried and the entry is always used."""

    @property
    def module(self) -> str:
        return self.sample if self.top_level else f"func.func @sample({_ARGUMENTS}) {{\n{self.sample}\nreturn\n}}"


def _in(dialect: str, names: str) -> tuple[str, ...]:
    return tuple(f"{dialect}.{name}" for name in names.split())


_DISPATCH = "dispatch.tensor.load dispatch.tensor.store dispatch.workload.ordinal"
_DISPATCH += " dispatch.workgroup_count_from_slice"
_MASKED = "maskedload maskedstore gather scatter expandload compressstore"
_T = "tensor<4x4xf32>"

_OLDER = (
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
        _in("vector", f"load store {_MASKED}"),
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
        "linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} "
        "ins(%m, %f : memref<4xf32>, f32) outs(%m : memref<4xf32>)",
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
        "linalg.elementwise with `kind=`",
        ("linalg.elementwise",),
        respell_linalg.elementwise_as_generic,
        "linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
    ),
    Spelling(
        "a fill that converts its value",
        ("linalg.fill",),
        respell_linalg.converting_fill_as_generic,
        "linalg.fill ins(%j : i32) outs(%m : memref<4xf32>)",
    ),
    Spelling(
        "named transposed matmuls",
        _in("linalg", "matmul_transpose_a matmul_transpose_b batch_matmul_transpose_a batch_matmul_transpose_b"),
        respell_linalg.matmul_with_maps,
        f"%0 = linalg.matmul_transpose_b ins(%T, %T : {_T}, {_T}) outs(%T : {_T}) -> {_T}",
    ),
    Spelling(
        "a matmul in generic form without maps",
        ("linalg.matmul",),
        respell_linalg.matmul_with_maps,
        '"linalg.matmul"(%M, %M, %M) <{operandSegmentSizes = array<i32: 2, 1>}> ({\n'
        "^bb0(%a: f32, %b: f32, %c: f32):\n%0 = arith.mulf %a, %b : f32\n%1 = arith.addf %c, %0 : f32\n"
        "linalg.yield %1 : f32\n}) : (memref<4x4xf32>, memref<4x4xf32>, memref<4x4xf32>) -> ()",
        crashes=True,
    ),
    Spelling(
        "the maps of a matmul after its operands",
        ("linalg.matmul",),
        respell_linalg.maps_before_operands,
        f"%0 = linalg.matmul ins(%T, %T : {_T}, {_T}) outs(%T : {_T}) -> {_T} indexing_maps = "
        "[affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]",
    ),
    Spelling(
        "the memory space of alloc_tensor in the dictionary",
        ("bufferization.alloc_tensor",),
        into_properties("memory_space"),
        "%0 = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>",
    ),
    Spelling(
        "the positions of a strided slice in the dictionary",
        _in("vector", "extract_strided_slice insert_strided_slice"),
        out_of_dictionary({"offsets": "offsets = {},", "sizes": "sizes = {},", "strides": "strides = {}"}),
        "%0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} "
        ": vector<4xf32> to vector<2xf32>",
    ),
    Spelling(
        "the settings of a scan in the dictionary",
        ("vector.scan",),
        out_of_dictionary({"reduction_dim": "reduction_dim = {},", "inclusive": "inclusive = {}"}),
        "%0 = vector.broadcast %f : f32 to vector<f32>\n"
        "%1:2 = vector.scan <add>, %v, %0 {inclusive = true, reduction_dim = 0 : i64} : vector<4xf32>, vector<f32>",
    ),
    Spelling("vector.splat", ("vector.splat",), respell.splat_as_broadcast, "%0 = vector.splat %f : vector<4xf32>"),
    Spelling(
        "vector.extractelement and vector.insertelement",
        _in("vector", "extractelement insertelement"),
        respell.element_as_position,
        "%0 = vector.extractelement %v[%i : index] : vector<4xf32>\n"
        "%1 = vector.insertelement %f, %v[%j : i32] : vector<4xf32>",
    ),
    Spelling(
        "flat matrix ops",
        _in("vector", "flat_transpose matrix_multiply"),
        opaque.hide,
        "%0 = vector.flat_transpose %v {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> -> vector<4xf32>",
    ),
    Spelling(
        "lists of integers as properties",
        _in("vector", "shuffle multi_reduction constant_mask"),
        respell.lists_as_arrays,
        '%0 = "vector.constant_mask"() <{mask_dim_sizes = [2]}> : () -> vector<4xi1>',
    ),
    Spelling(
        "delinearize_index without a static basis",
        ("affine.delinearize_index",),
        respell.add_static_basis,
        '%0:2 = "affine.delinearize_index"(%i, %i, %i) : (index, index, index) -> (index, index)',
    ),
    Spelling(
        "gpu.printf without a comma",
        ("gpu.printf",),
        respell.substitute(r'(\s*"(?:[^"\\]|\\.)*")(?=\s*%[^=:]*:(?!\d))', r"\1,"),
        'gpu.printf "%f" %f : f32',
    ),
    Spelling(
        "gpu.launch without a segment for its stream",
        ("gpu.launch",),
        respell.substitute(r"(\([^()]*\) <\{[^{}]*?operandSegmentSizes = array<i32: \d+(?:, \d+){10})>", r"\1, 0>"),
        '"gpu.launch"(%i, %i, %i, %i, %i, %i) '
        "<{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({\n"
        f"^bb0({', '.join(f'%id{index}: index' for index in range(12))}):\n"
        "gpu.terminator\n}) : (index, index, index, index, index, index) -> ()",
    ),
    Spelling(
        "leadDimension in the dictionary",
        _in("gpu", "subgroup_mma_load_matrix subgroup_mma_store_matrix"),
        out_of_dictionary({"leadDimension": "leadDimension {}", "transpose": "transpose"}),
        "%0 = gpu.subgroup_mma_load_matrix %M[%i, %i] {leadDimension = 4 : index} "
        ': memref<4x4xf32> -> !gpu.mma_matrix<4x4xf32, "COp">',
    ),
    Spelling(
        "an LLVM constant whose value is an index",
        ("llvm.mlir.constant",),
        respell.substitute(r"(\((?:\) <\{value = )?-?\d+ : )index((?:\) :|\}> : \(\) ->) (i\d+))", r"\1\3\2"),
        "%0 = llvm.mlir.constant(1 : index) : i64",
    ),
)
_OLDER_IREE = (
    Spelling(
        "dispatch ops in the flow dialect",
        (*_in("flow", _DISPATCH), "!flow.dispatch.tensor"),
        rename_dialect("iree_tensor_ext"),
        "%0 = flow.dispatch.workload.ordinal %i, 0 : index",
    ),
    Spelling(
        "the workgroup count of an export as a bare region",
        ("hal.executable.export",),
        respell_iree.export_regions,
        'hal.executable @e { hal.executable.variant @v target(<"a", "b">) {\n'
        "hal.executable.export @f layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) {\n"
        "^bb0(%device: !hal.device, %n: index):\nhal.return %n, %n, %n : index, index, index\n} } }",
        top_level=True,
    ),
    Spelling(
        "a workgroup count without parentheses",
        tuple(f"{dialect}.dispatch.workgroup_count_from_slice" for dialect in ("flow", "iree_tensor_ext")),
        respell_iree.parenthesize_operands,
        "%0:3 = flow.dispatch.workgroup_count_from_slice %i, %i",
    ),
    Spelling(
        "attention with its maps in the dictionary",
        _in("iree_linalg_ext", "attention online_attention"),
        into_properties("indexing_maps", "decomposition_config"),
        "%0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, "
        "affine_map<(m, k, l, n) -> (l, k)>, affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, "
        f"affine_map<(m, k, l, n) -> (m, n)>]}} ins(%T, %T, %T, %f : {_T}, {_T}, {_T}, f32) outs(%T : {_T}) "
        f"{{ ^bb0(%s: f32): iree_linalg_ext.yield %s : f32 }} -> {_T}",
    ),
    Spelling(
        "inner_tiled with its maps in the dictionary",
        ("iree_codegen.inner_tiled",),
        into_properties(
            "indexing_maps", "iterator_types", "kind", "semantics", "permutations", semantics=respell_iree.mma_semantics
        ),
        "%0 = tensor.empty() : tensor<4xf16>\n"
        "%1 = iree_codegen.inner_tiled ins(%0, %0) outs(%t) {indexing_maps = [affine_map<() -> ()>, "
        "affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], "
        "kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, "
        "semantics = #iree_gpu.mma_semantics<distributed = true, opaque = false>} "
        ": tensor<4xf16>, tensor<4xf16> into tensor<4xf32>",
    ),
    Spelling(
        "a sort in place",
        ("iree_linalg_ext.sort",),
        respell_iree.hide_sort_in_place,
        "iree_linalg_ext.sort dimension(0) outs(%m : memref<4xf32>) {\n"
        "^bb0(%x: f32, %y: f32):\n%0 = arith.cmpf olt, %x, %y : f32\niree_linalg_ext.yield %0 : i1\n}",
    ),
    Spelling(
        "a microkernel with strided_outer_dims",
        ("iree_codegen.ukernel.generic",),
        respell_iree.hide_outer_dims,
        '%0 = iree_codegen.ukernel.generic "f" ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%i : index) '
        "strided_outer_dims(1) -> i32",
    ),
    Spelling(
        "a buffer cast that keeps contiguous strides",
        ("amdgpu.fat_raw_buffer_cast",),
        respell_iree.hide_strided_buffer_cast,
        "%0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>\n"
        "%1 = amdgpu.fat_raw_buffer_cast %0 resetOffset : memref<4xf32, strided<[1], offset: ?>> "
        "to memref<4xf32, strided<[1]>, #amdgpu.address_space<fat_raw_buffer>>",
    ),
    Spelling(
        "mfma with `blgp =`",
        ("amdgpu.mfma",),
        respell_iree.mfma_shape_first,
        "%0 = amdgpu.mfma %f * %f + %v {blocks = 1 : i32, k = 4 : i32, m = 16 : i32, n = 16 : i32} blgp = none "
        ": f32, f32, vector<4xf32>\n"
        "%1 = amdgpu.mfma 16x16x4 %f * %f + %v blgp = none : f32, f32, vector<4xf32>",
    ),
    Spelling(
        "boundsCheck in the dictionary",
        _in("amdgpu", "raw_buffer_load raw_buffer_store raw_buffer_atomic_fadd"),
        respell_iree.bounds_check_first,
        "%0 = amdgpu.raw_buffer_load {boundsCheck = false} %m[%j] : memref<4xf32>, i32 -> f32",
    ),
)
_NEWER = (
    Spelling(
        "alignment before the dictionary",
        _in("memref", "alloc alloca realloc global"),
        into_dictionary({"alignment": " : i64"}),
        "%0 = memref.alloc() alignment = 64 {note} : memref<4xf32>",
    ),
    Spelling(
        "hints of an access before the dictionary",
        _in("memref", "load store") + _in("vector", f"load store {_MASKED}"),
        into_dictionary({"alignment": " : i64", "nontemporal": ""}),
        "%0 = memref.load %m[%i] nontemporal(true) : memref<4xf32>",
    ),
    Spelling(
        "the memory space of alloc_tensor as a property",
        ("bufferization.alloc_tensor",),
        respell.substitute(r"([^{}:<]*)<(\{[^{}]*\})>", r"\1\2"),
        "%0 = bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>",
    ),
    Spelling(
        "the positions of a strided slice as keywords",
        _in("vector", "extract_strided_slice insert_strided_slice"),
        respell.substitute(r"([^{}:\[]*)\b(offsets\s*=[^{}:]*\])", r"\1{\2}"),
        "%0 = vector.extract_strided_slice %v offsets = [0], sizes = [2], strides = [1] "
        ": vector<4xf32> to vector<2xf32>",
    ),
    Spelling(
        "to_tensor and to_buffer with the tensor type",
        _in("bufferization", "to_tensor to_memref to_buffer"),
        respell.drop_tensor_type,
        "%0 = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>",
    ),
    Spelling(
        "to_buffer",
        ("bufferization.to_buffer",),
        rename("bufferization.to_memref"),
        "%0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>",
    ),
    Spelling(
        "assume_alignment with a result",
        ("memref.assume_alignment",),
        respell.hide_alignment_result,
        "%0 = memref.assume_alignment %m, 64 : memref<4xf32>",
    ),
    Spelling(
        "distinct_objects",
        ("memref.distinct_objects",),
        respell.hide_same_types,
        "%0:2 = memref.distinct_objects %m, %M : memref<4xf32>, memref<4x4xf32>",
    ),
    Spelling(
        "linalg.map with an argument for the output",
        ("linalg.map",),
        respell_linalg.drop_map_argument,
        "linalg.map outs(%m : memref<4xf32>) (%out: f32) { linalg.yield %f : f32 }",
    ),
    Spelling(
        "linalg.elementwise without `kind=`",
        ("linalg.elementwise",),
        respell_linalg.elementwise_as_generic,
        "linalg.elementwise <exp> ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
    ),
    Spelling(
        "linalg.pack and linalg.unpack",
        _in("linalg", "pack unpack"),
        rename_dialect("tensor"),
        "%0 = tensor.empty() : tensor<2x2xf32>\n"
        "%1 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %0 : tensor<4xf32> -> tensor<2x2xf32>",
    ),
    Spelling(
        "dispatch ops in the iree_tensor_ext dialect",
        (*_in("iree_tensor_ext", _DISPATCH), "!iree_tensor_ext.dispatch.tensor"),
        rename_dialect("flow"),
        "%0 = iree_tensor_ext.dispatch.workload.ordinal %i, 0 : index",
    ),
)
_ABSENT = (
    Spelling(
        "async.execute",
        ("async.execute",),
        respell_async.execute,
        "%0 = async.execute { async.yield }",
    ),
    Spelling(
        "async.await and async.yield",
        _in("async", "await yield"),
        respell_async.on_values,
        "%0:2 = async.execute -> !async.value<f32> { async.yield %f : f32 }\n%1 = async.await %0#1 : !async.value<f32>",
    ),
)
"""Dialects that IREE's bindings are built without."""
SPELLINGS = _OLDER + _OLDER_IREE + _NEWER + _ABSENT
