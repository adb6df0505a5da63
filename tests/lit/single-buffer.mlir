// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @loop_replaces_its_state(
// CHECK: %s = memref.alloc() {alignment = 64 : i64}
// CHECK-NOT: memref.alloc
// CHECK: linalg.matmul {{.*}} outs(%s :
// CHECK: return %s
func.func @loop_replaces_its_state(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() {alignment = 64 : i64} : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [single-buffer]
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @loop_frees_the_old_state(
// CHECK-NOT: memref.dealloc
// CHECK: memref.load %s
// CHECK-NEXT: memref.dealloc %s
func.func @loop_frees_the_old_state(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [single-buffer]
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %p : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %r : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @loop_with_an_ownership_flag(
func.func @loop_with_an_ownership_flag(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [single-buffer]
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  scf.if %owned {
    memref.dealloc %r : memref<4x4xf32>
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func @first_is_freed_before_the_result_is_read(
func.func @first_is_freed_before_the_result_is_read(%a: memref<4x4xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %c4 step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  memref.dealloc %s : memref<4x4xf32>
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  scf.if %owned {
    memref.dealloc %r : memref<4x4xf32>
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func @result_is_freed_whatever_the_flag(
func.func @result_is_freed_whatever_the_flag(%a: memref<4x4xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %c4 step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %r : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @flag_decides_more_than_a_free(
func.func @flag_decides_more_than_a_free(%a: memref<4x4xf32>, %i: index, %n: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
      memref.store %v, %a[%i, %i] : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  scf.if %owned {
    memref.dealloc %r : memref<4x4xf32>
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func @flag_is_returned(
func.func @flag_is_returned(%a: memref<4x4xf32>, %i: index, %n: index) -> (f32, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  scf.if %owned {
    memref.dealloc %r : memref<4x4xf32>
  }
  return %x, %owned : f32, i1
}

// CHECK-LABEL: func.func @flagged_result_is_returned(
func.func @flagged_result_is_returned(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %c4 step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_is_read_afterwards(
func.func @first_is_read_afterwards(%a: memref<4x4xf32>, %i: index, %n: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @first_is_read_in_an_earlier_block(
func.func @first_is_read_in_an_earlier_block(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^compute
^done:
  %x = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x : f32
^compute:
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  memref.copy %r, %a : memref<4x4xf32> to memref<4x4xf32>
  cf.br ^done
}

// CHECK-LABEL: func.func @first_is_freed_afterwards(
func.func @first_is_freed_afterwards(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %c4 step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  memref.dealloc %s : memref<4x4xf32>
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_is_an_argument(
func.func @first_is_an_argument(%a: memref<4x4xf32>, %s: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @first_is_on_the_stack(
func.func @first_is_on_the_stack(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %s = memref.alloca() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %c4 step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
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
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @first_has_another_name(
func.func @first_has_another_name(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %other = arith.select %c, %s, %a : memref<4x4xf32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %other[%i, %i] : memref<4x4xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @first_serves_an_outer_loop(
func.func @first_serves_an_outer_loop(%a: memref<4x4xf32>, %i: index, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %outer = %c0 to %m step %c1 {
    %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
      %t = memref.alloc() : memref<4x4xf32>
      // WHY: :[[# @LINE + 1]]:7: needed
      memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
      linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
      scf.yield %t : memref<4x4xf32>
    }
    %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @first_is_carried_twice(
func.func @first_is_carried_twice(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %other = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %q = %s) -> (memref<4x4xf32>, memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t, %q : memref<4x4xf32>, memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @addresses_are_compared(
func.func @addresses_are_compared(%a: memref<4x4xf32>, %i: index, %n: index) -> (i1, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x = memref.extract_aligned_pointer_as_index %s : memref<4x4xf32> -> index
  %y = memref.extract_aligned_pointer_as_index %r : memref<4x4xf32> -> index
  %same = arith.cmpi eq, %x, %y : index
  %z = memref.load %r[%i, %i] : memref<4x4xf32>
  return %same, %z : i1, f32
}

// CHECK-LABEL: func.func @old_state_is_freed_on_some_paths(
func.func @old_state_is_freed_on_some_paths(%a: memref<4x4xf32>, %n: index, %c: i1) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %c {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t : memref<4x4xf32>
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @state_grows(
func.func @state_grows(%a: memref<?xf32>, %n: index, %m: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%s : memref<?xf32>)
  %r = scf.for %k = %c0 to %m step %c1 iter_args(%p = %s) -> (memref<?xf32>) {
    %size = memref.dim %p, %c0 : memref<?xf32>
    %more = arith.addi %size, %c1 : index
    %t = memref.alloc(%more) : memref<?xf32>
    %x = memref.subview %t[0] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %x : memref<?xf32> to memref<?xf32, strided<[1]>>
    memref.store %v, %t[%size] : memref<?xf32>
    scf.yield %t : memref<?xf32>
  }
  return %r : memref<?xf32>
}

// CHECK-LABEL: func.func @branches_allocate(
// CHECK-NOT: memref.alloc
// CHECK: linalg.add {{.*}} outs(%out :
// CHECK: memref.store %v, %out
func.func @branches_allocate(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
    scf.yield %s : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: removable [single-buffer]
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %r : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @branch_yields_an_argument(
func.func @branch_yields_an_argument(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
    scf.yield %s : memref<8xf32>
  } else {
    scf.yield %a : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @branch_yields_an_outer_buffer(
func.func @branch_yields_an_outer_buffer(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    memref.store %v, %s[%i] : memref<8xf32>
    scf.yield %s : memref<8xf32>
  } else {
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @branches_allocate_other_sizes(
func.func @branches_allocate_other_sizes(%a: memref<?xf32>, %out: memref<?xf32>, %n: index, %m: index, %i: index, %c: i1, %v: f32) {
  %r = scf.if %c -> (memref<?xf32>) {
    %s = memref.alloc(%n) : memref<?xf32>
    linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%s : memref<?xf32>)
    scf.yield %s : memref<?xf32>
  } else {
    %t = memref.alloc(%m) : memref<?xf32>
    memref.store %v, %t[%i] : memref<?xf32>
    scf.yield %t : memref<?xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @size_is_computed_in_the_loop(
func.func @size_is_computed_in_the_loop(%a: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  %r = scf.while : () -> memref<?xf32> {
    %size = memref.dim %a, %c0 : memref<?xf32>
    %t = memref.alloc(%size) : memref<?xf32>
    linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
    scf.condition(%false) %t : memref<?xf32>
  } do {
  ^bb0(%p: memref<?xf32>):
    memref.dealloc %p : memref<?xf32>
    scf.yield
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @while_allocates_its_result(
func.func @while_allocates_its_result(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.while (%k = %c0) : (index) -> memref<8xf32> {
    %t = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
    %go = arith.cmpi ult, %k, %c1 : index
    scf.condition(%go) %t : memref<8xf32>
  } do {
  ^bb0(%p: memref<8xf32>):
    memref.dealloc %p : memref<8xf32>
    scf.yield %c1 : index
  }
  // WHY: :[[# @LINE + 1]]:3: removable [single-buffer]
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %r : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @while_carries_its_result_back(
func.func @while_carries_its_result_back(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %r = scf.while (%k = %c0, %old = %b) : (index, memref<8xf32>) -> memref<8xf32> {
    %t = memref.alloc() : memref<8xf32>
    linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
    linalg.add ins(%a, %old : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
    %go = arith.cmpi ult, %k, %c1 : index
    scf.condition(%go) %t : memref<8xf32>
  } do {
  ^bb0(%p: memref<8xf32>):
    scf.yield %c1, %p : index, memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @nothing_changes_if_no_copy_goes(
// CHECK: %r = scf.if
func.func @nothing_changes_if_no_copy_goes(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) -> f32 {
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
    scf.yield %s : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  %x1 = memref.load %out[%i] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

memref.global "private" @grid : memref<4x4xf32> = dense<1.0>

// CHECK-LABEL: func.func @first_is_a_global(
func.func @first_is_a_global(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.get_global @grid : memref<4x4xf32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @next_is_on_the_stack(
func.func @next_is_on_the_stack(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloca() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @next_is_allocated_outside(
func.func @next_is_allocated_outside(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    // WHY: :[[# @LINE + 1]]:5: needed
    linalg.copy ins(%p : memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.yield %t : memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @first_is_only_used_in_an_outer_loop(
func.func @first_is_only_used_in_an_outer_loop(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %i: index, %n: index, %m: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  scf.for %outer = %c0 to %m step %c1 {
    memref.store %v, %s[%i, %i] : memref<4x4xf32>
    %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
      %t = memref.alloc() : memref<4x4xf32>
      // WHY: :[[# @LINE + 1]]:7: needed
      memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
      linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
      scf.yield %t : memref<4x4xf32>
    }
    linalg.add ins(%r, %out : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  }
  return
}

// CHECK-LABEL: func.func @old_state_is_handed_on_under_another_name(
func.func @old_state_is_handed_on_under_another_name(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %previous = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %q = %a) -> (memref<4x4xf32>, memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    %either = arith.select %c, %p, %a : memref<4x4xf32>
    scf.yield %t, %either : memref<4x4xf32>, memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %previous[%i, %i] : memref<4x4xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @next_is_freed_on_some_paths(
func.func @next_is_freed_on_some_paths(%a: memref<4x4xf32>, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %c1 step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %c {
      memref.dealloc %t : memref<4x4xf32>
    }
    scf.yield %t : memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @old_state_is_freed_with_a_condition(
func.func @old_state_is_freed_with_a_condition(%a: memref<4x4xf32>, %n: index, %c: i1) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s) -> (memref<4x4xf32>) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    bufferization.dealloc (%p : memref<4x4xf32>) if (%c)
    scf.yield %t : memref<4x4xf32>
  }
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: func.func @flag_is_joined_with_a_test(
func.func @flag_is_joined_with_a_test(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: removable [single-buffer]
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  %both = arith.andi %owned, %true : i1
  scf.if %both {
    memref.dealloc %r : memref<4x4xf32>
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func @joined_flag_is_returned(
func.func @joined_flag_is_returned(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> (f32, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  scf.if %owned {
    memref.dealloc %r : memref<4x4xf32>
  }
  %both = arith.andi %owned, %c : i1
  return %x, %both : f32, i1
}

// CHECK-LABEL: func.func @negated_flag_frees_something_else(
func.func @negated_flag_frees_something_else(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  %other = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  scf.if %owned {
    memref.dealloc %r : memref<4x4xf32>
  }
  %not = arith.xori %owned, %true : i1
  scf.if %not {
    memref.dealloc %other : memref<8xf32>
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func @flag_chooses_a_result(
func.func @flag_chooses_a_result(%a: memref<4x4xf32>, %i: index, %n: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %true = arith.constant true
  %false = arith.constant false
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r, %owned = scf.for %k = %c0 to %n step %c1 iter_args(%p = %s, %flag = %false) -> (memref<4x4xf32>, i1) {
    %t = memref.alloc() : memref<4x4xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<4x4xf32> to memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    scf.if %flag {
      memref.dealloc %p : memref<4x4xf32>
    }
    scf.yield %t, %true : memref<4x4xf32>, i1
  }
  %x = memref.load %r[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  %y = scf.if %owned -> (f32) {
    memref.dealloc %r : memref<4x4xf32>
    scf.yield %one : f32
  } else {
    scf.yield %zero : f32
  }
  return %x, %y : f32, f32
}

// CHECK-LABEL: func.func @nested_branches_allocate(
func.func @nested_branches_allocate(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %d: i1, %v: f32) {
  %r = scf.if %c -> (memref<8xf32>) {
    %q = scf.if %d -> (memref<8xf32>) {
      %s = memref.alloc() : memref<8xf32>
      linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
      scf.yield %s : memref<8xf32>
    } else {
      %u = memref.alloc() : memref<8xf32>
      memref.store %v, %u[%i] : memref<8xf32>
      scf.yield %u : memref<8xf32>
    }
    scf.yield %q : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: removable [single-buffer]
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @nested_branch_yields_an_argument(
func.func @nested_branch_yields_an_argument(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %d: i1, %v: f32) {
  %r = scf.if %c -> (memref<8xf32>) {
    %q = scf.if %d -> (memref<8xf32>) {
      %s = memref.alloc() : memref<8xf32>
      linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
      scf.yield %s : memref<8xf32>
    } else {
      scf.yield %a : memref<8xf32>
    }
    scf.yield %q : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @nested_branch_has_an_attribute(
func.func @nested_branch_has_an_attribute(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %d: i1, %v: f32) {
  %r = scf.if %c -> (memref<8xf32>) {
    %q = scf.if %d -> (memref<8xf32>) {
      %s = memref.alloc() : memref<8xf32>
      linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
      scf.yield %s : memref<8xf32>
    } else {
      %u = memref.alloc() : memref<8xf32>
      memref.store %v, %u[%i] : memref<8xf32>
      scf.yield %u : memref<8xf32>
    } {user.likely}
    scf.yield %q : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @branch_may_free_what_it_yields(
func.func @branch_may_free_what_it_yields(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %d: i1, %v: f32) {
  %r = scf.if %c -> (memref<8xf32>) {
    %s = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
    scf.if %d {
      memref.dealloc %s : memref<8xf32>
    }
    scf.yield %s : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @branches_allocate_other_types(
func.func @branches_allocate_other_types(%out: memref<?xf32>, %i: index, %c: i1, %v: f32) {
  %r = scf.if %c -> (memref<?xf32>) {
    %s = memref.alloc() : memref<4xf32>
    memref.store %v, %s[%i] : memref<4xf32>
    %x = memref.cast %s : memref<4xf32> to memref<?xf32>
    scf.yield %x : memref<?xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    %y = memref.cast %t : memref<8xf32> to memref<?xf32>
    scf.yield %y : memref<?xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @while_frees_with_a_condition(
func.func @while_frees_with_a_condition(%a: memref<8xf32>, %out: memref<8xf32>, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.while (%k = %c0) : (index) -> memref<8xf32> {
    %t = memref.alloc() : memref<8xf32>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
    %go = arith.cmpi ult, %k, %c1 : index
    scf.condition(%go) %t : memref<8xf32>
  } do {
  ^bb0(%p: memref<8xf32>):
    bufferization.dealloc (%p : memref<8xf32>) if (%c)
    scf.yield %c1 : index
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @states_differ_in_type(
func.func @states_differ_in_type(%a: memref<?xf32>, %i: index, %n: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4xf32>
  memref.store %v, %s[%i] : memref<4xf32>
  %first = memref.cast %s : memref<4xf32> to memref<?xf32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%p = %first) -> (memref<?xf32>) {
    %size = memref.dim %p, %c0 : memref<?xf32>
    %t = memref.alloc(%size) : memref<?xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %p, %t : memref<?xf32> to memref<?xf32>
    memref.store %v, %t[%i] : memref<?xf32>
    scf.yield %t : memref<?xf32>
  }
  %x1 = memref.load %r[%i] : memref<?xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @branches_allocate_with_a_layout(
func.func @branches_allocate_with_a_layout(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %r = scf.if %c -> (memref<8xf32, strided<[2]>>) {
    %s = memref.alloc() : memref<8xf32, strided<[2]>>
    linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32, strided<[2]>>)
    scf.yield %s : memref<8xf32, strided<[2]>>
  } else {
    %t = memref.alloc() : memref<8xf32, strided<[2]>>
    memref.store %v, %t[%i] : memref<8xf32, strided<[2]>>
    scf.yield %t : memref<8xf32, strided<[2]>>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32, strided<[2]>> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @branch_yields_a_loops_result(
func.func @branch_yields_a_loops_result(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %c: i1, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.if %c -> (memref<8xf32>) {
    %q = scf.while (%k = %c0) : (index) -> memref<8xf32> {
      %u = memref.alloc() : memref<8xf32>
      linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%u : memref<8xf32>)
      %go = arith.cmpi ult, %k, %c1 : index
      scf.condition(%go) %u : memref<8xf32>
    } do {
    ^bb0(%p: memref<8xf32>):
      scf.yield %c1 : index
    }
    scf.yield %q : memref<8xf32>
  } else {
    %t = memref.alloc() : memref<8xf32>
    memref.store %v, %t[%i] : memref<8xf32>
    scf.yield %t : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %r, %out : memref<8xf32> to memref<8xf32>
  return
}
