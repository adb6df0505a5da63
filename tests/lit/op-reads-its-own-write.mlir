// RUN: copyelim rewrite --distinct-args %s | grep -v '^//' | filecheck %s

// An op that reads back what it writes does not start a new value: both of its operands stay one buffer.

func.func private @clear_then_sum(%written: memref<8xf32>, %read: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%written : memref<8xf32>)
  %x = memref.load %read[%c0] : memref<8xf32>
  return %x : f32
}

// CHECK-LABEL: @copy_in
// CHECK: memref.copy %a, %t
// CHECK: call @clear_then_sum(%t, %t)
func.func @copy_in(%a: memref<8xf32>) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = call @clear_then_sum(%t, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  return %x : f32
}

// CHECK-LABEL: @copy_out
// CHECK: call @clear_then_sum(%out, %out)
func.func @copy_out(%out: memref<8xf32>) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  %x = call @clear_then_sum(%t, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x : f32
}
