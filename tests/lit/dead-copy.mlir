// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args --select dead-copy | grep -v // | filecheck %s

// CHECK-LABEL: func.func @never_read(
// CHECK-NEXT: return
func.func @never_read(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @overwritten(
func.func @overwritten(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @overwritten_in_two_halves(
func.func @overwritten_in_two_halves(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.subview %out[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[1]>>)
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  return
}

// CHECK-LABEL: func.func @overwritten_in_both_branches(
func.func @overwritten_in_both_branches(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.if %c {
    linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  } else {
    linalg.fill ins(%one : f32) outs(%out : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @only_another_part_is_read(
func.func @only_another_part_is_read(%a: memref<4xf32>) -> f32 {
  %c5 = arith.constant 5 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %x : memref<4xf32> to memref<4xf32, strided<[1]>>
  %x1 = memref.load %t[%c5] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @read_only_sees_a_later_store(
func.func @read_only_sees_a_later_store(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @next_iteration_overwrites_first(
func.func @next_iteration_overwrites_first(%a: memref<8xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
    %x1 = memref.load %t[%i] : memref<8xf32>
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [dead-copy]
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @argument_is_freed(
func.func @argument_is_freed(%a: memref<8xf32>, %b: memref<8xf32>) {
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %b : memref<8xf32> to memref<8xf32>
  memref.dealloc %b : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @uninitialised_into_scratch(
func.func @uninitialised_into_scratch(%i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @uninitialised_into_argument(
func.func @uninitialised_into_argument(%out: memref<8xf32>) {
  %s = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %out
  // WHY: :[[# @LINE + 1]]:3: needed [uninitialised]
  memref.copy %s, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @uninitialised_into_result(
func.func @uninitialised_into_result() -> memref<8xf32> {
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [uninitialised]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func @uninitialised_into_escaped(
func.func @uninitialised_into_escaped(%slot: memref<memref<8xf32>>) {
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  memref.store %t, %slot[] : memref<memref<8xf32>>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [uninitialised]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @source_written_in_an_earlier_iteration(
func.func @source_written_in_an_earlier_iteration(%i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    // CHECK: memref.copy %s, %t
    memref.copy %s, %t : memref<8xf32> to memref<8xf32>
    %x1 = memref.load %t[%i] : memref<8xf32>
    linalg.fill ins(%zero : f32) outs(%s : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @read(
func.func @read(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @caller_reads(
func.func @caller_reads(%a: memref<8xf32>, %out: memref<8xf32>) {
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @caller_reads_the_rest(
func.func @caller_reads_the_rest(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  %x = memref.subview %out[0] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%x : memref<7xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: func.func @overwritten_in_one_branch(
func.func @overwritten_in_one_branch(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.if %c {
    linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @other_branch_overwrites_a_part(
func.func @other_branch_overwrites_a_part(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.if %c {
    linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  } else {
    memref.store %v, %out[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_may_not_run(
func.func @loop_may_not_run(%a: memref<8xf32>, %out: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @while_body_may_not_run(
func.func @while_body_may_not_run(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
    scf.yield
  }
  return
}

// CHECK-LABEL: func.func @overwriting_op_reads_first(
func.func @overwriting_op_reads_first(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>) {
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  linalg.add ins(%out, %b : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @matmul_reads_its_output(
func.func @matmul_reads_its_output(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %out: memref<4x4xf32>) {
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<4x4xf32> to memref<4x4xf32>
  linalg.matmul ins(%b, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  return
}

// CHECK-LABEL: func.func @other_buffer_is_overwritten(
func.func @other_buffer_is_overwritten(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  // CHECK: memref.copy %a, %out
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @read_in_the_next_iteration(
func.func @read_in_the_next_iteration(%a: memref<8xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    %x1 = memref.load %t[%i] : memref<8xf32>
    // CHECK: memref.copy %a, %t
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @read_after_the_loop(
func.func @read_after_the_loop(%a: memref<8xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    // CHECK: memref.copy %a, %t
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @store_at_another_index(
func.func @store_at_another_index(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @freed_on_one_path(
func.func @freed_on_one_path(%a: memref<8xf32>, %i: index, %c: i1, %d: i1, %v: f32) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.if %c {
    memref.dealloc %t : memref<8xf32>
  } else {
    memref.store %v, %t[%c0] : memref<8xf32>
  }
  scf.if %d {
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @other_buffer_is_freed(
func.func @other_buffer_is_freed(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  %s = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %s, %t : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %r : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @returned(
func.func @returned(%a: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func @returned_view_reaches_all(
func.func @returned_view_reaches_all(%a: memref<4xf32>) -> memref<4xf32, strided<[1], offset: 4>> {
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %a, %x
  memref.copy %a, %x : memref<4xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  return %y : memref<4xf32, strided<[1], offset: 4>>
}

// CHECK-LABEL: func.func @read_through_a_select(
func.func @read_through_a_select(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = arith.select %c, %t, %b : memref<8xf32>
  %x1 = memref.load %r[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @yielded_from_a_branch(
func.func @yielded_from_a_branch(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %r = scf.if %c -> (memref<8xf32>) {
    %t = memref.alloc() : memref<8xf32>
    // CHECK: memref.copy %a, %t
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
    scf.yield %t : memref<8xf32>
  } else {
    scf.yield %b : memref<8xf32>
  }
  %x1 = memref.load %r[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @yielded_to_the_next_iteration(
func.func @yielded_to_the_next_iteration(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %b) -> (memref<8xf32>) {
    %x1 = memref.load %p[%i] : memref<8xf32>
    %t = memref.alloc() : memref<8xf32>
    // CHECK: memref.copy %a, %t
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @escaped(
func.func @escaped(%a: memref<8xf32>, %slot: memref<memref<8xf32>>) {
  %t = memref.alloc() : memref<8xf32>
  memref.store %t, %slot[] : memref<memref<8xf32>>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @read_through_a_loaded_memref(
func.func @read_through_a_loaded_memref(%a: memref<8xf32>, %slot: memref<memref<8xf32>>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  memref.store %t, %slot[] : memref<memref<8xf32>>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = memref.load %slot[] : memref<memref<8xf32>>
  %x1 = memref.load %r[%i] : memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @target_is_chosen(
func.func @target_is_chosen(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %r = arith.select %c, %b, %out : memref<8xf32>
  // CHECK: memref.copy %a, %r
  memref.copy %a, %r : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @read_in_an_earlier_block(
func.func @read_in_an_earlier_block(%a: memref<8xf32>, %i: index) {
  cf.br ^make
^read:
  %x = memref.load %t[%i] : memref<8xf32>
  return
^make:
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.br ^read
}

// CHECK-LABEL: func.func @read_in_the_generic_body(
func.func @read_in_the_generic_body(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c7 = arith.constant 7 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%t : memref<8xf32>) {
  ^bb0(%old: f32):
    %x = memref.load %t[%c7] : memref<8xf32>
    %y = arith.addf %x, %x : f32
    linalg.yield %y : f32
  }
  linalg.add ins(%t, %t : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @free_is_conditional(
func.func @free_is_conditional(%a: memref<8xf32>, %i: index, %c: i1, %d: i1) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  bufferization.dealloc (%t : memref<8xf32>) if (%c)
  scf.if %d {
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @local_to_a_later_block(
func.func @local_to_a_later_block(%a: memref<8xf32>) {
  cf.br ^next
^next:
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.br ^last
^last:
  return
}

// CHECK-LABEL: func.func @read_only_before_the_copy_in_a_cycle(
func.func @read_only_before_the_copy_in_a_cycle(%a: memref<8xf32>, %i: index, %c: i1) {
  cf.br ^again
^again:
  %t = memref.alloc() : memref<8xf32>
  %x = memref.load %t[%i] : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.cond_br %c, ^again, ^last
^last:
  return
}

// CHECK-LABEL: func.func @handed_to_the_next_run_of_its_block(
func.func @handed_to_the_next_run_of_its_block(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1) {
  cf.br ^again(%b : memref<8xf32>)
^again(%p: memref<8xf32>):
  %x = memref.load %p[%i] : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.cond_br %c, ^again(%t : memref<8xf32>), ^last
^last:
  return
}

// CHECK-LABEL: func.func @choice_ends_with_the_branch(
func.func @choice_ends_with_the_branch(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1, %d: i1) {
  scf.if %c {
    %t = memref.alloc() : memref<8xf32>
    %r = arith.select %d, %t, %b : memref<8xf32>
    %x1 = memref.load %r[%i] : memref<8xf32>
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [dead-copy]
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @choice_ends_with_the_function(
func.func @choice_ends_with_the_function(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %d: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %d, %t, %b : memref<8xf32>
  %x1 = memref.load %r[%i] : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @other_name_was_only_partly_rewritten(
func.func @other_name_was_only_partly_rewritten(%a: memref<8xf32>, %b: memref<4xf32>, %i: index, %c: i1) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %t, %a : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %s = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%s : memref<8xf32>)
  %x1 = memref.load %r[%i] : memref<8xf32>
  return %x1 : f32
}
