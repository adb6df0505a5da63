// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

// CHECK-LABEL: @f
// CHECK-NOT: memref.copy
// CHECK: memref.load %a[%i]
func.func @f(%a: memref<4xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  cf.br ^later
^later:
  %x = memref.load %t[%i] : memref<4xf32>
  return %x : f32
}
