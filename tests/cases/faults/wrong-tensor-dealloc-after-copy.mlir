// Expected: result 0 is exp(x).
func.func @f(%x: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, f32) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<8xf32>
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %c = linalg.copy ins(%a : tensor<8xf32>) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  %r = tensor.extract %a[%i] : tensor<8xf32>
  bufferization.dealloc_tensor %a : tensor<8xf32>
  return %c, %r : tensor<8xf32>, f32
}
