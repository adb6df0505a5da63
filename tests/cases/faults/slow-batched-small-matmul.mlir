// Expected: not slower.
!A = memref<512x8x8xf32>
!T = memref<8x8xf32>
!V = memref<8x8xf32, strided<[8, 1], offset: ?>>
func.func @f(%a: !A, %b: !A, %out: !A) {
  %z = arith.constant 0.0 : f32
  %t = memref.alloca() : !T
  affine.for %i = 0 to 512 {
    %x = memref.subview %a[%i, 0, 0] [1, 8, 8] [1, 1, 1] : !A to !V
    %y = memref.subview %b[%i, 0, 0] [1, 8, 8] [1, 1, 1] : !A to !V
    %o = memref.subview %out[%i, 0, 0] [1, 8, 8] [1, 1, 1] : !A to !V
    linalg.fill ins(%z : f32) outs(%t : !T)
    linalg.matmul ins(%x, %y : !V, !V) outs(%t : !T)
    memref.copy %t, %o : !T to !V
  }
  return
}
