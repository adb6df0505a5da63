// Expected: no more unfreed memory than the input has.
func.func @f(%a: memref<8xf32>, %o: memref<8xf32>)  {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %x = memref.alloc() : memref<8xf32>
scf.for %u = %c0 to %c4 step %c1 {
  %s = memref.alloc() : memref<8xf32>
  memref.copy %a, %s : memref<8xf32> to memref<8xf32>
scf.for %t = %c0 to %c3 step %c1 {
  scf.for %i1 = %c0 to %c8 step %c1 {
    %p1 = arith.addi %i1, %c3 : index
    %j1 = arith.remui %p1, %c8 : index
    %x1 = memref.load %s[%j1] : memref<8xf32>
    %z1 = memref.load %s[%i1] : memref<8xf32>
    %y1 = arith.addf %x1, %z1 : f32
    memref.store %y1, %x[%i1] : memref<8xf32>
  }
  memref.copy %x, %s : memref<8xf32> to memref<8xf32>
}
  scf.for %i4 = %c0 to %c8 step %c1 {
    %p4 = arith.addi %i4, %c3 : index
    %j4 = arith.remui %p4, %c8 : index
    %x4 = memref.load %s[%j4] : memref<8xf32>
    %z4 = memref.load %s[%i4] : memref<8xf32>
    %y4 = arith.addf %x4, %z4 : f32
    memref.store %y4, %o[%i4] : memref<8xf32>
  }
}
  %z = memref.alloc() : memref<8xf32>
  scf.for %i5 = %c0 to %c8 step %c1 {
    %p5 = arith.addi %i5, %c3 : index
    %j5 = arith.remui %p5, %c8 : index
    %x5 = memref.load %o[%j5] : memref<8xf32>
    %z5 = memref.load %o[%i5] : memref<8xf32>
    %y5 = arith.addf %x5, %z5 : f32
    memref.store %y5, %z[%i5] : memref<8xf32>
  }
  scf.for %i6 = %c0 to %c8 step %c1 {
    %p6 = arith.addi %i6, %c3 : index
    %j6 = arith.remui %p6, %c8 : index
    %x6 = memref.load %z[%j6] : memref<8xf32>
    %z6 = memref.load %z[%i6] : memref<8xf32>
    %y6 = arith.addf %x6, %z6 : f32
    memref.store %y6, %a[%i6] : memref<8xf32>
  }
  memref.dealloc %z : memref<8xf32>
  return 
}
