// Expected: the copy stays. Only one tensor may be a `restrict` view of %a.
func.func @second_restrict_view(%a: memref<8xf32>) {
  %p = bufferization.to_tensor %a restrict : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %q = bufferization.to_tensor %t restrict : memref<8xf32>
  return
}
