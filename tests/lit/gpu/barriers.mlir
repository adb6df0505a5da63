// RUN: copyelim rewrite %s | grep -v // | filecheck %s

!shared = memref<4xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  // Each thread only reads what it has stored itself. The barrier that was idle before is not ours to remove.
  // CHECK-LABEL: @nothing_left_to_order
  // CHECK-NEXT: gpu.barrier
  // CHECK-NEXT: gpu.barrier
  // CHECK-NEXT: gpu.thread_id
  // CHECK-NOT: gpu.barrier
  // CHECK: gpu.return
  gpu.func @nothing_left_to_order(%io: memref<4xf32>) workgroup(%a: !shared, %b: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    gpu.barrier
    gpu.barrier
    %t = gpu.thread_id x
    %x = memref.load %io[%t] : memref<4xf32>
    memref.store %x, %a[%t] : !shared
    gpu.barrier
    memref.copy %a, %b : !shared to !shared
    gpu.barrier
    %y = memref.load %b[%t] : !shared
    memref.store %y, %io[%t] : memref<4xf32>
    gpu.return
  }

  // The barrier that is left must be the one that orders global memory too.
  // CHECK-LABEL: @global_memory_needs_its_fence
  // CHECK: memref.store %x, %io[%t]
  // CHECK-NEXT: gpu.barrier{{$}}
  // CHECK-NEXT: memref.load
  gpu.func @global_memory_needs_its_fence(%io: memref<4xf32>, %out: memref<4xf32> {llvm.noalias}, %x: f32) workgroup(%a: !shared, %b: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 4)>(%t)
    memref.store %x, %a[%t] : !shared
    memref.store %x, %io[%t] : memref<4xf32>
    gpu.barrier
    memref.copy %a, %b : !shared to !shared
    amdgpu.lds_barrier
    %y = memref.load %b[%t] : !shared
    %z = memref.load %io[%next] : memref<4xf32>
    %sum = arith.addf %y, %z : f32
    memref.store %sum, %out[%t] : memref<4xf32>
    gpu.return
  }

  // Its callers may rely on the barriers.
  // CHECK-LABEL: @helper
  // CHECK: gpu.barrier
  // CHECK-NEXT: gpu.barrier
  func.func @helper(%a: !shared) {
    gpu.barrier
    memref.copy %a, %a : !shared to !shared
    gpu.barrier
    return
  }
}
