// Expected: lowers with the passes that the input needs.
func.func @f(%x: memref<8xf32>, %y: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %t = memref.alloc() : memref<8xf32>
  %h = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  scf.for %i = %c0 to %c3 step %c1 {
    %v = memref.load %x[%i] : memref<8xf32>
    %w = arith.addf %v, %v : f32
    memref.store %w, %h[%i] : memref<4xf32, strided<[1], offset: 4>>
  }
  %s = memref.subview %y[8] [8] [1] : memref<64xf32> to memref<8xf32, strided<[1], offset: 8>>
  memref.copy %t, %s : memref<8xf32> to memref<8xf32, strided<[1], offset: 8>>
  memref.dealloc %t : memref<8xf32>
  return
}
