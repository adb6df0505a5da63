// Reverse a vector in place. The loop overwrites elements that it reads later, so it needs a snapshot.
func.func @reverse(%x: memref<1024xf32>) {
  %snapshot = memref.alloc() : memref<1024xf32>
  memref.copy %x, %snapshot : memref<1024xf32> to memref<1024xf32>
  affine.for %i = 0 to 1024 {
    %value = affine.load %snapshot[1023 - %i] : memref<1024xf32>
    affine.store %value, %x[%i] : memref<1024xf32>
  }
  memref.dealloc %snapshot : memref<1024xf32>
  return
}
