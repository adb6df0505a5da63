// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
!binding = memref<4xf32, #hal.descriptor_type<storage_buffer>>
!shared = memref<4xf32, #gpu.address_space<workgroup>>
!piece = memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>

// The end of the first loop ordered the copy before the second, and so orders the store. The self-copy goes first.
// CHECK-LABEL: @staged_piece
// CHECK-NOT: %staging
// CHECK: memref.store %x, %to[%c0]
// CHECK-NEXT: } {mapping = [#gpu.thread<linear_dim_0>]}
// WHY-DAG: removable [forward-destination] 4 B copied from %from to %to
// WHY-DAG: removable [self-copy] 4 B copied from %to to %again
func.func @staged_piece() attributes {gpu.known_block_size = array<i32: 4, 1, 1>} {
  %c0 = arith.constant 0 : index
  %io = hal.interface.binding.subspan layout(#layout) binding(0) : !binding
  %staging = memref.alloc() : !shared
  %tile = memref.alloc() : !shared
  scf.forall (%t) in (4) {
    %own = util.assume.int %t<umin = 0, umax = 3> : index
    %from = memref.subview %staging[%own] [1] [1] : !shared to !piece
    %to = memref.subview %tile[%t] [1] [1] : !shared to !piece
    %x = memref.load %io[%t] : !binding
    memref.store %x, %from[%c0] : !piece
    memref.copy %from, %to : !piece to !piece
    %again = memref.subview %tile[%own] [1] [1] : !shared to !piece
    memref.copy %to, %again : !piece to !piece
  } {mapping = [#gpu.thread<linear_dim_0>]}
  scf.forall (%t) in (4) {
    %mirror = affine.apply affine_map<(d0) -> (3 - d0)>(%t)
    %y = memref.load %tile[%mirror] : !shared
    memref.store %y, %io[%t] : !binding
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return
}

// Iteration by iteration the copy is dead. But each thread reads what its neighbour has copied.
// CHECK-LABEL: @read_by_another_iteration
// CHECK: memref.copy %mine, %published
// CHECK-NEXT: gpu.barrier
// WHY-DAG: deliberate [transfer] 4 B copied from %mine to %published
func.func @read_by_another_iteration() attributes {gpu.known_block_size = array<i32: 4, 1, 1>} {
  %io = hal.interface.binding.subspan layout(#layout) binding(0) : !binding
  scf.forall (%t) in (4) {
    %tile = memref.alloc() : !shared
    %mine = memref.subview %io[%t] [1] [1] : !binding to memref<1xf32, strided<[1], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %published = memref.subview %tile[%t] [1] [1] : !shared to !piece
    memref.copy %mine, %published : memref<1xf32, strided<[1], offset: ?>, #hal.descriptor_type<storage_buffer>> to !piece
    gpu.barrier
    %mirror = affine.apply affine_map<(d0) -> (3 - d0)>(%t)
    %y = memref.load %tile[%mirror] : !shared
    memref.store %y, %io[%t] : !binding
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return
}
