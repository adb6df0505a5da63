// RUN: copyelim rewrite --distinct-args %s | grep -v '^//' | filecheck %s

func.func private @negate(%x: memref<4xf32>, %o: memref<4xf32>) -> memref<4xf32> {
  linalg.negf ins(%x : memref<4xf32>) outs(%o : memref<4xf32>)
  return %o : memref<4xf32>
}

// CHECK-LABEL: @copied_by_the_result
// CHECK-NEXT: call @negate(%x, %out)
// CHECK-NEXT: return
func.func @copied_by_the_result(%x: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  %r = call @negate(%x, %t) : (memref<4xf32>, memref<4xf32>) -> memref<4xf32>
  memref.copy %r, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// The free would follow the result to %out.
// CHECK-LABEL: @freed_by_the_result
// CHECK: memref.copy %r, %out
func.func @freed_by_the_result(%x: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  %r = call @negate(%x, %t) : (memref<4xf32>, memref<4xf32>) -> memref<4xf32>
  memref.copy %r, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %r : memref<4xf32>
  return
}
