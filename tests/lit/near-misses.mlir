// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// Calls and loops in which one condition alone stops a rule that changes signatures or owners.

!M = memref<8xf32>
!Row = memref<8xf32, strided<[1], offset: ?>>
!Any = memref<8xf32, strided<[?], offset: ?>>

func.func private @must_not_capture(%a: !M {llvm.nocapture}) -> !M {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : !M to !M
  return %t : !M
}

func.func private @promises_a_new_buffer(%a: !M) -> (!M {llvm.noalias}) {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : !M to !M
  return %t : !M
}

func.func private @makes_it_dense(%a: !Any) -> !Any {
  // WHY: :[[# @LINE + 1]]:8: needed
  %t = bufferization.clone %a : !Any to !Any
  return %t : !Any
}

func.func private @frees_its_argument(%a: !M, %c: i1, %x: f32) -> !M {
  linalg.add ins(%a, %a : !M, !M) outs(%a : !M)
  %r = scf.if %c -> !M {
    // WHY: :[[# @LINE + 1]]:10: needed
    %t = bufferization.clone %a : !M to !M
    scf.yield %t : !M
  } else {
    %s = memref.alloc() : !M
    linalg.fill ins(%x : f32) outs(%s : !M)
    memref.dealloc %a : !M
    scf.yield %s : !M
  }
  return %r : !M
}

func.func @reads_each(%a: !M, %any: !Any, %i: index, %c: i1, %x: f32) -> (f32, f32, f32, f32) {
  %p = call @must_not_capture(%a) : (!M) -> !M
  %u = memref.load %p[%i] : !M
  memref.dealloc %p : !M
  %q = call @promises_a_new_buffer(%a) : (!M) -> !M
  %v = memref.load %q[%i] : !M
  memref.dealloc %q : !M
  %r = call @makes_it_dense(%any) : (!Any) -> !Any
  %w = memref.load %r[%i] : !Any
  memref.dealloc %r : !Any
  %own = memref.alloc() : !M
  %s = call @frees_its_argument(%own, %c, %x) : (!M, i1, f32) -> !M
  %y = memref.load %s[%i] : !M
  memref.dealloc %s : !M
  return %u, %v, %w, %y : f32, f32, f32, f32
}

func.func private @states_its_layout(%a: !M {bufferization.buffer_layout = affine_map<(d0) -> (d0)>}, %i: index) -> f32 {
  %x = memref.load %a[%i] : !M
  return %x : f32
}

func.func private @copies_in_one_block(%a: memref<2x4xf32>, %out: memref<2x4xf32>) {
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %out : memref<2x4xf32> to memref<2x4xf32>
  return
}

func.func @passes_slices(%a: memref<16xf32>, %b: memref<2x8xf32>, %out: memref<2x4xf32>, %i: index) -> f32 {
  %x = memref.subview %a[%i] [8] [1] : memref<16xf32> to !Row
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : !Row to !M
  %r = call @states_its_layout(%t, %i) : (!M, index) -> f32
  %y = memref.subview %b[0, 0] [2, 4] [1, 1] : memref<2x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %u = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  linalg.copy ins(%y : memref<2x4xf32, strided<[8, 1]>>) outs(%u : memref<2x4xf32>)
  call @copies_in_one_block(%u, %out) : (memref<2x4xf32>, memref<2x4xf32>) -> ()
  return %r : f32
}

// The function frees a buffer, but the one that a swap leaves over is on the stack.
// CHECK-LABEL: func.func @swaps_on_the_stack(
// CHECK: iter_args
// CHECK-NOT: memref.dealloc {{.*}}#1
// CHECK: return
func.func @swaps_on_the_stack(%x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heap = memref.alloc() : memref<32x32xf32>
  linalg.fill ins(%x : f32) outs(%heap : memref<32x32xf32>)
  %state = memref.alloca() : memref<32x32xf32>
  %next = memref.alloca() : memref<32x32xf32>
  linalg.fill ins(%x : f32) outs(%state : memref<32x32xf32>)
  scf.for %k = %c0 to %n step %c1 {
    linalg.fill ins(%x : f32) outs(%next : memref<32x32xf32>)
    linalg.matmul ins(%state, %heap : memref<32x32xf32>, memref<32x32xf32>) outs(%next : memref<32x32xf32>)
    // WHY: :[[# @LINE + 1]]:5: removable [swap-buffers]
    memref.copy %next, %state : memref<32x32xf32> to memref<32x32xf32>
  }
  %r = memref.load %state[%c0, %c0] : memref<32x32xf32>
  memref.dealloc %heap : memref<32x32xf32>
  return %r : f32
}

// The load runs on into the next row, so the rows must stay adjacent.
func.func @runs_past_its_row(%a: memref<4x8xf32>, %i: index) -> vector<8xf32> {
  %x = memref.subview %a[0, 0] [4, 4] [1, 1] : memref<4x8xf32> to memref<4x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<4x4xf32, strided<[8, 1]>>
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%x : memref<4x4xf32, strided<[8, 1]>>) outs(%t : memref<4x4xf32, strided<[8, 1]>>)
  %v = vector.load %t[%i, %i] : memref<4x4xf32, strided<[8, 1]>>, vector<8xf32>
  return %v : vector<8xf32>
}

// A later pass may put two elements in each byte, so the offset must stay.
func.func @packed_elements(%a: memref<16xi4>, %i: index) -> i4 {
  %x = memref.subview %a[1] [8] [1] : memref<16xi4> to memref<8xi4, strided<[1], offset: 1>>
  %t = memref.alloc() : memref<8xi4>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  linalg.copy ins(%x : memref<8xi4, strided<[1], offset: 1>>) outs(%t : memref<8xi4>)
  %v = memref.load %t[%i] : memref<8xi4>
  return %v : i4
}

func.func @booleans_have_a_byte_each(%a: memref<16xi1>, %i: index) -> i1 {
  %x = memref.subview %a[1] [8] [1] : memref<16xi1> to memref<8xi1, strided<[1], offset: 1>>
  %t = memref.alloc() : memref<8xi1>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  linalg.copy ins(%x : memref<8xi1, strided<[1], offset: 1>>) outs(%t : memref<8xi1>)
  %v = memref.load %t[%i] : memref<8xi1>
  return %v : i1
}
