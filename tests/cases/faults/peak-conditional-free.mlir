// Expected: peak rises by at most 16 bytes.
func.func @f(%x: memref<4xf32>) -> (memref<65536xf32>, f32) {
  %c1 = arith.constant 1 : index
  %f1 = arith.constant 1.0 : f32
  %p = memref.alloc() : memref<65536xf32>
  %q = memref.alloc() : memref<65536xf32>
  linalg.fill ins(%f1 : f32) outs(%p : memref<65536xf32>)
  linalg.fill ins(%f1 : f32) outs(%q : memref<65536xf32>)
  %y = memref.load %x[%c1] : memref<4xf32>
  %c = arith.cmpf ogt, %y, %f1 : f32
  %w = arith.select %c, %p, %q : memref<65536xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %v = memref.load %w[%c1] : memref<65536xf32>
  %true = arith.constant true
  scf.if %true {
    memref.dealloc %p : memref<65536xf32>
    memref.dealloc %q : memref<65536xf32>
  }
  %r = memref.alloc() : memref<65536xf32>
  linalg.fill ins(%f1 : f32) outs(%r : memref<65536xf32>)
  %s = memref.subview %r[0] [4] [1] : memref<65536xf32> to memref<4xf32, strided<[1]>>
  memref.copy %t, %s : memref<4xf32> to memref<4xf32, strided<[1]>>
  memref.dealloc %t : memref<4xf32>
  return %r, %v : memref<65536xf32>, f32
}
