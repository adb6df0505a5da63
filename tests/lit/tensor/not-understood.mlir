// RUN: copyelim rewrite --distinct-args %s | grep -v ^// | filecheck %s

// CHECK-LABEL: @understood(
// CHECK: to_tensor
func.func @understood(%x: tensor<4xf32>, %a: memref<4xf32> {llvm.noalias}) {
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// An atomic may be what makes the destination ours.
// CHECK-LABEL: @atomic_in_between(
// CHECK-NOT: to_tensor
func.func @atomic_in_between(%x: tensor<4xf32>, %a: memref<4xf32>, %flag: memref<i32>, %n: i32) {
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %old = memref.atomic_rmw addi %n, %flag[] : (i32, memref<i32>) -> i32
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @unmodelled_access(
// CHECK-NOT: to_tensor
func.func @unmodelled_access(%x: tensor<4xf32>, %a: memref<4xf32>, %other: memref<f32>, %z: f32) {
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  memref.store %z, %other[] {my.fence} : memref<f32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @unmodelled_branch(
// CHECK-NOT: to_tensor
func.func @unmodelled_branch(%x: tensor<4xf32>, %a: memref<4xf32>, %c: i1) {
  %e = tensor.empty() : tensor<4xf32>
  %r = scf.if %c -> tensor<4xf32> {
    %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %p : tensor<4xf32>
  } else {
    %p = linalg.abs ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %p : tensor<4xf32>
  } {my.async}
  bufferization.materialize_in_destination %r in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @overlaps_itself(
// CHECK-NOT: to_tensor
func.func @overlaps_itself(%x: tensor<2x2xf32>, %a: memref<4xf32>, %z: f32) {
  %v = memref.reinterpret_cast %a to offset: [0], sizes: [2, 2], strides: [1, 1] : memref<4xf32> to memref<2x2xf32, strided<[1, 1]>>
  %e = tensor.empty() : tensor<2x2xf32>
  %s = linalg.fill ins(%z : f32) outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
  %p = linalg.matmul ins(%x, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%s : tensor<2x2xf32>) -> tensor<2x2xf32>
  bufferization.materialize_in_destination %p in writable %v : (tensor<2x2xf32>, memref<2x2xf32, strided<[1, 1]>>) -> ()
  return
}

// CHECK-LABEL: @misaligned(
// CHECK-NOT: to_tensor
func.func @misaligned(%x: tensor<4xf32>, %bytes: memref<32xi8>) {
  %c1 = arith.constant 1 : index
  %a = memref.view %bytes[%c1][] : memref<32xi8> to memref<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @one_view_for_all_threads(
// CHECK-NOT: to_tensor
func.func @one_view_for_all_threads(%x: tensor<4xf32>, %m: memref<8xf32>) {
  scf.forall (%i) in (2) {
    %a = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
    %e = tensor.empty() : tensor<4xf32>
    %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32, strided<[1]>>) -> ()
  }
  return
}

// CHECK-LABEL: @a_view_for_each_thread(
// CHECK: to_tensor
func.func @a_view_for_each_thread(%x: tensor<4xf32>, %m: memref<2x4xf32>) {
  scf.forall (%i) in (2) {
    %a = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %e = tensor.empty() : tensor<4xf32>
    %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32, strided<[1], offset: ?>>) -> ()
  }
  return
}

// `--distinct-args` says nothing of the calls in the module.
// CHECK-LABEL: @called_with_one_buffer(
// CHECK-NOT: to_tensor
func.func @called_with_one_buffer(%a: memref<4xf32>, %b: memref<4xf32>, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %s = tensor.from_elements %z, %z, %z, %z : tensor<4xf32>
  %p = linalg.exp ins(%s : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %v = memref.load %b[%c0] : memref<4xf32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return %v : f32
}

// CHECK-LABEL: @caller(
func.func @caller(%a: memref<4xf32>, %z: f32) -> f32 {
  %v = call @called_with_one_buffer(%a, %a, %z) : (memref<4xf32>, memref<4xf32>, f32) -> f32
  return %v : f32
}

// CHECK-LABEL: @attribute_of_a_concatenation(
// CHECK: tensor.concat {{.*}} {my.tag}
func.func @attribute_of_a_concatenation(%x: tensor<4xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %j = tensor.concat dim(0) %p, %x {my.tag} : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  return %j : tensor<8xf32>
}

// CHECK-LABEL: @twins(
func.func private @twins(%w: tensor<8xf32>) -> (tensor<8xf32>, tensor<4xf32>) {
  %low = tensor.extract_slice %w[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %w, %low : tensor<8xf32>, tensor<4xf32>
}

// CHECK-LABEL: @results_share_a_buffer(
// CHECK-NOT: extract_slice
func.func @results_share_a_buffer(%w: tensor<8xf32>, %z: f32) -> tensor<8xf32> {
  %r:2 = call @twins(%w) : (tensor<8xf32>) -> (tensor<8xf32>, tensor<4xf32>)
  %e = tensor.empty() : tensor<4xf32>
  %s = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %p = linalg.add ins(%r#1, %s : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  %k = tensor.insert_slice %p into %r#0[1] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %k : tensor<8xf32>
}

// In a dynamic layout, nothing tells which dimension of size 1 the slice drops.
// CHECK-LABEL: @ambiguous_slice(
// CHECK-NEXT: tensor.concat
func.func @ambiguous_slice(%x: tensor<1x4x1xf32>, %y: tensor<1x4x1xf32>) -> tensor<1x3xf32> {
  %j = tensor.concat dim(0) %x, %y : (tensor<1x4x1xf32>, tensor<1x4x1xf32>) -> tensor<2x4x1xf32>
  %s = tensor.extract_slice %j[0, 1, 0] [1, 3, 1] [1, 1, 1] : tensor<2x4x1xf32> to tensor<1x3xf32>
  %e = tensor.empty() : tensor<1x3xf32>
  %r = linalg.exp ins(%s : tensor<1x3xf32>) outs(%e : tensor<1x3xf32>) -> tensor<1x3xf32>
  return %r : tensor<1x3xf32>
}

// CHECK-LABEL: @kept(
// CHECK-NOT: to_tensor
func.func @kept(%x: tensor<4xf32>, %a: memref<4xf32>) attributes {copyelim.keep} {
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// One branch would fill the destination and the other materialize in it, which may fail to bufferize once ops fold.
// CHECK-LABEL: @copied_in_one_branch(
// CHECK-NOT: to_tensor
func.func @copied_in_one_branch(%m: tensor<4x4xf32>, %x: tensor<4xf32> {bufferization.writable = false}, %a: memref<4xf32>, %z: f32, %c: i1) {
  %r = scf.if %c -> tensor<4xf32> {
    %p = linalg.matvec ins(%m, %x : tensor<4x4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %p : tensor<4xf32>
  } else {
    %e = tensor.empty() : tensor<4xf32>
    %p = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %p : tensor<4xf32>
  }
  bufferization.materialize_in_destination %r in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
