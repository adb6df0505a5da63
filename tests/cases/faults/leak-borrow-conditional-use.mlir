// Expected: no leak with %c = false, on a heap that reuses addresses.
func.func private @maybe(%a: memref<8xf32>, %o: memref<8xf32>, %c: i1) {
  %c0 = arith.constant 0 : index
  scf.if %c {
  %x = memref.load %a[%c0] : memref<8xf32>
  memref.store %x, %o[%c0] : memref<8xf32>
  }
  return
}
func.func private @g(%a: memref<8xf32>, %o: memref<8xf32>, %c: i1) -> memref<8xf32> {
  %f7 = arith.constant 7.0 : f32
  func.call @maybe(%a, %o, %c) : (memref<8xf32>, memref<8xf32>, i1) -> ()
  %r = scf.if %c -> memref<8xf32> {
  %k = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  scf.yield %k : memref<8xf32>
  } else {
  %y = memref.alloc() : memref<8xf32>
  linalg.fill ins(%f7 : f32) outs(%y : memref<8xf32>)
  scf.yield %y : memref<8xf32>
  }
  return %r : memref<8xf32>
}
func.func @f(%a: memref<8xf32>, %o: memref<8xf32>, %c: i1)  {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %s = memref.alloc() : memref<8xf32>
  scf.for %i2 = %c0 to %c8 step %c1 {
    %p2 = arith.addi %i2, %c3 : index
    %j2 = arith.remui %p2, %c8 : index
    %x2 = memref.load %a[%j2] : memref<8xf32>
    %z2 = memref.load %a[%i2] : memref<8xf32>
    %y2 = arith.addf %x2, %z2 : f32
    memref.store %y2, %s[%i2] : memref<8xf32>
  }
  scf.if %c {} else {
  memref.dealloc %s : memref<8xf32>
  }
  %r = func.call @g(%s, %o, %c) : (memref<8xf32>, memref<8xf32>, i1) -> memref<8xf32>
  scf.for %i1 = %c0 to %c8 step %c1 {
    %p1 = arith.addi %i1, %c3 : index
    %j1 = arith.remui %p1, %c8 : index
    %x1 = memref.load %r[%j1] : memref<8xf32>
    %z1 = memref.load %r[%i1] : memref<8xf32>
    %y1 = arith.addf %x1, %z1 : f32
    memref.store %y1, %a[%i1] : memref<8xf32>
  }
  memref.dealloc %r : memref<8xf32>
  scf.if %c {
  memref.dealloc %s : memref<8xf32>
  }
  return 
}
