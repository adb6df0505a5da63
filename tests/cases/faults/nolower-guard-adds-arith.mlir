// Expected: lowers with the passes that the input needs.
func.func @f(%x: memref<f32>, %y: memref<f32>, %z: memref<f32>) {
  %t = memref.alloc() : memref<f32>
  %v = memref.load %x[] : memref<f32>
  memref.store %v, %t[] : memref<f32>
  %w = memref.load %x[] : memref<f32>
  memref.store %w, %z[] : memref<f32>
  memref.copy %t, %y : memref<f32> to memref<f32>
  memref.dealloc %t : memref<f32>
  cf.br ^a
^a:
  return
}
