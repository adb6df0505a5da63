// Expected: the same results. A static unit dimension is cast to '?' and then collapsed in a strided host.

func.func @f(%a: memref<?x?x?xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 7.0 : f32
  %s = memref.subview %a[0,0,0][4,1,4][1,1,1] : memref<?x?x?xf32> to memref<4x1x4xf32, strided<[?,?,1]>>
  %t = memref.alloc() : memref<4x1x4xf32>
  memref.copy %s, %t : memref<4x1x4xf32, strided<[?,?,1]>> to memref<4x1x4xf32>
  %d = memref.cast %t : memref<4x1x4xf32> to memref<?x?x?xf32>
  %c = memref.collapse_shape %d [[0,1],[2]] : memref<?x?x?xf32> into memref<?x?xf32>
  %x = memref.load %c[%c2,%c1] : memref<?x?xf32>
  memref.store %x, %o[%c0] : memref<4xf32>
  memref.dealloc %t : memref<4x1x4xf32>
  return
}
