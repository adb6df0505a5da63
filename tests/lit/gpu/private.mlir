// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

#each = affine_map<(d0) -> (d0)>
!rows = memref<8x8xf32>
!row = memref<8xf32, strided<[1], offset: ?>>

gpu.module @kernels {
  // CHECK-LABEL: @row_of_its_own
  // CHECK-NOT: memref.alloca
  // CHECK: outs(%to :
  // WHY-DAG: removable [forward-destination] 32 B copied from %own to %to
  gpu.func @row_of_its_own(%in: !rows {llvm.noalias}, %out: !rows {llvm.noalias}) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %row = gpu.global_id x
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %own = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%own : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %own, %to : memref<8xf32> to !row
    gpu.return
  }

  // The sum would be kept in global memory.
  // CHECK-LABEL: @accumulator
  // CHECK: memref.copy %sum
  // WHY-DAG: deliberate [transfer] 32 B copied from %sum to %to
  gpu.func @accumulator(%in: !rows {llvm.noalias}, %out: !rows {llvm.noalias}, %x: memref<8xf32> {llvm.noalias}) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %zero = arith.constant 0.0 : f32
    %row = gpu.global_id x
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %sum = memref.alloca() : memref<8xf32>
    linalg.fill ins(%zero : f32) outs(%sum : memref<8xf32>)
    linalg.matvec ins(%in, %x : !rows, memref<8xf32>) outs(%sum : memref<8xf32>)
    memref.copy %sum, %to : memref<8xf32> to !row
    gpu.return
  }

  // Both workgroups write the same rows.
  // CHECK-LABEL: @row_of_two_workgroups
  // CHECK: memref.copy %per_group
  // WHY-DAG: needed [race] 32 B copied from %per_group to %to
  gpu.func @row_of_two_workgroups(%in: !rows {llvm.noalias}, %out: !rows {llvm.noalias}) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %row = gpu.thread_id x
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %per_group = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%per_group : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %per_group, %to : memref<8xf32> to !row
    gpu.return
  }

  // Threads that differ only along y have the same row.
  // CHECK-LABEL: @unknown_block_size
  // CHECK: memref.copy %unsized
  // WHY-DAG: needed [race] 32 B copied from %unsized to %to
  // WHY-DAG: help: constant launch sizes, or `known_block_size` on the kernel
  gpu.func @unknown_block_size(%in: !rows {llvm.noalias}, %out: !rows {llvm.noalias}) kernel attributes {known_grid_size = array<i32: 1, 1, 1>} {
    %row = gpu.thread_id x
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %unsized = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%unsized : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %unsized, %to : memref<8xf32> to !row
    gpu.return
  }

  // CHECK-LABEL: @never_a_guard
  // CHECK-NOT: extract_aligned_pointer
  // CHECK: memref.copy %unguarded
  // WHY-DAG: needed [may-overlap] 32 B copied from %unguarded to %to
  gpu.func @never_a_guard(%in: !rows, %out: !rows) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %row = gpu.global_id x
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %unguarded = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%unguarded : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %unguarded, %to : memref<8xf32> to !row
    gpu.return
  }
}

// Nothing in it says so, but all threads of the launch below run it.
// CHECK-LABEL: @helper
// CHECK-NOT: extract_aligned_pointer
// CHECK: memref.copy %in_helper
// WHY-DAG: needed [race] 32 B copied from %in_helper to %to
func.func private @helper(%in: !rows, %out: !rows) {
  %row = arith.constant 0 : index
  %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
  %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
  %in_helper = memref.alloca() : memref<8xf32>
  linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%in_helper : memref<8xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %square = arith.mulf %x, %x : f32
    linalg.yield %square : f32
  }
  memref.copy %in_helper, %to : memref<8xf32> to !row
  return
}

func.func @launches_helper(%in: !rows {llvm.noalias}, %out: !rows {llvm.noalias}) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    func.call @helper(%in, %out) : (!rows, !rows) -> ()
    gpu.terminator
  }
  return
}
