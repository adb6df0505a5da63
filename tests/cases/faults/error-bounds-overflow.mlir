// Expected: a verdict.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %big = arith.constant 1000000 : index
  %t = memref.alloc() : memref<8xf32>
  memref.copy %x, %t : memref<8xf32> to memref<8xf32>
  scf.for %i = %c0 to %big step %c1 {
    %a = arith.muli %i, %i : index
    %b = arith.muli %a, %a : index
    %c = arith.muli %b, %b : index
    %d = arith.muli %c, %c : index
    %e = arith.muli %d, %d : index
    %f = arith.muli %e, %e : index
    %k = arith.remui %f, %c8 : index
    %v = memref.load %t[%k] : memref<8xf32>
    memref.store %v, %y[%k] : memref<8xf32>
  }
  memref.dealloc %t : memref<8xf32>
  return
}
