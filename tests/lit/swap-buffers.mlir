// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @state(
// CHECK: [[LOOP:%.*]]:2 = scf.for {{.*}} iter_args([[OLD:%[^ ]*]] = %s, [[NEW:%[^ ]*]] = %{{.*}})
// CHECK-NEXT: linalg.transpose ins([[OLD]] : {{.*}} outs([[NEW]] :
// CHECK-NEXT: scf.yield [[NEW]], [[OLD]]
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc [[LOOP]]#1
// CHECK-NEXT: memref.load [[LOOP]]#0
// CHECK-NEXT: memref.dealloc [[LOOP]]#0
// CHECK-NEXT: return
func.func @state(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: removable [swap-buffers]
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  memref.dealloc %s : memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @affine_loop(
// CHECK: %s = memref.alloc() {alignment = 64 : i64}
func.func @affine_loop(%a: memref<4x4xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() {alignment = 64 : i64} : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  affine.for %k = 0 to 5 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: removable [swap-buffers]
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @next_state_is_allocated_each_time(
func.func @next_state_is_allocated_each_time(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<4x4xf32>
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: removable [swap-buffers]
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    memref.dealloc %t : memref<4x4xf32>
  }
  return %s : memref<4x4xf32>
}

// CHECK-LABEL: func.func @state_is_read_after_the_copy(
func.func @state_is_read_after_the_copy(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: removable [swap-buffers]
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    linalg.add ins(%s, %out : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  }
  return
}

// CHECK-LABEL: func.func @both_are_told_apart_after_the_copy(
func.func @both_are_told_apart_after_the_copy(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %i: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    memref.store %v, %s[%i, %i] : memref<4x4xf32>
    linalg.add ins(%t, %out : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  }
  return
}

// CHECK-LABEL: func.func @state_is_an_argument(
func.func @state_is_an_argument(%s: memref<4x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<4x4xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @next_state_is_an_argument(
func.func @next_state_is_an_argument(%a: memref<4x4xf32>, %t: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @next_state_accumulates(
func.func @next_state_accumulates(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.matmul ins(%s, %s : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @next_state_is_read_before_the_loop(
func.func @next_state_is_read_before_the_loop(%a: memref<4x4xf32>, %i: index, %n: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  %x1 = memref.load %t[%i, %i] : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x2 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @next_state_is_read_afterwards(
func.func @next_state_is_read_afterwards(%a: memref<4x4xf32>, %i: index, %n: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  %x2 = memref.load %t[%i, %i] : memref<4x4xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @copy_is_conditional(
func.func @copy_is_conditional(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    scf.if %c {
      // WHY: :[[# @LINE + 1]]:7: needed
      memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    }
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @state_outlives_an_outer_loop(
func.func @state_outlives_an_outer_loop(%a: memref<4x4xf32>, %i: index, %n: index, %m: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %outer = %c0 to %m step %c1 {
    scf.for %k = %c0 to %n step %c1 {
      linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
      // WHY: :[[# @LINE + 1]]:7: needed
      memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    }
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @part_is_copied(
func.func @part_is_copied(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    %x = memref.subview %t[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
    %y = memref.subview %s[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %x, %y : memref<2x4xf32, strided<[4, 1]>> to memref<2x4xf32, strided<[4, 1]>>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @stack_and_heap(
func.func @stack_and_heap(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloca() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  return %s : memref<4x4xf32>
}

// CHECK-LABEL: func.func @types_differ(
func.func @types_differ(%a: memref<4x4xf32>, %m: index, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc(%m) : memref<?x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    %x = memref.cast %t : memref<?x4xf32> to memref<4x4xf32>
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%x : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<?x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @address_is_compared(
func.func @address_is_compared(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %p = memref.extract_aligned_pointer_as_index %s : memref<4x4xf32> -> index
  %same = arith.cmpi eq, %p, %c0 : index
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @state_has_escaped(
func.func @state_has_escaped(%a: memref<4x4xf32>, %slot: memref<memref<4x4xf32>>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  memref.store %s, %slot[] : memref<memref<4x4xf32>>
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: unknown
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @state_has_another_name(
func.func @state_has_another_name(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  %r = arith.select %c, %s, %a : memref<4x4xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %r[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @state_is_freed_in_the_loop(
func.func @state_is_freed_in_the_loop(%a: memref<4x4xf32>, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    scf.if %c {
      memref.dealloc %s : memref<4x4xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @vector_pair(
func.func @vector_pair(%a: memref<4x4xf32>, %b: memref<8xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%b, %b : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    scf.for %p = %c0 to %c8 step %c1 {
      %q = arith.subi %c7, %p : index
      %y = memref.load %s[%q] : memref<8xf32>
      memref.store %y, %t[%p] : memref<8xf32>
    }
    %x = vector.transfer_read %t[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    vector.transfer_write %x, %s[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  }
  %x1 = memref.load %s[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @loop_has_an_attribute(
func.func @loop_has_an_attribute(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  } {unroll_loop}
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @state_is_read_in_an_earlier_block(
func.func @state_is_read_in_an_earlier_block(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^compute
^done:
  %x = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x : f32
^compute:
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: removable [swap-buffers]
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  cf.br ^done
}

// CHECK-LABEL: func.func @branch_is_no_loop(
func.func @branch_is_no_loop(%a: memref<4x4xf32>, %i: index, %c: i1) -> f32 {
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.if %c {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @state_is_only_used_in_an_outer_loop(
func.func @state_is_only_used_in_an_outer_loop(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %i: index, %n: index, %m: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  scf.for %outer = %c0 to %m step %c1 {
    memref.store %v, %s[%i, %i] : memref<4x4xf32>
    scf.for %k = %c0 to %n step %c1 {
      linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
      // WHY: :[[# @LINE + 1]]:7: needed
      memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
    }
    linalg.add ins(%s, %out : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  }
  return
}

// CHECK-LABEL: func.func @next_state_is_freed_conditionally(
func.func @next_state_is_freed_conditionally(%a: memref<4x4xf32>, %i: index, %n: index, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  bufferization.dealloc (%t : memref<4x4xf32>) if (%c)
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @state_is_a_global(
func.func @state_is_a_global(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.get_global @grid : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}

memref.global "private" @grid : memref<4x4xf32> = dense<1.0>

// CHECK-LABEL: func.func @state_is_used_without_its_rank(
func.func @state_is_used_without_its_rank(%a: memref<4x4xf32>, %out: memref<*xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x = memref.cast %s : memref<4x4xf32> to memref<*xf32>
  memref.copy %x, %out : memref<*xf32> to memref<*xf32>
  return
}

// CHECK-LABEL: func.func @next_state_is_used_without_its_rank(
func.func @next_state_is_used_without_its_rank(%a: memref<4x4xf32>, %out: memref<*xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    %x = memref.cast %t : memref<4x4xf32> to memref<*xf32>
    memref.copy %x, %out : memref<*xf32> to memref<*xf32>
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @buffers_have_a_layout(
func.func @buffers_have_a_layout(%a: memref<4x4xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<4x4xf32, strided<[8, 1]>>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32, strided<[8, 1]>>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32, strided<[8, 1]>>) outs(%t : memref<4x4xf32, strided<[8, 1]>>) permutation = [1, 0]
    // WHY: :[[# @LINE + 1]]:5: needed
    memref.copy %t, %s : memref<4x4xf32, strided<[8, 1]>> to memref<4x4xf32, strided<[8, 1]>>
  }
  %x1 = memref.load %s[%i, %i] : memref<4x4xf32, strided<[8, 1]>>
  return %x1 : f32
}
