// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args --select forward-destination | grep -v // | filecheck %s

// CHECK-LABEL: func.func @output_argument(
// CHECK-NEXT: linalg.add ins(%a, %b : {{.*}} outs(%out :
// CHECK-NEXT: return
func.func @output_argument(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %b : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @accumulator(
// CHECK: linalg.fill {{.*}} outs(%out :
// CHECK-NEXT: linalg.matmul {{.*}} outs(%out :
func.func @accumulator(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4x4xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @pad(
// CHECK: %p = memref.alloc()
// CHECK-NEXT: linalg.fill {{.*}} outs(%p :
// CHECK-NEXT: %x = memref.subview %p
// CHECK-NEXT: linalg.add {{.*}} outs(%x :
// CHECK-NEXT: return %p
func.func @pad(%a: memref<8xf32>) -> memref<10xf32> {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
  %x = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %x : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @concatenation(
func.func @concatenation(%a: memref<8xf32>, %b: memref<8xf32>) -> memref<16xf32> {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%b, %b : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<16xf32>
  %x = memref.subview %p[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %s, %x : memref<8xf32> to memref<8xf32, strided<[1]>>
  %y = memref.subview %p[8] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 8>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 8>>
  return %p : memref<16xf32>
}

// CHECK-LABEL: func.func @dynamic_size_moves_up(
// CHECK: %size = arith.addi
// CHECK-NEXT: %p = memref.alloc(%size)
// CHECK: linalg.add
func.func @dynamic_size_moves_up(%a: memref<?xf32>, %n: index) -> memref<?xf32> {
  %c2 = arith.constant 2 : index
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  %size = arith.addi %n, %c2 : index
  %p = memref.alloc(%size) : memref<?xf32>
  %x = memref.subview %p[1] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: 1>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %x : memref<?xf32> to memref<?xf32, strided<[1], offset: 1>>
  return %p : memref<?xf32>
}

// CHECK-LABEL: func.func @producer_reads_the_target_in_step(
func.func @producer_reads_the_target_in_step(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %out : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @read_after_the_copy(
// CHECK: memref.load %out[%i]
func.func @read_after_the_copy(%a: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @earlier_value_stays_in_the_temporary(
// CHECK: outs(%t :
// CHECK-NEXT: memref.load %t[%i]
// CHECK-NEXT: linalg.add ins(%t, %a : {{.*}} outs(%out :
func.func @earlier_value_stays_in_the_temporary(%a: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  linalg.add ins(%t, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @built_by_a_loop(
func.func @built_by_a_loop(%out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %t[%k] : memref<8xf32>
  }
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @part_of_the_temporary_is_copied(
func.func @part_of_the_temporary_is_copied(%a: memref<8xf32>) -> f32 {
  %c7 = arith.constant 7 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<16xf32>
  %x = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %y = memref.subview %p[6] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1], offset: 6>>
  // CHECK: memref.copy
  memref.copy %x, %y : memref<4xf32, strided<[1], offset: 2>> to memref<4xf32, strided<[1], offset: 6>>
  %x1 = memref.load %p[%c7] : memref<16xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @argument_is_only_scratch(
func.func @argument_is_only_scratch(%a: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
  %x = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %out, %x : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  %y = memref.subview %p[0] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1]>>
  linalg.add ins(%y, %y : memref<8xf32, strided<[1]>>, memref<8xf32, strided<[1]>>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @argument_keeps_its_value(
func.func @argument_keeps_its_value(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%b : memref<8xf32>)
  // CHECK: memref.copy %b, %out
  memref.copy %b, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @argument_comes_with_a_value(
func.func @argument_comes_with_a_value(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %zero = arith.constant 0.0 : f32
  memref.store %v, %b[%i] : memref<8xf32>
  // CHECK: memref.copy %b, %out
  memref.copy %b, %out : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @target_read_in_between(
func.func @target_read_in_between(%a: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %out[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @target_written_in_between(
func.func @target_written_in_between(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  memref.store %v, %out[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @producer_reads_the_target_out_of_step(
func.func @producer_reads_the_target_out_of_step(%out: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%out : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @temporary_written_after_the_copy(
func.func @temporary_written_after_the_copy(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @target_written_while_the_temporary_is_read(
func.func @target_written_while_the_temporary_is_read(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  memref.store %v, %out[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @target_filled_while_the_temporary_is_read(
func.func @target_filled_while_the_temporary_is_read(%a: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %out
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @target_copied_over_while_the_temporary_is_read(
func.func @target_copied_over_while_the_temporary_is_read(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %out
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  // CHECK: memref.copy
  memref.copy %b, %out : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @offset_is_loaded_later(
func.func @offset_is_loaded_later(%a: memref<4xf32>, %out: memref<8xf32>, %at: memref<1xindex>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %p = memref.load %at[%c0] : memref<1xindex>
  %x = memref.subview %out[%p] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  // CHECK: memref.copy %t, %x
  // WHY: :[[# @LINE + 1]]:3: needed [defined-late]
  memref.copy %t, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @offset_comes_from_the_temporary(
func.func @offset_comes_from_the_temporary(%out: memref<8xindex>, %j: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<1xindex>
  memref.store %j, %t[%c0] : memref<1xindex>
  %p = memref.load %t[%c0] : memref<1xindex>
  %x = memref.subview %out[%p] [1] [1] : memref<8xindex> to memref<1xindex, strided<[1], offset: ?>>
  // CHECK: memref.copy %t, %x
  // WHY: :[[# @LINE + 1]]:3: needed [defined-late]
  memref.copy %t, %x : memref<1xindex> to memref<1xindex, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @fill_value_is_computed_later(
func.func @fill_value_is_computed_later(%a: memref<8xf32>, %i: index) -> memref<10xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.load %t[%i] : memref<8xf32>
  %p = memref.alloc() : memref<10xf32>
  linalg.fill ins(%x : f32) outs(%p : memref<10xf32>)
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK: memref.copy %t, %y
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @pad_is_read_before_the_copy(
func.func @pad_is_read_before_the_copy(%a: memref<8xf32>, %i: index) -> (memref<10xf32>, f32) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
  %x = memref.load %p[%i] : memref<10xf32>
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK: memref.copy %t, %y
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p, %x : memref<10xf32>, f32
}

// CHECK-LABEL: func.func @background_is_computed_later(
func.func @background_is_computed_later(%a: memref<8xf32>, %b: memref<10xf32>, %i: index, %v: f32) -> memref<10xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.store %v, %b[%i] : memref<10xf32>
  %p = memref.alloc() : memref<10xf32>
  // CHECK: memref.copy
  memref.copy %b, %p : memref<10xf32> to memref<10xf32>
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK: memref.copy %t, %y
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @background_statement_does_more(
func.func @background_statement_does_more(%a: memref<8xf32>, %b: memref<10xf32>, %i: index, %c: i1, %v: f32) -> memref<10xf32> {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  scf.if %c {
    linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
    memref.store %v, %b[%i] : memref<10xf32>
  }
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK: memref.copy %t, %y
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @background_statement_has_a_result(
func.func @background_statement_has_a_result(%a: memref<8xf32>, %c: i1) -> (memref<10xf32>, f32) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  %r = scf.if %c -> (f32) {
    linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
    scf.yield %zero : f32
  } else {
    scf.yield %one : f32
  }
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK: memref.copy %t, %y
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p, %r : memref<10xf32>, f32
}

// CHECK-LABEL: func.func @copy_is_conditional(
func.func @copy_is_conditional(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  scf.if %c {
    // CHECK: memref.copy %t, %out
    // WHY: :[[# @LINE + 1]]:5: needed [live-range]
    memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @value_comes_from_the_last_iteration(
func.func @value_comes_from_the_last_iteration(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %t[%k] : memref<8xf32>
    // CHECK: memref.copy %t, %out
    memref.copy %t, %out : memref<8xf32> to memref<8xf32>
    linalg.fill ins(%zero : f32) outs(%out : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @accumulates_on_an_earlier_value(
func.func @accumulates_on_an_earlier_value(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    scf.execute_region {
      %x1 = memref.load %t[%i] : memref<8xf32>
      linalg.fill ins(%one : f32) outs(%t : memref<8xf32>)
      scf.yield
    }
    // CHECK: memref.copy %t, %out
    memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @only_a_part_goes_to_an_argument(
func.func @only_a_part_goes_to_an_argument(%a: memref<8xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  // CHECK: memref.copy %x, %out
  // WHY: :[[# @LINE + 1]]:3: needed [part-of-buffer]
  memref.copy %x, %out : memref<4xf32, strided<[1], offset: 2>> to memref<4xf32>
  return
}

// CHECK-LABEL: func.func @rest_would_clobber_the_target(
func.func @rest_would_clobber_the_target(%a: memref<8xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %y = memref.subview %out[6] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1], offset: 6>>
  // CHECK: memref.copy %x, %y
  // WHY: :[[# @LINE + 1]]:3: needed [part-of-buffer]
  memref.copy %x, %y : memref<4xf32, strided<[1], offset: 2>> to memref<4xf32, strided<[1], offset: 6>>
  return
}

// CHECK-LABEL: func.func @rest_would_land_before_the_target(
func.func @rest_would_land_before_the_target(%a: memref<8xf32>) -> f32 {
  %c2 = arith.constant 2 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<16xf32>
  %x = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %y = memref.subview %p[0] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %x, %y
  memref.copy %x, %y : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1]>>
  %x1 = memref.load %p[%c2] : memref<16xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @rest_would_land_after_the_target(
func.func @rest_would_land_after_the_target(%a: memref<8xf32>) -> f32 {
  %c6 = arith.constant 6 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %p[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  // CHECK: memref.copy %x, %y
  memref.copy %x, %y : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 4>>
  %x1 = memref.load %p[%c6] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @growing_concatenation(
func.func @growing_concatenation(%a: memref<4xf32>, %b: memref<4xf32>, %out: memref<12xf32>) {
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32, strided<[1]>>)
  linalg.add ins(%b, %b : memref<4xf32>, memref<4xf32>) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  %p = memref.subview %out[2] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: 2>>
  %q = memref.subview %out[6] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: 6>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %p : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 2>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: 6>>
  return
}

// CHECK-LABEL: func.func @target_overlaps_itself(
func.func @target_overlaps_itself(%a: memref<2x4xf32>, %out: memref<2x4xf32, strided<[2, 1]>>, %i: index, %v: f32) {
  %t = memref.alloc() : memref<2x4xf32>
  linalg.add ins(%a, %a : memref<2x4xf32>, memref<2x4xf32>) outs(%t : memref<2x4xf32>)
  linalg.add ins(%t, %a : memref<2x4xf32>, memref<2x4xf32>) outs(%t : memref<2x4xf32>)
  memref.store %v, %t[%i, %i] : memref<2x4xf32>
  // CHECK: linalg.copy ins(%t
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  linalg.copy ins(%t : memref<2x4xf32>) outs(%out : memref<2x4xf32, strided<[2, 1]>>)
  return
}

// CHECK-LABEL: func.func @written_under_another_name(
func.func @written_under_another_name(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %t, %b : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  memref.store %v, %r[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @returned_as_well(
func.func @returned_as_well(%a: memref<8xf32>, %out: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %out
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func @background_is_a_copy(
// CHECK: memref.copy %b, %p
// CHECK: linalg.add {{.*}} outs(%y :
func.func @background_is_a_copy(%a: memref<8xf32>, %b: memref<10xf32>) -> memref<10xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  memref.copy %b, %p : memref<10xf32> to memref<10xf32>
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @background_statement_also_builds_the_value(
func.func @background_statement_also_builds_the_value(%a: memref<4xf32>, %c: i1) -> memref<10xf32> {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %low = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%low : memref<4xf32, strided<[1]>>)
  %p = memref.alloc() : memref<10xf32>
  scf.if %c {
    linalg.fill ins(%one : f32) outs(%high : memref<4xf32, strided<[1], offset: 4>>)
    linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
  }
  %y = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK: memref.copy %t, %y
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @pad_in_a_later_block(
func.func @pad_in_a_later_block(%a: memref<8xf32>) -> memref<10xf32> {
  %zero = arith.constant 0.0 : f32
  cf.br ^next
^next:
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<10xf32>
  linalg.fill ins(%zero : f32) outs(%p : memref<10xf32>)
  %x = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %x : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}

// CHECK-LABEL: func.func @target_comes_from_a_sibling_block(
func.func @target_comes_from_a_sibling_block(%a: memref<8xf32>, %out: memref<16xf32>, %i: index) {
  cf.br ^first
^first:
  %x = memref.subview %out[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  cf.br ^second
^second:
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %x : memref<8xf32> to memref<8xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @clone_of_a_dynamic_buffer(
func.func @clone_of_a_dynamic_buffer(%a: memref<?xf32>, %n: index) -> memref<?xf32> {
  %s = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%s : memref<?xf32>)
  // CHECK-NOT: %t
  // WHY: :[[# @LINE + 1]]:8: removable [forward-destination]
  %t = bufferization.clone %s : memref<?xf32> to memref<?xf32>
  return %t : memref<?xf32>
}

// CHECK-LABEL: func.func @temporary_is_a_clone(
func.func @temporary_is_a_clone(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %t = bufferization.clone %a : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  // CHECK: memref.copy %t, %out
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @target_may_be_the_temporary(
func.func @target_may_be_the_temporary(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %t, %b : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // CHECK: memref.copy %t, %r
  memref.copy %t, %r : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @earlier_value_is_overwritten_by_a_loop(
func.func @earlier_value_is_overwritten_by_a_loop(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  %x2 = memref.load %out[%i] : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %t[%k] : memref<8xf32>
  }
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @loop_reads_only_its_own_writes(
func.func @loop_reads_only_its_own_writes(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  %x2 = memref.load %out[%i] : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %t[%k] : memref<8xf32>
    %x3 = memref.load %t[%k] : memref<8xf32>
  }
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @halves_of_one_result(
// CHECK: memref.subview %out[2] [8] [1]
func.func @halves_of_one_result(%a: memref<8xf32>, %out: memref<12xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %p = memref.subview %out[2] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: 2>>
  %q = memref.subview %out[6] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: 6>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %p : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 2>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: 6>>
  return
}

// CHECK-LABEL: func.func @halves_at_an_unknown_offset(
func.func @halves_at_an_unknown_offset(%a: memref<8xf32>, %out: memref<12xf32>, %i: index) {
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %next = arith.addi %i, %c4 : index
  %p = memref.subview %out[%i] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: ?>>
  %q = memref.subview %out[%next] [4] [1] : memref<12xf32> to memref<4xf32, strided<[1], offset: ?>>
  // CHECK: memref.copy %x, %p
  memref.copy %x, %p : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: ?>>
  // CHECK: memref.copy %y, %q
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @halves_go_to_a_global(
func.func @halves_go_to_a_global(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %g = memref.get_global @state : memref<8xf32>
  %p = memref.subview %g[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %q = memref.subview %g[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  // CHECK: memref.copy %x, %p
  memref.copy %x, %p : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %y, %q
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: 4>>
  return
}

memref.global "private" @state : memref<8xf32> = dense<0.0>

// CHECK-LABEL: func.func @halves_go_to_rows(
func.func @halves_go_to_rows(%a: memref<8xf32>, %out: memref<2x4xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %p = memref.subview %out[0, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<4xf32, strided<[1]>>
  %q = memref.subview %out[1, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<4xf32, strided<[1], offset: 4>>
  // CHECK: memref.copy %x, %p
  memref.copy %x, %p : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %y, %q
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: 4>>
  return
}

// CHECK-LABEL: func.func @halves_would_start_before_the_target(
func.func @halves_would_start_before_the_target(%a: memref<6xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<8xf32>
  %used = memref.subview %t[2] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1], offset: 2>>
  linalg.add ins(%a, %a : memref<6xf32>, memref<6xf32>) outs(%used : memref<6xf32, strided<[1], offset: 2>>)
  %x = memref.subview %t[2] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 2>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %p = memref.subview %out[0] [2] [1] : memref<16xf32> to memref<2xf32, strided<[1]>>
  %q = memref.subview %out[2] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1], offset: 2>>
  // CHECK: memref.copy %x, %p
  memref.copy %x, %p : memref<2xf32, strided<[1], offset: 2>> to memref<2xf32, strided<[1]>>
  // CHECK: memref.copy %y, %q
  memref.copy %y, %q : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: 2>>
  return
}

// CHECK-LABEL: func.func @halves_are_interleaved(
func.func @halves_are_interleaved(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  %y = memref.subview %t[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  %p = memref.subview %out[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  %q = memref.subview %out[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  // CHECK: memref.copy %x, %p
  memref.copy %x, %p : memref<4xf32, strided<[2]>> to memref<4xf32, strided<[2]>>
  // CHECK: memref.copy %y, %q
  memref.copy %y, %q : memref<4xf32, strided<[2], offset: 1>> to memref<4xf32, strided<[2], offset: 1>>
  return
}

// CHECK-LABEL: func.func @halves_of_unknown_size(
func.func @halves_of_unknown_size(%a: memref<?xf32>, %n: index) -> memref<16xf32> {
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %m = arith.minsi %n, %c8 : index
  %t = memref.alloc(%m) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  %p = memref.alloc() : memref<16xf32>
  %rest = arith.subi %m, %c2 : index
  %x = memref.subview %t[0] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1]>>
  %y = memref.subview %t[2] [%rest] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: 2>>
  %u = memref.subview %p[0] [2] [1] : memref<16xf32> to memref<2xf32, strided<[1]>>
  %z = memref.subview %p[2] [%rest] [1] : memref<16xf32> to memref<?xf32, strided<[1], offset: 2>>
  // CHECK: memref.copy %x, %u
  memref.copy %x, %u : memref<2xf32, strided<[1]>> to memref<2xf32, strided<[1]>>
  // CHECK: memref.copy %y, %z
  memref.copy %y, %z : memref<?xf32, strided<[1], offset: 2>> to memref<?xf32, strided<[1], offset: 2>>
  return %p : memref<16xf32>
}

// CHECK-LABEL: func.func @halves_are_transposed(
func.func @halves_are_transposed(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  %x = memref.subview %t[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
  %y = memref.subview %t[2, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 8>>
  %p = memref.subview %out[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
  %q = memref.subview %out[2, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 8>>
  %xt = memref.transpose %x (d0, d1) -> (d1, d0) : memref<2x4xf32, strided<[4, 1]>> to memref<4x2xf32, strided<[1, 4]>>
  %yt = memref.transpose %y (d0, d1) -> (d1, d0) : memref<2x4xf32, strided<[4, 1], offset: 8>> to memref<4x2xf32, strided<[1, 4], offset: 8>>
  %pt = memref.transpose %p (d0, d1) -> (d1, d0) : memref<2x4xf32, strided<[4, 1]>> to memref<4x2xf32, strided<[1, 4]>>
  %qt = memref.transpose %q (d0, d1) -> (d1, d0) : memref<2x4xf32, strided<[4, 1], offset: 8>> to memref<4x2xf32, strided<[1, 4], offset: 8>>
  // CHECK: memref.copy %xt, %pt
  memref.copy %xt, %pt : memref<4x2xf32, strided<[1, 4]>> to memref<4x2xf32, strided<[1, 4]>>
  // CHECK: memref.copy %yt, %qt
  memref.copy %yt, %qt : memref<4x2xf32, strided<[1, 4], offset: 8>> to memref<4x2xf32, strided<[1, 4], offset: 8>>
  return
}

// CHECK-LABEL: func.func @rest_would_change_dead_memory(
func.func @rest_would_change_dead_memory(%a: memref<8xf32>, %v: f32) -> memref<16xf32> {
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<16xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 4>>
  %u = memref.subview %p[0] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1]>>
  %z = memref.subview %p[4] [2] [1] : memref<16xf32> to memref<2xf32, strided<[1], offset: 4>>
  // CHECK: memref.copy %x, %u
  memref.copy %x, %u : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1]>>
  // CHECK: memref.copy %y, %z
  memref.copy %y, %z : memref<2xf32, strided<[1], offset: 4>> to memref<2xf32, strided<[1], offset: 4>>
  memref.store %v, %p[%c6] : memref<16xf32>
  memref.store %v, %p[%c7] : memref<16xf32>
  return %p : memref<16xf32>
}

// CHECK-LABEL: func.func @old_state_is_not_the_new_allocation(
func.func @old_state_is_not_the_new_allocation(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<4x4xf32>) {
    %next = memref.alloc() : memref<4x4xf32>
    %t = memref.alloc() : memref<4x4xf32>
    linalg.transpose ins(%p : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [forward-destination]
    memref.copy %t, %next : memref<4x4xf32> to memref<4x4xf32>
    scf.yield %next : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @reinterpreted_target_overlaps_itself(
func.func @reinterpreted_target_overlaps_itself(%a: memref<2x4xf32>, %i: index, %v: f32) -> memref<8xf32> {
  %p = memref.alloc() : memref<8xf32>
  %y = memref.reinterpret_cast %p to offset: [0], sizes: [2, 4], strides: [2, 1] : memref<8xf32> to memref<2x4xf32, strided<[2, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  linalg.add ins(%a, %a : memref<2x4xf32>, memref<2x4xf32>) outs(%t : memref<2x4xf32>)
  memref.store %v, %t[%i, %i] : memref<2x4xf32>
  // CHECK: linalg.copy ins(%t
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  linalg.copy ins(%t : memref<2x4xf32>) outs(%y : memref<2x4xf32, strided<[2, 1]>>)
  return %p : memref<8xf32>
}
