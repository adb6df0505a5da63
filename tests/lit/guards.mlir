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
