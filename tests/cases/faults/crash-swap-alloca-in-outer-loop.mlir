// Expected: the copy stays. A second alloca in the outer loop would overflow an 8 MiB stack.
func.func @f(%a: memref<8xf32>, %o: memref<8xf32>)  {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %f1 = arith.constant 1.0 : f32
  %f7 = arith.constant 7.0 : f32
%x = memref.alloca() : memref<393216xf32>
scf.for %u = %c0 to %c3 step %c1 {
%s = memref.alloca() : memref<393216xf32>
linalg.fill ins(%f7 : f32) outs(%s : memref<393216xf32>)
  scf.for %i2 = %c0 to %c8 step %c1 {
    %p2 = arith.addi %i2, %c3 : index
    %j2 = arith.remui %p2, %c8 : index
    %x2 = memref.load %a[%j2] : memref<8xf32>
    %z2 = memref.load %a[%i2] : memref<8xf32>
    %y2 = arith.addf %x2, %z2 : f32
    memref.store %y2, %s[%i2] : memref<393216xf32>
  }
scf.for %t = %c0 to %c3 step %c1 {
linalg.fill ins(%f1 : f32) outs(%x : memref<393216xf32>)
  scf.for %i1 = %c0 to %c8 step %c1 {
    %p1 = arith.addi %i1, %c3 : index
    %j1 = arith.remui %p1, %c8 : index
    %x1 = memref.load %s[%j1] : memref<393216xf32>
    %z1 = memref.load %s[%i1] : memref<393216xf32>
    %y1 = arith.addf %x1, %z1 : f32
    memref.store %y1, %x[%i1] : memref<393216xf32>
  }
  memref.copy %x, %s : memref<393216xf32> to memref<393216xf32>
}
  scf.for %i4 = %c0 to %c8 step %c1 {
    %p4 = arith.addi %i4, %c3 : index
    %j4 = arith.remui %p4, %c8 : index
    %x4 = memref.load %s[%j4] : memref<393216xf32>
    %z4 = memref.load %s[%i4] : memref<393216xf32>
    %y4 = arith.addf %x4, %z4 : f32
    memref.store %y4, %o[%i4] : memref<8xf32>
  }
}
  return 
}
