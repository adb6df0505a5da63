// Expected: the old x[0, 2].
!l = memref<2x2xf32, strided<[4, 1]>>
!r = memref<2x2xf32, strided<[4, 1], offset: 2>>
func.func private @g(%left: !l, %right: !r, %s: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<2x2xf32>
  linalg.fill ins(%s : f32) outs(%t : memref<2x2xf32>)
  memref.store %s, %t[%c0, %c0] : memref<2x2xf32>
  %v = vector.load %left[%c0, %c0] {alignment = 4 : i64} : !l, vector<4xf32>
  memref.copy %t, %right : memref<2x2xf32> to !r
  memref.dealloc %t : memref<2x2xf32>
  %r = vector.extract %v[2] : f32 from vector<4xf32>
  return %r : f32
}
func.func @f(%x: memref<2x4xf32>, %s: f32) -> f32 {
  %l = memref.subview %x[0, 0] [2, 2] [1, 1] : memref<2x4xf32> to !l
  %r = memref.subview %x[0, 2] [2, 2] [1, 1] : memref<2x4xf32> to !r
  %v = func.call @g(%l, %r, %s) : (!l, !r, f32) -> f32
  return %v : f32
}
