// Expected: %z from the unchanged %x. The loop works in %m, and fusion moves the read of %x below the store.
func.func @f(%a: tensor<8xf32>, %m: memref<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %e1 = tensor.empty() : tensor<8xf32>
  %r:2 = scf.for %i = %c0 to %c1 step %c1 iter_args(%p = %e, %q = %e1) -> (tensor<8xf32>, tensor<8xf32>) {
  %x = linalg.add ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%p : tensor<8xf32>) -> tensor<8xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%x : tensor<8xf32>) outs(%q : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %w = arith.mulf %in, %in : f32
    linalg.yield %w : f32
  } -> tensor<8xf32>
  scf.yield %x, %y : tensor<8xf32>, tensor<8xf32>
  }
  bufferization.materialize_in_destination %r#0 in restrict writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  memref.store %k, %m[%c1] : memref<8xf32>
  %e3 = tensor.empty() : tensor<8xf32>
  %z = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%r#1 : tensor<8xf32>) outs(%e3 : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %w = arith.addf %in, %in : f32
    linalg.yield %w : f32
  } -> tensor<8xf32>
  return %z : tensor<8xf32>
}
