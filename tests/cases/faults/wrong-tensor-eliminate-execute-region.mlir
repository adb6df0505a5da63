// Expected: the old %m[1]. Without the linalg.copy, the pass follows scf.execute_region to %e.
func.func @f(%a: tensor<8xf32>, %m: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %x = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<8xf32>) outs(%e : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %w = arith.addf %in, %in : f32
    linalg.yield %w : f32
  } -> tensor<8xf32>
  %v = memref.load %m[%c1] : memref<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %c = linalg.copy ins(%x : tensor<8xf32>) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  %s = scf.execute_region -> tensor<8xf32> {
 scf.yield %c : tensor<8xf32>
 }
  bufferization.materialize_in_destination %s in restrict writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  return %v : f32
}
