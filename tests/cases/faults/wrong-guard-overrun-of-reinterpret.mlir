// Expected: the old x[4 + i].
func.func private @g(%p: memref<1xf32>, %out: memref<4xf32, strided<[1], offset: 4>>, %i: index, %s: f32) -> f32 {
  %all = memref.reinterpret_cast %p to offset: [0], sizes: [8], strides: [1] : memref<1xf32> to memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%s : f32) outs(%t : memref<4xf32>)
  memref.store %s, %t[%i] : memref<4xf32>
  %c4 = arith.constant 4 : index
  %k = arith.addi %i, %c4 : index
  %v = vector.load %all[%k] : memref<8xf32>, vector<1xf32>
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  %r = vector.extract %v[0] : f32 from vector<1xf32>
  return %r : f32
}
func.func @f(%x: memref<8xf32>, %i: index, %s: f32) -> f32 {
  %p = memref.reinterpret_cast %x to offset: [0], sizes: [1], strides: [1] : memref<8xf32> to memref<1xf32>
  %out = memref.subview %x[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %r = func.call @g(%p, %out, %i, %s) : (memref<1xf32>, memref<4xf32, strided<[1], offset: 4>>, index, f32) -> f32
  return %r : f32
}
