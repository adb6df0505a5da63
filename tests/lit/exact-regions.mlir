// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// The snapshot can go exactly if the fill misses the region that it was taken of.

// CHECK-LABEL: func.func @adjacent_slices(
func.func @adjacent_slices(%a: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @slices_share_an_element(
func.func @slices_share_an_element(%a: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[3] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 3>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 3>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @symbolic_cut(
func.func @symbolic_cut(%a: memref<?xf32>, %n: index, %m: index, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  %y = memref.subview %a[%n] [%m] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %t = memref.alloc(%n) : memref<?xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<?xf32, strided<[1]>> to memref<?xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32, strided<[1], offset: ?>>)
  %x1 = memref.load %t[%i] : memref<?xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @unrelated_offsets(
func.func @unrelated_offsets(%a: memref<8xf32>, %i: index, %j: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %y = memref.subview %a[%j] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: ?>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @interleaved(
func.func @interleaved(%a: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  %y = memref.subview %a[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<4xf32, strided<[2]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[2], offset: 1>>)
  memref.copy %t, %y : memref<4xf32> to memref<4xf32, strided<[2], offset: 1>>
  return
}

// CHECK-LABEL: func.func @strides_meet(
func.func @strides_meet(%a: memref<16xf32>) -> memref<4xf32> {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0] [4] [2] : memref<16xf32> to memref<4xf32, strided<[2]>>
  %y = memref.subview %a[3] [4] [3] : memref<16xf32> to memref<4xf32, strided<[3], offset: 3>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[2]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[3], offset: 3>>)
  %z = memref.alloc() : memref<4xf32>
  memref.copy %t, %z : memref<4xf32> to memref<4xf32>
  return %z : memref<4xf32>
}

// CHECK-LABEL: func.func @unknown_step(
func.func @unknown_step(%a: memref<16xf32>, %i: index, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[4] [2] [1] : memref<16xf32> to memref<2xf32, strided<[1], offset: 4>>
  %y = memref.subview %a[0] [2] [%n] : memref<16xf32> to memref<2xf32, strided<[?]>>
  %t = memref.alloc() : memref<2xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<2xf32, strided<[1], offset: 4>> to memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<2xf32, strided<[?]>>)
  %x1 = memref.load %t[%i] : memref<2xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @negative_step(
func.func @negative_step(%a: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[4] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 4>>
  %y = memref.subview %a[7] [4] [-1] : memref<8xf32> to memref<4xf32, strided<[-1], offset: 7>>
  %t = memref.alloc() : memref<2xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<2xf32, strided<[1], offset: 4>> to memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[-1], offset: 7>>)
  %x1 = memref.load %t[%i] : memref<2xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @column_blocks(
func.func @column_blocks(%a: memref<4x?xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0, 0] [4, 2] [1, 1] : memref<4x?xf32> to memref<4x2xf32, strided<[?, 1]>>
  %y = memref.subview %a[0, 2] [4, 2] [1, 1] : memref<4x?xf32> to memref<4x2xf32, strided<[?, 1], offset: 2>>
  %t = memref.alloc() : memref<4x2xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<4x2xf32, strided<[?, 1]>> to memref<4x2xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4x2xf32, strided<[?, 1], offset: 2>>)
  %x1 = memref.load %t[%i, %i] : memref<4x2xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @row_and_part_of_the_collapse(
func.func @row_and_part_of_the_collapse(%a: memref<2x4xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<4xf32, strided<[1]>>
  %flat = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %y = memref.subview %flat[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @row_meets_part_of_the_collapse(
func.func @row_meets_part_of_the_collapse(%a: memref<2x4xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<4xf32, strided<[1]>>
  %flat = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %y = memref.subview %flat[3] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 3>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 3>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @row_and_part_of_a_dynamic_collapse(
func.func @row_and_part_of_a_dynamic_collapse(%a: memref<?x?xf32>, %n: index, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[1, 0] [1, 2] [1, 1] : memref<?x?xf32> to memref<2xf32, strided<[1], offset: ?>>
  %flat = memref.collapse_shape %a [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %y = memref.subview %flat[4] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<2xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  %x1 = memref.load %t[%i] : memref<2xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @row_meets_a_transposed_row(
func.func @row_meets_a_transposed_row(%a: memref<4x4xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1]>>
  %turned = memref.transpose %a (d0, d1) -> (d1, d0) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  %y = memref.subview %turned[1, 0] [1, 4] [1, 1] : memref<4x4xf32, strided<[1, 4]>> to memref<4xf32, strided<[4], offset: 1>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[4], offset: 1>>)
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @later_rows(
func.func @later_rows(%a: memref<4x4xf32>, %i: index) -> f32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[0, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1]>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  scf.for %k = %c1 to %c4 step %c1 {
    %y = memref.subview %a[%k, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: ?>>)
  }
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @all_rows(
func.func @all_rows(%a: memref<4x4xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %x = memref.subview %a[2, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: 8>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[1], offset: 8>> to memref<4xf32>
  scf.for %k = %c0 to %c4 step %c1 {
    %y = memref.subview %a[%k, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    linalg.fill ins(%zero : f32) outs(%y : memref<4xf32, strided<[1], offset: ?>>)
  }
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @counter_of_one_loop_varies_for_each_access(
func.func @counter_of_one_loop_varies_for_each_access(%a: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c6 step %c1 {
    %p = arith.addi %k, %c2 : index
    memref.store %v, %a[%p] : memref<8xf32>
    %x1 = memref.load %t[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @masked_write_stops_short(
func.func @masked_write_stops_short(%a: memref<8xf32>, %vec: vector<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  %mask = vector.constant_mask [4] : vector<8xi1>
  vector.transfer_write %vec, %a[%c0], %mask {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @masked_write_of_unknown_length(
func.func @masked_write_of_unknown_length(%a: memref<8xf32>, %vec: vector<8xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  // WHY: :[[# @LINE + 1]]:3: needed
  memref.copy %x, %t : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  %mask = vector.create_mask %n : vector<8xi1>
  vector.transfer_write %vec, %a[%c0], %mask {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}
