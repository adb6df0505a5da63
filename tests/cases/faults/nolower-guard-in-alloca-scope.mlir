// Expected: lowers as the input does.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.alloca_scope {
    %t = memref.alloca() : memref<8xf32>
    %v = memref.load %x[%c0] : memref<8xf32>
    memref.store %v, %t[%c1] : memref<8xf32>
    %w = memref.load %x[%c1] : memref<8xf32>
    memref.store %w, %t[%c0] : memref<8xf32>
    memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  }
  linalg.add ins(%y, %y : memref<8xf32>, memref<8xf32>) outs(%y : memref<8xf32>)
  return
}
