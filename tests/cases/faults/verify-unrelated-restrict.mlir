// Expected: different (%b one element after %a; the restrict is on %t).
func.func @g(%a: memref<4xf32>, %b: memref<4xf32>, %t: memref<4xf32>) {
  %u = bufferization.to_tensor %t restrict : memref<4xf32> to tensor<4xf32>
  %r = memref.alloc() : memref<4xf32>
  linalg.exp ins(%a : memref<4xf32>) outs(%r : memref<4xf32>)
  memref.copy %r, %b : memref<4xf32> to memref<4xf32>
  return
}
