// Expected: result 1 is exp(x[0]).
func.func @f(%x: tensor<8xf32>, %v: f32) -> (tensor<8xf32>, f32) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<8xf32>
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %m = bufferization.to_buffer %a read_only : tensor<8xf32> to memref<8xf32>
  %tmp = memref.alloc() : memref<8xf32>
  bufferization.materialize_in_destination %a in writable %tmp : (tensor<8xf32>, memref<8xf32>) -> ()
  %t = bufferization.to_tensor %tmp restrict writable : memref<8xf32> to tensor<8xf32>
  %u = tensor.insert %v into %t[%c0] : tensor<8xf32>
  %old = memref.load %m[%c0] : memref<8xf32>
  return %u, %old : tensor<8xf32>, f32
}
