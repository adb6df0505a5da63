// Expected: lowers with --convert-scf-to-openmp --expand-strided-metadata --lower-affine --convert-scf-to-cf ..., as
// the input does.
func.func @f(%in: memref<64x8xf32>, %out: memref<64x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 64 : index
  %z = arith.constant 0.0 : f32
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %t = memref.alloca() : memref<8xf32>
    %s = memref.subview %out[%i, 0] [1, 8] [1, 1] : memref<64x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    %v = vector.load %in[%i, %c0] : memref<64x8xf32>, vector<8xf32>
    %d = arith.addf %v, %v : vector<8xf32>
    vector.store %d, %t[%c0] : memref<8xf32>, vector<8xf32>
    memref.store %z, %t[%c0] : memref<8xf32>
    %e = memref.load %in[%i, %c0] : memref<64x8xf32>
    memref.store %e, %t[%c1] : memref<8xf32>
    memref.copy %t, %s : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  }
  return
}
