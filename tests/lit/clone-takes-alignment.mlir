// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

// The clone becomes the allocation that survives, so it needs the temporary's alignment.
// CHECK-LABEL: @f
// CHECK: %[[NEW:.*]] = memref.alloc() {alignment = 64 : i64}
// CHECK-NEXT: linalg.negf {{.*}} outs(%[[NEW]] :
// CHECK-NEXT: return %[[NEW]]
func.func @f(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  linalg.negf ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
  %r = bufferization.clone %t : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return %r : memref<4xf32>
}
