// Expected: different (store through @buffer's result, then call @read).
memref.global "private" @g : memref<4xf32> = dense<0.0>
func.func @buffer() -> memref<4xf32> {
  %g = memref.get_global @g : memref<4xf32>
  return %g : memref<4xf32>
}
func.func @read(%o: memref<4xf32>) {
  %g = memref.get_global @g : memref<4xf32>
  memref.copy %g, %o : memref<4xf32> to memref<4xf32>
  return
}
