// RUN: copyelim rewrite %s | filecheck %s

// CHECK-LABEL: @equal_views
// CHECK-NEXT: return
func.func @equal_views(%a: memref<8xf32>, %i: index) {
  %x = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %y = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %x, %y : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  return
}
