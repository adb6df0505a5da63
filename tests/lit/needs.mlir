// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

!M = memref<8xf32>
!Tail = memref<8xf32, strided<[1], offset: 8>>
!Any = memref<8xf32, strided<[?], offset: ?>>
!Row = memref<8xf32, strided<[1], offset: ?>>

func.func private @by_index(%a: !Row, %i: index) -> f32 {
  %x = memref.load %a[%i] : !Row
  return %x : f32
}

func.func private @casts_its_offset_away(%a: !Row, %i: index) -> f32 {
  %d = memref.cast %a : !Row to !M
  %x = memref.load %d[%i] : !M
  return %x : f32
}

func.func private @hands_it_on(%a: !Row, %i: index) -> f32 {
  %x = call @casts_its_offset_away(%a, %i) : (!Row, index) -> f32
  return %x : f32
}

// CHECK-LABEL: func.func @callees(
// CHECK: memref.copy
// CHECK-NOT: memref.copy
// CHECK: return
func.func @callees(%a: memref<16xf32>, %i: index) -> (f32, f32) {
  %s = memref.subview %a[8] [8] [1] : memref<16xf32> to !Tail
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %s, %t : !Tail to !M
  %d = memref.cast %t : !M to !Row
  %x = call @by_index(%d, %i) : (!Row, index) -> f32
  %u = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %s, %u : !Tail to !M
  %e = memref.cast %u : !M to !Row
  %y = call @hands_it_on(%e, %i) : (!Row, index) -> f32
  return %x, %y : f32, f32
}

func.func private @flattens(%a: memref<2x4xf32, strided<[?, 1]>>, %i: index) -> f32 {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32, strided<[?, 1]>> into memref<8xf32, strided<[1]>>
  %x = memref.load %flat[%i] : memref<8xf32, strided<[1]>>
  return %x : f32
}

func.func @callee_needs_contiguous_rows(%a: memref<2x8xf32>, %i: index) -> f32 {
  %s = memref.subview %a[0, 0] [2, 4] [1, 1] : memref<2x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %s, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %d = memref.cast %t : memref<2x4xf32> to memref<2x4xf32, strided<[?, 1]>>
  %x = call @flattens(%d, %i) : (memref<2x4xf32, strided<[?, 1]>>, index) -> f32
  return %x : f32
}

// CHECK-LABEL: func.func @load_across_rows(
// CHECK: vector.load %a
func.func @load_across_rows(%a: memref<2x4xf32>, %i: index) -> vector<8xf32> {
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<2x4xf32> to memref<2x4xf32>
  %v = vector.load %t[%i, %i] : memref<2x4xf32>, vector<8xf32>
  return %v : vector<8xf32>
}

func.func @load_beyond_its_view(%a: memref<4xf32>) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : !M
  %low = memref.subview %t[0] [4] [1] : !M to memref<4xf32, strided<[1]>>
  %high = memref.subview %t[4] [4] [1] : !M to memref<4xf32, strided<[1], offset: 4>>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %high : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  %v = vector.load %low[%c0] : memref<4xf32, strided<[1]>>, vector<8xf32>
  return %v : vector<8xf32>
}

// CHECK-LABEL: func.func @affine_vectors(
// CHECK: affine.vector_load %a
func.func @affine_vectors(%a: !M, %out: !M) {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : !M to !M
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %out : !M to !M
  affine.for %i = 0 to 8 step 4 {
    %v = affine.vector_load %t[%i] : !M, vector<4xf32>
    affine.vector_store %v, %out[%i] : !M, vector<4xf32>
  }
  return
}

// CHECK-LABEL: func.func @view_gets_its_alignment(
// CHECK: memref.alloca() {alignment = 16 : i64}
func.func @view_gets_its_alignment(%v: vector<4xf32>, %i: index) -> i8 {
  %c16 = arith.constant 16 : index
  %bytes = memref.alloca() : memref<64xi8>
  %s = memref.view %bytes[%c16][] : memref<64xi8> to memref<2xi64>
  %t = memref.alloc() {alignment = 16 : i64} : memref<2xi64>
  %n = arith.index_cast %i : index to i64
  memref.store %n, %t[%i] : memref<2xi64>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %s : memref<2xi64> to memref<2xi64>
  %x = memref.load %bytes[%i] : memref<64xi8>
  return %x : i8
}

func.func @view_of_an_argument_may_be_misaligned(%bytes: memref<64xi8>, %i: index) -> i64 {
  %c16 = arith.constant 16 : index
  %s = memref.view %bytes[%c16][] : memref<64xi8> to memref<2xi64>
  %t = memref.alloc() : memref<2xi64>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %s, %t : memref<2xi64> to memref<2xi64>
  %x = memref.load %t[%i] : memref<2xi64>
  return %x : i64
}

func.func private @doubles(%a: !Any) {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%a : !Any) outs(%t : !M)
  linalg.add ins(%t, %t : !M, !M) outs(%a : !Any)
  return
}

func.func @passes_a_broadcast(%one: memref<1xf32>) {
  %b = memref.reinterpret_cast %one to offset: [0], sizes: [8], strides: [0] : memref<1xf32> to memref<8xf32, strided<[0]>>
  %any = memref.cast %b : memref<8xf32, strided<[0]>> to !Any
  call @doubles(%any) : (!Any) -> ()
  return
}

func.func @broadcast_holds_one_value(%a: !M, %one: memref<1xf32>) {
  %b = memref.reinterpret_cast %one to offset: [0], sizes: [8], strides: [0] : memref<1xf32> to memref<8xf32, strided<[0]>>
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%a : !M) outs(%b : memref<8xf32, strided<[0]>>)
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%b : memref<8xf32, strided<[0]>>) outs(%a : !M)
  return
}
