// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY
// RUN: copyelim analyze %s --all --exit-zero --distinct-args | filecheck %s --check-prefix=DISTINCT

#cpu = #hal.executable.target<"llvm-cpu", "embedded-elf-x86_64">
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
#each = affine_map<(d0) -> (d0)>
!rows = memref<8x8xf32, #hal.descriptor_type<storage_buffer>>
!row = memref<8xf32, strided<[1], offset: ?>, #hal.descriptor_type<storage_buffer>>

// On a CPU a binding is memory like any other, and each workgroup has a row of its own.
// CHECK-LABEL: @read_only_input
// CHECK-NOT: memref.alloca
// CHECK: outs(%to :
// WHY-DAG: removable [forward-destination] 32 B copied from %plain to %to
func.func @read_only_input() attributes {hal.executable.target = #cpu} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) flags(ReadOnly) : !rows
  %out = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : !rows
  scf.forall (%row) in (8) {
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %plain = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%plain : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %plain, %to : memref<8xf32> to !row
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// CHECK-LABEL: @writable_input
// CHECK: memref.copy %unsure
// WHY-DAG: needed [may-overlap] 32 B copied from %unsure to %to
// DISTINCT-DAG: removable [forward-destination] 32 B copied from %unsure to %to
func.func @writable_input() attributes {hal.executable.target = #cpu} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : !rows
  %out = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : !rows
  scf.forall (%row) in (8) {
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %unsure = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%unsure : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %unsure, %to : memref<8xf32> to !row
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// CHECK-LABEL: @apart_in_one_binding
// CHECK-NOT: memref.copy
// WHY-DAG: removable [forward-destination] 32 B copied from %apart to %to
func.func @apart_in_one_binding() attributes {hal.executable.target = #cpu} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) flags(ReadOnly) : !rows
  %out = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c256) : !rows
  scf.forall (%row) in (8) {
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %apart = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%apart : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %apart, %to : memref<8xf32> to !row
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// Neither the flag nor the option parts two subspans of one binding.
// CHECK-LABEL: @overlapping_in_one_binding
// CHECK: memref.copy %shifted
// DISTINCT-DAG: needed [clobbered] 32 B copied from %shifted to %to
func.func @overlapping_in_one_binding() attributes {hal.executable.target = #cpu} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) flags(ReadOnly) : !rows
  %out = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c128) : !rows
  scf.forall (%row) in (8) {
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %shifted = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%shifted : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %shifted, %to : memref<8xf32> to !row
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// CHECK-LABEL: @one_row_for_all_workgroups
// CHECK: memref.copy %contended
// WHY-DAG: needed [race] 32 B copied from %contended to %to
func.func @one_row_for_all_workgroups() attributes {hal.executable.target = #cpu} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) flags(ReadOnly) : !rows
  %out = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : !rows
  scf.forall (%row) in (8) {
    %from = memref.subview %in[%c0, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%c0, 0] [1, 8] [1, 1] : !rows to !row
    %contended = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%contended : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %contended, %to : memref<8xf32> to !row
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// CHECK-LABEL: @on_a_gpu
// CHECK: memref.copy %registers
// WHY-DAG: deliberate [transfer] 32 B copied from %registers to %to
func.func @on_a_gpu() attributes {gpu.known_block_size = array<i32: 64, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) flags(ReadOnly) : !rows
  %out = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : !rows
  scf.forall (%row) in (8) {
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %registers = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%registers : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %registers, %to : memref<8xf32> to !row
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}
