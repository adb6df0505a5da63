// Four threads sum the columns of a 4x8 matrix, and stage each partial sum in workgroup memory.
!shared = memref<8xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @column_sums(%in: memref<32xf32>, %out: memref<8xf32>) workgroup(%acc: !shared, %staging: !shared) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %pad = arith.constant 0.0 : f32
    %zeros = arith.constant dense<0.0> : vector<8xf32>
    %thread = gpu.thread_id x
    %own = arith.muli %thread, %c2 : index
    vector.transfer_write %zeros, %acc[%c0] : vector<8xf32>, !shared
    scf.for %row = %c0 to %c32 step %c8 {
      %at = arith.addi %row, %own : index
      %new = vector.transfer_read %in[%at], %pad : memref<32xf32>, vector<2xf32>
      %old = vector.transfer_read %acc[%own], %pad : !shared, vector<2xf32>
      %sum = arith.addf %old, %new : vector<2xf32>
      vector.transfer_write %sum, %staging[%own] : vector<2xf32>, !shared
      gpu.barrier
      memref.copy %staging, %acc : !shared to !shared
      gpu.barrier
    }
    memref.copy %acc, %out : !shared to memref<8xf32>
    gpu.return
  }
}
