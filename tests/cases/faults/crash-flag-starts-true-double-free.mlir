// Expected: no double free. The flag starts true, but the first iteration leaves %init to the free after the loop.
func.func @f(%s: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %init = memref.alloc() : memref<4xf32>
  linalg.fill ins(%s : f32) outs(%init : memref<4xf32>)
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %own = %true) -> (memref<4xf32>, i1) {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    memref.store %s, %new[%i] : memref<4xf32>
    %later = arith.cmpi ne, %i, %c0 : index
    %free = arith.andi %own, %later : i1
    scf.if %free {
      memref.dealloc %old : memref<4xf32>
    }
    scf.yield %new, %true : memref<4xf32>, i1
  }
  %v = memref.load %r#0[%c3] : memref<4xf32>
  scf.if %r#1 {
    memref.dealloc %r#0 : memref<4xf32>
  }
  memref.dealloc %init : memref<4xf32>
  return %v : f32
}
