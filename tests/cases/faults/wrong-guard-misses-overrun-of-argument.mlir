// Expected: returns the old %b[5], and stores it in %b[6].
func.func private @g(%a: memref<4xf32, strided<[1]>>, %o: memref<4xf32, strided<[1], offset: 4>>, %x: f32) -> f32 {
  %c2 = arith.constant 2 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  memref.store %x, %t[%c2] : memref<4xf32>
  %v = vector.load %a[%c2] : memref<4xf32, strided<[1]>>, vector<4xf32>
  %e = vector.extract %v[3] : f32 from vector<4xf32>
  memref.store %e, %t[%c2] : memref<4xf32>
  memref.copy %t, %o : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return %e : f32
}
func.func @f(%b: memref<8xf32>, %x: f32) -> f32 {
  %a = memref.subview %b[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %o = memref.subview %b[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %r = call @g(%a, %o, %x) : (memref<4xf32, strided<[1]>>, memref<4xf32, strided<[1], offset: 4>>, f32) -> f32
  return %r : f32
}
