// Expected: different (store through @buffer's result, then call @read).
memref.global "private" @g : memref<4xf32> = dense<0.0>
func.func @buffer() -> memref<4xf32> {
  %g = memref.get_global @g : memref<4xf32>
  return %g : memref<4xf32>
}
func.func @read(%o: memref<4xf32>) {
  %z = arith.constant 0.0 : f32
  linalg.fill ins(%z : f32) outs(%o : memref<4xf32>)
  return
}
