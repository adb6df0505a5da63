// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args --select same-contents | grep -v // | filecheck %s

// CHECK-LABEL: func.func @copied_back(
// CHECK: memref.copy %a, %b
// CHECK-NOT: memref.copy
func.func @copied_back(%a: memref<8xf32>, %b: memref<8xf32>, %i: index) -> f32 {
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %b[%i] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [same-contents]
  memref.copy %b, %a : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @copied_again(
func.func @copied_again(%a: memref<8xf32>, %b: memref<8xf32>) {
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  // CHECK-NOT: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @copied_again_in_a_loop(
func.func @copied_again_in_a_loop(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    %x1 = memref.load %b[%i] : memref<8xf32>
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [same-contents]
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @same_part_of_both(
func.func @same_part_of_both(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<4x4xf32> to memref<4x4xf32>
  %x = memref.subview %a[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  %y = memref.subview %b[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [same-contents]
  memref.copy %x, %y : memref<2x2xf32, strided<[4, 1], offset: 5>> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  return
}

// CHECK-LABEL: func.func @write_to_another_part(
func.func @write_to_another_part(%a: memref<8xf32>, %b: memref<8xf32>, %v: f32) {
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %b[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  memref.store %v, %a[%c6] : memref<8xf32>
  memref.store %v, %b[%c7] : memref<8xf32>
  // CHECK-NOT: memref.copy
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @other_part_of_the_source(
func.func @other_part_of_the_source(%a: memref<8xf32>, %b: memref<8xf32>) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  %x = memref.subview %a[1] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 1>>
  %y = memref.subview %b[2] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 2>>
  // CHECK: memref.copy %x, %y
  memref.copy %x, %y : memref<2xf32, strided<[1], offset: 1>> to memref<2xf32, strided<[1], offset: 2>>
  return
}

// CHECK-LABEL: func.func @part_is_transposed(
func.func @part_is_transposed(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<4x4xf32> to memref<4x4xf32>
  %x = memref.subview %a[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  %y = memref.subview %b[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  %z = memref.transpose %y (d0, d1) -> (d1, d0) : memref<2x2xf32, strided<[4, 1], offset: 5>> to memref<2x2xf32, strided<[1, 4], offset: 5>>
  // CHECK: memref.copy %x, %z
  memref.copy %x, %z : memref<2x2xf32, strided<[4, 1], offset: 5>> to memref<2x2xf32, strided<[1, 4], offset: 5>>
  return
}

// CHECK-LABEL: func.func @row_of_a_column(
func.func @row_of_a_column(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<4x4xf32> to memref<4x4xf32>
  %x = memref.subview %a[0, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %b[0, 0] [4, 1] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[4]>>
  // CHECK: memref.copy %x, %y
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[4]>>
  return
}

// CHECK-LABEL: func.func @more_than_before(
func.func @more_than_before(%a: memref<8xf32>, %b: memref<8xf32>) {
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %b[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  %p = memref.subview %a[0] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1]>>
  %q = memref.subview %b[0] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1]>>
  // CHECK: memref.copy %p, %q
  memref.copy %p, %q : memref<6xf32, strided<[1]>> to memref<6xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @other_source(
func.func @other_source(%a: memref<8xf32>, %b: memref<8xf32>, %e: memref<8xf32>) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  // CHECK: memref.copy %e, %b
  memref.copy %e, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @source_written(
func.func @source_written(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %v: f32) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  memref.store %v, %a[%i] : memref<8xf32>
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @target_written(
func.func @target_written(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %v: f32) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%i] : memref<8xf32>
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @first_source_written_before_the_copy_back(
func.func @first_source_written_before_the_copy_back(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %v: f32) {
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  memref.store %v, %a[%i] : memref<8xf32>
  // CHECK: memref.copy %b, %a
  memref.copy %b, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @source_written_on_the_back_edge(
func.func @source_written_on_the_back_edge(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    // CHECK: memref.copy %a, %b
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
    memref.store %v, %a[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @earlier_copy_is_conditional(
func.func @earlier_copy_is_conditional(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  scf.if %c {
    // CHECK: memref.copy
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  }
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @earlier_copy_is_in_an_earlier_iteration(
func.func @earlier_copy_is_in_an_earlier_iteration(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %k = %c0 to %n step %c1 {
    scf.if %c {
      // CHECK: memref.copy %a, %b
      memref.copy %a, %b : memref<8xf32> to memref<8xf32>
    }
    %x1 = memref.load %b[%i] : memref<8xf32>
    // CHECK: memref.copy %a, %b
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @earlier_copy_shifts_its_own_source(
func.func @earlier_copy_shifts_its_own_source(%a: memref<8xf32>) {
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  // CHECK: linalg.copy
  linalg.copy ins(%x : memref<4xf32, strided<[1]>>) outs(%y : memref<4xf32, strided<[1], offset: 1>>)
  // CHECK: linalg.copy ins(%x
  linalg.copy ins(%x : memref<4xf32, strided<[1]>>) outs(%y : memref<4xf32, strided<[1], offset: 1>>)
  return
}

// CHECK-LABEL: func.func @same_reshaped_part(
func.func @same_reshaped_part(%a: memref<2x4xf32>, %b: memref<8xf32>) {
  %x = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %y = memref.subview %x[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  %z = memref.subview %b[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy
  memref.copy %z, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 1>>
  // CHECK-NOT: memref.copy
  memref.copy %z, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 1>>
  return
}

// CHECK-LABEL: func.func @other_copy_in_between(
func.func @other_copy_in_between(%a: memref<8xf32>, %b: memref<8xf32>, %e: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    // CHECK: memref.copy
    memref.copy %e, %b : memref<8xf32> to memref<8xf32>
    // CHECK: memref.copy %a, %b
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  }
  return
}
