// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim analyze %s --all --exit-zero | filecheck %s --check-prefix=WHY

!shared = memref<4xf32, #gpu.address_space<workgroup>>
#each = affine_map<(d0) -> (d0)>

gpu.module @kernels {
  // One of the two barriers is left with nothing to order.
  // CHECK-LABEL: @reader_uses_source
  // CHECK-SAME: workgroup(%staging: !shared) kernel
  // CHECK: memref.store %x, %staging[%t]
  // CHECK-NEXT: gpu.barrier
  // CHECK-NEXT: memref.load %staging[%next]
  // WHY-DAG: removable [forward-source] 16 B copied from %staging to %tile
  gpu.func @reader_uses_source(%io: memref<4xf32>) workgroup(%staging: !shared, %tile: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 4)>(%t)
    %x = memref.load %io[%t] : memref<4xf32>
    memref.store %x, %staging[%t] : !shared
    gpu.barrier
    memref.copy %staging, %tile : !shared to !shared
    gpu.barrier
    %y = memref.load %tile[%next] : !shared
    memref.store %y, %io[%t] : memref<4xf32>
    gpu.return
  }

  // Thread by thread the snapshot is needless: each one writes its own element and reads its neighbour's.
  // CHECK-LABEL: @neighbour_needs_snapshot
  // CHECK: memref.copy %live, %snapshot
  // WHY-DAG: needed [clobbered] 16 B copied from %live to %snapshot
  gpu.func @neighbour_needs_snapshot(%io: memref<4xf32>, %update: i1) workgroup(%live: !shared, %snapshot: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 4)>(%t)
    %x = memref.load %io[%t] : memref<4xf32>
    memref.store %x, %live[%t] : !shared
    gpu.barrier
    memref.copy %live, %snapshot : !shared to !shared
    gpu.barrier
    %twice = arith.addf %x, %x : f32
    scf.if %update {
      memref.store %twice, %live[%t] : !shared
    }
    %y = memref.load %snapshot[%next] : !shared
    %z = memref.load %live[%t] : !shared
    %sum = arith.addf %y, %z : f32
    memref.store %sum, %io[%t] : memref<4xf32>
    gpu.return
  }

  // The next iteration's store would meet this one's load of the neighbour.
  // CHECK-LABEL: @race_around_back_edge
  // CHECK: memref.copy %front, %back
  // WHY-DAG: needed [race] 16 B copied from %front to %back
  gpu.func @race_around_back_edge(%io: memref<4xf32>, %n: index) workgroup(%front: !shared, %back: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 4)>(%t)
    scf.for %i = %c0 to %n step %c1 {
      %one = memref.subview %front[%t] [1] [1] : !shared to memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
      %x = memref.load %io[%t] : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%one : memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>)
      gpu.barrier
      memref.copy %front, %back : !shared to !shared
      gpu.barrier
      %y = memref.load %back[%next] : !shared
      memref.store %y, %io[%t] : memref<4xf32>
    }
    gpu.return
  }

  // On the host this is a round trip. Here every thread would square the same elements again.
  // CHECK-LABEL: @no_update_in_place
  // CHECK: ins(%values : !shared) outs(%squares : !shared)
  // CHECK: memref.copy %squares, %values
  // WHY-DAG: needed [race] 16 B copied from %squares to %values
  gpu.func @no_update_in_place(%io: memref<4xf32>, %n: index) workgroup(%values: !shared, %squares: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    memref.copy %io, %values : memref<4xf32> to !shared
    gpu.barrier
    scf.for %i = %c0 to %n step %c1 {
      linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} ins(%values : !shared) outs(%squares : !shared) {
      ^bb0(%x: f32, %unused: f32):
        %square = arith.mulf %x, %x : f32
        linalg.yield %square : f32
      }
      gpu.barrier
      memref.copy %squares, %values : !shared to !shared
      gpu.barrier
    }
    memref.copy %values, %io : !shared to memref<4xf32>
    gpu.return
  }

  // The copy may or may not see the other threads' stores.
  // CHECK-LABEL: @input_races
  // CHECK: memref.copy %early, %late
  // WHY-DAG: needed [unsynchronised] 16 B copied from %early to %late
  gpu.func @input_races(%io: memref<4xf32>) workgroup(%early: !shared, %late: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %io[%t] : memref<4xf32>
    memref.store %x, %early[%t] : !shared
    memref.copy %early, %late : !shared to !shared
    gpu.barrier
    %y = memref.load %late[%t] : !shared
    memref.store %y, %io[%t] : memref<4xf32>
    gpu.return
  }

  // A fill would be run whole by every thread.
  // CHECK-LABEL: @cooperative_copy_of_fill
  // CHECK: memref.copy %zeros, %acc
  // WHY-DAG: deliberate [cooperative] 16 B copied from %zeros to %acc
  gpu.func @cooperative_copy_of_fill(%io: memref<4xf32>, %update: i1) workgroup(%zeros: !shared, %acc: !shared) kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %zero = arith.constant 0.0 : f32
    %t = gpu.thread_id x
    linalg.fill ins(%zero : f32) outs(%zeros : !shared)
    gpu.barrier
    memref.copy %zeros, %acc : !shared to !shared
    gpu.barrier
    %x = memref.load %io[%t] : memref<4xf32>
    %old = memref.load %acc[%t] : !shared
    %more = arith.addf %old, %x : f32
    scf.if %update {
      memref.store %more, %acc[%t] : !shared
    }
    %y = memref.load %zeros[%t] : !shared
    %z = memref.load %acc[%t] : !shared
    %sum = arith.addf %y, %z : f32
    memref.store %sum, %io[%t] : memref<4xf32>
    gpu.return
  }
}
