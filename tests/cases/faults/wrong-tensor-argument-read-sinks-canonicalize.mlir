// Expected: p, also when %m is %p's buffer.
#id = affine_map<(i) -> (i)>
func.func @f(%p: tensor<8xf32>, %m: memref<8xf32>) -> memref<8xf32> {
  %out = memref.alloc() : memref<8xf32>
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %x = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%p : tensor<8xf32>) outs(%e : tensor<8xf32>) {
  ^bb0(%a: f32, %o: f32):
    %one = arith.constant 1.0 : f32
    %w = arith.mulf %a, %one : f32
    linalg.yield %w : f32
  } -> tensor<8xf32>
  %tmp = memref.alloc() : memref<8xf32>
  bufferization.materialize_in_destination %x in writable %tmp : (tensor<8xf32>, memref<8xf32>) -> ()
  linalg.fill ins(%z : f32) outs(%m : memref<8xf32>)
  memref.copy %tmp, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %tmp : memref<8xf32>
  return %out : memref<8xf32>
}
