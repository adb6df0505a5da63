// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @forall_tiles(
// CHECK: linalg.add {{.*}} outs(%y :
func.func @forall_tiles(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c2 = arith.constant 2 : index
  scf.forall (%k) in (4) {
    %p = arith.muli %k, %c2 : index
    %x = memref.subview %a[%p] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %y = memref.subview %out[%p] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %t = memref.alloc() : memref<2xf32>
    linalg.add ins(%x, %x : memref<2xf32, strided<[1], offset: ?>>, memref<2xf32, strided<[1], offset: ?>>) outs(%t : memref<2xf32>)
    // WHY: :[[# @LINE + 1]]:5: removable [forward-destination]
    memref.copy %t, %y : memref<2xf32> to memref<2xf32, strided<[1], offset: ?>>
  }
  return
}

// CHECK-LABEL: func.func @parallel_round_trip(
func.func @parallel_round_trip(%out: memref<8xf32>, %i: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%k) = (%c0) to (%c8) step (%c2) {
    %y = memref.subview %out[%k] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %t = memref.alloc() : memref<2xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [round-trip]
    memref.copy %y, %t : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32>
    memref.store %v, %t[%i] : memref<2xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [round-trip]
    memref.copy %t, %y : memref<2xf32> to memref<2xf32, strided<[1], offset: ?>>
  }
  return
}

// CHECK-LABEL: func.func @affine_tiles(
func.func @affine_tiles(%a: memref<8xf32>, %out: memref<8xf32>) {
  affine.for %k = 0 to 8 step 2 {
    %x = memref.subview %a[%k] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %y = memref.subview %out[%k] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %t = memref.alloc() : memref<2xf32>
    linalg.add ins(%x, %x : memref<2xf32, strided<[1], offset: ?>>, memref<2xf32, strided<[1], offset: ?>>) outs(%t : memref<2xf32>)
    // WHY: :[[# @LINE + 1]]:5: removable [forward-destination]
    memref.copy %t, %y : memref<2xf32> to memref<2xf32, strided<[1], offset: ?>>
  }
  return
}

// CHECK-LABEL: func.func @shared_source_is_only_read(
func.func @shared_source_is_only_read(%a: memref<8xf32>, %out: memref<8xf32>) {
  scf.forall (%k) in (8) {
    %t = memref.alloc() : memref<8xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [forward-source]
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
    %x = memref.load %t[%k] : memref<8xf32>
    memref.store %x, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @private_scratch_would_be_shared(
func.func @private_scratch_would_be_shared(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  scf.forall (%k) in (8) {
    %t = memref.alloc() : memref<8xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %s, %t : memref<8xf32> to memref<8xf32>
    memref.store %v, %t[%k] : memref<8xf32>
    %x = memref.load %t[%i] : memref<8xf32>
    memref.store %x, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @all_iterations_write_the_same_result(
func.func @all_iterations_write_the_same_result(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %zero = arith.constant 0.0 : f32
  scf.forall (%k) in (4) {
    %t = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    // WHY: :[[# @LINE + 1]]:5: needed [parallel]
    memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @tiles_overlap(
func.func @tiles_overlap(%a: memref<4x4xf32>, %out: memref<8x4xf32>) {
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  scf.forall (%k) in (2) {
    %t = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %p = arith.muli %k, %c3 : index
    %y = memref.subview %out[%p, 0] [4, 4] [1, 1] : memref<8x4xf32> to memref<4x4xf32, strided<[4, 1], offset: ?>>
    // WHY: :[[# @LINE + 1]]:5: needed [parallel]
    memref.copy %t, %y : memref<4x4xf32> to memref<4x4xf32, strided<[4, 1], offset: ?>>
  }
  return
}

// CHECK-LABEL: func.func @outer_loop_shares_the_tile(
func.func @outer_loop_shares_the_tile(%a: memref<4x4xf32>, %out: memref<8x4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  scf.forall (%outer) in (2) {
    scf.for %k = %c0 to %c8 step %c4 {
      %t = memref.alloc() : memref<4x4xf32>
      linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
      linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
      %y = memref.subview %out[%k, 0] [4, 4] [1, 1] : memref<8x4xf32> to memref<4x4xf32, strided<[4, 1], offset: ?>>
      // WHY: :[[# @LINE + 1]]:7: needed [parallel]
      memref.copy %t, %y : memref<4x4xf32> to memref<4x4xf32, strided<[4, 1], offset: ?>>
    }
  }
  return
}

// CHECK-LABEL: func.func @sequential_iterations_may_share(
func.func @sequential_iterations_may_share(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  scf.for %k = %c0 to %c4 step %c1 {
    %t = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    // WHY: :[[# @LINE + 1]]:5: removable [forward-destination]
    memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @host_is_private_too(
func.func @host_is_private_too(%a: memref<4x4xf32>, %out: memref<8xf32>, %i: index) {
  %zero = arith.constant 0.0 : f32
  scf.forall (%k) in (4) {
    %p = memref.alloc() : memref<4x4xf32>
    %t = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    // WHY: :[[# @LINE + 1]]:5: removable
    memref.copy %t, %p : memref<4x4xf32> to memref<4x4xf32>
    %x = memref.load %p[%i, %i] : memref<4x4xf32>
    memref.store %x, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @choice_of_shared_buffers(
func.func @choice_of_shared_buffers(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %out: memref<4x4xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  scf.forall (%k) in (4) {
    %r = arith.select %c, %b, %out : memref<4x4xf32>
    %t = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    // WHY: :[[# @LINE + 1]]:5: needed [parallel]
    memref.copy %t, %r : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}
