// RUN: copyelim analyze %s --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s | grep -v // | filecheck %s
// RUN: copyelim rewrite %s --no-guards | diff %s -
// RUN: copyelim rewrite %s | copyelim analyze - --all --format concise | filecheck %s --check-prefix=AGAIN

// AGAIN: deliberate [fallback]

memref.global "private" @state : memref<8xf32> = dense<0.0>

// CHECK-LABEL: func.func @destination(
// CHECK: [[A:%.*]] = memref.extract_aligned_pointer_as_index
// CHECK-NEXT: [[BYTES:%.*]] = arith.constant 32 : index
// CHECK-NEXT: [[A_END:%.*]] = arith.addi [[A]], [[BYTES]]
// CHECK-NEXT: [[B:%.*]] = memref.extract_aligned_pointer_as_index
// CHECK: [[B_END:%.*]] = arith.addi [[B]],
// CHECK-NEXT: [[BELOW:%.*]] = arith.cmpi ult, [[A]], [[B_END]]
// CHECK-NEXT: [[ABOVE:%.*]] = arith.cmpi ult, [[B]], [[A_END]]
// CHECK-NEXT: [[OVERLAP:%.*]] = arith.andi [[BELOW]], [[ABOVE]]
// CHECK: [[BUFFER:%.*]] = scf.if [[OVERLAP]] ->
// CHECK-NEXT: memref.alloc
// CHECK: scf.yield %out
// CHECK: linalg.add {{.*}} outs([[BUFFER]] :
// CHECK-NEXT: scf.if [[OVERLAP]] {
// CHECK-NEXT: memref.copy [[BUFFER]], %out
func.func @destination(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @source(
func.func @source(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @dead_unless_read_through_another_argument(
// CHECK: scf.if
// CHECK-NEXT: memref.copy %a, %out
func.func @dead_unless_read_through_another_argument(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  // WHY: :[[# @LINE + 1]]:3: guarded [dead-copy]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %b[%i] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  return %x1 : f32
}

// CHECK-LABEL: func.func @same_contents_unless_they_overlap(
func.func @same_contents_unless_they_overlap(%a: memref<8xf32>, %b: memref<8xf32>) {
  linalg.copy ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [same-contents]
  linalg.copy ins(%b : memref<8xf32>) outs(%a : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @global_may_be_an_argument(
// CHECK: memref.get_global @state
// CHECK: memref.extract_aligned_pointer_as_index
func.func @global_may_be_an_argument(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %g = memref.get_global @state : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %g[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @tested_once_outside_the_loop(
// CHECK: arith.cmpi ult
// CHECK: scf.for
// CHECK-NOT: arith.cmpi
func.func @tested_once_outside_the_loop(%a: memref<8xf32>, %out: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %k = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
    // WHY: :[[# @LINE + 1]]:5: guarded [forward-destination]
    memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @dynamic_size(
// CHECK: memref.dim
// CHECK-NEXT: arith.muli
func.func @dynamic_size(%a: memref<?xf32>, %out: memref<?xf32>, %n: index) {
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @strides_may_be_negative(
// CHECK: memref.extract_strided_metadata %a
// CHECK: arith.minsi
// CHECK: arith.maxsi
func.func @strides_may_be_negative(%a: memref<8xf32, strided<[?], offset: ?>>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32, strided<[?], offset: ?>>, memref<8xf32, strided<[?], offset: ?>>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @strided_target(
// CHECK: linalg.add {{.*}} outs(%buffer{{.*}} : memref<8xf32, strided<[1], offset: ?>>)
func.func @strided_target(%a: memref<8xf32>, %out: memref<16xf32>, %i: index) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %out[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %x : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @range_of_a_reinterpret_cast(
// CHECK: memref.extract_strided_metadata %x
func.func @range_of_a_reinterpret_cast(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %x = memref.reinterpret_cast %b to offset: [8], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: 8>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1], offset: 8>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @range_is_known_too_late(
func.func @range_is_known_too_late(%a: memref<8xf32>, %b: memref<8xf32>, %at: memref<1xindex>, %i: index, %j: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %p = memref.load %at[%c0] : memref<1xindex>
  %x = memref.reinterpret_cast %b to offset: [%p], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1], offset: ?>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @range_is_checked_first(
func.func @range_is_checked_first(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %n: index, %c: i1, %v: f32) -> f32 {
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.assert %c, "checked"
  %p = arith.divui %c8, %n : index
  %x = memref.reinterpret_cast %b to offset: [%p], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1], offset: ?>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @choice_reaches_outside_its_argument(
func.func @choice_reaches_outside_its_argument(%a: memref<8xf32>, %b: memref<8xf32>, %e: memref<8xf32>, %i: index, %j: index, %c: i1, %v: f32) -> f32 {
  %r = arith.select %c, %b, %e : memref<8xf32>
  %x = memref.reinterpret_cast %r to offset: [8], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: 8>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1], offset: 8>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_reaches_outside_its_argument(
func.func @callee_reaches_outside_its_argument(%a: memref<8xf32>, %b: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @stray(%b) : (memref<8xf32>) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @stray(
func.func private @stray(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %x = memref.reinterpret_cast %a to offset: [8], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: 8>>
  linalg.fill ins(%zero : f32) outs(%x : memref<8xf32, strided<[1], offset: 8>>)
  return
}

// CHECK-LABEL: func.func @element_size_is_unknown(
func.func @element_size_is_unknown(%a: memref<8xf32>, %b: memref<8xvector<3xf32>>, %vec: vector<3xf32>, %i: index, %j: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %vec, %b[%j] : memref<8xvector<3xf32>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @layout_is_opaque(
func.func @layout_is_opaque(%a: memref<8xf32>, %b: memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @addresses_of_two_memory_spaces(
func.func @addresses_of_two_memory_spaces(%a: memref<8xf32>, %b: memref<8xf32, 1>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32, 1>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_pair_cannot_be_a_fallback(
func.func @vector_pair_cannot_be_a_fallback(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = vector.transfer_read %t[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  vector.transfer_write %x, %out[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @dead_vector_pair(
func.func @dead_vector_pair(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  vector.transfer_write %x, %out[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %b[%i] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_may_hold_an_old_value(
func.func @vector_may_hold_an_old_value(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  memref.store %v, %b[%i] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  vector.transfer_write %x, %a[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @fill_may_be_overwritten(
func.func @fill_may_be_overwritten(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  memref.store %v, %b[%i] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @ordinary_branch_is_no_fallback(
func.func @ordinary_branch_is_no_fallback(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index) {
  %p = arith.cmpi ult, %i, %j : index
  scf.if %p {
    // WHY: :[[# @LINE + 1]]:5: needed [fixed-buffers]
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func private @writes_the_global(
func.func private @writes_the_global() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %g = memref.get_global @state : memref<8xf32>
  memref.store %one, %g[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @global_is_written_by_a_callee(
// CHECK: memref.get_global @state
func.func @global_is_written_by_a_callee(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @writes_the_global() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @range_of_a_reinterpreted_global(
// CHECK: memref.extract_strided_metadata %x
func.func @range_of_a_reinterpreted_global(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %g = memref.get_global @state : memref<8xf32>
  %x = memref.reinterpret_cast %g to offset: [%i], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1], offset: ?>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @stride_is_negative(
// CHECK: arith.minsi
func.func @stride_is_negative(%b: memref<8xf32>, %out: memref<8xf32>) {
  %a = memref.reinterpret_cast %b to offset: [7], sizes: [8], strides: [-1] : memref<8xf32> to memref<8xf32, strided<[-1], offset: 7>>
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32, strided<[-1], offset: 7>>, memref<8xf32, strided<[-1], offset: 7>>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @other_argument_does_not_overwrite_the_source(
func.func @other_argument_does_not_overwrite_the_source(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  return %x1 : f32
}

// CHECK-LABEL: func.func @too_many_arguments_to_merge(
func.func @too_many_arguments_to_merge(%a: memref<8xf32>, %b0: memref<8xf32>, %b1: memref<8xf32>, %b2: memref<8xf32>, %b3: memref<8xf32>, %b4: memref<8xf32>, %b5: memref<8xf32>, %b6: memref<8xf32>, %b7: memref<8xf32>, %b8: memref<8xf32>, %b9: memref<8xf32>, %b10: memref<8xf32>, %b11: memref<8xf32>, %b12: memref<8xf32>, %b13: memref<8xf32>, %b14: memref<8xf32>, %b15: memref<8xf32>, %b16: memref<8xf32>, %b17: memref<8xf32>, %b18: memref<8xf32>, %b19: memref<8xf32>, %b20: memref<8xf32>, %b21: memref<8xf32>, %b22: memref<8xf32>, %b23: memref<8xf32>, %b24: memref<8xf32>, %b25: memref<8xf32>, %b26: memref<8xf32>, %b27: memref<8xf32>, %b28: memref<8xf32>, %b29: memref<8xf32>, %b30: memref<8xf32>, %b31: memref<8xf32>, %b32: memref<8xf32>, %b33: memref<8xf32>, %b34: memref<8xf32>, %b35: memref<8xf32>, %b36: memref<8xf32>, %b37: memref<8xf32>, %b38: memref<8xf32>, %b39: memref<8xf32>, %b40: memref<8xf32>, %b41: memref<8xf32>, %b42: memref<8xf32>, %b43: memref<8xf32>, %b44: memref<8xf32>, %b45: memref<8xf32>, %b46: memref<8xf32>, %b47: memref<8xf32>, %b48: memref<8xf32>, %b49: memref<8xf32>, %b50: memref<8xf32>, %b51: memref<8xf32>, %b52: memref<8xf32>, %b53: memref<8xf32>, %b54: memref<8xf32>, %b55: memref<8xf32>, %b56: memref<8xf32>, %b57: memref<8xf32>, %b58: memref<8xf32>, %b59: memref<8xf32>, %b60: memref<8xf32>, %b61: memref<8xf32>, %b62: memref<8xf32>, %b63: memref<8xf32>, %b64: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b0[%i] : memref<8xf32>
  memref.store %v, %b1[%i] : memref<8xf32>
  memref.store %v, %b2[%i] : memref<8xf32>
  memref.store %v, %b3[%i] : memref<8xf32>
  memref.store %v, %b4[%i] : memref<8xf32>
  memref.store %v, %b5[%i] : memref<8xf32>
  memref.store %v, %b6[%i] : memref<8xf32>
  memref.store %v, %b7[%i] : memref<8xf32>
  memref.store %v, %b8[%i] : memref<8xf32>
  memref.store %v, %b9[%i] : memref<8xf32>
  memref.store %v, %b10[%i] : memref<8xf32>
  memref.store %v, %b11[%i] : memref<8xf32>
  memref.store %v, %b12[%i] : memref<8xf32>
  memref.store %v, %b13[%i] : memref<8xf32>
  memref.store %v, %b14[%i] : memref<8xf32>
  memref.store %v, %b15[%i] : memref<8xf32>
  memref.store %v, %b16[%i] : memref<8xf32>
  memref.store %v, %b17[%i] : memref<8xf32>
  memref.store %v, %b18[%i] : memref<8xf32>
  memref.store %v, %b19[%i] : memref<8xf32>
  memref.store %v, %b20[%i] : memref<8xf32>
  memref.store %v, %b21[%i] : memref<8xf32>
  memref.store %v, %b22[%i] : memref<8xf32>
  memref.store %v, %b23[%i] : memref<8xf32>
  memref.store %v, %b24[%i] : memref<8xf32>
  memref.store %v, %b25[%i] : memref<8xf32>
  memref.store %v, %b26[%i] : memref<8xf32>
  memref.store %v, %b27[%i] : memref<8xf32>
  memref.store %v, %b28[%i] : memref<8xf32>
  memref.store %v, %b29[%i] : memref<8xf32>
  memref.store %v, %b30[%i] : memref<8xf32>
  memref.store %v, %b31[%i] : memref<8xf32>
  memref.store %v, %b32[%i] : memref<8xf32>
  memref.store %v, %b33[%i] : memref<8xf32>
  memref.store %v, %b34[%i] : memref<8xf32>
  memref.store %v, %b35[%i] : memref<8xf32>
  memref.store %v, %b36[%i] : memref<8xf32>
  memref.store %v, %b37[%i] : memref<8xf32>
  memref.store %v, %b38[%i] : memref<8xf32>
  memref.store %v, %b39[%i] : memref<8xf32>
  memref.store %v, %b40[%i] : memref<8xf32>
  memref.store %v, %b41[%i] : memref<8xf32>
  memref.store %v, %b42[%i] : memref<8xf32>
  memref.store %v, %b43[%i] : memref<8xf32>
  memref.store %v, %b44[%i] : memref<8xf32>
  memref.store %v, %b45[%i] : memref<8xf32>
  memref.store %v, %b46[%i] : memref<8xf32>
  memref.store %v, %b47[%i] : memref<8xf32>
  memref.store %v, %b48[%i] : memref<8xf32>
  memref.store %v, %b49[%i] : memref<8xf32>
  memref.store %v, %b50[%i] : memref<8xf32>
  memref.store %v, %b51[%i] : memref<8xf32>
  memref.store %v, %b52[%i] : memref<8xf32>
  memref.store %v, %b53[%i] : memref<8xf32>
  memref.store %v, %b54[%i] : memref<8xf32>
  memref.store %v, %b55[%i] : memref<8xf32>
  memref.store %v, %b56[%i] : memref<8xf32>
  memref.store %v, %b57[%i] : memref<8xf32>
  memref.store %v, %b58[%i] : memref<8xf32>
  memref.store %v, %b59[%i] : memref<8xf32>
  memref.store %v, %b60[%i] : memref<8xf32>
  memref.store %v, %b61[%i] : memref<8xf32>
  memref.store %v, %b62[%i] : memref<8xf32>
  memref.store %v, %b63[%i] : memref<8xf32>
  memref.store %v, %b64[%i] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @too_many_arguments_to_leave_out(
func.func @too_many_arguments_to_leave_out(%a: memref<8xf32>, %out: memref<8xf32>, %b0: memref<8xf32>, %b1: memref<8xf32>, %b2: memref<8xf32>, %b3: memref<8xf32>, %b4: memref<8xf32>, %b5: memref<8xf32>, %b6: memref<8xf32>, %b7: memref<8xf32>, %b8: memref<8xf32>, %b9: memref<8xf32>, %b10: memref<8xf32>, %b11: memref<8xf32>, %b12: memref<8xf32>, %b13: memref<8xf32>, %b14: memref<8xf32>, %b15: memref<8xf32>, %b16: memref<8xf32>, %b17: memref<8xf32>, %b18: memref<8xf32>, %b19: memref<8xf32>, %b20: memref<8xf32>, %b21: memref<8xf32>, %b22: memref<8xf32>, %b23: memref<8xf32>, %b24: memref<8xf32>, %b25: memref<8xf32>, %b26: memref<8xf32>, %b27: memref<8xf32>, %b28: memref<8xf32>, %b29: memref<8xf32>, %b30: memref<8xf32>, %b31: memref<8xf32>, %b32: memref<8xf32>, %b33: memref<8xf32>, %b34: memref<8xf32>, %b35: memref<8xf32>, %b36: memref<8xf32>, %b37: memref<8xf32>, %b38: memref<8xf32>, %b39: memref<8xf32>, %b40: memref<8xf32>, %b41: memref<8xf32>, %b42: memref<8xf32>, %b43: memref<8xf32>, %b44: memref<8xf32>, %b45: memref<8xf32>, %b46: memref<8xf32>, %b47: memref<8xf32>, %b48: memref<8xf32>, %b49: memref<8xf32>, %b50: memref<8xf32>, %b51: memref<8xf32>, %b52: memref<8xf32>, %b53: memref<8xf32>, %b54: memref<8xf32>, %b55: memref<8xf32>, %b56: memref<8xf32>, %b57: memref<8xf32>, %b58: memref<8xf32>, %b59: memref<8xf32>, %b60: memref<8xf32>, %b61: memref<8xf32>, %b62: memref<8xf32>, %b63: memref<8xf32>, %b64: memref<8xf32>, %i: index) {
  %zero = arith.constant 0.0 : f32
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %y0 = memref.load %b0[%i] : memref<8xf32>
  %y1 = memref.load %b1[%i] : memref<8xf32>
  %y2 = memref.load %b2[%i] : memref<8xf32>
  %y3 = memref.load %b3[%i] : memref<8xf32>
  %y4 = memref.load %b4[%i] : memref<8xf32>
  %y5 = memref.load %b5[%i] : memref<8xf32>
  %y6 = memref.load %b6[%i] : memref<8xf32>
  %y7 = memref.load %b7[%i] : memref<8xf32>
  %y8 = memref.load %b8[%i] : memref<8xf32>
  %y9 = memref.load %b9[%i] : memref<8xf32>
  %y10 = memref.load %b10[%i] : memref<8xf32>
  %y11 = memref.load %b11[%i] : memref<8xf32>
  %y12 = memref.load %b12[%i] : memref<8xf32>
  %y13 = memref.load %b13[%i] : memref<8xf32>
  %y14 = memref.load %b14[%i] : memref<8xf32>
  %y15 = memref.load %b15[%i] : memref<8xf32>
  %y16 = memref.load %b16[%i] : memref<8xf32>
  %y17 = memref.load %b17[%i] : memref<8xf32>
  %y18 = memref.load %b18[%i] : memref<8xf32>
  %y19 = memref.load %b19[%i] : memref<8xf32>
  %y20 = memref.load %b20[%i] : memref<8xf32>
  %y21 = memref.load %b21[%i] : memref<8xf32>
  %y22 = memref.load %b22[%i] : memref<8xf32>
  %y23 = memref.load %b23[%i] : memref<8xf32>
  %y24 = memref.load %b24[%i] : memref<8xf32>
  %y25 = memref.load %b25[%i] : memref<8xf32>
  %y26 = memref.load %b26[%i] : memref<8xf32>
  %y27 = memref.load %b27[%i] : memref<8xf32>
  %y28 = memref.load %b28[%i] : memref<8xf32>
  %y29 = memref.load %b29[%i] : memref<8xf32>
  %y30 = memref.load %b30[%i] : memref<8xf32>
  %y31 = memref.load %b31[%i] : memref<8xf32>
  %y32 = memref.load %b32[%i] : memref<8xf32>
  %y33 = memref.load %b33[%i] : memref<8xf32>
  %y34 = memref.load %b34[%i] : memref<8xf32>
  %y35 = memref.load %b35[%i] : memref<8xf32>
  %y36 = memref.load %b36[%i] : memref<8xf32>
  %y37 = memref.load %b37[%i] : memref<8xf32>
  %y38 = memref.load %b38[%i] : memref<8xf32>
  %y39 = memref.load %b39[%i] : memref<8xf32>
  %y40 = memref.load %b40[%i] : memref<8xf32>
  %y41 = memref.load %b41[%i] : memref<8xf32>
  %y42 = memref.load %b42[%i] : memref<8xf32>
  %y43 = memref.load %b43[%i] : memref<8xf32>
  %y44 = memref.load %b44[%i] : memref<8xf32>
  %y45 = memref.load %b45[%i] : memref<8xf32>
  %y46 = memref.load %b46[%i] : memref<8xf32>
  %y47 = memref.load %b47[%i] : memref<8xf32>
  %y48 = memref.load %b48[%i] : memref<8xf32>
  %y49 = memref.load %b49[%i] : memref<8xf32>
  %y50 = memref.load %b50[%i] : memref<8xf32>
  %y51 = memref.load %b51[%i] : memref<8xf32>
  %y52 = memref.load %b52[%i] : memref<8xf32>
  %y53 = memref.load %b53[%i] : memref<8xf32>
  %y54 = memref.load %b54[%i] : memref<8xf32>
  %y55 = memref.load %b55[%i] : memref<8xf32>
  %y56 = memref.load %b56[%i] : memref<8xf32>
  %y57 = memref.load %b57[%i] : memref<8xf32>
  %y58 = memref.load %b58[%i] : memref<8xf32>
  %y59 = memref.load %b59[%i] : memref<8xf32>
  %y60 = memref.load %b60[%i] : memref<8xf32>
  %y61 = memref.load %b61[%i] : memref<8xf32>
  %y62 = memref.load %b62[%i] : memref<8xf32>
  %y63 = memref.load %b63[%i] : memref<8xf32>
  %y64 = memref.load %b64[%i] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @argument_as_scratch_may_be_the_target(
func.func @argument_as_scratch_may_be_the_target(%b: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  memref.store %v, %b[%c0] : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %b[%k] : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %b, %out : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @halves_would_need_a_guard(
func.func @halves_would_need_a_guard(%a: memref<8xf32>, %out: memref<12xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %p = memref.subview %out[2] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: 2>>
  %q = memref.subview %out[6] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: 6>>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %p : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 2>>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: 6>>
  return
}

// CHECK-LABEL: func.func @range_moves_up(
func.func @range_moves_up(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.reinterpret_cast %b to offset: [%i], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1], offset: ?>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @range_starts_below_the_argument(
// CHECK: memref.extract_strided_metadata %x
func.func @range_starts_below_the_argument(%a: memref<8xf32>, %b: memref<8xf32, strided<[1], offset: 4>>, %i: index, %j: index, %v: f32) -> f32 {
  %x = memref.reinterpret_cast %b to offset: [0], sizes: [8], strides: [1] : memref<8xf32, strided<[1], offset: 4>> to memref<8xf32, strided<[1]>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %x[%j] : memref<8xf32, strided<[1]>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @range_lies_within_the_argument(
// CHECK: memref.extract_aligned_pointer_as_index %b
func.func @range_lies_within_the_argument(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %x = memref.reinterpret_cast %b to offset: [2], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %x[%j] : memref<4xf32, strided<[1], offset: 2>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @other_argument_does_not_undo_a_change(
func.func @other_argument_does_not_undo_a_change(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @other_argument_does_not_cover_the_target(
func.func @other_argument_does_not_cover_the_target(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %zero = arith.constant 0.0 : f32
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  memref.store %v, %out[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_also_holds_another_value(
// CHECK: %t = memref.alloc
// CHECK: arith.select
func.func @temporary_also_holds_another_value(%a: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @temporary_on_the_stack(
// CHECK: memref.alloca
// CHECK: arith.select
func.func @temporary_on_the_stack(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloca() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_outside_the_loop(
// CHECK: %t = memref.alloc
// CHECK: scf.for
// CHECK-NEXT: arith.select
func.func @temporary_outside_the_loop(%a: memref<8xf32>, %out: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
    // WHY: :[[# @LINE + 1]]:5: guarded [forward-destination]
    memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  }
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_is_freed_only_if_it_was_made(
// CHECK: [[BUFFER:%.*]] = scf.if [[OVERLAP:%[^ ]*]] ->
// CHECK: memref.copy
// CHECK: scf.if [[OVERLAP]] {
// CHECK-NEXT: memref.dealloc [[BUFFER]]
func.func @temporary_is_freed_only_if_it_was_made(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_holds_a_later_value(
// CHECK: %t = memref.alloc
// CHECK: arith.select
func.func @temporary_holds_a_later_value(%a: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @temporary_is_a_reshaped_allocation(
// CHECK: %t = memref.alloc
// CHECK: arith.select
func.func @temporary_is_a_reshaped_allocation(%a: memref<2x4xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<2x4xf32>
  %x = memref.collapse_shape %t [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %y = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  linalg.add ins(%y, %y : memref<8xf32>, memref<8xf32>) outs(%x : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %x, %out : memref<8xf32> to memref<8xf32>
  return
}
