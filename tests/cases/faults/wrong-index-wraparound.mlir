// Expected: y[i] = t[hash(i)], with a multiplicative hash; arith.muli without nsw/nuw wraps, which is defined.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %golden = arith.constant 0x61C8864680B583EB : index
  %top = arith.constant 0x2000000000000000 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %part = memref.subview %t[0] [3] [1] : memref<8xf32> to memref<3xf32, strided<[1]>>
  %src = memref.subview %x[0] [3] [1] : memref<8xf32> to memref<3xf32, strided<[1]>>
  memref.copy %src, %part : memref<3xf32, strided<[1]>> to memref<3xf32, strided<[1]>>
  scf.for %i = %c1 to %c8 step %c1 {
    %h = arith.muli %i, %golden : index
    %k = arith.divui %h, %top : index
    %v = memref.load %t[%k] : memref<8xf32>
    memref.store %v, %y[%i] : memref<8xf32>
  }
  memref.dealloc %t : memref<8xf32>
  return
}
