// Expected: lowers with the passes that the input needs.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = affine.apply affine_map<(d) -> (d + 1)>(%c0)
  %t = memref.alloc() : memref<8xf32>
  %v = memref.load %x[%c0] : memref<8xf32>
  memref.store %v, %t[%c1] : memref<8xf32>
  %w = memref.load %x[%c1] : memref<8xf32>
  memref.store %w, %t[%c0] : memref<8xf32>
  memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  cf.br ^a
^a:
  return
}
