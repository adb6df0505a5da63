// Expected: read, as by mlir-opt-22.
!v = !async.value<f32>
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %n: index, %c: i1) {
%tok, %r = async.execute -> !v {
 %k = arith.constant 1.0 : f32
 async.yield %k : f32
}
%a = async.await %r : !v
%c0 = arith.constant 0 : index
memref.store %a, %x[%c0] : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}
