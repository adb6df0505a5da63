// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

#each = affine_map<(d0) -> (d0)>
!rows = memref<8x8xf32>
!row = memref<8xf32, strided<[1], offset: ?>>

// Outside the launch the host's rules apply, guards included. Inside it, each thread has a row of its own.
// CHECK-LABEL: @around_a_launch
// CHECK: arith.select
// CHECK: gpu.launch
// CHECK-NOT: memref.copy
// CHECK: gpu.terminator
// WHY-DAG: guarded [forward-destination] 32 B copied from %on_host to %to
// WHY-DAG: removable [forward-destination] 32 B copied from %in_kernel to %to
func.func @around_a_launch(%in: !rows, %out: !rows, %row: index, %a: !rows {llvm.noalias}, %b: !rows {llvm.noalias}) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.execute_region {
    %from = memref.subview %in[%row, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %out[%row, 0] [1, 8] [1, 1] : !rows to !row
    %on_host = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%on_host : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %on_host, %to : memref<8xf32> to !row
    scf.yield
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %from = memref.subview %a[%tx, 0] [1, 8] [1, 1] : !rows to !row
    %to = memref.subview %b[%tx, 0] [1, 8] [1, 1] : !rows to !row
    %in_kernel = memref.alloca() : memref<8xf32>
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%from : !row) outs(%in_kernel : memref<8xf32>) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    memref.copy %in_kernel, %to : memref<8xf32> to !row
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @kernel_reads_a_snapshot
// CHECK: memref.copy %data, %snapshot
// WHY-DAG: needed [clobbered] 32 B copied from %data to %snapshot
func.func @kernel_reads_a_snapshot(%data: memref<8xf32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %snapshot = memref.alloc() : memref<8xf32>
  memref.copy %data, %snapshot : memref<8xf32> to memref<8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %mirror = affine.apply affine_map<(d0) -> (7 - d0)>(%tx)
    %x = memref.load %snapshot[%mirror] : memref<8xf32>
    memref.store %x, %data[%tx] : memref<8xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @managed_memory
// CHECK: memref.copy %managed, %local
// WHY-DAG: deliberate [transfer] 32 B copied from %managed to %local
func.func @managed_memory(%i: index, %data: memref<8xf32>) -> f32 {
  %managed = gpu.alloc host_shared () : memref<8xf32>
  gpu.memcpy %managed, %data : memref<8xf32>, memref<8xf32>
  %local = memref.alloca() : memref<8xf32>
  memref.copy %managed, %local : memref<8xf32> to memref<8xf32>
  %x = memref.load %local[%i] : memref<8xf32>
  gpu.dealloc %managed : memref<8xf32>
  return %x : f32
}
