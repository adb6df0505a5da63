// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// Folding and fusion move a read down to any op that uses what was computed from it.

// CHECK-LABEL: @written_after_the_last_use(
// CHECK-NOT: memref.copy
func.func @written_after_the_last_use(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %q = linalg.exp ins(%p : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %q[%c0] : tensor<4xf32>
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  return %v : f32
}

// CHECK-LABEL: @written_back(
// CHECK-NOT: memref.copy
func.func @written_back(%a: memref<4xf32> {llvm.noalias}) {
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %p = tensor.generate {
  ^bb0(%i: index):
    %c3 = arith.constant 3 : index
    %mirrored = arith.subi %c3, %i : index
    %v = tensor.extract %t[%mirrored] : tensor<4xf32>
    tensor.yield %v : f32
  } : tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @fused_below_a_write(
// CHECK: memref.copy
func.func @fused_below_a_write(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %q = linalg.exp ins(%p : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %q[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @folded_below_a_write(
// CHECK: memref.copy
func.func @folded_below_a_write(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<8xf32>
  %k = tensor.insert_slice %t into %e[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %s = tensor.extract_slice %k[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %v = tensor.extract %s[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @freed_early(
// CHECK: memref.copy
func.func @freed_early(%a: memref<4xf32> {llvm.noalias}) -> f32 {
  %c0 = arith.constant 0 : index
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  memref.dealloc %a : memref<4xf32>
  %q = linalg.exp ins(%p : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %q[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @out_of_a_branch(
// CHECK: memref.copy
func.func @out_of_a_branch(%a: memref<4xf32> {llvm.noalias}, %z: f32, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %r = scf.if %c -> tensor<4xf32> {
    %b = memref.alloc() : memref<4xf32>
    memref.copy %a, %b : memref<4xf32> to memref<4xf32>
    %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
    %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %p : tensor<4xf32>
  } else {
    %p = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %p : tensor<4xf32>
  }
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %q = linalg.exp ins(%r : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %q[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @summed_in_a_loop(
// CHECK-NOT: memref.copy
func.func @summed_in_a_loop(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %e = tensor.empty() : tensor<4xf32>
  %s = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %s) -> tensor<4xf32> {
    %b = memref.alloc() : memref<4xf32>
    memref.copy %a, %b : memref<4xf32> to memref<4xf32>
    %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
    %y = linalg.add ins(%t, %x : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %y : tensor<4xf32>
  }
  %v = tensor.extract %r[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @into_the_next_iteration(
// CHECK: memref.copy
func.func @into_the_next_iteration(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %e = tensor.empty() : tensor<4xf32>
  %s = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %s) -> tensor<4xf32> {
    memref.store %z, %a[%i] : memref<4xf32>
    %b = memref.alloc() : memref<4xf32>
    memref.copy %a, %b : memref<4xf32> to memref<4xf32>
    %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
    %y = linalg.add ins(%t, %x : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %y : tensor<4xf32>
  }
  %v = tensor.extract %r[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @returned(
// CHECK: memref.copy
func.func @returned(%a: memref<4xf32> {llvm.noalias}) -> tensor<4xf32> {
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %p : tensor<4xf32>
}

// CHECK-LABEL: @into_another_block(
// CHECK: memref.copy
func.func @into_another_block(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  cf.br ^first
^first:
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %t = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  cf.br ^second
^second:
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %q = linalg.exp ins(%p : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %q[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @destination_written_again(
// CHECK-NOT: to_tensor
func.func @destination_written_again(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %s = tensor.from_elements %z, %z, %z, %z : tensor<4xf32>
  %p = linalg.exp ins(%s : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %p in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  %f = tensor.empty() : tensor<4xf32>
  %q = linalg.exp ins(%p : tensor<4xf32>) outs(%f : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %r = linalg.exp ins(%q : tensor<4xf32>) outs(%f : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %r[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @earlier_state_of_the_destination(
// CHECK-NOT: to_tensor
func.func @earlier_state_of_the_destination(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %s = tensor.from_elements %z, %z, %z, %z : tensor<4xf32>
  %p = linalg.exp ins(%s : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %f = tensor.empty() : tensor<4xf32>
  %q = linalg.exp ins(%p : tensor<4xf32>) outs(%f : tensor<4xf32>) -> tensor<4xf32>
  %u = tensor.insert %z into %p[%c0] : tensor<4xf32>
  bufferization.materialize_in_destination %u in writable %a : (tensor<4xf32>, memref<4xf32>) -> ()
  %r = linalg.exp ins(%q : tensor<4xf32>) outs(%f : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %r[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @staging_ends_the_fusion(
// CHECK: materialize_in_destination
func.func @staging_ends_the_fusion(%a: memref<4xf32> {llvm.noalias}, %z: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %t = "bufferization.to_tensor"(%a) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %b = memref.alloc() : memref<4xf32>
  bufferization.materialize_in_destination %p in writable %b : (tensor<4xf32>, memref<4xf32>) -> ()
  %u = "bufferization.to_tensor"(%b) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %f = tensor.empty() : tensor<4xf32>
  %q = linalg.exp ins(%u : tensor<4xf32>) outs(%f : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %q[%c0] : tensor<4xf32>
  return %v : f32
}

// CHECK-LABEL: @concatenation_ends_the_fusion(
// CHECK: tensor.concat
func.func @concatenation_ends_the_fusion(%a: memref<4xf32> {llvm.noalias}, %z: f32, %x: tensor<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %t = "bufferization.to_tensor"(%a) <{restrict}> : (memref<4xf32>) -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %p = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%z : f32) outs(%a : memref<4xf32>)
  %j = tensor.concat dim(0) %p, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %f = tensor.empty() : tensor<8xf32>
  %q = linalg.exp ins(%j : tensor<8xf32>) outs(%f : tensor<8xf32>) -> tensor<8xf32>
  %v = tensor.extract %q[%c0] : tensor<8xf32>
  return %v : f32
}

// CHECK-LABEL: @shift_after_folding(
// CHECK-COUNT-2: materialize_in_destination
func.func @shift_after_folding(%m: memref<8xf32>) {
  %t = "bufferization.to_tensor"(%m) <{restrict}> : (memref<8xf32>) -> tensor<8xf32>
  %wide = tensor.empty() : tensor<16xf32>
  %k = tensor.insert_slice %t into %wide[0] [8] [1] : tensor<8xf32> into tensor<16xf32>
  %back = tensor.extract_slice %k[0] [8] [1] : tensor<16xf32> to tensor<8xf32>
  %x = tensor.extract_slice %back[1] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %staged = bufferization.materialize_in_destination %x in %e : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %low = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  bufferization.materialize_in_destination %staged in writable %low : (tensor<4xf32>, memref<4xf32, strided<[1]>>) -> ()
  return
}
