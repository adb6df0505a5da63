// Expected: no crash. A linearize_index of no indices is valid and gives 0.

func.func @f(%a: memref<4xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 7.0 : f32
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  %k = affine.linearize_index [] by () : index
  %x = memref.load %t[%k] : memref<4xf32>
  memref.store %x, %o[%c0] : memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
