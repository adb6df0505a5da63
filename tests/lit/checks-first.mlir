// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// No write moves above a check that may be what keeps it in bounds.

// CHECK-LABEL: func.func private @check(
func.func private @check(%c: i1) {
  cf.assert %c, "checked"
  return
}

// CHECK-LABEL: func.func @assertion_guards_the_slice(
func.func @assertion_guards_the_slice(%a: memref<4xf32>, %out: memref<?xf32>, %i: index, %c: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %x = memref.subview %out[%i] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @call_may_assert(
func.func @call_may_assert(%a: memref<4xf32>, %out: memref<?xf32>, %i: index, %c: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  func.call @check(%c) : (i1) -> ()
  %x = memref.subview %out[%i] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @local_slice_may_be_out_of_bounds(
func.func @local_slice_may_be_out_of_bounds(%a: memref<4xf32>, %i: index, %c: i1) -> memref<8xf32> {
  %p = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %x = memref.subview %p[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return %p : memref<8xf32>
}

// CHECK-LABEL: func.func @local_slice_may_end_out_of_bounds(
func.func @local_slice_may_end_out_of_bounds(%a: memref<4xf32>, %n: index, %c: i1) -> memref<?xf32> {
  %p = memref.alloc(%n) : memref<?xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %x = memref.subview %p[0] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1]>>
  return %p : memref<?xf32>
}

// CHECK-LABEL: func.func @local_slice_is_in_bounds(
func.func @local_slice_is_in_bounds(%a: memref<4xf32>, %c: i1) -> memref<8xf32> {
  %p = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %x = memref.subview %p[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  return %p : memref<8xf32>
}

// CHECK-LABEL: func.func @size_divides_by_a_checked_value(
func.func @size_divides_by_a_checked_value(%a: memref<4xf32>, %n: index, %c: i1) -> memref<?x4xf32> {
  %c64 = arith.constant 64 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %size = arith.divui %c64, %n : index
  %p = memref.alloc(%size) : memref<?x4xf32>
  %x = memref.subview %p[0, 0] [1, 4] [1, 1] : memref<?x4xf32> to memref<4xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1]>>
  return %p : memref<?x4xf32>
}

// CHECK-LABEL: func.func @fill_is_guarded(
func.func @fill_is_guarded(%a: memref<4xf32>, %out: memref<?xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %y = memref.subview %out[0] [8] [1] : memref<?xf32> to memref<8xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%y : memref<8xf32, strided<[1]>>)
  %x = memref.subview %out[2] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: 2>>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  return
}

// CHECK-LABEL: func.func @argument_would_change_before_the_check(
func.func @argument_would_change_before_the_check(%a: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  cf.assert %c, "checked"
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @assertion_comes_first(
func.func @assertion_comes_first(%a: memref<4xf32>, %out: memref<?xf32>, %i: index, %c: i1) {
  cf.assert %c, "checked"
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %x = memref.subview %out[%i] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @reads_pass_an_assertion(
func.func @reads_pass_an_assertion(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.assert %c, "checked"
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @slice_of_a_reshape_may_be_out_of_bounds(
func.func @slice_of_a_reshape_may_be_out_of_bounds(%a: memref<4xf32>, %i: index, %c: i1) -> memref<2x4xf32> {
  %p = memref.alloc() : memref<2x4xf32>
  %flat = memref.collapse_shape %p [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %x = memref.subview %flat[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: needed [checked-first]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return %p : memref<2x4xf32>
}

// CHECK-LABEL: func.func @division_would_run_before_its_check(
// CHECK: cf.assert
// CHECK: arith.divui
func.func @division_would_run_before_its_check(%a: memref<4xf32>, %n: index, %c: i1) -> memref<?xf32> {
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %part = arith.divui %c64, %n : index
  %size = arith.maxsi %part, %c4 : index
  %p = memref.alloc(%size) : memref<?xf32>
  %x = memref.subview %p[0] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1]>>
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1]>>
  return %p : memref<?xf32>
}

// CHECK-LABEL: func.func @local_fill_is_guarded(
// CHECK: cf.assert
// CHECK: linalg.fill
func.func @local_fill_is_guarded(%a: memref<4xf32>, %i: index, %c: i1) -> memref<8xf32> {
  %zero = arith.constant 0.0 : f32
  %p = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.assert %c, "checked"
  %y = memref.subview %p[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: ?>>)
  %x = memref.subview %p[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  return %p : memref<8xf32>
}

// CHECK-LABEL: func.func @argument_would_be_read_before_the_check(
// CHECK: cf.assert
// CHECK: memref.copy %b
func.func @argument_would_be_read_before_the_check(%a: memref<8xf32>, %b: memref<10xf32>, %c: i1) -> memref<10xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  cf.assert %c, "checked"
  %p = memref.alloc() : memref<10xf32>
  memref.copy %b, %p : memref<10xf32> to memref<10xf32>
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}
