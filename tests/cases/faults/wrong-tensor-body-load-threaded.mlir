// Expected: the same %m after fusion. The memref.load in the body of %g sinks below the fill, which now writes %m.
func.func @f(%m: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant 7.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %g = linalg.generic {indexing_maps = [affine_map<(i)->(i)>], iterator_types = ["parallel"]} outs(%e : tensor<8xf32>) {
  ^bb0(%w: f32):
    %i = linalg.index 0 : index
    %l = memref.load %m[%i] : memref<8xf32>
    linalg.yield %l : f32
  } -> tensor<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %z = linalg.fill ins(%k : f32) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i)->(i)>, affine_map<(i)->(i)>], iterator_types = ["parallel"]} ins(%g : tensor<8xf32>) outs(%z : tensor<8xf32>) {
  ^bb0(%v: f32, %w: f32):
    %s = arith.addf %v, %w : f32
    linalg.yield %s : f32
  } -> tensor<8xf32>
  bufferization.materialize_in_destination %r in restrict writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  return
}
