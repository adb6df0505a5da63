// Expected: result 1 is exp(x[0]).
func.func @f(%x: tensor<8xf32>, %v: f32) -> (tensor<8xf32>, f32) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<8xf32>
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %c = linalg.copy ins(%a : tensor<8xf32>) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  %m = bufferization.to_buffer %c read_only : tensor<8xf32> to memref<8xf32>
  %u = tensor.insert %v into %a[%c0] : tensor<8xf32>
  %old = memref.load %m[%c0] : memref<8xf32>
  return %u, %old : tensor<8xf32>, f32
}
