// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

// The copy names the reshaped temporary by a loop's result, and the producer names it before the reshape.
// CHECK-LABEL: @f
// CHECK-NOT: memref.copy
// CHECK: memref.collapse_shape %out
// CHECK-NOT: memref.copy
func.func @f(%x: f32, %y: memref<6xf32>) -> memref<3x2xf32> {
  %t = memref.alloc() : memref<6xf32>
  linalg.copy ins(%y : memref<6xf32>) outs(%t : memref<6xf32>) // copyelim: keep
  %grid = memref.expand_shape %t [[0, 1]] output_shape [3, 2] : memref<6xf32> into memref<3x2xf32>
  %c0 = arith.constant 0 : index
  memref.store %x, %grid[%c0, %c0] : memref<3x2xf32>
  %same = affine.for %i = 0 to 3 iter_args(%m = %grid) -> (memref<3x2xf32>) {
    affine.yield %m : memref<3x2xf32>
  }
  %out = memref.alloc() : memref<3x2xf32>
  memref.copy %same, %out : memref<3x2xf32> to memref<3x2xf32>
  return %out : memref<3x2xf32>
}
