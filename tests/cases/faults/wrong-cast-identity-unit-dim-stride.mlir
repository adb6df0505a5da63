// Expected: the same results. A view whose unit dimension has stride 16 is cast to the identity layout, and the callee
// collapses it.
func.func private @g(%t: memref<?x?x?xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c = memref.collapse_shape %t [[0,1],[2]] : memref<?x?x?xf32> into memref<?x?xf32>
  %x = memref.load %c[%c2,%c1] : memref<?x?xf32>
  return %x : f32
}
func.func @f(%a: memref<1x4x4xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 7.0 : f32
  %s = memref.transpose %a (i,j,k)->(j,i,k) : memref<1x4x4xf32> to memref<4x1x4xf32, strided<[4,16,1]>>
  %t = memref.alloc() : memref<4x1x4xf32>
  memref.copy %s, %t : memref<4x1x4xf32, strided<[4,16,1]>> to memref<4x1x4xf32>
  %d = memref.cast %t : memref<4x1x4xf32> to memref<?x?x?xf32>
  %x = func.call @g(%d) : (memref<?x?x?xf32>) -> f32
  memref.store %x, %o[%c0] : memref<4xf32>
  memref.dealloc %t : memref<4x1x4xf32>
  return
}
