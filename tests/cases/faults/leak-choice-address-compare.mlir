// Expected: no leak.
func.func @f(%s: f32, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = memref.alloc() : memref<4xf32>
  linalg.fill ins(%s : f32) outs(%init : memref<4xf32>)
  %x = memref.get_global @g : memref<4xf32>
  %p = memref.extract_aligned_pointer_as_index %init : memref<4xf32> -> index
  %r = scf.for %i = %c0 to %c1 step %c1 iter_args(%old = %init) -> (memref<4xf32>) {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    memref.store %s, %new[%i] : memref<4xf32>
    memref.dealloc %old : memref<4xf32>
    scf.yield %new : memref<4xf32>
  }
  %v = memref.load %r[%c0] : memref<4xf32>
  %pick = arith.select %c, %r, %x : memref<4xf32>
  %q = memref.extract_aligned_pointer_as_index %pick : memref<4xf32> -> index
  %ne = arith.cmpi ne, %p, %q : index
  scf.if %ne {
    memref.dealloc %r : memref<4xf32>
  }
  return %v : f32
}
memref.global "private" @g : memref<4xf32> = dense<1.0>
