// Expected: different (AFTER writes and returns an argument that is not writable).
func.func @f(%t: tensor<4xf32> {bufferization.writable = false}, %v: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %u = tensor.insert %v into %t[%c0] : tensor<4xf32>
  return %u : tensor<4xf32>
}
