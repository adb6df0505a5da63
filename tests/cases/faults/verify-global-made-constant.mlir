// Expected: same.
memref.global "private" @g : memref<4xf32> = dense<1.0>
func.func @read(%o: memref<4xf32>) {
  %g = memref.get_global @g : memref<4xf32>
  memref.copy %g, %o : memref<4xf32> to memref<4xf32>
  return
}
