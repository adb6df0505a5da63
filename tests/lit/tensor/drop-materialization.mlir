// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// CHECK-LABEL: @no_op
// CHECK-NOT: materialize_in_destination
func.func @no_op(%m: memref<4xf32>) {
  %x = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: materialize_in_destination %y in restrict writable %out
// CHECK-NEXT: return
func.func @overwritten(%x: tensor<4xf32>, %y: tensor<4xf32>, %out: memref<4xf32>) {
  bufferization.materialize_in_destination %x in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @read_before_it_is_overwritten
// CHECK-COUNT-2: materialize_in_destination
func.func @read_before_it_is_overwritten(%x: tensor<4xf32>, %y: tensor<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>, %i: index) -> f32 {
  bufferization.materialize_in_destination %x in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  %v = memref.load %other[%i] : memref<4xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return %v : f32
}

// CHECK-LABEL: @overwritten_tensor
// CHECK-NEXT: %second = bufferization.materialize_in_destination %y in %target
func.func @overwritten_tensor(%x: tensor<4xf32>, %y: tensor<4xf32>, %target: tensor<4xf32>) -> tensor<4xf32> {
  %first = bufferization.materialize_in_destination %x in %target : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %second = bufferization.materialize_in_destination %y in %first : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %second : tensor<4xf32>
}

// CHECK-LABEL: @chain_of_tensors
// CHECK-NEXT: materialize_in_destination %x in restrict writable %out
func.func @chain_of_tensors(%x: tensor<4xf32>, %out: memref<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %staged = bufferization.materialize_in_destination %x in %e : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %staged in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @chain_through_a_memref
// CHECK-NOT: memref.{{alloc|copy|dealloc}}
// CHECK: materialize_in_destination %y in writable %out
// CHECK-NEXT: return
func.func @chain_through_a_memref(%out: memref<4xf32>, %a: f32) {
  %y = tensor.from_elements %a, %a, %a, %a : tensor<4xf32>
  %staged = memref.alloc() : memref<4xf32>
  bufferization.materialize_in_destination %y in writable %staged : (tensor<4xf32>, memref<4xf32>) -> ()
  memref.copy %staged, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %staged : memref<4xf32>
  return
}

// CHECK-LABEL: @staging_keeps_a_shift_apart
// CHECK-COUNT-2: materialize_in_destination
func.func @staging_keeps_a_shift_apart(%m: memref<8xf32>) {
  %all = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  %x = tensor.extract_slice %all[1] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %staged = bufferization.materialize_in_destination %x in %e : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %low = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  bufferization.materialize_in_destination %staged in writable %low : (tensor<4xf32>, memref<4xf32, strided<[1]>>) -> ()
  return
}
