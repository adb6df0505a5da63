// Expected: the same results. A '?' dimension that is 1 is collapsed in a strided host, and the lowering takes its
// stride.

func.func @f(%a: memref<?x?x?xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 7.0 : f32
  %s = memref.subview %a[0,0,0][4,%c1,4][1,1,1] : memref<?x?x?xf32> to memref<4x?x4xf32, strided<[?,?,1]>>
  %t = memref.alloc(%c1) : memref<4x?x4xf32>
  memref.copy %s, %t : memref<4x?x4xf32, strided<[?,?,1]>> to memref<4x?x4xf32>
  %c = memref.collapse_shape %t [[0,1],[2]] : memref<4x?x4xf32> into memref<?x4xf32>
  %x = memref.load %c[%c2,%c1] : memref<?x4xf32>
  memref.store %x, %o[%c0] : memref<4xf32>
  memref.dealloc %t : memref<4x?x4xf32>
  return
}
