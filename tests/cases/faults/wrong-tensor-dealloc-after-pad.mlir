// Expected: the padded exp(x).
func.func @f(%x: tensor<8xf32>, %v: f32, %i: index) -> tensor<10xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %p = tensor.pad %a low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %v : f32
  } : tensor<8xf32> to tensor<10xf32>
  bufferization.dealloc_tensor %a : tensor<8xf32>
  return %p : tensor<10xf32>
}
