// Expected: no leak.
func.func @f(%s: f32, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.while (%i = %c0) : (index) -> (memref<4xf32>, index) {
    %new = memref.alloc() : memref<4xf32>
    linalg.fill ins(%s : f32) outs(%new : memref<4xf32>)
    %go = arith.cmpi ult, %i, %c3 : index
    scf.if %go {
    } else {
      memref.dealloc %new : memref<4xf32>
    }
    scf.condition(%go) %new, %i : memref<4xf32>, index
  } do {
  ^bb0(%b: memref<4xf32>, %k: index):
    memref.copy %b, %out : memref<4xf32> to memref<4xf32>
    %v = memref.load %b[%k] : memref<4xf32>
    %w = arith.addf %v, %v : f32
    memref.store %w, %out[%c0] : memref<4xf32>
    memref.dealloc %b : memref<4xf32>
    %n = arith.addi %k, %c1 : index
    scf.yield %n : index
  }
  return
}
