// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// Each rewrite lowers a measure, so cycles of copies end. No rewrite changes whether the program does.

// CHECK-LABEL: func.func @cycle_of_copies(
// CHECK-NEXT: return
func.func @cycle_of_copies(%a: memref<8xf32>) {
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %a, %s : memref<8xf32> to memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %t, %s : memref<8xf32> to memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %s, %s : memref<8xf32> to memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %s, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @cycle_in_a_loop(
// CHECK-NOT: memref.copy
func.func @cycle_in_a_loop(%a: memref<8xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    // WHY: :[[# @LINE + 1]]:5: removable
    memref.copy %s, %t : memref<8xf32> to memref<8xf32>
    // WHY: :[[# @LINE + 1]]:5: removable
    memref.copy %t, %s : memref<8xf32> to memref<8xf32>
  }
  %x1 = memref.load %s[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @emptied_for_loop_goes(
// CHECK-NEXT: return
func.func @emptied_for_loop_goes(%a: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %k = %c0 to %n step %c1 {
    // WHY: :[[# @LINE + 1]]:5: removable [self-copy]
    memref.copy %a, %a : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @emptied_while_loop_stays(
// CHECK-NEXT: scf.while
func.func @emptied_while_loop_stays(%a: memref<8xf32>, %c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    // WHY: :[[# @LINE + 1]]:5: removable [self-copy]
    memref.copy %a, %a : memref<8xf32> to memref<8xf32>
    scf.yield
  }
  return
}

// CHECK-LABEL: func.func @endless_branch_stays(
// CHECK: ^again:
// CHECK-NEXT: cf.br ^again
func.func @endless_branch_stays(%a: memref<8xf32>) {
  cf.br ^again
^again:
  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %a, %a : memref<8xf32> to memref<8xf32>
  cf.br ^again
^never:
  return
}
