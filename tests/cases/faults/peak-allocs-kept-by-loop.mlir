// Expected: the peak rises by at most 4 KiB per call.
!B = memref<8192xf32>
!S = memref<1024xf32>
func.func @f(%x: f32, %out: !S) {
  %big = memref.alloc() : !B
  linalg.fill ins(%x : f32) outs(%big : !B)
  %c0 = arith.constant 0 : index
  %old = memref.load %out[%c0] : !S
  memref.store %old, %big[%c0] : !B
  %v = memref.subview %big[0] [1024] [1] : !B to memref<1024xf32, strided<[1]>>
  %t = memref.alloc() : !S
  memref.copy %v, %t : memref<1024xf32, strided<[1]>> to !S
  memref.dealloc %big : !B
  %tape = memref.alloca() : memref<8x!S>
  affine.for %i = 0 to 8 {
    %r = memref.alloc() : !S
    linalg.fill ins(%x : f32) outs(%r : !S)
    affine.store %r, %tape[%i] : memref<8x!S>
  }
  linalg.add ins(%t, %out : !S, !S) outs(%out : !S)
  affine.for %i = 0 to 8 {
    %r = affine.load %tape[%i] : memref<8x!S>
    linalg.add ins(%r, %out : !S, !S) outs(%out : !S)
    memref.dealloc %r : !S
  }
  memref.dealloc %t : !S
  return
}
