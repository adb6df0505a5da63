// Expected: lowers with --convert-linalg-to-loops --convert-scf-to-openmp --expand-strided-metadata --lower-affine
// --convert-scf-to-cf ..., as the input does.
!V = memref<8xf32, strided<[1], offset: ?>>
func.func @f(%x: f32, %out: memref<64x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 64 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %s = memref.subview %out[%i, 0] [1, 8] [1, 1] : memref<64x8xf32> to !V
    memref.copy %t, %s : memref<8xf32> to !V
  }
  memref.dealloc %t : memref<8xf32>
  return
}
