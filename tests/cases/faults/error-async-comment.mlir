// Expected: read, as it is without the comment after %r.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %n: index, %c: i1) {
%tok, %r = async.execute -> !async.value<f32> {
 %k = arith.constant 1.0 : f32
 async.yield %k : f32
}
%t2 = async.execute [%tok] (%r // the value
   as %p: !async.value<f32>) {
 async.yield
}
async.await %t2 : !async.token
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}
