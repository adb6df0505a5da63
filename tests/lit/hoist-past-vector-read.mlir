// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

// The fill could pass the write of the vector, but not its read.
// CHECK-LABEL: @f
// CHECK: vector.transfer_read
// CHECK-NEXT: vector.transfer_write
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: memref.load %t
func.func @f(%a: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<4xf32>
  %v = vector.transfer_read %a[%c0], %x {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
  vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  %y = memref.load %t[%i] : memref<4xf32>
  return %y : f32
}
