// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func private @lends(
// CHECK-NEXT: return %a
func.func private @lends(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: removable [borrow-argument]
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @lends_on_one_path(
func.func private @lends_on_one_path(%a: memref<8xf32>, %c: i1) -> memref<8xf32> {
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
    scf.yield %s : memref<8xf32>
  } else {
    // WHY: :[[# @LINE + 1]]:10: removable [borrow-argument]
    %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  return %r : memref<8xf32>
}

// CHECK-LABEL: func.func @reader(
// CHECK-NOT: memref.dealloc %r
// CHECK: [[OWNED:%.*]] = arith.cmpi ne
// CHECK-NEXT: memref.load %q
// CHECK-NEXT: scf.if [[OWNED]] {
// CHECK-NEXT: memref.dealloc %q
func.func @reader(%a: memref<8xf32>, %i: index, %c: i1) -> (f32, f32) {
  %r = func.call @lends(%a) : (memref<8xf32>) -> memref<8xf32>
  %x1 = memref.load %r[%i] : memref<8xf32>
  memref.dealloc %r : memref<8xf32>
  %q = func.call @lends_on_one_path(%a, %c) : (memref<8xf32>, i1) -> memref<8xf32>
  %x2 = memref.load %q[%i] : memref<8xf32>
  memref.dealloc %q : memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @public(
func.func @public(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @writes_the_clone(
func.func private @writes_the_clone(%a: memref<8xf32>) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  memref.store %one, %t[%c0] : memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @writes_the_argument(
func.func private @writes_the_argument(%a: memref<8xf32>) -> memref<8xf32> {
  %zero = arith.constant 0.0 : f32
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_it_twice(
func.func private @returns_it_twice(%a: memref<8xf32>) -> (memref<8xf32>, memref<8xf32>) {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t, %t : memref<8xf32>, memref<8xf32>
}

// CHECK-LABEL: func.func private @returns_a_view(
func.func private @returns_a_view(%a: memref<8xf32>) -> memref<4xf32, strided<[1], offset: 2>> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  %x = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  return %x : memref<4xf32, strided<[1], offset: 2>>
}

// CHECK-LABEL: func.func private @clones_a_view(
func.func private @clones_a_view(%a: memref<8xf32>) -> memref<?xf32> {
  %x = memref.cast %a : memref<8xf32> to memref<?xf32>
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %x : memref<?xf32> to memref<?xf32>
  return %t : memref<?xf32>
}

// CHECK-LABEL: func.func private @may_return_another_argument(
func.func private @may_return_another_argument(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  %r = arith.select %c, %t, %b : memref<8xf32>
  return %r : memref<8xf32>
}

// CHECK-LABEL: func.func private @compares_the_clone(
func.func private @compares_the_clone(%a: memref<8xf32>) -> (memref<8xf32>, i1) {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  %p = memref.extract_aligned_pointer_as_index %t : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %t, %same : memref<8xf32>, i1
}

// CHECK-LABEL: func.func private @clones_in_a_loop(
func.func private @clones_in_a_loop(%a: memref<8xf32>, %n: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %s = memref.alloc() : memref<8xf32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<8xf32>) {
    memref.store %one, %a[%k] : memref<8xf32>
    // WHY: :[[# @LINE + 1]]:10: needed
    %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  return %r : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_written(
func.func private @result_is_written(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_returned(
func.func private @result_is_returned(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_stored(
func.func private @result_is_stored(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_chosen(
func.func private @result_is_chosen(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_compared(
func.func private @result_is_compared(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @view_of_the_result_is_compared(
func.func private @view_of_the_result_is_compared(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_compared_by_a_callee(
func.func private @result_is_compared_by_a_callee(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @argument_is_written(
func.func private @argument_is_written(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @argument_is_written_in_a_loop(
func.func private @argument_is_written_in_a_loop(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @is_same(
func.func private @is_same(%a: memref<8xf32>, %b: memref<8xf32>) -> i1 {
  %p = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %b : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}

// CHECK-LABEL: func.func @plain_readers(
func.func @plain_readers(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %n: index, %c: i1) -> f32 {
  %r0 = func.call @public(%a) : (memref<8xf32>) -> memref<8xf32>
  %r1 = func.call @writes_the_clone(%a) : (memref<8xf32>) -> memref<8xf32>
  %r2 = func.call @writes_the_argument(%b) : (memref<8xf32>) -> memref<8xf32>
  %x1 = memref.load %r2[%i] : memref<8xf32>
  %r3:2 = func.call @returns_it_twice(%a) : (memref<8xf32>) -> (memref<8xf32>, memref<8xf32>)
  %r4 = func.call @returns_a_view(%a) : (memref<8xf32>) -> memref<4xf32, strided<[1], offset: 2>>
  %r5 = func.call @clones_a_view(%a) : (memref<8xf32>) -> memref<?xf32>
  %r6 = func.call @may_return_another_argument(%a, %b, %c) : (memref<8xf32>, memref<8xf32>, i1) -> memref<8xf32>
  %r7:2 = func.call @compares_the_clone(%a) : (memref<8xf32>) -> (memref<8xf32>, i1)
  %r8 = func.call @clones_in_a_loop(%a, %n) : (memref<8xf32>, index) -> memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @writer(
func.func @writer(%a: memref<8xf32>, %i: index, %v: f32) {
  %r = func.call @result_is_written(%a) : (memref<8xf32>) -> memref<8xf32>
  memref.store %v, %r[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @returner(
func.func @returner(%a: memref<8xf32>) -> memref<8xf32> {
  %r = func.call @result_is_returned(%a) : (memref<8xf32>) -> memref<8xf32>
  return %r : memref<8xf32>
}

// CHECK-LABEL: func.func @storer(
func.func @storer(%a: memref<8xf32>, %slot: memref<memref<8xf32>>) {
  %r = func.call @result_is_stored(%a) : (memref<8xf32>) -> memref<8xf32>
  memref.store %r, %slot[] : memref<memref<8xf32>>
  return
}

// CHECK-LABEL: func.func @chooser(
func.func @chooser(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %r = func.call @result_is_chosen(%a) : (memref<8xf32>) -> memref<8xf32>
  %s = arith.select %c, %r, %b : memref<8xf32>
  memref.store %v, %s[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @comparer(
func.func @comparer(%a: memref<8xf32>) -> i1 {
  %r = func.call @result_is_compared(%a) : (memref<8xf32>) -> memref<8xf32>
  %p = memref.extract_aligned_pointer_as_index %r : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}

// CHECK-LABEL: func.func @comparer_of_a_view(
func.func @comparer_of_a_view(%a: memref<8xf32>) -> i1 {
  %r = func.call @view_of_the_result_is_compared(%a) : (memref<8xf32>) -> memref<8xf32>
  %x = memref.subview %r[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %p = memref.extract_aligned_pointer_as_index %x : memref<4xf32, strided<[1]>> -> index
  %q = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}

// CHECK-LABEL: func.func @indirect_comparer(
func.func @indirect_comparer(%a: memref<8xf32>) -> i1 {
  %r = func.call @result_is_compared_by_a_callee(%a) : (memref<8xf32>) -> memref<8xf32>
  %same = func.call @is_same(%r, %a) : (memref<8xf32>, memref<8xf32>) -> i1
  memref.dealloc %r : memref<8xf32>
  return %same : i1
}

// CHECK-LABEL: func.func @argument_writer(
func.func @argument_writer(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %r = func.call @argument_is_written(%a) : (memref<8xf32>) -> memref<8xf32>
  memref.store %v, %a[%j] : memref<8xf32>
  %x1 = memref.load %r[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @looping_writer(
func.func @looping_writer(%a: memref<8xf32>, %i: index, %j: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = func.call @argument_is_written_in_a_loop(%a) : (memref<8xf32>) -> memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    %x1 = memref.load %r[%i] : memref<8xf32>
    memref.store %v, %a[%j] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func private @copies_into_an_allocation(
func.func private @copies_into_an_allocation(%a: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @clone_has_another_type(
func.func private @clone_has_another_type(%a: memref<8xf32>) -> memref<?xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<?xf32>
  return %t : memref<?xf32>
}

// CHECK-LABEL: func.func private @stores_the_clone(
func.func private @stores_the_clone(%a: memref<8xf32>, %slot: memref<memref<8xf32>>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: unknown
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  memref.store %t, %slot[] : memref<memref<8xf32>>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @writes_through_the_same_operand_number(
func.func private @writes_through_the_same_operand_number(%a: memref<8xf32>) -> (f32, memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  memref.store %one, %t[%c0] : memref<8xf32>
  return %one, %t : f32, memref<8xf32>
}

// CHECK-LABEL: func.func private @asks_for_the_size(
func.func private @asks_for_the_size(%a: memref<8xf32>) -> (memref<8xf32>, index) {
  %c0 = arith.constant 0 : index
  // WHY: :[[# @LINE + 1]]:8: removable [borrow-argument]
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  %size = memref.dim %t, %c0 : memref<8xf32>
  return %t, %size : memref<8xf32>, index
}

// CHECK-LABEL: func.func private @comparison_is_masked_by_something_else(
func.func private @comparison_is_masked_by_something_else(%a: memref<8xf32>, %c: i1, %d: i1) -> (memref<8xf32>, i1) {
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
    scf.yield %s : memref<8xf32>
  } else {
    // WHY: :[[# @LINE + 1]]:10: needed
    %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  %p = memref.extract_aligned_pointer_as_index %r : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  %both = arith.andi %same, %d : i1
  return %r, %both : memref<8xf32>, i1
}

// CHECK-LABEL: func.func private @result_is_reinterpreted(
func.func private @result_is_reinterpreted(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_assumed_aligned(
func.func private @result_is_assumed_aligned(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_read_in_another_block(
func.func private @result_is_read_in_another_block(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @result_is_read_by_a_callee(
func.func private @result_is_read_by_a_callee(%a: memref<8xf32>) -> memref<8xf32> {
  // WHY: :[[# @LINE + 1]]:8: removable [borrow-argument]
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func private @reads(
func.func private @reads(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @more_readers(
func.func @more_readers(%a: memref<8xf32>, %slot: memref<memref<8xf32>>, %i: index, %c: i1, %d: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %r0 = func.call @copies_into_an_allocation(%a) : (memref<8xf32>) -> memref<8xf32>
  %r1 = func.call @clone_has_another_type(%a) : (memref<8xf32>) -> memref<?xf32>
  %r2 = func.call @stores_the_clone(%a, %slot) : (memref<8xf32>, memref<memref<8xf32>>) -> memref<8xf32>
  %r3:2 = func.call @writes_through_the_same_operand_number(%a) : (memref<8xf32>) -> (f32, memref<8xf32>)
  %r4:2 = func.call @asks_for_the_size(%a) : (memref<8xf32>) -> (memref<8xf32>, index)
  %r5:2 = func.call @comparison_is_masked_by_something_else(%a, %c, %d) : (memref<8xf32>, i1, i1) -> (memref<8xf32>, i1)
  %r6 = func.call @result_is_reinterpreted(%a) : (memref<8xf32>) -> memref<8xf32>
  %x = memref.reinterpret_cast %r6 to offset: [2], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %x1 = memref.load %x[%i] : memref<4xf32, strided<[1], offset: 2>>
  %r7 = func.call @result_is_assumed_aligned(%a) : (memref<8xf32>) -> memref<8xf32>
  memref.assume_alignment %r7, 16 : memref<8xf32>
  %r8 = func.call @result_is_read_by_a_callee(%a) : (memref<8xf32>) -> memref<8xf32>
  %size = memref.dim %r8, %c0 : memref<8xf32>
  func.call @reads(%r8) : (memref<8xf32>) -> ()
  return %x1 : f32
}

// CHECK-LABEL: func.func @reader_in_a_later_block(
func.func @reader_in_a_later_block(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  cf.br ^first
^first:
  %r = func.call @result_is_read_in_another_block(%a) : (memref<8xf32>) -> memref<8xf32>
  cf.br ^second
^second:
  memref.store %v, %a[%j] : memref<8xf32>
  %x = memref.load %r[%i] : memref<8xf32>
  return %x : f32
}
