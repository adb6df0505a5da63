// Expected: only 2 elements of %big change when %c is false.
func.func @f(%c: i1, %x: tensor<?xf32>, %v: f32, %big: tensor<16xf32>) -> tensor<16xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %k = arith.select %c, %n, %c2 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  %a = linalg.exp ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %r = scf.if %c -> tensor<?xf32> {
    scf.yield %a : tensor<?xf32>
  } else {
    %e2 = tensor.empty(%c2) : tensor<?xf32>
    %b = linalg.fill ins(%v : f32) outs(%e2 : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  %o = tensor.insert_slice %r into %big[0] [%k] [1] : tensor<?xf32> into tensor<16xf32>
  return %o : tensor<16xf32>
}
