// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

!shared = memref<8xf32, #gpu.address_space<workgroup>>

// Every thread initialises all of %acc with no barrier after it, so the new write must stay below the barrier.
// CHECK-LABEL: @accumulate
// CHECK-NOT: %staging
// CHECK: %sum = arith.addf
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: vector.transfer_write %sum, %acc[%own]
// CHECK-NEXT: gpu.barrier
// WHY-DAG: removable [write-after-barrier] 32 B copied from %staging to %acc
// WHY-DAG: deliberate [transfer] 32 B copied from %acc to %out
func.func @accumulate(%in: memref<32xf32>, %out: memref<8xf32>) attributes {gpu.known_block_size = array<i32: 4, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  %thread = gpu.thread_id x
  %own = arith.muli %thread, %c2 : index
  %acc = memref.alloc() : !shared
  vector.transfer_write %zeros, %acc[%c0] {in_bounds = [true]} : vector<8xf32>, !shared
  scf.for %i = %c0 to %c32 step %c8 {
    %at = arith.addi %i, %own : index
    %new = vector.transfer_read %in[%at], %pad {in_bounds = [true]} : memref<32xf32>, vector<2xf32>
    %old = vector.transfer_read %acc[%own], %pad {in_bounds = [true]} : !shared, vector<2xf32>
    %staging = memref.alloc() : !shared
    %sum = arith.addf %old, %new : vector<2xf32>
    vector.transfer_write %sum, %staging[%own] {in_bounds = [true]} : vector<2xf32>, !shared
    gpu.barrier
    memref.copy %staging, %acc : !shared to !shared
    gpu.barrier
  }
  memref.copy %acc, %out : !shared to memref<8xf32>
  return
}
