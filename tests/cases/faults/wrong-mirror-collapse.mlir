// Expected: x += y, also when x and y overlap.
func.func @f(%x: memref<2x2xf32>, %y: memref<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = memref.alloc() : memref<2x8xf32>
  %part = memref.subview %t[0, 0] [2, 2] [1, 1] : memref<2x8xf32> to memref<2x2xf32, strided<[8, 1]>>
  %flat = memref.collapse_shape %x [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  scf.for %i = %c0 to %c2 step %c1 {
    scf.for %j = %c0 to %c2 step %c1 {
      %k = affine.apply affine_map<(i, j) -> (2 * i + j)>(%i, %j)
      %a = memref.load %flat[%k] : memref<4xf32>
      %b = memref.load %y[%i, %j] : memref<2x2xf32>
      %c = arith.addf %a, %b : f32
      memref.store %c, %part[%i, %j] : memref<2x2xf32, strided<[8, 1]>>
    }
  }
  memref.copy %part, %x : memref<2x2xf32, strided<[8, 1]>> to memref<2x2xf32>
  memref.dealloc %t : memref<2x8xf32>
  return
}
