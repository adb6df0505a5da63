// Expected: the counter wraps to negative values, so t[0..8) is read.
func.func @f(%x: memref<16xf32>, %y: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %stop = arith.constant 0x7000000000000000 : index
  %step = arith.constant 0x5000000000000000 : index
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%x, %x : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  %lo = memref.subview %t[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  %src = memref.subview %x[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  memref.copy %src, %lo : memref<8xf32, strided<[1]>> to memref<8xf32, strided<[1]>>
  cf.br ^head(%c0 : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %stop : index
  cf.cond_br %go, ^body, ^exit
^body:
  %k = affine.apply affine_map<(d) -> (d floordiv 1152921504606846976 + 8)>(%i)
  %v = memref.load %t[%k] : memref<16xf32>
  memref.store %v, %y[%k] : memref<16xf32>
  %next = arith.addi %i, %step : index
  cf.br ^head(%next : index)
^exit:
  memref.dealloc %t : memref<16xf32>
  return
}
