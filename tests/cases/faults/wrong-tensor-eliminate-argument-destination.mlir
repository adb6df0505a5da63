// Expected: the load sees the old %m, also if %m overlaps %d. Without the linalg.copy, the pass builds %x0 in %d.
func.func @f(%m: memref<8xf32, strided<[?], offset: ?>>, %d: tensor<8xf32>) -> (f32, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %x0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%e : tensor<8xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %w = arith.sitofp %n : i32 to f32
    linalg.yield %w : f32
  } -> tensor<8xf32>
  %p = tensor.extract %x0[%c1] : tensor<8xf32>
  %big = arith.cmpf ogt, %p, %k : f32
  %j = arith.select %big, %c1, %c2 : index
  %v = memref.load %m[%j] : memref<8xf32, strided<[?], offset: ?>>
  %x = tensor.insert %v into %x0[%c0] : tensor<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %c = linalg.copy ins(%x : tensor<8xf32>) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  %s = bufferization.materialize_in_destination %c in %d : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %v, %s : f32, tensor<8xf32>
}
