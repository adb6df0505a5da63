// Expected: %x[1]. The pad becomes an insert_slice into the tensor of %m, so --eliminate-empty-tensors puts %x in %m,
// which is then stored to.
func.func @f(%a: tensor<8xf32>, %m: memref<10xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7.0 : f32
  %t = bufferization.to_tensor %m restrict writable : memref<10xf32> to tensor<10xf32>
  %e = tensor.empty() : tensor<8xf32>
  %x = linalg.add ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %c = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %k : f32
  } : tensor<8xf32> to tensor<10xf32>
  bufferization.materialize_in_destination %c in writable %m : (tensor<10xf32>, memref<10xf32>) -> ()
  memref.store %k, %m[%c2] : memref<10xf32>
  %v = tensor.extract %x[%c1] : tensor<8xf32>
  return %v : f32
}
