// Expected: the old %m[1, 1]. Without the linalg.copy, the transposes fold and the pass builds %x in %m.
func.func @f(%a: tensor<8x8xf32>, %m: memref<8x8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<8x8xf32>
  %x = linalg.add ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%e : tensor<8x8xf32>) -> tensor<8x8xf32>
  %v = memref.load %m[%c1, %c1] : memref<8x8xf32>
  %e2 = tensor.empty() : tensor<8x8xf32>
  %c = linalg.copy ins(%x : tensor<8x8xf32>) outs(%e2 : tensor<8x8xf32>) -> tensor<8x8xf32>
  %e3 = tensor.empty() : tensor<8x8xf32>
  %t = linalg.transpose ins(%c : tensor<8x8xf32>) outs(%e3 : tensor<8x8xf32>) permutation = [1, 0]
  %e4 = tensor.empty() : tensor<8x8xf32>
  %u = linalg.transpose ins(%t : tensor<8x8xf32>) outs(%e4 : tensor<8x8xf32>) permutation = [1, 0]
  bufferization.materialize_in_destination %u in restrict writable %m : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  return %v : f32
}
