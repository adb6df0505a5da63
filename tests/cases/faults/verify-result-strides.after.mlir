// Expected: different (the returned view has stride 1 in BEFORE and 2 in AFTER).
func.func @f(%a: memref<8xf32>, %v: f32) -> memref<4xf32, strided<[?]>> {
  linalg.fill ins(%v : f32) outs(%a : memref<8xf32>)
  %s = arith.constant 2 : index
  %r = memref.subview %a[0] [4] [%s] : memref<8xf32> to memref<4xf32, strided<[?]>>
  return %r : memref<4xf32, strided<[?]>>
}
