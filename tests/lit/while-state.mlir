// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @nothing_is_freed(
// CHECK: scf.while
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @nothing_is_freed(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [hand-on]
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @old_state_is_freed(
// CHECK: memref.alloc() {alignment = 64 : i64}
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @old_state_is_freed(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() {alignment = 64 : i64} : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [hand-on]
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_is_an_argument(
func.func @first_is_an_argument(%a: memref<4x4xf32>, %s: memref<4x4xf32>, %i: index, %n: index, %v: f32) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %v, %a[%i, %i] : memref<4x4xf32>
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_is_read_afterwards(
func.func @first_is_read_afterwards(%a: memref<4x4xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %s[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @first_is_freed_afterwards(
func.func @first_is_freed_afterwards(%a: memref<4x4xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  memref.dealloc %s : memref<4x4xf32>
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @first_is_on_the_stack(
func.func @first_is_on_the_stack(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloca() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_has_escaped(
func.func @first_has_escaped(%a: memref<4x4xf32>, %slot: memref<memref<4x4xf32>>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  memref.store %s, %slot[] : memref<memref<4x4xf32>>
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_has_another_name(
func.func @first_has_another_name(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %other = arith.select %c, %s, %a : memref<4x4xf32>
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %other[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @first_serves_an_outer_loop(
func.func @first_serves_an_outer_loop(%a: memref<4x4xf32>, %i: index, %n: index, %m: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  scf.for %outer = %c0 to %m step %c1 {
    memref.store %v, %s[%i, %i] : memref<4x4xf32>
    %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
      %go = arith.cmpi ult, %k, %n : index
      scf.condition(%go) %state, %k : memref<4x4xf32>, index
    } do {
    ^bb0(%p: memref<4x4xf32>, %done: index):
      %t = memref.alloc() : memref<4x4xf32>
      // WHY: :[[# @LINE + 1]]:7: needed
      memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
      linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
      %next = arith.addi %done, %c1 : index
      scf.yield %t, %next : memref<4x4xf32>, index
    }
    %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @addresses_are_compared(
func.func @addresses_are_compared(%a: memref<4x4xf32>, %i: index, %n: index) -> (i1, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  %x = memref.extract_aligned_pointer_as_index %s : memref<4x4xf32> -> index
  %y = memref.extract_aligned_pointer_as_index %r : memref<4x4xf32> -> index
  %same = arith.cmpi eq, %x, %y : index
  %z = memref.load %r[%i, %i] : memref<4x4xf32>
  return %same, %z : i1, f32
}

// CHECK-LABEL: func.func @next_is_on_the_stack(
func.func @next_is_on_the_stack(%a: memref<4x4xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloca() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @next_is_allocated_outside(
func.func @next_is_allocated_outside(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    // WHY: :[[# @LINE + 1]]:5: needed
    linalg.copy ins(%p : memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @next_is_an_argument(
func.func @next_is_an_argument(%a: memref<4x4xf32>, %t: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    // WHY: :[[# @LINE + 1]]:5: needed
    linalg.copy ins(%p : memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @next_has_escaped(
func.func @next_has_escaped(%a: memref<4x4xf32>, %slot: memref<memref<4x4xf32>>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    memref.store %t, %slot[] : memref<memref<4x4xf32>>
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @old_state_is_freed_on_some_paths(
func.func @old_state_is_freed_on_some_paths(%a: memref<4x4xf32>, %n: index, %c: i1) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %c {
      memref.dealloc %p : memref<4x4xf32>
    }
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @a_part_is_copied(
func.func @a_part_is_copied(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
    %x = memref.subview %p[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
    %y = memref.subview %t[2, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 8>>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %x, %y : memref<2x4xf32, strided<[4, 1]>> to memref<2x4xf32, strided<[4, 1], offset: 8>>
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @next_is_not_handed_on(
func.func @next_is_not_handed_on(%a: memref<4x4xf32>, %i: index, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %x1 = memref.load %t[%i, %i] : memref<4x4xf32>
    %next = arith.addi %done, %c1 : index
    scf.yield %p, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @next_is_also_handed_on_under_another_name(
func.func @next_is_also_handed_on_under_another_name(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %other, %count = scf.while (%state = %s, %alias = %a, %k = %c0) : (memref<4x4xf32>, memref<4x4xf32>, index) -> (memref<4x4xf32>, memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %alias, %k : memref<4x4xf32>, memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %unused: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %either = arith.select %c, %t, %a : memref<4x4xf32>
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %either, %next : memref<4x4xf32>, memref<4x4xf32>, index
  }
  %x = memref.load %other[%i, %i] : memref<4x4xf32>
  memref.dealloc %r : memref<4x4xf32>
  return %x : f32
}

memref.global "private" @grid : memref<4x4xf32> = dense<1.0>

// CHECK-LABEL: func.func @source_is_another_choice(
func.func @source_is_another_choice(%a: memref<4x4xf32>, %n: index, %c: i1) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %u = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%u : memref<4x4xf32>)
  %q = arith.select %c, %s, %u : memref<4x4xf32>
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %q, %t : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %q : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @next_is_a_global(
func.func @next_is_a_global(%a: memref<4x4xf32>, %i: index, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.get_global @grid : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    linalg.copy ins(%p : memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %x1 = memref.load %t[%i, %i] : memref<4x4xf32>
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @owned_state_goes_to_an_outer_buffer(
func.func @owned_state_goes_to_an_outer_buffer(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    // WHY: :[[# @LINE + 1]]:5: needed
    linalg.copy ins(%p : memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @state_shrinks(
func.func @state_shrinks(%m: index, %i: index, %n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc(%m) : memref<?xf32>
  memref.store %v, %s[%i] : memref<?xf32>
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<?xf32>, index) -> (memref<?xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<?xf32>, index
  } do {
  ^bb0(%p: memref<?xf32>, %done: index):
    %size = memref.dim %p, %c0 : memref<?xf32>
    %less = arith.subi %size, %c1 : index
    %t = memref.alloc(%less) : memref<?xf32>
    %x = memref.subview %p[0] [%less] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %x, %t : memref<?xf32, strided<[1]>> to memref<?xf32>
    memref.dealloc %p : memref<?xf32>
    memref.store %v, %t[%i] : memref<?xf32>
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<?xf32>, index
  }
  return %r : memref<?xf32>
}

// CHECK-LABEL: func.func @state_grows(
func.func @state_grows(%m: index, %i: index, %n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc(%m) : memref<?xf32>
  memref.store %v, %s[%i] : memref<?xf32>
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<?xf32>, index) -> (memref<?xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %k : memref<?xf32>, index
  } do {
  ^bb0(%p: memref<?xf32>, %done: index):
    %size = memref.dim %p, %c0 : memref<?xf32>
    %more = arith.addi %size, %c1 : index
    %t = memref.alloc(%more) : memref<?xf32>
    %x = memref.subview %t[0] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %x : memref<?xf32> to memref<?xf32, strided<[1]>>
    memref.dealloc %p : memref<?xf32>
    memref.store %v, %t[%i] : memref<?xf32>
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<?xf32>, index
  }
  return %r : memref<?xf32>
}

// CHECK-LABEL: func.func @other_region_hands_on_an_outer_buffer(
func.func @other_region_hands_on_an_outer_buffer(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %count = scf.while (%state = %s, %k = %c0) : (memref<4x4xf32>, index) -> (memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %s, %k : memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %next : memref<4x4xf32>, index
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @next_is_handed_on_twice(
func.func @next_is_handed_on_twice(%a: memref<4x4xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %other, %count = scf.while (%state = %s, %alias = %s, %k = %c0) : (memref<4x4xf32>, memref<4x4xf32>, index) -> (memref<4x4xf32>, memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %alias, %k : memref<4x4xf32>, memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %q: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %t, %next : memref<4x4xf32>, memref<4x4xf32>, index
  }
  %x1 = memref.load %other[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %r[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @state_has_two_names(
func.func @state_has_two_names(%a: memref<4x4xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %other, %count = scf.while (%state = %s, %alias = %s, %k = %c0) : (memref<4x4xf32>, memref<4x4xf32>, index) -> (memref<4x4xf32>, memref<4x4xf32>, index) {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %state, %state, %k : memref<4x4xf32>, memref<4x4xf32>, index
  } do {
  ^bb0(%p: memref<4x4xf32>, %q: memref<4x4xf32>, %done: index):
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %next = arith.addi %done, %c1 : index
    scf.yield %t, %q, %next : memref<4x4xf32>, memref<4x4xf32>, index
  }
  %x1 = memref.load %other[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %r[%i, %i] : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @types_differ(
func.func @types_differ(%a: memref<?xf32>, %i: index, %v: f32) -> memref<8xf32> {
  %false = arith.constant false
  %s = memref.alloc() : memref<8xf32>
  memref.store %v, %s[%i] : memref<8xf32>
  %first = memref.cast %s : memref<8xf32> to memref<?xf32>
  %r = scf.while (%state = %first) : (memref<?xf32>) -> memref<8xf32> {
    %t = memref.alloc() : memref<8xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %state, %t : memref<?xf32> to memref<8xf32>
    memref.dealloc %state : memref<?xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.condition(%false) %t : memref<8xf32>
  } do {
  ^bb0(%p: memref<8xf32>):
    %back = memref.cast %p : memref<8xf32> to memref<?xf32>
    scf.yield %back : memref<?xf32>
  }
  return %r : memref<8xf32>
}
