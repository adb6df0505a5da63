// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args --select copy-of-fill | grep -v // | filecheck %s

memref.global "private" constant @ones : memref<8xf32> = dense<1.0>
memref.global "private" constant @flags : memref<8xi1> = dense<true>
memref.global "private" constant @bytes : memref<32xi8> = dense<1>
memref.global "private" constant @unsigned : memref<8xui8> = dense<200>
memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>
memref.global "private" @variable : memref<8xf32> = dense<1.0>

// CHECK-LABEL: func.func @shared_fill(
// CHECK-NOT: memref.alloc
// CHECK: linalg.fill ins(%zero : f32) outs(%a :
// CHECK-NEXT: linalg.fill ins(%zero : f32) outs(%b :
// CHECK-NEXT: return
func.func @shared_fill(%a: memref<8xf32>, %b: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %t, %b : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @source_is_still_read(
// CHECK: linalg.fill ins(%v : f32) outs(%t :
// CHECK-NEXT: linalg.fill ins(%v : f32) outs(%a :
func.func @source_is_still_read(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%v : f32) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_is_an_argument(
// CHECK: outs(%a :
// CHECK-NEXT: outs(%b :
func.func @source_is_an_argument(%a: memref<8xf32>, %b: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @generic_yields_a_constant(
// CHECK: [[TWO:%.*]] = arith.constant 2.0
// CHECK-NEXT: linalg.fill ins([[TWO]] : f32) outs(%a :
func.func @generic_yields_a_constant(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%t : memref<8xf32>) {
  ^bb0(%old: f32):
    %unused = linalg.index 0 : index
    %two = arith.constant 2.0 : f32
    linalg.yield %two : f32
  }
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @generic_yields_its_index(
func.func @generic_yields_its_index(%a: memref<8xindex>) {
  %t = memref.alloc() : memref<8xindex>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%t : memref<8xindex>) {
  ^bb0(%old: index):
    %at = linalg.index 0 : index
    linalg.yield %at : index
  }
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xindex> to memref<8xindex>
  return
}

// CHECK-LABEL: func.func @two_halves_with_one_value(
func.func @two_halves_with_one_value(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @rest_is_uninitialised(
func.func @rest_is_uninitialised(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @copy_in_a_loop(
func.func @copy_in_a_loop(%a: memref<8xf32>, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%v : f32) outs(%t : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [copy-of-fill]
    memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @vector_copy(
// CHECK: [[PART:%.*]] = memref.subview %a[%c2] [4] [1]
// CHECK-NEXT: linalg.fill ins(%zero : f32) outs([[PART]] :
func.func @vector_copy(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %x = vector.transfer_read %t[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  vector.transfer_write %x, %a[%c2] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @vector_copy_of_unknown_length(
func.func @vector_copy_of_unknown_length(%a: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %mask = vector.create_mask %n : vector<4xi1>
  %x = vector.transfer_read %t[%c0], %zero, %mask {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
  // CHECK: vector.transfer_write %x, %a[%c2], %mask
  vector.transfer_write %x, %a[%c2], %mask {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @splat_global(
// CHECK: [[ONE:%.*]] = arith.constant 1.0
// CHECK-NEXT: linalg.fill ins([[ONE]] : f32) outs(%a :
func.func @splat_global(%a: memref<8xf32>) {
  %g = memref.get_global @ones : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %g, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @splat_of_booleans(
// CHECK: arith.constant true
func.func @splat_of_booleans(%a: memref<8xi1>) {
  %g = memref.get_global @flags : memref<8xi1>
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %g, %a : memref<8xi1> to memref<8xi1>
  return
}

// `arith.constant` makes only signless integers.
// CHECK-LABEL: func.func @splat_of_unsigned_integers(
func.func @splat_of_unsigned_integers(%a: memref<8xui8>) {
  %g = memref.get_global @unsigned : memref<8xui8>
  // CHECK: memref.copy %g, %a
  memref.copy %g, %a : memref<8xui8> to memref<8xui8>
  return
}

// CHECK-LABEL: func.func @splat_seen_as_another_type(
func.func @splat_seen_as_another_type(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @bytes : memref<32xi8>
  %x = memref.view %g[%c0][] : memref<32xi8> to memref<8xf32>
  // CHECK: memref.copy %x, %a
  memref.copy %x, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @fill_seen_as_another_type(
func.func @fill_seen_as_another_type(%a: memref<8xf32>, %byte: i8) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<32xi8>
  linalg.fill ins(%byte : i8) outs(%t : memref<32xi8>)
  %x = memref.view %t[%c0][] : memref<32xi8> to memref<8xf32>
  // CHECK: memref.copy %x, %a
  memref.copy %x, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @constant_table(
func.func @constant_table(%a: memref<2xf32>) {
  %g = memref.get_global @table : memref<2xf32>
  // CHECK: memref.copy %g, %a
  memref.copy %g, %a : memref<2xf32> to memref<2xf32>
  return
}

// CHECK-LABEL: func.func @variable_global(
func.func @variable_global(%a: memref<8xf32>) {
  %g = memref.get_global @variable : memref<8xf32>
  // CHECK: memref.copy %g, %a
  memref.copy %g, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @two_values(
func.func @two_values(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  linalg.fill ins(%one : f32) outs(%x : memref<4xf32, strided<[1]>>)
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @store_under_a_partial_fill(
func.func @store_under_a_partial_fill(%a: memref<8xf32>, %v: f32) {
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  memref.store %v, %t[%c6] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @partly_overwritten(
func.func @partly_overwritten(%a: memref<8xf32>, %i: index, %v: f32) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  memref.store %v, %t[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @rest_is_the_callers(
func.func @rest_is_the_callers(%a: memref<8xf32>, %b: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @conditional_fill_of_an_argument(
func.func @conditional_fill_of_an_argument(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  scf.if %c {
    linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  }
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @fill_of_a_later_iteration(
func.func @fill_of_a_later_iteration(%a: memref<8xf32>, %b: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  scf.for %k = %c0 to %n step %c1 {
    // CHECK: memref.copy %a, %b
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
    linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @fill_may_go_elsewhere(
func.func @fill_may_go_elsewhere(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %t, %a : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  linalg.fill ins(%one : f32) outs(%r : memref<8xf32>)
  // CHECK: memref.copy %t, %b
  memref.copy %t, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @fill_of_a_choice(
func.func @fill_of_a_choice(%a: memref<8xf32>, %b: memref<8xf32>, %e: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %r = arith.select %c, %a, %e : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%r : memref<8xf32>)
  // CHECK: memref.copy %a, %b
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @overwritten_on_the_back_edge(
func.func @overwritten_on_the_back_edge(%a: memref<8xf32>, %i: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    // CHECK: memref.copy %t, %a
    memref.copy %t, %a : memref<8xf32> to memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @value_of_an_earlier_iteration(
func.func @value_of_an_earlier_iteration(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %x = memref.load %b[%k] : memref<8xf32>
    scf.if %c {
      linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
    }
    // CHECK: memref.copy %t, %a
    memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @value_is_out_of_scope(
func.func @value_is_out_of_scope(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1) {
  %t = memref.alloc() : memref<8xf32>
  scf.if %c {
    %x = memref.load %b[%i] : memref<8xf32>
    linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  }
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @other_memory_space(
func.func @other_memory_space(%a: memref<8xf32, 1>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %a
  // WHY: :[[# @LINE + 1]]:3: deliberate [transfer]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32, 1>
  return
}

// CHECK-LABEL: func.func @unranked_target(
func.func @unranked_target(%a: memref<*xf32>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %a
  memref.copy %t, %a : memref<8xf32> to memref<*xf32>
  return
}

// CHECK-LABEL: func.func @fills_in_two_blocks(
func.func @fills_in_two_blocks(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  scf.if %c {
    %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
    linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [copy-of-fill]
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @fill_of_a_later_iteration_that_surely_runs(
func.func @fill_of_a_later_iteration_that_surely_runs(%a: memref<8xf32>, %b: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  scf.for %k = %c0 to %c4 step %c1 {
    // CHECK: memref.copy %a, %b
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
    linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @fill_under_another_name(
func.func @fill_under_another_name(%a: memref<32xi8>, %b: memref<4xf32>, %c: i1) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<32xi8>
  %x = memref.view %t[%c0][] : memref<32xi8> to memref<4xf32>
  %y = memref.view %t[%c2][] : memref<32xi8> to memref<4xf32>
  %z = memref.view %a[%c0][] : memref<32xi8> to memref<4xf32>
  %r = arith.select %c, %y, %z : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%x : memref<4xf32>)
  linalg.fill ins(%one : f32) outs(%r : memref<4xf32>)
  // CHECK: memref.copy %x, %b
  memref.copy %x, %b : memref<4xf32> to memref<4xf32>
  return
}

// CHECK-LABEL: func.func @views_of_bytes_out_of_phase(
func.func @views_of_bytes_out_of_phase(%a: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<32xi8>
  %x = memref.view %t[%c0][] : memref<32xi8> to memref<8xf32>
  %y = memref.view %t[%c2][] : memref<32xi8> to memref<4xf32>
  linalg.fill ins(%one : f32) outs(%x : memref<8xf32>)
  // CHECK: memref.copy %y, %a
  memref.copy %y, %a : memref<4xf32> to memref<4xf32>
  return
}

// CHECK-LABEL: func.func @single_bytes_have_no_phase(
func.func @single_bytes_have_no_phase(%a: memref<4xi8>, %byte: i8) {
  %c3 = arith.constant 3 : index
  %t = memref.alloc() : memref<32xi8>
  %y = memref.view %t[%c3][] : memref<32xi8> to memref<4xi8>
  linalg.fill ins(%byte : i8) outs(%t : memref<32xi8>)
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %y, %a : memref<4xi8> to memref<4xi8>
  return
}

// CHECK-LABEL: func.func @part_of_one_view_of_bytes(
func.func @part_of_one_view_of_bytes(%a: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<32xi8>
  %x = memref.view %t[%c0][] : memref<32xi8> to memref<8xf32>
  %y = memref.subview %x[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  linalg.fill ins(%one : f32) outs(%x : memref<8xf32>)
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [copy-of-fill]
  memref.copy %y, %a : memref<4xf32, strided<[1], offset: 1>> to memref<4xf32>
  return
}
