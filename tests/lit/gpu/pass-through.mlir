// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

#each = affine_map<(d0) -> (d0)>
!tile = memref<?xf32, #gpu.address_space<workgroup>>
!row = memref<?xf32, strided<[1], offset: ?>>

// The last tile is partial. The `linalg.generic` is run by every thread, so it must not come to work in place.
// CHECK-LABEL: @square_tiles
// CHECK: vector.transfer_write %loaded, %promoted
// CHECK-NOT: %staging
// CHECK: ins(%promoted : !tile) outs(%result : !tile)
// CHECK-NOT: vector.transfer
// CHECK: gpu.barrier
// CHECK-NEXT: memref.copy %result, %part {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
// CHECK-NEXT: gpu.barrier
// WHY-DAG: removable [pass-through] 8 B copied from %result to %staging
// WHY-DAG: deliberate [transfer] 8 B copied from %in to %promoted
// WHY-DAG: workgroup bytes 96 B -> 64 B
func.func @square_tiles(%in: memref<32xf32>, %out: memref<32xf32>, %n: index) attributes {gpu.known_block_size = array<i32: 4, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f32
  %thread = gpu.thread_id x
  %lane:2 = affine.delinearize_index %thread into (4) : index, index
  %own = affine.linearize_index disjoint [%lane#1, %c0] by (4, 2) : index
  scf.for %i = %c0 to %n step %c8 {
    %size = affine.min affine_map<(d0)[s0] -> (s0 - d0, 8)>(%i)[%n]
    %left = arith.subi %size, %own : index
    %mask = vector.create_mask %left : vector<2xi1>
    %at = arith.addi %i, %own : index
    %promoted = memref.alloc(%size) : !tile
    %result = memref.alloc(%size) : !tile
    %loaded = vector.transfer_read %in[%at], %pad, %mask {in_bounds = [true]} : memref<32xf32>, vector<2xf32>
    vector.transfer_write %loaded, %promoted[%own], %mask {in_bounds = [true]} : vector<2xf32>, !tile
    %staging = memref.alloc(%size) : !tile
    gpu.barrier
    linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%promoted : !tile) outs(%result : !tile) {
    ^bb0(%x: f32, %unused: f32):
      %square = arith.mulf %x, %x : f32
      linalg.yield %square : f32
    }
    %lanes = vector.transfer_read %result[%own], %pad, %mask {in_bounds = [true]} : !tile, vector<2xf32>
    vector.transfer_write %lanes, %staging[%own], %mask {in_bounds = [true]} : vector<2xf32>, !tile
    %part = memref.subview %out[%i] [%size] [1] : memref<32xf32> to !row
    gpu.barrier
    memref.copy %staging, %part {__internal_linalg_transform__ = "copy_to_workgroup_memory"} : !tile to !row
    gpu.barrier
  }
  return
}
