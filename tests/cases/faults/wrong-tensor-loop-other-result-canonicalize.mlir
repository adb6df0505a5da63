// Expected: 2 * %a[1], not 7. The loop works in %m, and its other result folds to %x.
func.func @f(%a: tensor<8xf32>, %m: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %e1 = tensor.empty() : tensor<8xf32>
  %r:2 = scf.for %i = %c0 to %c1 step %c1 iter_args(%p = %e, %q = %e1) -> (tensor<8xf32>, tensor<8xf32>) {
  %x = linalg.add ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%p : tensor<8xf32>) -> tensor<8xf32>
  %y = tensor.insert_slice %x into %q[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
  scf.yield %x, %y : tensor<8xf32>, tensor<8xf32>
  }
  bufferization.materialize_in_destination %r#0 in restrict writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  memref.store %k, %m[%c1] : memref<8xf32>
  %v = tensor.extract %r#1[%c1] : tensor<8xf32>
  return %v : f32
}
