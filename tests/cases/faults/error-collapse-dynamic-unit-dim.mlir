// Expected: no error. A '?' dimension that is 1 is collapsed in a strided host, which the verifier rejects.

func.func @f(%a: memref<8x8xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 7.0 : f32
  %s = memref.subview %a[0,0][%c1,4][1,1] : memref<8x8xf32> to memref<?x4xf32, strided<[8,1]>>
  %t = memref.alloc(%c1) : memref<?x4xf32>
  memref.copy %s, %t : memref<?x4xf32, strided<[8,1]>> to memref<?x4xf32>
  %c = memref.collapse_shape %t [[0,1]] : memref<?x4xf32> into memref<?xf32>
  %x = memref.load %c[%c2] : memref<?xf32>
  memref.store %x, %o[%c0] : memref<4xf32>
  memref.dealloc %t : memref<?x4xf32>
  return
}
