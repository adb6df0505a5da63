// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

memref.global "private" @state : memref<8xf32> = dense<0.0>
memref.global "private" @slot : memref<memref<8xf32>> = uninitialized

func.func private @external(memref<8xf32>)
func.func private @anything()

// CHECK-LABEL: func.func private @reads(
func.func private @reads(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func private @writes(
func.func private @writes(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  memref.store %one, %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func private @overwrites(
func.func private @overwrites(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func private @doubles(
func.func private @doubles(%a: memref<8xf32>, %b: memref<8xf32>) {
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%b : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func private @frees(
func.func private @frees(%a: memref<8xf32>) {
  memref.dealloc %a : memref<8xf32>
  return
}

// CHECK-LABEL: func.func private @captures(
func.func private @captures(%a: memref<8xf32>) {
  %g = memref.get_global @slot : memref<memref<8xf32>>
  memref.store %a, %g[] : memref<memref<8xf32>>
  return
}

// CHECK-LABEL: func.func private @writes_what_was_captured(
func.func private @writes_what_was_captured() {
  %zero = arith.constant 0.0 : f32
  %g = memref.get_global @slot : memref<memref<8xf32>>
  %r = memref.load %g[] : memref<memref<8xf32>>
  linalg.fill ins(%zero : f32) outs(%r : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func private @writes_the_global(
func.func private @writes_the_global() {
  %zero = arith.constant 0.0 : f32
  %g = memref.get_global @state : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%g : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func private @reads_the_global(
func.func private @reads_the_global() -> f32 {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @state : memref<8xf32>
  %x1 = memref.load %g[%c0] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @writes_through_another(
func.func private @writes_through_another(%a: memref<8xf32>) {
  func.call @writes(%a) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func private @writes_through_a_select(
func.func private @writes_through_a_select(%a: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %s = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %a, %s : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%r : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func private @returns(
func.func private @returns(%a: memref<8xf32>) -> memref<8xf32> {
  return %a : memref<8xf32>
}

// CHECK-LABEL: func.func private @overwrites_and_returns(
func.func private @overwrites_and_returns(%a: memref<8xf32>) -> memref<8xf32> {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return %a : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_either(
func.func private @returns_either(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) -> memref<8xf32> {
  %r = arith.select %c, %a, %b : memref<8xf32>
  return %r : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_fresh(
func.func private @returns_fresh() -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  memref.store %one, %t[%c0] : memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_fresh_or(
func.func private @returns_fresh_or(%a: memref<8xf32>, %c: i1) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %t, %a : memref<8xf32>
  return %r : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_the_global(
func.func private @returns_the_global() -> memref<8xf32> {
  %g = memref.get_global @state : memref<8xf32>
  return %g : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_one_buffer_twice(
func.func private @returns_one_buffer_twice() -> (memref<8xf32>, memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  return %t, %t : memref<8xf32>, memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_what_it_keeps(
func.func private @returns_what_it_keeps() -> memref<8xf32> {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  func.call @captures(%t) : (memref<8xf32>) -> ()
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_transposed(
func.func private @returns_transposed(%a: memref<4x4xf32, strided<[?, ?]>>) -> memref<4x4xf32, strided<[?, ?]>> {
  %x = memref.transpose %a (d0, d1) -> (d1, d0) : memref<4x4xf32, strided<[?, ?]>> to memref<4x4xf32, strided<[?, ?]>>
  return %x : memref<4x4xf32, strided<[?, ?]>>
}

// CHECK-LABEL: func.func private @recurses(
func.func private @recurses(%a: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %false = arith.constant false
  scf.if %c {
    func.call @recurses(%a, %false) : (memref<8xf32>, i1) -> ()
  } else {
    linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func private @takes_the_address(
func.func private @takes_the_address(%a: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %p = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %q = arith.cmpi eq, %p, %c0 : index
  %x1 = memref.load %a[%c0] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_reads(
// CHECK: call @reads(%a)
func.func @callee_reads(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @reads(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @callee_reads_the_source(
func.func @callee_reads_the_source(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @reads(%a) : (memref<8xf32>) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_overwrites(
func.func @callee_overwrites(%a: memref<8xf32>, %out: memref<8xf32>) {
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  func.call @overwrites(%out) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @callee_produces(
// CHECK: call @doubles(%a, %out)
func.func @callee_produces(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  func.call @doubles(%a, %t) : (memref<8xf32>, memref<8xf32>) -> ()
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @callee_writes_a_part(
func.func @callee_writes_a_part(%a: memref<8xf32>, %out: memref<8xf32>) {
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  func.call @writes(%out) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @callee_writes_the_temporary(
func.func @callee_writes_the_temporary(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @writes(%t) : (memref<8xf32>) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_writes_the_source(
func.func @callee_writes_the_source(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @writes_through_another(%a) : (memref<8xf32>) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_may_write_the_source(
func.func @callee_may_write_the_source(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @writes_through_a_select(%a, %c) : (memref<8xf32>, i1) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @input_would_be_the_output(
func.func @input_would_be_the_output(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @doubles(%t, %a) : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @output_would_be_the_input(
func.func @output_would_be_the_input(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  func.call @doubles(%a, %t) : (memref<8xf32>, memref<8xf32>) -> ()
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @callee_frees_the_temporary(
// CHECK: call @reads(%a)
// CHECK-NEXT: call @frees(%t)
func.func @callee_frees_the_temporary(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @reads(%t) : (memref<8xf32>) -> ()
  func.call @frees(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func private @reads_and_frees(
func.func private @reads_and_frees(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  memref.dealloc %a : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @callee_reads_and_frees_the_temporary(
func.func @callee_reads_and_frees_the_temporary(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @reads_and_frees(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @callee_frees_the_source(
func.func @callee_frees_the_source(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @frees(%a) : (memref<8xf32>) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_captures_the_temporary(
func.func @callee_captures_the_temporary(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @captures(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @captured_source_is_written(
func.func @captured_source_is_written(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  func.call @captures(%s) : (memref<8xf32>) -> ()
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  func.call @writes_what_was_captured() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_writes_the_global(
func.func @callee_writes_the_global(%i: index) -> f32 {
  %g = memref.get_global @state : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %g, %t : memref<8xf32> to memref<8xf32>
  func.call @writes_the_global() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_reads_the_global(
func.func @callee_reads_the_global(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %g = memref.get_global @state : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %g : memref<8xf32> to memref<8xf32>
  %r = func.call @reads_the_global() : () -> f32
  linalg.fill ins(%zero : f32) outs(%g : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @callee_sees_the_address(
func.func @callee_sees_the_address(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @takes_the_address(%t) : (memref<8xf32>) -> f32
  return
}

// CHECK-LABEL: func.func @result_is_the_argument(
func.func @result_is_the_argument(%a: memref<8xf32>) {
  %r = func.call @returns(%a) : (memref<8xf32>) -> memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @result_is_transposed(
func.func @result_is_transposed(%a: memref<4x4xf32, strided<[?, ?]>>) {
  %r = func.call @returns_transposed(%a) : (memref<4x4xf32, strided<[?, ?]>>) -> memref<4x4xf32, strided<[?, ?]>>
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%r : memref<4x4xf32, strided<[?, ?]>>) outs(%a : memref<4x4xf32, strided<[?, ?]>>)
  return
}

// CHECK-LABEL: func.func @result_may_be_the_argument(
func.func @result_may_be_the_argument(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %r = func.call @returns_either(%a, %b, %c) : (memref<8xf32>, memref<8xf32>, i1) -> memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @result_may_be_fresh(
func.func @result_may_be_fresh(%a: memref<8xf32>, %c: i1) {
  %r = func.call @returns_fresh_or(%a, %c) : (memref<8xf32>, i1) -> memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @result_writes_the_source(
func.func @result_writes_the_source(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %c: i1, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @returns_either(%a, %b, %c) : (memref<8xf32>, memref<8xf32>, i1) -> memref<8xf32>
  memref.store %v, %r[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @fresh_result_is_apart(
func.func @fresh_result_is_apart(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @returns_fresh() : () -> memref<8xf32>
  memref.store %v, %r[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_is_the_global(
func.func @result_is_the_global(%i: index, %j: index, %v: f32) -> f32 {
  %g = memref.get_global @state : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %g, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @returns_the_global() : () -> memref<8xf32>
  memref.store %v, %r[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @results_are_one_buffer(
func.func @results_are_one_buffer(%i: index, %j: index, %v: f32) -> f32 {
  %p, %q = func.call @returns_one_buffer_twice() : () -> (memref<8xf32>, memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %p, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %q[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_is_kept_by_the_callee(
func.func @result_is_kept_by_the_callee(%a: memref<8xf32>) {
  %r = func.call @returns_what_it_keeps() : () -> memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %r : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @recursion(
func.func @recursion(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @recurses(%a, %c) : (memref<8xf32>, i1) -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @external_callee(
func.func @external_callee(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @external(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @external_code_may_write_an_argument(
func.func @external_code_may_write_an_argument(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @anything() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @external_code_misses_a_local(
func.func @external_code_misses_a_local(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  func.call @anything() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @external_code_misses_a_noalias_argument(
func.func @external_code_misses_a_noalias_argument(%a: memref<8xf32> {llvm.noalias}, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @anything() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @external_code_was_given_the_noalias_argument(
func.func @external_code_was_given_the_noalias_argument(%a: memref<8xf32> {llvm.noalias}, %i: index) -> f32 {
  func.call @external(%a) : (memref<8xf32>) -> ()
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @anything() : () -> ()
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @address_of_a_returned_operand(
// CHECK: call @returns(%t)
func.func @address_of_a_returned_operand(%a: memref<8xf32>) -> i1 {
  %t = memref.alloc() : memref<8xf32>
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @returns(%t) : (memref<8xf32>) -> memref<8xf32>
  %p = memref.extract_aligned_pointer_as_index %r : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}

// CHECK-LABEL: func.func private @overwrites_and_strays(
func.func private @overwrites_and_strays(%a: memref<4xf32, strided<[1]>>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %x = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<4xf32, strided<[1]>> to memref<2xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%a : memref<4xf32, strided<[1]>>)
  memref.store %one, %x[%c0] : memref<2xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func private @overwrites_and_reads(
func.func private @overwrites_and_reads(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  %x = memref.load %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @straying_callee_overwrites_only_its_part(
func.func @straying_callee_overwrites_only_its_part(%a: memref<8xf32>) -> f32 {
  %c6 = arith.constant 6 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  func.call @overwrites_and_strays(%x) : (memref<4xf32, strided<[1]>>) -> ()
  %x1 = memref.load %t[%c6] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @callee_reads_only_what_it_wrote(
func.func @callee_reads_only_what_it_wrote(%a: memref<8xf32>, %out: memref<8xf32>) {
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  func.call @overwrites_and_reads(%out) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func private @updates_both(
func.func private @updates_both(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  memref.store %one, %a[%c0] : memref<8xf32>
  memref.store %zero, %b[%c0] : memref<8xf32>
  %x1 = memref.load %a[%c0] : memref<8xf32>
  %y = memref.load %b[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @reads_and_returns(
func.func private @reads_and_returns(%a: memref<8xf32>) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  return %a : memref<8xf32>
}

// CHECK-LABEL: func.func @two_written_operands_would_be_one(
func.func @two_written_operands_would_be_one(%a: memref<8xf32>) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @updates_both(%t, %s) : (memref<8xf32>, memref<8xf32>) -> f32
  return %r : f32
}

// CHECK-LABEL: func.func @address_of_an_operand_that_is_read_and_returned(
func.func @address_of_an_operand_that_is_read_and_returned(%a: memref<8xf32>) -> i1 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = func.call @reads_and_returns(%t) : (memref<8xf32>) -> memref<8xf32>
  %p = memref.extract_aligned_pointer_as_index %r : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}
