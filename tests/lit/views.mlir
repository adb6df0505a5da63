// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// The views of a temporary are made again of the buffer that takes its place, with that buffer's layout.

// CHECK-LABEL: func.func @subview(
// CHECK: memref.subview %z[0] [4] [1] : {{.*}} to memref<4xf32, strided<[1], offset: 3>>
// CHECK: memref.subview %z[4] [4] [1] : {{.*}} to memref<4xf32, strided<[1], offset: 7>>
func.func @subview(%a: memref<4xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32, strided<[1]>>)
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  %z = memref.subview %out[3] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 3>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %z : memref<8xf32> to memref<8xf32, strided<[1], offset: 3>>
  return
}

// CHECK-LABEL: func.func @rank_reducing_subview(
// CHECK: memref.subview %z[1, 0] [1, 4] [1, 1] : {{.*}} to memref<4xf32, strided<[1], offset: 18>>
func.func @rank_reducing_subview(%a: memref<4xf32>, %out: memref<4x8xf32>) {
  %t = memref.alloc() : memref<2x4xf32>
  %x = memref.subview %t[1, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32, strided<[1], offset: 4>>)
  %z = memref.subview %out[1, 2] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1], offset: 10>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %z : memref<2x4xf32> to memref<2x4xf32, strided<[8, 1], offset: 10>>
  return
}

// CHECK-LABEL: func.func @unit_dimension_is_put_back(
// CHECK: memref.expand_shape %out {{.*}} output_shape [1, 8]
func.func @unit_dimension_is_put_back(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<1x8xf32>
  %x = memref.subview %t[0, 0] [1, 8] [1, 1] : memref<1x8xf32> to memref<8xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%t : memref<1x8xf32>)
  memref.store %v, %t[%i, %i] : memref<1x8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<8xf32, strided<[1]>> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @collapse_is_inverted(
// CHECK: [[VIEW:%.*]] = memref.expand_shape %out {{.*}} output_shape [2, 4]
// CHECK-NEXT: linalg.add {{.*}} outs([[VIEW]] :
func.func @collapse_is_inverted(%a: memref<2x4xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<2x4xf32>
  linalg.add ins(%a, %a : memref<2x4xf32>, memref<2x4xf32>) outs(%t : memref<2x4xf32>)
  %x = memref.collapse_shape %t [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @collapse_is_inverted_on_a_leading_slice(
func.func @collapse_is_inverted_on_a_leading_slice(%a: memref<2x3xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<2x3xf32>
  linalg.add ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%t : memref<2x3xf32>)
  %x = memref.collapse_shape %t [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %y = memref.subview %out[0] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %y : memref<6xf32> to memref<6xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @dynamic_collapse_is_inverted(
// CHECK: memref.expand_shape %out {{.*}} output_shape [%n, 4]
func.func @dynamic_collapse_is_inverted(%a: memref<?x4xf32>, %n: index, %out: memref<?xf32>) {
  %t = memref.alloc(%n) : memref<?x4xf32>
  linalg.add ins(%a, %a : memref<?x4xf32>, memref<?x4xf32>) outs(%t : memref<?x4xf32>)
  %x = memref.collapse_shape %t [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @static_collapse_into_a_dynamic_target(
func.func @static_collapse_into_a_dynamic_target(%a: memref<2x4xf32>, %out: memref<?xf32>) {
  %t = memref.alloc() : memref<2x4xf32>
  linalg.add ins(%a, %a : memref<2x4xf32>, memref<2x4xf32>) outs(%t : memref<2x4xf32>)
  %x = memref.collapse_shape %t [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<8xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @expand_is_inverted(
// CHECK: memref.collapse_shape %out
func.func @expand_is_inverted(%a: memref<8xf32>, %out: memref<2x4xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.expand_shape %t [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<2x4xf32> to memref<2x4xf32>
  return
}

// CHECK-LABEL: func.func @expand_into_a_tile(
func.func @expand_into_a_tile(%a: memref<8xf32>, %out: memref<4x8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.expand_shape %t [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %y = memref.subview %out[0, 0] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %y : memref<2x4xf32> to memref<2x4xf32, strided<[8, 1]>>
  return
}

// CHECK-LABEL: func.func @collapse_of_a_tile(
func.func @collapse_of_a_tile(%a: memref<4x8xf32>, %i: index) -> f32 {
  %x = memref.subview %a[0, 0] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %y = memref.collapse_shape %t [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %x1 = memref.load %y[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @collapse_of_whole_rows(
// CHECK: memref.collapse_shape %x {{.*}} into memref<16xf32, strided<[1], offset: ?>>
func.func @collapse_of_whole_rows(%a: memref<4x8xf32>, %i: index) -> f32 {
  %x = memref.subview %a[%i, 0] [2, 8] [1, 1] : memref<4x8xf32> to memref<2x8xf32, strided<[8, 1], offset: ?>>
  %t = memref.alloc() : memref<2x8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<2x8xf32, strided<[8, 1], offset: ?>> to memref<2x8xf32>
  %y = memref.collapse_shape %t [[0, 1]] : memref<2x8xf32> into memref<16xf32>
  %x1 = memref.load %y[%i] : memref<16xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @collapse_of_an_unknown_layout(
func.func @collapse_of_an_unknown_layout(%a: memref<2x4xf32, strided<[?, 1], offset: ?>>, %i: index) -> f32 {
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %a, %t : memref<2x4xf32, strided<[?, 1], offset: ?>> to memref<2x4xf32>
  %y = memref.collapse_shape %t [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %x1 = memref.load %y[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @expand_of_a_slice(
// CHECK: memref.expand_shape %x {{.*}} into memref<2x4xf32, strided<[4, 1], offset: 4>>
func.func @expand_of_a_slice(%a: memref<16xf32>, %i: index) -> f32 {
  %x = memref.subview %a[4] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: 4>> to memref<8xf32>
  %y = memref.expand_shape %t [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %x1 = memref.load %y[%i, %i] : memref<2x4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @transpose_is_inverted(
// CHECK: linalg.add {{.*}} outs(%out :
func.func @transpose_is_inverted(%a: memref<2x4xf32>, %out: memref<4x2xf32>) {
  %t = memref.alloc() : memref<2x4xf32>
  %x = memref.transpose %t (d0, d1) -> (d1, d0) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  %y = memref.transpose %a (d0, d1) -> (d1, d0) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  linalg.add ins(%y, %y : memref<4x2xf32, strided<[1, 4]>>, memref<4x2xf32, strided<[1, 4]>>) outs(%x : memref<4x2xf32, strided<[1, 4]>>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<4x2xf32, strided<[1, 4]>> to memref<4x2xf32>
  return
}

// CHECK-LABEL: func.func @transpose_of_the_source(
// CHECK: memref.transpose %a
func.func @transpose_of_the_source(%a: memref<2x4xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<2x4xf32> to memref<2x4xf32>
  %x = memref.transpose %t (d0, d1) -> (d1, d0) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  %x1 = memref.load %x[%i, %i] : memref<4x2xf32, strided<[1, 4]>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @cast(
// CHECK: memref.cast %a : memref<8xf32> to memref<?xf32>
func.func @cast(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.cast %t : memref<8xf32> to memref<?xf32>
  %x1 = memref.load %x[%i] : memref<?xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @cast_to_unranked(
func.func @cast_to_unranked(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.cast %t : memref<8xf32> to memref<*xf32>
  func.call @print(%x) : (memref<*xf32>) -> ()
  return
}

func.func private @print(memref<*xf32>)

// CHECK-LABEL: func.func @reinterpret_cast(
// CHECK: memref.reinterpret_cast %a to offset: [2]
func.func @reinterpret_cast(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.reinterpret_cast %t to offset: [2], sizes: [2, 2], strides: [2, 1] : memref<8xf32> to memref<2x2xf32, strided<[2, 1], offset: 2>>
  %x1 = memref.load %x[%i, %i] : memref<2x2xf32, strided<[2, 1], offset: 2>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @reinterpret_cast_would_lose_the_offset(
func.func @reinterpret_cast_would_lose_the_offset(%a: memref<16xf32>, %i: index) -> f32 {
  %x = memref.subview %a[4] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<8xf32, strided<[1], offset: 4>> to memref<8xf32>
  %y = memref.reinterpret_cast %t to offset: [2], sizes: [2, 2], strides: [2, 1] : memref<8xf32> to memref<2x2xf32, strided<[2, 1], offset: 2>>
  %x1 = memref.load %y[%i, %i] : memref<2x2xf32, strided<[2, 1], offset: 2>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @reinterpret_cast_leaves_the_slice(
func.func @reinterpret_cast_leaves_the_slice(%a: memref<4xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %x : memref<4xf32> to memref<4xf32, strided<[1]>>
  %y = memref.reinterpret_cast %x to offset: [2], sizes: [4], strides: [1] : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 2>>
  %x1 = memref.load %y[%i] : memref<4xf32, strided<[1], offset: 2>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @reinterpret_cast_writes_the_source(
func.func @reinterpret_cast_writes_the_source(%a: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  %y = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %z = memref.reinterpret_cast %y to offset: [0], sizes: [2], strides: [1] : memref<4xf32, strided<[1], offset: 4>> to memref<2xf32, strided<[1]>>
  linalg.fill ins(%zero : f32) outs(%z : memref<2xf32, strided<[1]>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @view_of_bytes(
// CHECK: memref.view %a[%c16]
func.func @view_of_bytes(%a: memref<32xi8> {llvm.align = 4}, %i: index) -> f32 {
  %c16 = arith.constant 16 : index
  %t = memref.alloc() : memref<32xi8>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<32xi8> to memref<32xi8>
  %x = memref.view %t[%c16][] : memref<32xi8> to memref<4xf32>
  %x1 = memref.load %x[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @views_of_bytes_are_apart(
func.func @views_of_bytes_are_apart(%a: memref<32xi8> {llvm.align = 4}, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %x = memref.view %a[%c0][] : memref<32xi8> to memref<4xf32>
  %y = memref.view %a[%c16][] : memref<32xi8> to memref<4xf32>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<4xf32> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @views_of_bytes_meet(
func.func @views_of_bytes_meet(%a: memref<32xi8>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %zero = arith.constant 0.0 : f32
  %x = memref.view %a[%c0][] : memref<32xi8> to memref<4xf32>
  %y = memref.view %a[%c12][] : memref<32xi8> to memref<4xf32>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %x, %t : memref<4xf32> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @base_buffer_reaches_outside(
func.func @base_buffer_reaches_outside(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %y : memref<4xf32, strided<[1], offset: 4>> -> memref<f32>, index, index, index
  memref.store %v, %base[] : memref<f32>
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @base_buffer_of_the_temporary(
func.func @base_buffer_of_the_temporary(%a: memref<8xf32>) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %t : memref<8xf32> -> memref<f32>, index, index, index
  %x = memref.load %base[] : memref<f32>
  return %x : f32
}

// CHECK-LABEL: func.func @reshape_writes_the_source(
func.func @reshape_writes_the_source(%a: memref<8xf32>, %shape: memref<2xindex>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.reshape %a(%shape) : (memref<8xf32>, memref<2xindex>) -> memref<2x4xf32>
  linalg.fill ins(%zero : f32) outs(%x : memref<2x4xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @affine_layout(
func.func @affine_layout(%a: memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%a : memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %x1 = memref.load %x[%i] : memref<4xf32, strided<[1]>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @vector_load_runs_into_the_next_row(
func.func @vector_load_runs_into_the_next_row(%a: memref<4x8xf32>) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %x = memref.subview %a[0, 0] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %x, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %y = vector.load %t[%c0, %c0] : memref<2x4xf32>, vector<8xf32>
  return %y : vector<8xf32>
}

// CHECK-LABEL: func.func @vector_load_inside_a_row(
func.func @vector_load_inside_a_row(%a: memref<4x8xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = memref.subview %a[0, 0] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1]>>
  %t = memref.alloc() : memref<2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %y = vector.load %t[%c1, %c0] : memref<2x4xf32>, vector<4xf32>
  return %y : vector<4xf32>
}

// The verifier would drop the first dimension of the new subview, and not the last.
// CHECK-LABEL: func.func @ambiguous_rank_reduction(
func.func @ambiguous_rank_reduction(%a: memref<2x2x4xf32, strided<[?, 4, 1]>>, %n: index) -> memref<1x2xf32> {
  %t = memref.alloc() : memref<2x2x4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %a, %t : memref<2x2x4xf32, strided<[?, 4, 1]>> to memref<2x2x4xf32>
  %x = memref.subview %t[0, 0, 0] [1, 2, 1] [1, 1, %n] : memref<2x2x4xf32> to memref<1x2xf32, strided<[8, 4]>>
  %y = memref.alloc() : memref<1x2xf32>
  memref.copy %x, %y : memref<1x2xf32, strided<[8, 4]>> to memref<1x2xf32>
  return %y : memref<1x2xf32>
}

// CHECK-LABEL: func.func @transpose_is_inverted_for_the_producer(
func.func @transpose_is_inverted_for_the_producer(%a: memref<2x4xf32>, %out: memref<2x4xf32>) {
  %t = memref.alloc() : memref<2x4xf32>
  linalg.add ins(%a, %a : memref<2x4xf32>, memref<2x4xf32>) outs(%t : memref<2x4xf32>)
  %x = memref.transpose %t (d0, d1) -> (d1, d0) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  %y = memref.transpose %out (d0, d1) -> (d1, d0) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %y : memref<4x2xf32, strided<[1, 4]>> to memref<4x2xf32, strided<[1, 4]>>
  return
}

// CHECK-LABEL: func.func @rotation_is_inverted(
// CHECK: memref.transpose %out (d0, d1, d2) -> (d2, d0, d1)
func.func @rotation_is_inverted(%a: memref<2x3x4xf32>, %out: memref<3x4x2xf32>) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<2x3x4xf32>
  linalg.copy ins(%a : memref<2x3x4xf32>) outs(%t : memref<2x3x4xf32>)
  linalg.fill ins(%one : f32) outs(%t : memref<2x3x4xf32>)
  %z = memref.subview %t[0, 0, 0] [1, 3, 4] [1, 1, 1] : memref<2x3x4xf32> to memref<1x3x4xf32, strided<[12, 4, 1]>>
  linalg.fill ins(%zero : f32) outs(%z : memref<1x3x4xf32, strided<[12, 4, 1]>>)
  %x = memref.transpose %t (d0, d1, d2) -> (d1, d2, d0) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<3x4x2xf32>
  return
}

// CHECK-LABEL: func.func @subview_of_everything(
func.func @subview_of_everything(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %t[0] [8] [1] : memref<8xf32> to memref<8xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %x, %out : memref<8xf32, strided<[1]>> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @same_bytes_as_another_type(
func.func @same_bytes_as_another_type(%a: memref<8xf32>, %i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<32xi8>
  %x = memref.view %t[%c0][] : memref<32xi8> to memref<8xf32>
  %y = memref.view %t[%c0][] : memref<32xi8> to memref<8xi32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %x : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %y[%i] : memref<8xi32>
  return %x1 : i32
}

// CHECK-LABEL: func.func @temporary_has_an_affine_layout(
func.func @temporary_has_an_affine_layout(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>
  // WHY: :[[# @LINE + 1]]:3: needed
  linalg.copy ins(%a : memref<8xf32>) outs(%t : memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>)
  %x1 = memref.load %t[%i] : memref<8xf32, affine_map<(d0) -> (d0 floordiv 2 + d0 mod 2 * 4)>>
  return %x1 : f32
}

// CHECK-LABEL: func.func @stride_is_known_to_be_one(
// CHECK: memref.cast {{.*}} to memref<8xf32, strided<[1], offset: ?>>
func.func @stride_is_known_to_be_one(%a: memref<8xf32>, %out: memref<8xf32>) {
  %x = memref.cast %a : memref<8xf32> to memref<8xf32, strided<[?], offset: ?>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<8xf32, strided<[?], offset: ?>> to memref<8xf32>
  linalg.add ins(%t, %t : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  return
}
