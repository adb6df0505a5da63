// Expected: no leak.
func.func @f(%s: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = memref.alloc() : memref<4xf32>
  linalg.fill ins(%s : f32) outs(%init : memref<4xf32>)
  %p = memref.extract_aligned_pointer_as_index %init : memref<4xf32> -> index
  %r:2 = scf.while (%old = %init, %i = %c0) : (memref<4xf32>, index) -> (memref<4xf32>, index) {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    memref.dealloc %old : memref<4xf32>
    %go = arith.cmpi ult, %i, %c0 : index
    scf.condition(%go) %new, %i : memref<4xf32>, index
  } do {
  ^bb0(%b: memref<4xf32>, %k: index):
    %n = arith.addi %k, %c1 : index
    scf.yield %b, %n : memref<4xf32>, index
  }
  %v = memref.load %r#0[%c0] : memref<4xf32>
  %q = memref.extract_aligned_pointer_as_index %r#0 : memref<4xf32> -> index
  %ne = arith.cmpi ne, %p, %q : index
  scf.if %ne {
    memref.dealloc %r#0 : memref<4xf32>
  }
  return %v : f32
}
