// Expected: peak rises by at most 16 bytes.
func.func @f(%x: memref<4xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %f1 = arith.constant 1.0 : f32
  %a = memref.alloc() : memref<65536xf32>
  linalg.fill ins(%f1 : f32) outs(%a : memref<65536xf32>)
  linalg.add ins(%a, %a : memref<65536xf32>, memref<65536xf32>) outs(%a : memref<65536xf32>)
  %s = memref.subview %a[0] [4] [1] : memref<65536xf32> to memref<4xf32, strided<[1]>>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %s, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  %y = memref.load %x[%c1] : memref<4xf32>
  %nan = arith.cmpf uno, %y, %y : f32
  scf.if %nan {
    %e = memref.alloc() : memref<65536xf32>
    linalg.fill ins(%f1 : f32) outs(%e : memref<65536xf32>)
    %z = memref.load %e[%c1] : memref<65536xf32>
    memref.store %z, %x[%c1] : memref<4xf32>
    memref.dealloc %e : memref<65536xf32>
  }
  memref.dealloc %a : memref<65536xf32>
  %b = memref.alloc() : memref<65536xf32>
  linalg.fill ins(%f1 : f32) outs(%b : memref<65536xf32>)
  %v = memref.load %b[%c1] : memref<65536xf32>
  memref.dealloc %b : memref<65536xf32>
  %w = memref.load %t[%c1] : memref<4xf32>
  %u = arith.addf %v, %w : f32
  memref.dealloc %t : memref<4xf32>
  return %u : f32
}
