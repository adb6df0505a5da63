// Expected: the copy goes.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  cf.br ^first
^use:
  scf.for %i = %c0 to %c8 step %c1 {
    %buf = memref.load %t[%i] : memref<8xf32>
    memref.store %buf, %y[%i] : memref<8xf32>
  }
  return
^first:
  %buf = memref.alloc() : memref<8xf32>
  linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%buf : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  memref.copy %buf, %t : memref<8xf32> to memref<8xf32>
  cf.br ^use
}
