// Expected: no leak.
func.func private @g(%x: memref<4xf32>, %c: i1, %s: f32) -> memref<4xf32> {
  %r = scf.if %c -> memref<4xf32> {
    %n = memref.alloc() : memref<4xf32>
    linalg.fill ins(%s : f32) outs(%n : memref<4xf32>)
    scf.yield %n : memref<4xf32>
  } else {
    %k = bufferization.clone %x : memref<4xf32> to memref<4xf32>
    scf.yield %k : memref<4xf32>
  }
  return %r : memref<4xf32>
}
func.func @f(%c: i1, %s: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.alloc() : memref<4xf32>
  linalg.fill ins(%s : f32) outs(%x : memref<4xf32>)
  scf.if %c {
    memref.dealloc %x : memref<4xf32>
  }
  %r = func.call @g(%x, %c, %s) : (memref<4xf32>, i1, f32) -> memref<4xf32>
  %v = memref.load %r[%c0] : memref<4xf32>
  memref.dealloc %r : memref<4xf32>
  scf.if %c {
  } else {
    memref.dealloc %x : memref<4xf32>
  }
  return %v : f32
}
