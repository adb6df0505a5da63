// Expected: %s is printed.
func.func @f(%x: memref<4xf32>, %s: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  %init = memref.alloc() : memref<4xf32>
  memref.copy %x, %init : memref<4xf32> to memref<4xf32>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %own = %false) -> (memref<4xf32>, i1) {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    memref.store %s, %new[%i] : memref<4xf32>
    scf.if %own {
      memref.dealloc %old : memref<4xf32>
    }
    scf.yield %new, %true : memref<4xf32>, i1
  }
  %v = memref.load %r#0[%c3] : memref<4xf32>
  scf.if %r#1 {
    memref.dealloc %r#0 : memref<4xf32>
    vector.print %s : f32
  }
  memref.dealloc %init : memref<4xf32>
  return %v : f32
}
