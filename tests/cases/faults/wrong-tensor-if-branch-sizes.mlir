// Expected: result 0 is 4*v*v for either %c.
#id = affine_map<(i) -> (i)>
func.func @f(%c: i1, %v: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %z = arith.constant 0.0 : f32
  %k = arith.select %c, %c4, %c8 : index
  %out = memref.alloc(%k) : memref<?xf32>
  %e = tensor.empty(%c4) : tensor<?xf32>
  %a = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%e : tensor<?xf32>) {
  ^bb0(%o: f32):
    %w = arith.mulf %v, %v : f32
    linalg.yield %w : f32
  } -> tensor<?xf32>
  %i = tensor.from_elements %z : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%a : tensor<?xf32>) outs(%i : tensor<f32>) dimensions = [0]
  %sum = tensor.extract %s[] : tensor<f32>
  %r = scf.if %c -> tensor<?xf32> {
    scf.yield %a : tensor<?xf32>
  } else {
    %e2 = tensor.empty(%c8) : tensor<?xf32>
    %b = linalg.fill ins(%v : f32) outs(%e2 : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  bufferization.materialize_in_destination %r in writable %out : (tensor<?xf32>, memref<?xf32>) -> ()
  %x = memref.load %out[%c0] : memref<?xf32>
  memref.dealloc %out : memref<?xf32>
  return %sum, %x : f32, f32
}
