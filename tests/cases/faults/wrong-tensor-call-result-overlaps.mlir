// Expected: f(@g) transposes @g.
memref.global @g : memref<4x4xf32> = dense<1.0>
func.func private @get() -> tensor<4x4xf32> {
  %g = memref.get_global @g : memref<4x4xf32>
  %t = bufferization.to_tensor %g restrict : memref<4x4xf32> to tensor<4x4xf32>
  return %t : tensor<4x4xf32>
}
func.func @f(%out: memref<4x4xf32>) {
  %t = call @get() : () -> tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %r = linalg.transpose ins(%t : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) permutation = [1, 0]
  bufferization.materialize_in_destination %r in writable %out : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
  return
}
