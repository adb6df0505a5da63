// RUN: copyelim analyze %s --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --select self-copy | grep -v // | filecheck %s

// CHECK-LABEL: func.func @equal_views(
// CHECK-NEXT: return
func.func @equal_views(%a: memref<8xf32>, %i: index) {
  %x = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %y = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %x, %y : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @same_value(
func.func @same_value(%a: memref<8xf32>) {
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %a, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @offsets_written_differently(
func.func @offsets_written_differently(%a: memref<8xf32>, %i: index) {
  %c2 = arith.constant 2 : index
  %p = arith.addi %i, %i : index
  %q = arith.muli %i, %c2 : index
  %x = memref.subview %a[%p] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  %y = memref.subview %a[%q] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %x, %y : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @nested_offsets_add_up(
func.func @nested_offsets_add_up(%a: memref<8xf32>) {
  %x = memref.subview %a[2] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1], offset: 2>>
  %y = memref.subview %x[1] [2] [1] : memref<6xf32, strided<[1], offset: 2>> to memref<2xf32, strided<[1], offset: 3>>
  %z = memref.subview %a[3] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 3>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %y, %z : memref<2xf32, strided<[1], offset: 3>> to memref<2xf32, strided<[1], offset: 3>>
  return
}

// CHECK-LABEL: func.func @reshapes_that_undo_each_other(
func.func @reshapes_that_undo_each_other(%a: memref<2x4xf32>) {
  %x = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %y = memref.expand_shape %x [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %a, %y : memref<2x4xf32> to memref<2x4xf32>
  return
}

// CHECK-LABEL: func.func @two_transposes(
func.func @two_transposes(%a: memref<4x4xf32>) {
  %x = memref.transpose %a (d0, d1) -> (d1, d0) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  %y = memref.transpose %x (d0, d1) -> (d1, d0) : memref<4x4xf32, strided<[1, 4]>> to memref<4x4xf32, strided<[4, 1]>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %a, %y : memref<4x4xf32> to memref<4x4xf32, strided<[4, 1]>>
  return
}

// CHECK-LABEL: func.func @through_a_cast(
func.func @through_a_cast(%a: memref<8xf32>) {
  %x = memref.cast %a : memref<8xf32> to memref<?xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %x, %a : memref<?xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @both_branches_give_the_same_view(
func.func @both_branches_give_the_same_view(%a: memref<8xf32>, %c: i1) {
  %r = scf.if %c -> (memref<4xf32, strided<[1], offset: 2>>) {
    %x = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
    scf.yield %x : memref<4xf32, strided<[1], offset: 2>>
  } else {
    %y = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
    scf.yield %y : memref<4xf32, strided<[1], offset: 2>>
  }
  %z = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %r, %z : memref<4xf32, strided<[1], offset: 2>> to memref<4xf32, strided<[1], offset: 2>>
  return
}

// CHECK-LABEL: func.func @loop_hands_its_buffer_on(
func.func @loop_hands_its_buffer_on(%a: memref<8xf32>, %i: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    memref.store %v, %p[%i] : memref<8xf32>
    scf.yield %p : memref<8xf32>
  }
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @select_of_one_buffer(
func.func @select_of_one_buffer(%a: memref<8xf32>, %c: i1) {
  %r = arith.select %c, %a, %a : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @other_offset(
func.func @other_offset(%a: memref<8xf32>, %i: index, %j: index) {
  %x = memref.subview %a[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  %y = memref.subview %a[%j] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  // CHECK: memref.copy %x, %y
  memref.copy %x, %y : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @other_stride(
func.func @other_stride(%a: memref<8xf32>) {
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  // CHECK: linalg.copy ins(%x
  linalg.copy ins(%x : memref<4xf32, strided<[1]>>) outs(%y : memref<4xf32, strided<[2]>>)
  return
}

// CHECK-LABEL: func.func @one_transpose(
func.func @one_transpose(%a: memref<4x4xf32>) {
  %x = memref.transpose %a (d0, d1) -> (d1, d0) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  // CHECK: linalg.copy ins(%x
  linalg.copy ins(%x : memref<4x4xf32, strided<[1, 4]>>) outs(%a : memref<4x4xf32>)
  return
}

// CHECK-LABEL: func.func @other_buffer(
func.func @other_buffer(%a: memref<8xf32>, %b: memref<8xf32>) {
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @select_of_two_buffers(
func.func @select_of_two_buffers(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %r = arith.select %c, %a, %b : memref<8xf32>
  // CHECK: memref.copy %r, %a
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @branches_give_other_views(
func.func @branches_give_other_views(%a: memref<8xf32>, %i: index, %j: index, %c: i1) {
  %r = scf.if %c -> (memref<2xf32, strided<[1], offset: ?>>) {
    %x = memref.subview %a[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    scf.yield %x : memref<2xf32, strided<[1], offset: ?>>
  } else {
    %y = memref.subview %a[%j] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    scf.yield %y : memref<2xf32, strided<[1], offset: ?>>
  }
  %z = memref.subview %a[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  // CHECK: memref.copy %r, %z
  memref.copy %r, %z : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @loop_changes_its_buffer(
func.func @loop_changes_its_buffer(%a: memref<8xf32>, %b: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    scf.yield %b : memref<8xf32>
  }
  // CHECK: memref.copy %r, %a
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @stride_of_a_single_element(
func.func @stride_of_a_single_element(%a: memref<8xf32>) {
  %x = memref.subview %a[3] [1] [2] : memref<8xf32> to memref<1xf32, strided<[2], offset: 3>>
  %y = memref.subview %a[3] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: 3>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %x, %y : memref<1xf32, strided<[2], offset: 3>> to memref<1xf32, strided<[1], offset: 3>>
  return
}
