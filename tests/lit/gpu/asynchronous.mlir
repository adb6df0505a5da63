// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

!shared = memref<4xf32, #gpu.address_space<workgroup>>

// The upload reads %data until the wait, so the new values cannot be built there.
// CHECK-LABEL: @pending_upload
// CHECK: gpu.wait [%done]
// CHECK-NEXT: memref.copy %next, %data
// WHY-DAG: needed [clobbered] 16 B copied from %next to %data
func.func @pending_upload(%data: memref<4xf32>, %device: memref<4xf32, 1>, %x: f32, %i: index) {
  %stream = gpu.wait async
  %done = gpu.memcpy async [%stream] %device, %data : memref<4xf32, 1>, memref<4xf32>
  %next = memref.alloca() : memref<4xf32>
  memref.store %x, %next[%i] : memref<4xf32>
  gpu.wait [%done]
  memref.copy %next, %data : memref<4xf32> to memref<4xf32>
  return
}

// CHECK-LABEL: @finished_upload
// CHECK: gpu.wait [%done]
// CHECK-NEXT: memref.store %x, %data[%i]
// CHECK-NEXT: return
func.func @finished_upload(%data: memref<4xf32>, %device: memref<4xf32, 1>, %x: f32, %i: index) {
  %stream = gpu.wait async
  %done = gpu.memcpy async [%stream] %device, %data : memref<4xf32, 1>, memref<4xf32>
  gpu.wait [%done]
  %next = memref.alloca() : memref<4xf32>
  memref.store %x, %next[%i] : memref<4xf32>
  memref.copy %next, %data : memref<4xf32> to memref<4xf32>
  return
}

gpu.module @kernels {
  // The prefetch lands at any time up to the wait, although a barrier comes first.
  // CHECK-LABEL: @prefetch
  // CHECK: memref.copy %landing, %tile
  // CHECK-COUNT-3: gpu.barrier
  // WHY-DAG: needed [asynchronous] 16 B copied from %landing to %tile
  gpu.func @prefetch(%in: memref<4xf32> {llvm.noalias}, %out: memref<4xf32> {llvm.noalias}) workgroup(%landing: !shared, %tile: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    memref.copy %out, %landing : memref<4xf32> to !shared
    gpu.barrier
    memref.copy %landing, %tile : !shared to !shared
    gpu.barrier
    %token = nvgpu.device_async_copy %in[%t], %landing[%t], 1 : memref<4xf32> to !shared
    gpu.barrier
    %x = memref.load %tile[%t] : !shared
    nvgpu.device_async_wait %token
    gpu.barrier
    %y = memref.load %landing[%t] : !shared
    %sum = arith.addf %x, %y : f32
    memref.store %sum, %out[%t] : memref<4xf32>
    gpu.return
  }
}
