// Expected: prints %x, then %y.
func.func @f(%x: f32, %y: f32) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<4xf32>
  %o = memref.alloc() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  memref.store %y, %t[%c0] : memref<4xf32>
  vector.print %x : f32
  scf.for %i = %c0 to %c1 step %c1 {
    vector.print %y : f32
    linalg.fill ins(%y : f32) outs(%o : memref<8xf32>)
  }
  %s = memref.subview %o[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  memref.copy %t, %s : memref<4xf32> to memref<4xf32, strided<[1]>>
  return %o : memref<8xf32>
}
