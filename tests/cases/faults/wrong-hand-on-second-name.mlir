// Expected: the value of %s.
func.func @f(%x: memref<4xf32>, %s: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %init = memref.alloc() : memref<4xf32>
  linalg.fill ins(%s : f32) outs(%init : memref<4xf32>)
  %r:3 = scf.while (%old = %init, %i = %c0) : (memref<4xf32>, index) -> (memref<4xf32>, memref<4xf32>, index) {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    memref.dealloc %old : memref<4xf32>
    %go = arith.cmpi ult, %i, %c3 : index
    %pick = arith.select %go, %x, %new : memref<4xf32>
    scf.condition(%go) %new, %pick, %i : memref<4xf32>, memref<4xf32>, index
  } do {
  ^bb0(%b: memref<4xf32>, %p: memref<4xf32>, %k: index):
    %v = memref.load %p[%k] : memref<4xf32>
    memref.store %v, %b[%k] : memref<4xf32>
    %n = arith.addi %k, %c1 : index
    scf.yield %b, %n : memref<4xf32>, index
  }
  %v = memref.load %r#1[%c0] : memref<4xf32>
  memref.dealloc %r#0 : memref<4xf32>
  return %v : f32
}
