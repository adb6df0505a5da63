// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @linalg_copy(
// CHECK-NEXT: memref.load %a[%i]
func.func @linalg_copy(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  linalg.copy ins(%a : memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @identity_generic(
// CHECK-NEXT: memref.load %a[%i]
func.func @identity_generic(%a: memref<8xf32>, %i: index) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a : memref<8xf32>) outs(%t : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @both_maps_permuted(
// CHECK-NEXT: memref.load %a[%i, %i]
func.func @both_maps_permuted(%a: memref<2x4xf32>, %i: index) {
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d1, d0)>], iterator_types = ["parallel", "parallel"]} ins(%a : memref<2x4xf32>) outs(%t : memref<2x4xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  %x1 = memref.load %t[%i, %i] : memref<2x4xf32>
  return
}

// CHECK-LABEL: func.func @identity_map(
// CHECK-NEXT: memref.load %a[%i]
func.func @identity_map(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  linalg.map ins(%a : memref<8xf32>) outs(%t : memref<8xf32>) (%x: f32) {
    linalg.yield %x : f32
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @clone(
// CHECK-NEXT: memref.load %a[%i]
// CHECK-NEXT: return
func.func @clone(%a: memref<8xf32>, %i: index) -> f32 {
  // WHY: :[[# @LINE + 1]]:8: removable [forward-source]
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @clone_of_a_dead_buffer(
// CHECK: memref.alloc
// CHECK-NEXT: linalg.add
// CHECK-NEXT: return
func.func @clone_of_a_dead_buffer(%a: memref<8xf32>) -> memref<8xf32> {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:8: removable
  %t = bufferization.clone %s : memref<8xf32> to memref<8xf32>
  memref.dealloc %s : memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func @clone_of_an_argument_is_returned(
func.func @clone_of_an_argument_is_returned(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func @vector_pair(
// CHECK-NEXT: memref.load %a[%i]
func.func @vector_pair(%a: memref<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// A new subview needs one in the input.
func.func @has_a_subview(%a: memref<8xf32>) -> memref<4xf32, strided<[1]>> {
  %s = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  return %s : memref<4xf32, strided<[1]>>
}

// CHECK-LABEL: func.func @vector_pair_from_a_slice(
// CHECK: memref.subview %a[%j] [4] [1]
func.func @vector_pair_from_a_slice(%a: memref<8xf32>, %i: index, %j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4xf32>
  %x = vector.transfer_read %a[%j], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_pair_into_a_slice(
func.func @vector_pair_into_a_slice(%a: memref<4xf32>, %out: memref<8xf32>, %j: index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %x = vector.transfer_read %t[%c0], %zero {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  vector.transfer_write %x, %out[%j] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @vector_fills_a_part(
func.func @vector_fills_a_part(%a: memref<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_from_a_slice_of_unknown_length(
func.func @vector_from_a_slice_of_unknown_length(%a: memref<8xf32>, %n: index, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc(%n) : memref<?xf32>
  %mask = vector.create_mask %n : vector<4xi1>
  %x = vector.transfer_read %a[%c0], %zero, %mask {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  vector.transfer_write %x, %t[%c0], %mask {in_bounds = [true]} : vector<4xf32>, memref<?xf32>
  %x1 = memref.load %t[%i] : memref<?xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_holds_an_old_value(
func.func @vector_holds_an_old_value(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  vector.transfer_write %x, %a[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @rank_zero(
func.func @rank_zero(%a: memref<f32>) -> f32 {
  %t = memref.alloc() : memref<f32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<f32> to memref<f32>
  %x = memref.load %t[] : memref<f32>
  return %x : f32
}

// CHECK-LABEL: func.func @unranked(
func.func @unranked(%a: memref<*xf32>, %b: memref<*xf32>) {
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %b : memref<*xf32> to memref<*xf32>
  return
}

// None of the rest is a copy, so the temporary stays.

// CHECK-LABEL: func.func @conversion(
// CHECK: memref.load %t
func.func @conversion(%a: memref<8xf16>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.copy ins(%a : memref<8xf16>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @one_map_permuted(
// CHECK: memref.load %t
func.func @one_map_permuted(%a: memref<4x4xf32>, %i: index) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  %x1 = memref.load %t[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @body_does_more(
// CHECK: memref.load %t
func.func @body_does_more(%a: memref<8xf32>, %b: memref<8xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a : memref<8xf32>) outs(%t : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    memref.store %x, %b[%c0] : memref<8xf32>
    linalg.yield %x : f32
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @body_yields_the_output(
// CHECK: memref.load %t
func.func @body_yields_the_output(%a: memref<8xf32>, %i: index) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a : memref<8xf32>) outs(%t : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %old : f32
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @vector_is_padded(
// CHECK: memref.load %t
func.func @vector_is_padded(%a: memref<6xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = vector.transfer_read %a[%c0], %zero : memref<6xf32>, vector<8xf32>
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_has_another_user(
// CHECK: memref.load %t
func.func @vector_has_another_user(%a: memref<8xf32>, %b: memref<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  vector.transfer_write %x, %b[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @masks_differ(
// CHECK: memref.load %t
func.func @masks_differ(%a: memref<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %mask = vector.constant_mask [4] : vector<8xi1>
  %x = vector.transfer_read %a[%c0], %zero, %mask {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_is_transposed(
// CHECK: memref.load %t
func.func @vector_is_transposed(%a: memref<4x4xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4x4xf32>
  %x = vector.transfer_read %a[%c0, %c0], %zero {in_bounds = [true, true], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<4x4xf32>, vector<4x4xf32>
  vector.transfer_write %x, %t[%c0, %c0] {in_bounds = [true, true]} : vector<4x4xf32>, memref<4x4xf32>
  %x1 = memref.load %t[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}
