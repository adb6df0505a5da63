// Expected: peak rises by at most 32 bytes.
func.func @f(%x: memref<?xf32>) -> (memref<?xf32>, f32) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%x, %x : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  %w = memref.alloc(%n) : memref<?x4096xf32>
  linalg.fill ins(%one : f32) outs(%w : memref<?x4096xf32>)
  %u = memref.load %w[%c0, %c0] : memref<?x4096xf32>
  memref.dealloc %w : memref<?x4096xf32>
  %big = memref.alloc(%n) : memref<?x4096xf32>
  linalg.fill ins(%u : f32) outs(%big : memref<?x4096xf32>)
  %d = memref.dim %big, %c0 : memref<?x4096xf32>
  %r = memref.alloc(%d) : memref<?xf32>
  memref.copy %t, %r : memref<?xf32> to memref<?xf32>
  memref.dealloc %t : memref<?xf32>
  %v = memref.load %big[%c0, %c0] : memref<?x4096xf32>
  memref.dealloc %big : memref<?x4096xf32>
  return %r, %v : memref<?xf32>, f32
}
