// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args --select round-trip | grep -v // | filecheck %s

// CHECK-LABEL: func.func @update(
// CHECK-NEXT: linalg.matmul {{.*}} outs(%a :
// CHECK-NEXT: return
func.func @update(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [round-trip]
  memref.copy %a, %t : memref<4x4xf32> to memref<4x4xf32>
  linalg.matmul ins(%b, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [round-trip]
  memref.copy %t, %a : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @tile_in_a_loop(
func.func @tile_in_a_loop(%a: memref<4x8xf32>, %b: memref<8xf32>, %i: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c4 step %c1 {
    %x = memref.subview %a[%k, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [round-trip]
    memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    %y = memref.subview %a[%k, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [round-trip]
    memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  }
  return
}

// CHECK-LABEL: func.func @only_the_changed_part_goes_back(
func.func @only_the_changed_part_goes_back(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [round-trip]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  scf.for %k = %c0 to %c4 step %c1 {
    %z = memref.load %t[%c7] : memref<8xf32>
    memref.store %z, %x[%k] : memref<4xf32, strided<[1]>>
  }
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [round-trip]
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @original_read_in_between(
func.func @original_read_in_between(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %a[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @original_written_in_between(
func.func @original_written_in_between(%a: memref<8xf32>, %i: index, %j: index, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  memref.store %v, %a[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @save_scribble_restore(
func.func @save_scribble_restore(%a: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  %x1 = memref.load %a[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @copy_back_is_conditional(
func.func @copy_back_is_conditional(%a: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  scf.if %c {
    // CHECK: memref.copy %t, %a
    memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @less_goes_back_than_changed(
func.func @less_goes_back_than_changed(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %c6 = arith.constant 6 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%c6] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %x, %y
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @goes_back_elsewhere(
func.func @goes_back_elsewhere(%a: memref<8xf32>, %i: index, %v: f32) {
  %t = memref.alloc() : memref<4xf32>
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %x, %t
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  memref.store %v, %t[%i] : memref<4xf32>
  %y = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  // CHECK: memref.copy %t, %y
  memref.copy %t, %y : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  return
}

// CHECK-LABEL: func.func @goes_back_transposed(
func.func @goes_back_transposed(%a: memref<4x4xf32>, %i: index, %v: f32) {
  %t = memref.alloc() : memref<4x4xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<4x4xf32> to memref<4x4xf32>
  memref.store %v, %t[%i, %i] : memref<4x4xf32>
  %x = memref.transpose %a (d0, d1) -> (d1, d0) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  // CHECK: memref.copy %t, %x
  memref.copy %t, %x : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  return
}

// CHECK-LABEL: func.func @written_after_the_copy_back(
func.func @written_after_the_copy_back(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @copy_back_is_kept(
func.func @copy_back_is_kept(%a: memref<8xf32>, %i: index, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  // copyelim: keep
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @vector_goes_back_after_a_write(
func.func @vector_goes_back_after_a_write(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = vector.transfer_read %t[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  %x1 = memref.load %t[%j] : memref<8xf32>
  // CHECK: vector.transfer_write %x, %a[%c0]
  vector.transfer_write %x, %a[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @copied_back_in_every_iteration(
func.func @copied_back_in_every_iteration(%a: memref<8xf32>, %i: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [round-trip]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %x = memref.load %t[%i] : memref<8xf32>
    memref.store %x, %t[%k] : memref<8xf32>
    // CHECK-NOT: memref.copy
    memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  }
  memref.store %v, %t[%i] : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [round-trip]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}
