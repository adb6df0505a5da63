// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @second_restrict_view(
// CHECK: bufferization.to_tensor %t restrict
func.func @second_restrict_view(%a: memref<8xf32>) {
  %p = bufferization.to_tensor %a restrict : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [destination-in-use]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %q = bufferization.to_tensor %t restrict : memref<8xf32>
  return
}
