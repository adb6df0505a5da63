// Expected: %x[1]. Without the linalg.copy, --eliminate-empty-tensors puts %x in %m, which is then stored to.
func.func @f(%a: tensor<8xf32>, %m: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k = arith.constant 7.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %x = linalg.add ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %c = linalg.copy ins(%x : tensor<8xf32>) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  bufferization.materialize_in_destination %c in restrict writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  memref.store %k, %m[%c1] : memref<8xf32>
  %v = tensor.extract %x[%c1] : tensor<8xf32>
  return %v : f32
}
