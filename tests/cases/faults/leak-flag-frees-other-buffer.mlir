// Expected: no leak.
func.func @f(%c: i1, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  %init = memref.alloc() : memref<64xf32>
  linalg.fill ins(%x : f32) outs(%init : memref<64xf32>)
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %own = %false) -> (memref<64xf32>, i1) {
    %new = memref.alloc() : memref<64xf32>
    memref.copy %old, %new : memref<64xf32> to memref<64xf32>
    memref.store %x, %new[%i] : memref<64xf32>
    scf.if %own {
      memref.dealloc %old : memref<64xf32>
    }
    scf.yield %new, %true : memref<64xf32>, i1
  }
  %other = memref.alloc() : memref<64xf32>
  linalg.fill ins(%x : f32) outs(%other : memref<64xf32>)
  %p = arith.select %c, %r#0, %other : memref<64xf32>
  %q = arith.select %c, %other, %r#0 : memref<64xf32>
  %v = memref.load %p[%c1] : memref<64xf32>
  scf.if %r#1 {
    memref.dealloc %p : memref<64xf32>
    memref.dealloc %q : memref<64xf32>
  }
  memref.dealloc %init : memref<64xf32>
  return %v : f32
}
