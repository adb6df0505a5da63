// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @reads_the_temporary(
func.func @reads_the_temporary(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  "user.op"(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @may_write_an_argument(
func.func @may_write_an_argument(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  "user.op"() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @misses_a_local(
func.func @misses_a_local(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  "user.op"() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @may_write_what_has_escaped(
func.func @may_write_what_has_escaped(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  "user.op"(%s) : (memref<8xf32>) -> ()
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  "user.op"() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_may_be_the_source(
func.func @result_may_be_the_source(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %r = "user.op"() : () -> memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %r[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_is_the_source(
func.func @result_is_the_source(%i: index) -> f32 {
  %r = "user.op"() : () -> memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %r, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_may_be_what_has_escaped(
func.func @result_may_be_what_has_escaped(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  %r = "user.op"(%s) : (memref<8xf32>) -> memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %r, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %s[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @region_may_run_later(
func.func @region_may_run_later(%a: memref<8xf32>, %i: index) {
  %t = memref.alloc() : memref<8xf32>
  "user.later"() ({
    %x = memref.load %t[%i] : memref<8xf32>
    "user.end"() : () -> ()
  }) : () -> ()
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @vector_may_hold_an_old_value(
func.func @vector_may_hold_an_old_value(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  "user.op"() : () -> ()
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  vector.transfer_write %x, %a[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>

// CHECK-LABEL: func.func @misses_a_constant(
func.func @misses_a_constant(%i: index) -> f32 {
  %g = memref.get_global @table : memref<2xf32>
  %t = memref.alloc() : memref<2xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %g, %t : memref<2xf32> to memref<2xf32>
  "user.op"() : () -> ()
  %x1 = memref.load %t[%i] : memref<2xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_may_be_an_argument(
func.func @result_may_be_an_argument(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %r = "user.op"() : () -> memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %r, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %a[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}
