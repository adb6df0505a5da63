// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

!shared = memref<4xf32, #gpu.address_space<workgroup>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!row = memref<4xf32, strided<[1], offset: ?>>

gpu.module @kernels {
  // Each call gives the same memory.
  // CHECK-LABEL: @dynamic_memory
  // CHECK-NOT: memref.copy %first, %same
  // CHECK: memref.copy %first, %second
  gpu.func @dynamic_memory() kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %pool = gpu.dynamic_shared_memory : !bytes
    %again = gpu.dynamic_shared_memory : !bytes
    %first = memref.view %pool[%c0][] : !bytes to !shared
    %same = memref.view %again[%c0][] : !bytes to !shared
    %second = memref.view %again[%c16][] : !bytes to !shared
    memref.copy %first, %same : !shared to !shared
    memref.copy %first, %second : !shared to !shared
    gpu.return
  }

  // The back edge is a branch. A store after the load would meet the neighbour's load.
  // CHECK-LABEL: @branches
  // CHECK: ^loop:
  // CHECK: memref.load %state[%next]
  // CHECK-NEXT: gpu.barrier
  // CHECK-NEXT: memref.store %x, %state[%t]
  // CHECK-NEXT: gpu.barrier
  gpu.func @branches(%io: memref<4xf32>, %more: i1) workgroup(%state: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 4)>(%t)
    memref.copy %io, %state : memref<4xf32> to !shared
    gpu.barrier
    cf.br ^loop
  ^loop:
    %rotated = memref.alloc() : !shared
    %x = memref.load %state[%next] : !shared
    memref.store %x, %rotated[%t] : !shared
    gpu.barrier
    memref.copy %rotated, %state : !shared to !shared
    gpu.barrier
    cf.cond_br %more, ^loop, ^done
  ^done:
    memref.copy %state, %io : !shared to memref<4xf32>
    gpu.return
  }

  // Only the bounds on the ids say that the workgroup is a line of threads.
  // CHECK-LABEL: @bounded_ids
  // CHECK-NOT: memref.copy
  // CHECK: gpu.return
  gpu.func @bounded_ids(%io: memref<4xf32>) workgroup(%a: !shared, %b: !shared) kernel {
    %t = gpu.thread_id x upper_bound 4
    %y = gpu.thread_id y upper_bound 1
    %z = gpu.thread_id z upper_bound 1
    %x = memref.load %io[%t] : memref<4xf32>
    memref.store %x, %a[%t] : !shared
    gpu.barrier
    memref.copy %a, %b : !shared to !shared
    gpu.barrier
    %old = memref.load %b[%t] : !shared
    memref.store %old, %b[%t] : !shared
    %new = memref.load %b[%t] : !shared
    memref.store %new, %io[%t] : memref<4xf32>
    gpu.return
  }
}

// A loop over workgroups is a kernel before it is outlined: it gets no guard.
// CHECK-LABEL: @loop_over_workgroups
// CHECK-NOT: arith.select
// CHECK: memref.copy %tile
// WHY-DAG: needed [may-overlap] 16 B copied from %tile to %to
func.func @loop_over_workgroups(%in: memref<4xf32>, %out: memref<8x4xf32>) {
  scf.forall (%i) in (8) {
    %to = memref.subview %out[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to !row
    %tile = memref.alloca() : memref<4xf32>
    linalg.transpose ins(%in : memref<4xf32>) outs(%tile : memref<4xf32>) permutation = [0]
    %c0 = arith.constant 0 : index
    %x = memref.load %in[%c0] : memref<4xf32>
    memref.store %x, %tile[%c0] : memref<4xf32>
    memref.copy %tile, %to : memref<4xf32> to !row
  } {mapping = [#gpu.block<x>]}
  return
}

// All lanes of a warp run an iteration, each with a buffer of its own.
// CHECK-LABEL: @loop_over_warps
// CHECK: memref.copy %lane
// WHY-DAG: needed [race] 16 B copied from %lane to %to
func.func @loop_over_warps(%out: memref<8x4xf32>, %x: f32, %n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%nx = %c1, %ny = %c1, %nz = %c1) blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    scf.forall (%i) in (8) {
      %to = memref.subview %out[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to !row
      %lane = memref.alloca() : memref<4xf32>
      memref.store %x, %lane[%bx] : memref<4xf32>
      memref.copy %lane, %to : memref<4xf32> to !row
    } {mapping = [#gpu.warp<x>]}
    gpu.terminator
  }
  return
}
