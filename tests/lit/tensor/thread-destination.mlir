// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// CHECK-LABEL: @through_reshapes_to_a_late_view
// CHECK: %view = memref.subview
// CHECK-NEXT: %[[TARGET:.*]] = bufferization.to_tensor %view restrict writable
// CHECK-NEXT: %[[GRID:.*]] = tensor.expand_shape %[[TARGET]]
// CHECK-NEXT: %zero = linalg.fill ins(%z : f32) outs(%[[GRID]] :
// CHECK: materialize_in_destination %flat in writable %view
func.func @through_reshapes_to_a_late_view(%m: memref<4x4xf32>, %out: memref<32xf32>, %z: f32) {
  %x = bufferization.to_tensor %m restrict : memref<4x4xf32> to tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %zero = linalg.fill ins(%z : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  %flat = tensor.collapse_shape %p [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
  %view = memref.subview %out[8] [16] [1] : memref<32xf32> to memref<16xf32, strided<[1], offset: 8>>
  bufferization.materialize_in_destination %flat in restrict writable %view : (tensor<16xf32>, memref<16xf32, strided<[1], offset: 8>>) -> ()
  return
}

// CHECK-LABEL: @through_a_loop_with_a_shared_empty
// CHECK: %other = linalg.exp ins(%x : tensor<4xf32>) outs(%e :
// CHECK: %zero = linalg.fill ins(%z : f32) outs(%target :
func.func @through_a_loop_with_a_shared_empty(%x: tensor<4xf32>, %target: tensor<4xf32>, %z: f32, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<4xf32>
  %other = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %zero = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%t = %zero) -> tensor<4xf32> {
    %next = linalg.add ins(%t, %other : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  %r = bufferization.materialize_in_destination %sum in %target : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @back_into_its_own_tensor
// CHECK-NEXT: %x = bufferization.to_tensor %m restrict writable
// CHECK-NEXT: linalg.exp ins(%x : tensor<4xf32>) outs(%x :
// CHECK-NOT: restrict
func.func @back_into_its_own_tensor(%m: memref<4xf32>) {
  %x = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %y in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @producer_moves_below_a_read_of_the_destination
// CHECK-NEXT: memref.load %out
// CHECK-NEXT: %[[TARGET:.*]] = bufferization.to_tensor %out
// CHECK-NEXT: linalg.fill ins(%z : f32) outs(%[[TARGET]] :
func.func @producer_moves_below_a_read_of_the_destination(%out: memref<4xf32>, %z: f32, %i: index) -> f32 {
  %e = tensor.empty() : tensor<4xf32>
  %zero = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %y = tensor.insert %z into %zero[%i] : tensor<4xf32>
  %old = memref.load %out[%i] : memref<4xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return %old : f32
}

// CHECK-LABEL: @producer_moves_below_a_division
// CHECK: %view = memref.subview
// CHECK-NEXT: %[[TARGET:.*]] = bufferization.to_tensor %view
// CHECK-NEXT: %y = linalg.exp ins(%x : tensor<4xf32>) outs(%[[TARGET]] :
func.func @producer_moves_below_a_division(%in: memref<4xf32>, %out: memref<8xf32>, %i: index) {
  %c4 = arith.constant 4 : index
  %x = bufferization.to_tensor %in restrict : memref<4xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %at = arith.remui %i, %c4 : index
  %view = memref.subview %out[%at] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  bufferization.materialize_in_destination %y in restrict writable %view : (tensor<4xf32>, memref<4xf32, strided<[1], offset: ?>>) -> ()
  return
}

// CHECK-LABEL: @input_written_in_between
// CHECK-NOT: to_tensor %out
func.func @input_written_in_between(%in: memref<4xf32>, %out: memref<4xf32>, %z: f32, %i: index) {
  %x = bufferization.to_tensor %in restrict : memref<4xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  memref.store %z, %in[%i] : memref<4xf32>
  memref.store %z, %out[%i] : memref<4xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @destination_read_in_between
// CHECK-NOT: to_tensor
func.func @destination_read_in_between(%x: tensor<4xf32>, %out: memref<4xf32>, %i: index) -> f32 {
  %e = tensor.empty() : tensor<4xf32>
  %start = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %first = tensor.extract %start[%i] : tensor<4xf32>
  %old = memref.load %out[%i] : memref<4xf32>
  %sum = arith.addf %first, %old : f32
  %y = tensor.insert %sum into %start[%i] : tensor<4xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return %old : f32
}

// CHECK-LABEL: @source_updated_afterwards
// CHECK-NOT: to_tensor
func.func @source_updated_afterwards(%x: tensor<4xf32>, %out: memref<4xf32>, %z: f32, %i: index, %j: index) -> f32 {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  %later = tensor.insert %z into %y[%i] : tensor<4xf32>
  %v = tensor.extract %later[%j] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @assertion_in_between
// CHECK-NOT: to_tensor
func.func @assertion_in_between(%x: tensor<4xf32>, %out: memref<4xf32>, %fits: i1) {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  cf.assert %fits, "too small"
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @transfer
// CHECK-NOT: to_tensor
func.func @transfer(%x: tensor<4xf32>, %out: memref<4xf32, 3>) {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32, 3>) -> ()
  return
}

// CHECK-LABEL: @two_results_stay_two_buffers
// CHECK: linalg.copy
func.func @two_results_stay_two_buffers(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %other = tensor.empty() : tensor<4xf32>
  %twin = linalg.copy ins(%y : tensor<4xf32>) outs(%other : tensor<4xf32>) -> tensor<4xf32>
  return %y, %twin : tensor<4xf32>, tensor<4xf32>
}
