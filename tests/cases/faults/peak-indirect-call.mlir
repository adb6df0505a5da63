// Expected: the peak rises by at most 4 KiB per call.
!B = memref<8192xf32>
!S = memref<1024xf32>
func.func @work(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %r = memref.alloc() : !B
  linalg.fill ins(%x : f32) outs(%r : !B)
  %v = memref.load %r[%c0] : !B
  memref.dealloc %r : !B
  return %v : f32
}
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
  %fn = func.constant @work : (f32) -> f32
  %y = func.call_indirect %fn(%x) : (f32) -> f32
  memref.store %y, %out[%c0] : !S
  linalg.add ins(%t, %out : !S, !S) outs(%out : !S)
  memref.dealloc %t : !S
  return
}
