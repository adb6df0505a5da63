// RUN: copyelim analyze %s --no-guards --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --no-guards | grep -v // | filecheck %s

// A snapshot of %a can go only if the store to %b is known to miss it.

memref.global "private" constant @table : memref<8xf32> = dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]>
memref.global "private" @first : memref<8xf32> = dense<0.0>
memref.global "private" @second : memref<8xf32> = dense<0.0>

// CHECK-LABEL: func.func @nothing_is_known(
func.func @nothing_is_known(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @fresh_allocation(
func.func @fresh_allocation(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> (f32, f32) {
  %b = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  %x2 = memref.load %b[%i] : memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @source_is_noalias(
func.func @source_is_noalias(%a: memref<8xf32> {llvm.noalias}, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @other_is_noalias(
func.func @other_is_noalias(%a: memref<8xf32>, %b: memref<8xf32> {llvm.noalias}, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @third_is_noalias(
func.func @third_is_noalias(%a: memref<8xf32>, %b: memref<8xf32>, %e: memref<8xf32> {llvm.noalias}, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @distinct_objects(
func.func @distinct_objects(%p: memref<8xf32>, %q: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %a, %b = memref.distinct_objects %p, %q : memref<8xf32>, memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @distinct_objects_on_one_path(
func.func @distinct_objects_on_one_path(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %c: i1, %v: f32) -> f32 {
  scf.if %c {
    %p, %q = memref.distinct_objects %a, %b : memref<8xf32>, memref<8xf32>
  }
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @distinct_parts(
func.func @distinct_parts(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %b[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %p, %q = memref.distinct_objects %x, %y : memref<4xf32, strided<[1]>>, memref<4xf32, strided<[1]>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @constant_global(
func.func @constant_global(%b: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %a = memref.get_global @table : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @two_globals(
func.func @two_globals(%i: index, %j: index, %v: f32) -> f32 {
  %a = memref.get_global @first : memref<8xf32>
  %b = memref.get_global @second : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @one_global_twice(
func.func @one_global_twice(%i: index, %j: index, %v: f32) -> f32 {
  %a = memref.get_global @first : memref<8xf32>
  %b = memref.get_global @first : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @apart_at_every_call(
func.func private @apart_at_every_call(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @halves_at_every_call(
func.func private @halves_at_every_call(%a: memref<4xf32, strided<[1], offset: ?>>, %b: memref<4xf32, strided<[1], offset: ?>>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  memref.store %one, %b[%c1] : memref<4xf32, strided<[1], offset: ?>>
  %x1 = memref.load %t[%c1] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @same_at_one_call(
func.func private @same_at_one_call(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @given_the_callers_arguments(
func.func private @given_the_callers_arguments(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @never_called(
func.func private @never_called(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @address_taken(
func.func private @address_taken(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @public(
func.func @public(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @recursive(
func.func private @recursive(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %false = arith.constant false
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  scf.if %c {
    %r = func.call @recursive(%a, %a, %false) : (memref<8xf32>, memref<8xf32>, i1) -> f32
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func private @written_through_a_select(
func.func private @written_through_a_select(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %s = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %s, %b : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %r[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @reaches_past_its_argument(
func.func private @reaches_past_its_argument(%a: memref<4xf32, strided<[1], offset: ?>>, %b: memref<4xf32, strided<[1], offset: ?>>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<4xf32>
  %x = memref.reinterpret_cast %b to offset: [0], sizes: [4], strides: [1] : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  memref.store %one, %x[%c1] : memref<4xf32, strided<[1]>>
  %x1 = memref.load %t[%c1] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @given_the_global(
func.func private @given_the_global(%a: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %b = memref.get_global @first : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func private @given_a_local(
func.func private @given_a_local(%a: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %b = memref.get_global @first : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %one, %b[%c1] : memref<8xf32>
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @caller(
func.func @caller(%a: memref<8xf32>, %b: memref<8xf32>, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%s : memref<8xf32>)
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %g = memref.get_global @first : memref<8xf32>
  %x = memref.subview %s[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %s[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %p = memref.cast %x : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: ?>>
  %q = memref.cast %y : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32, strided<[1], offset: ?>>
  %r0 = func.call @apart_at_every_call(%s, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  %r1 = func.call @apart_at_every_call(%a, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  %r2 = func.call @halves_at_every_call(%p, %q) : (memref<4xf32, strided<[1], offset: ?>>, memref<4xf32, strided<[1], offset: ?>>) -> f32
  %r3 = func.call @same_at_one_call(%s, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  %r4 = func.call @same_at_one_call(%s, %s) : (memref<8xf32>, memref<8xf32>) -> f32
  %r5 = func.call @given_the_callers_arguments(%a, %b) : (memref<8xf32>, memref<8xf32>) -> f32
  %r6 = func.call @address_taken(%s, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  %pointer = func.constant @address_taken : (memref<8xf32>, memref<8xf32>) -> f32
  %r7 = func.call @public(%s, %t) : (memref<8xf32>, memref<8xf32>) -> f32
  %r8 = func.call @recursive(%s, %t, %c) : (memref<8xf32>, memref<8xf32>, i1) -> f32
  %r9 = func.call @written_through_a_select(%s, %t, %c) : (memref<8xf32>, memref<8xf32>, i1) -> f32
  %r10 = func.call @reaches_past_its_argument(%p, %q) : (memref<4xf32, strided<[1], offset: ?>>, memref<4xf32, strided<[1], offset: ?>>) -> f32
  %r11 = func.call @given_the_global(%g) : (memref<8xf32>) -> f32
  %r12 = func.call @given_a_local(%s) : (memref<8xf32>) -> f32
  return
}
