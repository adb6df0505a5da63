// Expected: the old %m[1, 1]. --eliminate-empty-tensors replaces the new tensor.empty of own-fill by %m, above the
// load.
func.func @f(%a: tensor<8x8xf32>, %m: memref<8x8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %z = arith.constant dense<1.0> : tensor<8x8xf32>
  %p = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%z : tensor<8x8xf32>) -> tensor<8x8xf32>
  %v = memref.load %m[%c1, %c1] : memref<8x8xf32>
  bufferization.materialize_in_destination %p in restrict writable %m : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  return %v : f32
}
