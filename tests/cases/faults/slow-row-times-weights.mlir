// Expected: not slower.
!A = memref<4096x128xf32>
!V = memref<128xf32>
func.func @f(%a: memref<4096x32xf32>, %w: memref<32xf32>, %out: memref<4096x32xf32>) {
  %t = memref.alloca() : memref<32xf32>
  affine.for %i = 0 to 4096 {
    %x = memref.subview %a[%i, 0] [1, 32] [1, 1] : memref<4096x32xf32> to memref<32xf32, strided<[1], offset: ?>>
    %o = memref.subview %out[%i, 0] [1, 32] [1, 1] : memref<4096x32xf32> to memref<32xf32, strided<[1], offset: ?>>
    linalg.mul ins(%x, %w : memref<32xf32, strided<[1], offset: ?>>, memref<32xf32>) outs(%t : memref<32xf32>)
    memref.copy %t, %o : memref<32xf32> to memref<32xf32, strided<[1], offset: ?>>
  }
  return
}
