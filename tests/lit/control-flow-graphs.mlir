// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

!M = memref<8xf32>

// CHECK-LABEL: func.func @loop_covers_the_target(
// CHECK-NOT: memref.copy
// CHECK: cf.br ^head(%c0 : index)
func.func @loop_covers_the_target(%a: !M, %out: !M, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : !M to !M
  cf.br ^head(%c0 : index)
^exit:
  return
^body:
  memref.store %x, %out[%i] : !M
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %c8 : index
  cf.cond_br %go, ^body, ^exit
}

func.func @counter_is_used_after_the_loop(%a: memref<9xf32>, %out: memref<9xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %out : memref<9xf32> to memref<9xf32>
  cf.br ^head(%c0 : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %c8 : index
  cf.cond_br %go, ^body, ^exit
^body:
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^exit:
  memref.store %x, %out[%i] : memref<9xf32>
  return
}

// CHECK-LABEL: func.func @buffers_trade_places(
// CHECK: ^head(%i: index, [[STATE:%.*]]: memref<8xf32>, [[SPARE:%.*]]: memref<8xf32>):
// CHECK: cf.br ^head(%next, [[SPARE]], [[STATE]] : index, memref<8xf32>, memref<8xf32>)
func.func @buffers_trade_places(%a: memref<8x8xf32>, %n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %state = memref.alloc() : !M
  %spare = memref.alloc() : !M
  linalg.fill ins(%x : f32) outs(%state : !M)
  cf.br ^head(%c0 : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %n : index
  cf.cond_br %go, ^body, ^exit
^body:
  linalg.fill ins(%x : f32) outs(%spare : !M)
  linalg.matvec ins(%a, %state : memref<8x8xf32>, !M) outs(%spare : !M)
  // WHY: :[[# @LINE + 1]]:3: removable [swap-buffers]
  memref.copy %spare, %state : !M to !M
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^exit:
  %y = memref.load %state[%c0] : !M
  return %y : f32
}

// CHECK-LABEL: func.func @early_return(
// CHECK: memref.load %a
// CHECK: memref.load %a
func.func @early_return(%a: !M, %i: index, %k: i32, %x: f32) -> f32 {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : !M to !M
  cf.switch %k : i32, [default: ^none(%x : f32), 1: ^one, 2: ^two]
^none(%w: f32):
  return %w : f32
^one:
  %y = memref.load %t[%i] : !M
  return %y : f32
^two:
  %z = memref.load %t[%i] : !M
  memref.store %x, %a[%i] : !M
  return %z : f32
}

func.func @returns_before_the_overwrite(%a: !M, %out: !M, %c: i1, %x: f32) {
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %out : !M to !M
  cf.cond_br %c, ^early, ^late
^early:
  return
^late:
  linalg.fill ins(%x : f32) outs(%out : !M)
  return
}

func.func @allocation_goes_round_a_loop_with_two_exits(%a: !M, %out: !M, %c: i1, %d: i1) {
  %first = memref.alloc() : !M
  cf.br ^head(%first : !M)
^head(%old: !M):
  %new = memref.alloc() : !M
  linalg.add ins(%old, %a : !M, !M) outs(%new : !M)
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %new, %out : !M to !M
  cf.cond_br %c, ^again, ^exit
^again:
  cf.cond_br %d, ^head(%new : !M), ^exit
^exit:
  return
}

func.func @copy_after_a_loop_with_two_exits(%a: !M, %out: !M, %c: i1, %d: i1) {
  %t = memref.alloc() : !M
  cf.br ^head
^head:
  linalg.add ins(%a, %a : !M, !M) outs(%t : !M)
  cf.cond_br %c, ^again, ^exit
^again:
  cf.cond_br %d, ^head, ^exit
^exit:
  // WHY: :[[# @LINE + 1]]:3: unknown [control-flow]
  memref.copy %t, %out : !M to !M
  return
}
