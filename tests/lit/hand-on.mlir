// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

!row = memref<4xf32>

// CHECK-LABEL: @both_regions
// CHECK-NOT: memref.copy
// CHECK: scf.condition(%go) %a, %i
// CHECK-NOT: memref.{{copy|alloc}}
// CHECK: memref.store %y, %init
// CHECK: scf.yield %b, %next
func.func @both_regions(%x: !row, %n: index, %y: f32) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = memref.alloc() : !row
  linalg.negf ins(%x : !row) outs(%init : !row)
  %r:2 = scf.while (%a = %init, %i = %c0) : (!row, index) -> (!row, index) {
    %go = arith.cmpi slt, %i, %n : index
    %new = memref.alloc() : !row
    memref.copy %a, %new : !row to !row
    scf.condition(%go) %new, %i : !row, index
  } do {
  ^bb0(%b: !row, %j: index):
    %new = memref.alloc() : !row
    memref.copy %b, %new : !row to !row
    memref.store %y, %new[%j] : !row
    %next = arith.addi %j, %c1 : index
    scf.yield %new, %next : !row, index
  }
  return %r#0 : !row
}

// The first buffer is read again, and a result without iterations must still be fresh.
// CHECK-LABEL: @first_is_read_later
// CHECK: memref.copy %a, %new
func.func @first_is_read_later(%x: !row, %go: i1, %i: index) -> (!row, !row) {
  %init = memref.alloc() : !row
  linalg.negf ins(%x : !row) outs(%init : !row)
  %r = scf.while (%a = %init) : (!row) -> !row {
    %new = memref.alloc() : !row
    memref.copy %a, %new : !row to !row
    scf.condition(%go) %new : !row
  } do {
  ^bb0(%b: !row):
    scf.yield %b : !row
  }
  return %r, %init : !row, !row
}

// CHECK-LABEL: @first_is_an_argument
// CHECK: memref.copy %a, %new
func.func @first_is_an_argument(%x: !row, %go: i1) -> !row {
  %r = scf.while (%a = %x) : (!row) -> !row {
    %new = memref.alloc() : !row
    memref.copy %a, %new : !row to !row
    scf.condition(%go) %new : !row
  } do {
  ^bb0(%b: !row):
    scf.yield %b : !row
  }
  return %r : !row
}

// CHECK-LABEL: @freed_by_the_region
// CHECK-NOT: memref.{{copy|dealloc}}
// CHECK: scf.condition(%go) %a
func.func @freed_by_the_region(%x: !row, %go: i1) -> !row {
  %init = memref.alloc() : !row
  linalg.negf ins(%x : !row) outs(%init : !row)
  %r = scf.while (%a = %init) : (!row) -> !row {
    %new = memref.alloc() : !row
    memref.copy %a, %new : !row to !row
    memref.dealloc %a : !row
    scf.condition(%go) %new : !row
  } do {
  ^bb0(%b: !row):
    scf.yield %b : !row
  }
  return %r : !row
}
