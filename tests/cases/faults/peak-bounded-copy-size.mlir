// Expected: peak rises by at most the 32 bytes copied.
func.func @f(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cap = arith.constant 65536 : index
  %f1 = arith.constant 1.0 : f32
  %d = memref.dim %x, %c0 : memref<?xf32>
  %n = arith.minsi %d, %cap : index
  %a = memref.alloc() : memref<65536xf32>
  linalg.fill ins(%f1 : f32) outs(%a : memref<65536xf32>)
  linalg.add ins(%a, %a : memref<65536xf32>, memref<65536xf32>) outs(%a : memref<65536xf32>)
  %s = memref.subview %a[0] [%n] [1] : memref<65536xf32> to memref<?xf32, strided<[1]>>
  %t = memref.alloc(%n) : memref<?xf32>
  memref.copy %s, %t : memref<?xf32, strided<[1]>> to memref<?xf32>
  memref.dealloc %a : memref<65536xf32>
  %b = memref.alloc() : memref<65536xf32>
  linalg.fill ins(%f1 : f32) outs(%b : memref<65536xf32>)
  %v = memref.load %b[%c1] : memref<65536xf32>
  memref.dealloc %b : memref<65536xf32>
  linalg.add ins(%t, %t : memref<?xf32>, memref<?xf32>) outs(%x : memref<?xf32>)
  memref.dealloc %t : memref<?xf32>
  return %v : f32
}
