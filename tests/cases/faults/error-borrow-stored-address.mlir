// Expected: a rewrite, or none.
func.func private @g(%x: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %r = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  %list = memref.alloca() : memref<1xindex>
  %p = memref.extract_aligned_pointer_as_index %r : memref<4xf32> -> index
  memref.store %p, %list[%c0] : memref<1xindex>
  return %r : memref<4xf32>
}
func.func @f(%x: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %r = func.call @g(%x) : (memref<4xf32>) -> memref<4xf32>
  %v = memref.load %r[%c0] : memref<4xf32>
  memref.dealloc %r : memref<4xf32>
  return %v : f32
}
