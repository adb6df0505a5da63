// Expected: a rewrite, or an unchanged file.
func.func @f(%c: i1, %x: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<128xf32>
  %b = memref.alloc() : memref<2x64xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<128xf32>)
  linalg.fill ins(%x : f32) outs(%b : memref<2x64xf32>)
  %p = memref.expand_shape %a [[0, 1]] output_shape [2, 64] : memref<128xf32> into memref<2x64xf32>
  %s = arith.select %c, %p, %b : memref<2x64xf32>
  %v = memref.subview %s[0, 0] [1, 2] [1, 1] : memref<2x64xf32> to memref<1x2xf32, strided<[64, 1]>>
  %t = memref.alloc() : memref<1x2xf32>
  memref.copy %v, %t : memref<1x2xf32, strided<[64, 1]>> to memref<1x2xf32>
  affine.store %y, %a[32] : memref<128xf32>
  affine.store %y, %a[33] : memref<128xf32>
  affine.store %y, %a[34] : memref<128xf32>
  affine.store %y, %a[35] : memref<128xf32>
  affine.store %y, %a[36] : memref<128xf32>
  affine.store %y, %a[37] : memref<128xf32>
  affine.store %y, %a[38] : memref<128xf32>
  affine.store %y, %a[39] : memref<128xf32>
  affine.store %y, %a[40] : memref<128xf32>
  affine.store %y, %a[41] : memref<128xf32>
  affine.store %y, %a[42] : memref<128xf32>
  affine.store %y, %a[43] : memref<128xf32>
  affine.store %y, %a[44] : memref<128xf32>
  affine.store %y, %a[45] : memref<128xf32>
  affine.store %y, %a[46] : memref<128xf32>
  affine.store %y, %a[47] : memref<128xf32>
  affine.store %y, %a[48] : memref<128xf32>
  affine.store %y, %a[49] : memref<128xf32>
  affine.store %y, %a[50] : memref<128xf32>
  affine.store %y, %a[51] : memref<128xf32>
  affine.store %y, %a[52] : memref<128xf32>
  affine.store %y, %a[53] : memref<128xf32>
  affine.store %y, %a[54] : memref<128xf32>
  affine.store %y, %a[55] : memref<128xf32>
  affine.store %y, %a[56] : memref<128xf32>
  affine.store %y, %a[57] : memref<128xf32>
  affine.store %y, %a[58] : memref<128xf32>
  affine.store %y, %a[59] : memref<128xf32>
  affine.store %y, %a[60] : memref<128xf32>
  affine.store %y, %a[61] : memref<128xf32>
  affine.store %y, %a[62] : memref<128xf32>
  affine.store %y, %a[63] : memref<128xf32>
  affine.store %y, %a[64] : memref<128xf32>
  affine.store %y, %a[65] : memref<128xf32>
  affine.store %y, %a[66] : memref<128xf32>
  affine.store %y, %a[67] : memref<128xf32>
  affine.store %y, %a[68] : memref<128xf32>
  affine.store %y, %a[69] : memref<128xf32>
  affine.store %y, %a[70] : memref<128xf32>
  affine.store %y, %a[71] : memref<128xf32>
  affine.store %y, %a[72] : memref<128xf32>
  affine.store %y, %a[73] : memref<128xf32>
  affine.store %y, %a[74] : memref<128xf32>
  affine.store %y, %a[75] : memref<128xf32>
  affine.store %y, %a[76] : memref<128xf32>
  affine.store %y, %a[77] : memref<128xf32>
  affine.store %y, %a[78] : memref<128xf32>
  affine.store %y, %a[79] : memref<128xf32>
  affine.store %y, %a[80] : memref<128xf32>
  affine.store %y, %a[81] : memref<128xf32>
  %r = memref.load %t[%c0, %c0] : memref<1x2xf32>
  return %r : f32
}
