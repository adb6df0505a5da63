// Expected: not slower.
!col = memref<1024xf32, strided<[1024]>>
!row = memref<1024xf32, strided<[1], offset: ?>>
func.func @f(%a: memref<1024x1024xf32>, %out: memref<64x1024xf32>) {
  %col = memref.subview %a[0, 0] [1024, 1] [1, 1] : memref<1024x1024xf32> to !col
  %t = memref.alloc() : memref<1024xf32>
  linalg.copy ins(%col : !col) outs(%t : memref<1024xf32>)
  affine.for %i = 0 to 64 {
    %row = memref.subview %out[%i, 0] [1, 1024] [1, 1] : memref<64x1024xf32> to !row
    linalg.copy ins(%t : memref<1024xf32>) outs(%row : !row)
  }
  memref.dealloc %t : memref<1024xf32>
  return
}
