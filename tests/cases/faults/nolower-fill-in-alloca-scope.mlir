// Expected: lowers as the input does.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %k: f32) {
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%k : f32) outs(%t : memref<8xf32>)
  memref.alloca_scope {
    memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  }
  memref.dealloc %t : memref<8xf32>
  return
}
