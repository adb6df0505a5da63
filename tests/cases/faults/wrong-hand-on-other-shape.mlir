// Expected: 8 (the 2x8 state is reshaped three times).
func.func @f(%s: f32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %init = memref.alloc(%c2, %c8) : memref<?x?xf32>
  linalg.fill ins(%s : f32) outs(%init : memref<?x?xf32>)
  %r:2 = scf.while (%old = %init, %i = %c0) : (memref<?x?xf32>, index) -> (memref<?x?xf32>, index) {
    %m = memref.dim %old, %c0 : memref<?x?xf32>
    %n = memref.dim %old, %c1 : memref<?x?xf32>
    %new = memref.alloc(%n, %m) : memref<?x?xf32>
    %a = memref.collapse_shape %old [[0, 1]] : memref<?x?xf32> into memref<?xf32>
    %b = memref.collapse_shape %new [[0, 1]] : memref<?x?xf32> into memref<?xf32>
    memref.copy %a, %b : memref<?xf32> to memref<?xf32>
    memref.dealloc %old : memref<?x?xf32>
    %go = arith.cmpi ult, %i, %c2 : index
    scf.condition(%go) %new, %i : memref<?x?xf32>, index
  } do {
  ^bb0(%b: memref<?x?xf32>, %k: index):
    %n = arith.addi %k, %c1 : index
    scf.yield %b, %n : memref<?x?xf32>, index
  }
  %rows = memref.dim %r#0, %c0 : memref<?x?xf32>
  memref.dealloc %r#0 : memref<?x?xf32>
  return %rows : index
}
