// Expected: out = [x[0], s, s, ..].
func.func @f(%x: memref<4xf32>, %s: f32, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  %unused = scf.for %j = %c0 to %c3 step %c1 iter_args(%prev = %x) -> (memref<4xf32>) {
    %p = memref.load %prev[%c0] : memref<4xf32>
    memref.store %p, %out[%j] : memref<4xf32>
    %init = memref.alloc() : memref<4xf32>
    linalg.fill ins(%p : f32) outs(%init : memref<4xf32>)
    %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %own = %false) -> (memref<4xf32>, i1) {
      %new = memref.alloc() : memref<4xf32>
      memref.copy %old, %new : memref<4xf32> to memref<4xf32>
      memref.store %s, %new[%i] : memref<4xf32>
      scf.if %own {
        memref.dealloc %old : memref<4xf32>
      }
      scf.yield %new, %true : memref<4xf32>, i1
    }
    memref.dealloc %init : memref<4xf32>
    %view = memref.reinterpret_cast %r#0 to offset: [0], sizes: [4], strides: [1] : memref<4xf32> to memref<4xf32>
    scf.yield %view : memref<4xf32>
  }
  return
}
