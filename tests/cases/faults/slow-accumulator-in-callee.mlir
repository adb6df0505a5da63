// Expected: not slower.
func.func private @sum(%table: memref<4x16xf32>, %ids: memref<200000xindex>, %acc: memref<16xf32>) {
  affine.for %i = 0 to 200000 {
    %row = affine.load %ids[%i] : memref<200000xindex>
    affine.for %j = 0 to 16 {
      %v = memref.load %table[%row, %j] : memref<4x16xf32>
      %a = affine.load %acc[%j] : memref<16xf32>
      %s = arith.addf %a, %v : f32
      affine.store %s, %acc[%j] : memref<16xf32>
    }
  }
  return
}
func.func @f(%table: memref<4x16xf32>, %ids: memref<200000xindex>, %out: memref<16xf32>) {
  %z = arith.constant 0.0 : f32
  %acc = memref.alloca() : memref<16xf32>
  linalg.fill ins(%z : f32) outs(%acc : memref<16xf32>)
  call @sum(%table, %ids, %acc) : (memref<4x16xf32>, memref<200000xindex>, memref<16xf32>) -> ()
  memref.copy %acc, %out : memref<16xf32> to memref<16xf32>
  return
}
