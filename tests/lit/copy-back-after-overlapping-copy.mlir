// RUN: copyelim rewrite --no-guards %s | grep -v '^//' | filecheck %s
// RUN: copyelim rewrite --distinct-args %s | grep -v '^//' | filecheck %s --check-prefix=DISTINCT

// If the arguments partly overlap, the first copy changes its own source, and the second is not redundant.
// CHECK-COUNT-2: linalg.copy
// DISTINCT: linalg.copy ins(%a
// DISTINCT-NEXT: return
func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  linalg.copy ins(%b : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
