// RUN: copyelim rewrite --distinct-args %s | grep -v '^//' | filecheck %s

// MLIR takes `strided<[1]>` for the identity layout, so its expansion has no strides.
// CHECK-LABEL: @f
// CHECK: memref.expand_shape %head {{.*}} into memref<2x2xf32>
// CHECK-NOT: memref.copy
func.func @f(%a: memref<8xf32>, %i: index) -> f32 {
  %head = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %head, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  %grid = memref.expand_shape %t [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  %x = memref.load %grid[%i, %i] : memref<2x2xf32>
  return %x : f32
}
