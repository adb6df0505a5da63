// Expected: not slower.
!W = memref<8xf32>
func.func @f(%w: !W, %ids: memref<100000xindex>, %x: memref<100000xf32>, %out: memref<4x8xf32>) {
  %t = memref.alloca() : !W
  memref.copy %w, %t : !W to !W
  affine.for %i = 0 to 100000 {
    %r = affine.load %ids[%i] : memref<100000xindex>
    %s = affine.load %x[%i] : memref<100000xf32>
    affine.for %j = 0 to 8 {
      %v = affine.load %t[%j] : !W
      %m = arith.mulf %v, %s : f32
      memref.store %m, %out[%r, %j] : memref<4x8xf32>
    }
  }
  return
}
