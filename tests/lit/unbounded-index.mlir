// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

!low = memref<4xf32, strided<[1]>>

// Whatever its index, a store stays inside the view that it goes through.
// CHECK-LABEL: @other_half
// CHECK-NOT: memref.copy
func.func @other_half(%a: memref<8xf32>, %i: index, %x: f32) -> f32 {
  %low = memref.subview %a[0] [4] [1] : memref<8xf32> to !low
  %high = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %high, %t : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  memref.store %x, %low[%i] : !low
  %y = memref.load %t[%i] : memref<4xf32>
  return %y : f32
}

// CHECK-LABEL: @one_element_in_common
// CHECK: memref.copy
func.func @one_element_in_common(%a: memref<8xf32>, %i: index, %j: index, %x: f32) -> f32 {
  %low = memref.subview %a[0] [4] [1] : memref<8xf32> to !low
  %high = memref.subview %a[3] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 3>>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %high, %t : memref<4xf32, strided<[1], offset: 3>> to memref<4xf32>
  memref.store %x, %low[%i] : !low
  %y = memref.load %t[%j] : memref<4xf32>
  return %y : f32
}
