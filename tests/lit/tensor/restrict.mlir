// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s --check-prefixes=CHECK,OVERLAP
// RUN: copyelim rewrite --distinct-args %s | grep -v ^// | filecheck %s --check-prefixes=CHECK,DISTINCT

// A block is loaded, scaled and stored, as Triton's CPU path does it.
// CHECK-LABEL: @block
// OVERLAP: memref.copy
// DISTINCT-NOT: memref.copy
// DISTINCT: %x = bufferization.to_tensor %from restrict :
// CHECK: %[[TARGET:.*]] = bufferization.to_tensor %to restrict writable
// CHECK-NEXT: linalg.exp ins(%x : tensor<4xf32>) outs(%[[TARGET]] :
func.func @block(%in: memref<*xf32>, %out: memref<*xf32>, %at: index) {
  %from = memref.reinterpret_cast %in to offset: [%at], sizes: [4], strides: [1] : memref<*xf32> to memref<4xf32, strided<[1], offset: ?>>
  %staged = memref.alloc() : memref<4xf32>
  memref.copy %from, %staged : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  %x = bufferization.to_tensor %staged restrict writable : memref<4xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %to = memref.reinterpret_cast %out to offset: [%at], sizes: [4], strides: [1] : memref<*xf32> to memref<4xf32, strided<[1], offset: ?>>
  bufferization.materialize_in_destination %y in writable %to : (tensor<4xf32>, memref<4xf32, strided<[1], offset: ?>>) -> ()
  return
}

// CHECK-LABEL: @arguments_may_overlap
// OVERLAP-NOT: to_tensor %out
// DISTINCT: to_tensor %out restrict writable
func.func @arguments_may_overlap(%in: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %x = bufferization.to_tensor %in restrict : memref<4x4xf32> to tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %y = linalg.transpose ins(%x : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) permutation = [1, 0]
  bufferization.materialize_in_destination %y in writable %out : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
  return
}

// CHECK-LABEL: @never_twice_for_one_buffer
// CHECK: restrict
// CHECK-NOT: restrict
func.func @never_twice_for_one_buffer(%out: memref<8xf32>, %a: f32, %b: f32) {
  %low = memref.subview %out[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.fill ins(%a : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %low : (tensor<4xf32>, memref<4xf32, strided<[1]>>) -> ()
  %q = linalg.fill ins(%b : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %q in writable %high : (tensor<4xf32>, memref<4xf32, strided<[1], offset: 4>>) -> ()
  return
}

// CHECK-LABEL: @callers_may_hold_a_tensor
// CHECK-NOT: to_tensor
func.func private @callers_may_hold_a_tensor(%out: memref<4xf32>, %a: f32) {
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.fill ins(%a : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
