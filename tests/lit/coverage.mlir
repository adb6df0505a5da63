// RUN: copyelim rewrite %s --distinct-args --select dead-copy | grep -v // | filecheck %s

// Each copy is dead exactly if the writes after it cover its target.

// CHECK-LABEL: func.func @stores_in_a_loop(
func.func @stores_in_a_loop(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_stops_short(
func.func @loop_stops_short(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c7 step %c1 {
    memref.store %v, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_skips(
func.func @loop_skips(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c2 {
    memref.store %v, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_with_unknown_step(
func.func @loop_with_unknown_step(%a: memref<8xf32>, %out: memref<8xf32>, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %n {
    memref.store %v, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @conditional_stores(
func.func @conditional_stores(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    scf.if %c {
      memref.store %v, %out[%k] : memref<8xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @stores_at_loaded_indices(
func.func @stores_at_loaded_indices(%a: memref<8xf32>, %out: memref<8xf32>, %at: memref<8xindex>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %p = memref.load %at[%k] : memref<8xindex>
    memref.store %v, %out[%p] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @stores_at_squares(
func.func @stores_at_squares(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %p = arith.muli %k, %k : index
    %q = arith.minsi %p, %c7 : index
    memref.store %v, %out[%q] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_up_to_the_size(
func.func @loop_up_to_the_size(%a: memref<?xf32>, %out: memref<?xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<?xf32> to memref<?xf32>
  %size = memref.dim %out, %c0 : memref<?xf32>
  scf.for %k = %c0 to %size step %c1 {
    memref.store %v, %out[%k] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_up_to_another_size(
func.func @loop_up_to_another_size(%a: memref<?xf32>, %b: memref<?xf32>, %out: memref<?xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<?xf32> to memref<?xf32>
  %size = memref.dim %b, %c0 : memref<?xf32>
  scf.for %k = %c0 to %size step %c1 {
    memref.store %v, %out[%k] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @tiles_with_a_remainder(
func.func @tiles_with_a_remainder(%a: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<?xf32> to memref<?xf32>
  %size = memref.dim %out, %c0 : memref<?xf32>
  scf.for %k = %c0 to %size step %c4 {
    %rest = affine.min affine_map<(d0)[s0] -> (4, s0 - d0)>(%k)[%size]
    %x = memref.subview %out[%k] [%rest] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%zero : f32) outs(%x : memref<?xf32, strided<[1], offset: ?>>)
  }
  return
}

// CHECK-LABEL: func.func @tiles_with_gaps(
func.func @tiles_with_gaps(%a: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<?xf32> to memref<?xf32>
  %size = memref.dim %out, %c0 : memref<?xf32>
  scf.for %k = %c0 to %size step %c4 {
    %rest = affine.min affine_map<(d0)[s0] -> (3, s0 - d0)>(%k)[%size]
    %x = memref.subview %out[%k] [%rest] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%zero : f32) outs(%x : memref<?xf32, strided<[1], offset: ?>>)
  }
  return
}

// CHECK-LABEL: func.func @parallel_tiles(
func.func @parallel_tiles(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.forall (%k) in (4) {
    %p = arith.muli %k, %c2 : index
    %x = memref.subview %out[%p] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    linalg.fill ins(%zero : f32) outs(%x : memref<2xf32, strided<[1], offset: ?>>)
  }
  return
}

// CHECK-LABEL: func.func @scf_parallel(
func.func @scf_parallel(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.parallel (%k) = (%c0) to (%c8) step (%c1) {
    memref.store %v, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @affine_nest(
func.func @affine_nest(%a: memref<2x4xf32>, %out: memref<2x4xf32>, %v: f32) {
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<2x4xf32> to memref<2x4xf32>
  affine.for %p = 0 to 2 {
    affine.for %q = 0 to 4 {
      affine.store %v, %out[%p, %q] : memref<2x4xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @affine_triangle(
func.func @affine_triangle(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %v: f32) {
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<4x4xf32> to memref<4x4xf32>
  affine.for %p = 0 to 4 {
    affine.for %q = 0 to affine_map<(d0) -> (d0 + 1)>(%p) {
      affine.store %v, %out[%p, %q] : memref<4x4xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @even_and_odd(
func.func @even_and_odd(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.subview %out[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  %y = memref.subview %out[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[2]>>)
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[2], offset: 1>>)
  return
}

// CHECK-LABEL: func.func @even_twice(
func.func @even_twice(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.subview %out[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  %y = memref.subview %out[2] [3] [2] : memref<8xf32> to memref<3xf32, strided<[2], offset: 2>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[2]>>)
  linalg.fill ins(%zero : f32) outs(%y : memref<3xf32, strided<[2], offset: 2>>)
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[2]>>)
  return
}

// CHECK-LABEL: func.func @strided_fill_spans_the_target(
func.func @strided_fill_spans_the_target(%a: memref<4xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %y = memref.subview %out[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %a, %y
  memref.copy %a, %y : memref<4xf32> to memref<4xf32, strided<[1]>>
  %x = memref.subview %out[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[2]>>)
  return
}

// CHECK-LABEL: func.func @fill_starts_too_late(
func.func @fill_starts_too_late(%a: memref<4xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %y = memref.subview %out[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %a, %y
  memref.copy %a, %y : memref<4xf32> to memref<4xf32, strided<[1]>>
  %x = memref.subview %out[1] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1], offset: 1>>
  linalg.fill ins(%zero : f32) outs(%x : memref<7xf32, strided<[1], offset: 1>>)
  return
}

// CHECK-LABEL: func.func @cut_at_a_symbol(
func.func @cut_at_a_symbol(%a: memref<8xf32>, %out: memref<8xf32>, %n: index) {
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %rest = arith.subi %c8, %n : index
  %x = memref.subview %out[0] [%n] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
  %y = memref.subview %out[%n] [%rest] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: ?>>
  linalg.fill ins(%zero : f32) outs(%x : memref<?xf32, strided<[1]>>)
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32, strided<[1], offset: ?>>)
  return
}

// CHECK-LABEL: func.func @cut_at_two_symbols(
func.func @cut_at_two_symbols(%a: memref<8xf32>, %out: memref<8xf32>, %n: index, %m: index) {
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %rest = arith.subi %c8, %m : index
  %x = memref.subview %out[0] [%n] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
  %y = memref.subview %out[%m] [%rest] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: ?>>
  linalg.fill ins(%zero : f32) outs(%x : memref<?xf32, strided<[1]>>)
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32, strided<[1], offset: ?>>)
  return
}

// CHECK-LABEL: func.func @through_a_collapse(
func.func @through_a_collapse(%a: memref<2x4xf32>, %out: memref<2x4xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<2x4xf32> to memref<2x4xf32>
  %x = memref.collapse_shape %out [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%x : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @part_of_a_collapse(
func.func @part_of_a_collapse(%a: memref<2x4xf32>, %out: memref<2x4xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<2x4xf32> to memref<2x4xf32>
  %x = memref.collapse_shape %out [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %y = memref.subview %x[0] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%y : memref<7xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: func.func @part_of_a_dynamic_collapse(
func.func @part_of_a_dynamic_collapse(%a: memref<?x?xf32>, %out: memref<?x?xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<?x?xf32> to memref<?x?xf32>
  %x = memref.collapse_shape %out [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %y = memref.subview %x[0] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: func.func @whole_vector(
func.func @whole_vector(%a: memref<8xf32>, %out: memref<8xf32>, %vec: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  vector.transfer_write %vec, %out[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @constant_mask(
func.func @constant_mask(%a: memref<8xf32>, %out: memref<8xf32>, %vec: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %mask = vector.constant_mask [7] : vector<8xi1>
  vector.transfer_write %vec, %out[%c0], %mask {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @unknown_mask(
func.func @unknown_mask(%a: memref<8xf32>, %out: memref<8xf32>, %vec: vector<8xf32>, %mask: vector<8xi1>) {
  %c0 = arith.constant 0 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  vector.transfer_write %vec, %out[%c0], %mask {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @masking_region(
func.func @masking_region(%a: memref<8xf32>, %out: memref<8xf32>, %vec: vector<8xf32>, %mask: vector<8xi1>) {
  %c0 = arith.constant 0 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  vector.mask %mask { vector.transfer_write %vec, %out[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32> } : vector<8xi1>
  return
}

// CHECK-LABEL: func.func @out_of_bounds_lanes_are_dropped(
func.func @out_of_bounds_lanes_are_dropped(%a: memref<8xf32>, %out: memref<8xf32>, %vec: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.subview %out[0] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1]>>
  vector.transfer_write %vec, %x[%c0] : vector<8xf32>, memref<6xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @diagonal(
func.func @diagonal(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %v: f32) {
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<4x4xf32> to memref<4x4xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0, d0)>], iterator_types = ["parallel"]} outs(%out : memref<4x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %v : f32
  }
  return
}

// CHECK-LABEL: func.func @reduction_may_be_empty(
func.func @reduction_may_be_empty(%a: memref<8xf32>, %out: memref<8xf32>, %b: memref<8x?xf32>) {
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%b : memref<8x?xf32>) outs(%out : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: func.func @branches_cover_another_element_each_time(
func.func @branches_cover_another_element_each_time(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %x = memref.subview %a[%k] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: ?>>
    %y = memref.subview %t[%k] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: ?>>
    // CHECK: memref.copy %x, %y
    memref.copy %x, %y : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32, strided<[1], offset: ?>>
    %p = arith.subi %c7, %k : index
    %x1 = memref.load %t[%p] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @reinterpret_cast_of_everything(
func.func @reinterpret_cast_of_everything(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.reinterpret_cast %out to offset: [0], sizes: [2, 4], strides: [4, 1] : memref<8xf32> to memref<2x4xf32, strided<[4, 1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<2x4xf32, strided<[4, 1]>>)
  return
}

// CHECK-LABEL: func.func @reinterpret_cast_of_a_part(
func.func @reinterpret_cast_of_a_part(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.reinterpret_cast %out to offset: [0], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: func.func @reinterpret_cast_is_shifted(
func.func @reinterpret_cast_is_shifted(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.reinterpret_cast %out to offset: [1], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  linalg.fill ins(%zero : f32) outs(%x : memref<8xf32, strided<[1], offset: 1>>)
  return
}

// CHECK-LABEL: func.func @reinterpret_cast_repeats_elements(
func.func @reinterpret_cast_repeats_elements(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.reinterpret_cast %out to offset: [0], sizes: [2, 4], strides: [2, 1] : memref<8xf32> to memref<2x4xf32, strided<[2, 1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<2x4xf32, strided<[2, 1]>>)
  return
}

// CHECK-LABEL: func.func @reinterpret_cast_of_a_strided_buffer(
func.func @reinterpret_cast_of_a_strided_buffer(%a: memref<4xf32>, %out: memref<4xf32, strided<[2]>>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<4xf32> to memref<4xf32, strided<[2]>>
  %x = memref.reinterpret_cast %out to offset: [0], sizes: [4], strides: [1] : memref<4xf32, strided<[2]>> to memref<4xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: func.func @fill_holds_a_part_whatever_its_offset(
func.func @fill_holds_a_part_whatever_its_offset(%a: memref<2x2xf32>, %out: memref<?x4xf32>, %i: index) {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %out[%i, 1] [2, 2] [1, 1] : memref<?x4xf32> to memref<2x2xf32, strided<[4, 1], offset: ?>>
  // CHECK-NOT: memref.copy
  memref.copy %a, %x : memref<2x2xf32> to memref<2x2xf32, strided<[4, 1], offset: ?>>
  %y = memref.subview %out[%i, 0] [2, 4] [1, 1] : memref<?x4xf32> to memref<2x4xf32, strided<[4, 1], offset: ?>>
  linalg.fill ins(%zero : f32) outs(%y : memref<2x4xf32, strided<[4, 1], offset: ?>>)
  return
}

// CHECK-LABEL: func.func @fill_ends_too_early(
func.func @fill_ends_too_early(%a: memref<4xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %y = memref.subview %out[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  // CHECK: memref.copy %a, %y
  memref.copy %a, %y : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  %x = memref.subview %out[0] [5] [1] : memref<8xf32> to memref<5xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<5xf32, strided<[1]>>)
  return
}
