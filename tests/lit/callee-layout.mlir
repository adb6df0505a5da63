// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// A private function takes a strided memref where that spares its callers a contiguous copy.

// CHECK-LABEL: func.func private @widened(
// CHECK-SAME: %a: memref<8xf32, strided<[1], offset: ?>>
// CHECK: to memref<4xf32, strided<[1], offset: ?>>
func.func private @widened(%a: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %x1 = memref.load %x[%c0] : memref<4xf32, strided<[1], offset: 2>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @public(
// CHECK-SAME: %a: memref<8xf32>
func.func @public(%a: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x1 = memref.load %a[%c0] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @reshapes(
func.func private @reshapes(%a: memref<2x4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %x1 = memref.load %x[%c0] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @passes_on(
func.func private @passes_on(%a: memref<8xf32>) {
  %r = func.call @public(%a) : (memref<8xf32>) -> f32
  return
}

// CHECK-LABEL: func.func private @computes(
func.func private @computes(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func private @unchanged(
// CHECK-SAME: %a: memref<8xf32>
func.func private @unchanged(%a: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x1 = memref.load %a[%c0] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @slice(
// CHECK: call @widened(%x)
func.func @slice(%a: memref<16xf32>, %i: index) -> f32 {
  %x = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
  %r = func.call @widened(%t) : (memref<8xf32>) -> f32
  return %r : f32
}

// CHECK-LABEL: func.func @other_caller(
// CHECK: memref.cast %a
func.func @other_caller(%a: memref<8xf32>) -> f32 {
  %r = func.call @widened(%a) : (memref<8xf32>) -> f32
  return %r : f32
}

// CHECK-LABEL: func.func @public_callee(
func.func @public_callee(%a: memref<16xf32>, %i: index) {
  %x = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
  %r = func.call @public(%t) : (memref<8xf32>) -> f32
  return
}

// CHECK-LABEL: func.func @contiguous_slice_at_the_start(
func.func @contiguous_slice_at_the_start(%a: memref<16xf32>) {
  %x = memref.subview %a[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<8xf32, strided<[1]>> to memref<8xf32>
  %r = func.call @public(%t) : (memref<8xf32>) -> f32
  return
}

// CHECK-LABEL: func.func @rows_with_gaps_at_the_start(
func.func @rows_with_gaps_at_the_start(%a: memref<2x8xf32>) {
  %x = memref.subview %a[0, 0] [2, 4] [1, 1] : memref<2x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %r = func.call @reshapes(%t) : (memref<2x4xf32>) -> f32
  return
}

// CHECK-LABEL: func.func @callee_calls_a_public_function(
func.func @callee_calls_a_public_function(%a: memref<16xf32>, %i: index) {
  %x = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
  func.call @passes_on(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @callee_would_lose_its_unit_stride(
func.func @callee_would_lose_its_unit_stride(%a: memref<16xf32>) {
  %x = memref.subview %a[0] [8] [2] : memref<16xf32> to memref<8xf32, strided<[2]>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<8xf32, strided<[2]>> to memref<8xf32>
  func.call @computes(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @copy_is_needed_anyway(
func.func @copy_is_needed_anyway(%a: memref<16xf32>, %i: index) {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%a : memref<16xf32>)
  %r = func.call @unchanged(%t) : (memref<8xf32>) -> f32
  return
}

// CHECK-LABEL: func.func @takes_any_row_stride(
func.func @takes_any_row_stride(%a: memref<2x4xf32, strided<[?, 1]>>) -> f32 {
  %c0 = arith.constant 0 : index
  %x1 = memref.load %a[%c0, %c0] : memref<2x4xf32, strided<[?, 1]>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @tile_fits_a_public_callee(
func.func @tile_fits_a_public_callee(%a: memref<2x8xf32>) {
  %x = memref.subview %a[0, 0] [2, 4] [1, 1] : memref<2x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %y = memref.cast %t : memref<2x4xf32> to memref<2x4xf32, strided<[?, 1]>>
  %r = func.call @takes_any_row_stride(%y) : (memref<2x4xf32, strided<[?, 1]>>) -> f32
  return
}

// CHECK-LABEL: func.func @slice_of_a_view_of_bytes(
func.func @slice_of_a_view_of_bytes(%a: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %all = memref.view %a[%c0][] : memref<64xi8> to memref<16xf32>
  %x = memref.subview %all[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<8xf32, strided<[1]>> to memref<8xf32>
  %r = func.call @public(%t) : (memref<8xf32>) -> f32
  return
}

"func.func"() <{function_type = (memref<8xf32>) -> (), sym_name = "generic", sym_visibility = "private"}> ({
^bb0(%a: memref<8xf32>):
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  "func.return"() : () -> ()
}) : () -> ()

// CHECK-LABEL: func.func @callee_is_in_generic_form(
func.func @callee_is_in_generic_form(%a: memref<16xf32>, %i: index) {
  %x = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
  func.call @generic(%t) : (memref<8xf32>) -> ()
  return
}
