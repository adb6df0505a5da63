// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// CHECK-LABEL: func.func @transfer(
func.func @transfer(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32, 1>
  // WHY: :[[# @LINE + 1]]:3: deliberate [transfer]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32, 1>
  %x1 = memref.load %t[%i] : memref<8xf32, 1>
  return %x1 : f32
}

// CHECK-LABEL: func.func @transfer_back(
// CHECK: outs(%t :
func.func @transfer_back(%a: memref<8xf32, 1>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32, 1>
  linalg.add ins(%a, %a : memref<8xf32, 1>, memref<8xf32, 1>) outs(%t : memref<8xf32, 1>)
  // WHY: :[[# @LINE + 1]]:3: deliberate [transfer]
  memref.copy %t, %out : memref<8xf32, 1> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @dead_transfer(
func.func @dead_transfer(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32, 1>
  // WHY: :[[# @LINE + 1]]:3: removable [dead-copy]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32, 1>
  return
}

// CHECK-LABEL: func.func @within_one_memory_space(
func.func @within_one_memory_space(%a: memref<8xf32, 1>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32, 1>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32, 1> to memref<8xf32, 1>
  %x1 = memref.load %t[%i] : memref<8xf32, 1>
  return %x1 : f32
}

// CHECK-LABEL: func.func @tile_is_reused_by_a_matmul(
func.func @tile_is_reused_by_a_matmul(%a: memref<32x32xf32>, %b: memref<8x8xf32>, %out: memref<8x8xf32>) {
  %x = memref.subview %a[0, 0] [8, 8] [1, 1] : memref<32x32xf32> to memref<8x8xf32, strided<[32, 1]>>
  %t = memref.alloc() : memref<8x8xf32>
  // WHY: :[[# @LINE + 1]]:3: deliberate [packing]
  memref.copy %x, %t : memref<8x8xf32, strided<[32, 1]>> to memref<8x8xf32>
  linalg.matmul ins(%t, %b : memref<8x8xf32>, memref<8x8xf32>) outs(%out : memref<8x8xf32>)
  return
}

// CHECK-LABEL: func.func @tile_is_reused_by_a_loop(
func.func @tile_is_reused_by_a_loop(%a: memref<32x32xf32>, %out: memref<8x8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = memref.subview %a[0, 0] [8, 8] [1, 1] : memref<32x32xf32> to memref<8x8xf32, strided<[32, 1]>>
  %t = memref.alloc() : memref<8x8xf32>
  // WHY: :[[# @LINE + 1]]:3: deliberate [packing]
  memref.copy %x, %t : memref<8x8xf32, strided<[32, 1]>> to memref<8x8xf32>
  scf.for %k = %c0 to %n step %c1 {
    linalg.add ins(%t, %out : memref<8x8xf32>, memref<8x8xf32>) outs(%out : memref<8x8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @tile_is_read_once(
func.func @tile_is_read_once(%a: memref<32x32xf32>, %out: memref<8x8xf32>) {
  %x = memref.subview %a[0, 0] [8, 8] [1, 1] : memref<32x32xf32> to memref<8x8xf32, strided<[32, 1]>>
  %t = memref.alloc() : memref<8x8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<8x8xf32, strided<[32, 1]>> to memref<8x8xf32>
  linalg.add ins(%t, %out : memref<8x8xf32>, memref<8x8xf32>) outs(%out : memref<8x8xf32>)
  return
}

// CHECK-LABEL: func.func @tile_is_walked_once(
func.func @tile_is_walked_once(%a: memref<32x32xf32>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %x = memref.subview %a[0, 0] [8, 8] [1, 1] : memref<32x32xf32> to memref<8x8xf32, strided<[32, 1]>>
  %t = memref.alloc() : memref<8x8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<8x8xf32, strided<[32, 1]>> to memref<8x8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %y = memref.subview %t[%k, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    linalg.add ins(%y, %out : memref<8xf32, strided<[1], offset: ?>>, memref<8xf32>) outs(%out : memref<8xf32>)
  }
  return
}

// CHECK-LABEL: func.func @contiguous_rows_need_no_packing(
func.func @contiguous_rows_need_no_packing(%a: memref<32x8xf32>, %b: memref<8x8xf32>, %out: memref<8x8xf32>) {
  %x = memref.subview %a[8, 0] [8, 8] [1, 1] : memref<32x8xf32> to memref<8x8xf32, strided<[8, 1], offset: 64>>
  %t = memref.alloc() : memref<8x8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<8x8xf32, strided<[8, 1], offset: 64>> to memref<8x8xf32>
  linalg.matmul ins(%t, %b : memref<8x8xf32>, memref<8x8xf32>) outs(%out : memref<8x8xf32>)
  return
}

// CHECK-LABEL: func.func @reader_would_lose_its_unit_stride(
func.func @reader_would_lose_its_unit_stride(%a: memref<8x8xf32>, %out: memref<8xf32>) {
  %x = memref.subview %a[0, 1] [8, 1] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[8], offset: 1>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: deliberate [packing]
  memref.copy %x, %t : memref<8xf32, strided<[8], offset: 1>> to memref<8xf32>
  linalg.add ins(%t, %t : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @producer_would_lose_its_unit_stride(
func.func @producer_would_lose_its_unit_stride(%a: memref<8xf32>, %out: memref<8x8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.subview %out[0, 1] [8, 1] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[8], offset: 1>>
  // WHY: :[[# @LINE + 1]]:3: deliberate [packing]
  memref.copy %t, %x : memref<8xf32> to memref<8xf32, strided<[8], offset: 1>>
  return
}

// CHECK-LABEL: func.func @copy_needs_no_unit_stride(
func.func @copy_needs_no_unit_stride(%a: memref<8x8xf32>, %out: memref<8xf32>) {
  %x = memref.subview %a[0, 1] [8, 1] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[8], offset: 1>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %x, %t : memref<8xf32, strided<[8], offset: 1>> to memref<8xf32>
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @large_target_would_overlap_a_large_buffer(
func.func @large_target_would_overlap_a_large_buffer(%a: memref<8xf32>, %i: index, %v: f32) -> (memref<4096xf32>, f32) {
  %big = memref.alloc() : memref<4096xf32>
  memref.store %v, %big[%i] : memref<4096xf32>
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x = memref.load %big[%i] : memref<4096xf32>
  memref.dealloc %big : memref<4096xf32>
  %p = memref.alloc() : memref<4096xf32>
  %y = memref.subview %p[0] [8] [1] : memref<4096xf32> to memref<8xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: deliberate [peak-memory]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1]>>
  return %p, %x : memref<4096xf32>, f32
}

// CHECK-LABEL: func.func @large_source_would_outlive_its_free(
func.func @large_source_would_outlive_its_free(%i: index, %v: f32) -> (memref<4096xf32>, f32) {
  %big = memref.alloc() : memref<4096xf32>
  memref.store %v, %big[%i] : memref<4096xf32>
  %y = memref.subview %big[0] [8] [1] : memref<4096xf32> to memref<8xf32, strided<[1]>>
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: deliberate [peak-memory]
  memref.copy %y, %t : memref<8xf32, strided<[1]>> to memref<8xf32>
  memref.dealloc %big : memref<4096xf32>
  %p = memref.alloc() : memref<4096xf32>
  memref.store %v, %p[%i] : memref<4096xf32>
  %x = memref.load %t[%i] : memref<8xf32>
  return %p, %x : memref<4096xf32>, f32
}

// CHECK-LABEL: func.func @large_target_with_nothing_freed_in_between(
func.func @large_target_with_nothing_freed_in_between(%a: memref<8xf32>) -> memref<4096xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() : memref<4096xf32>
  %y = memref.subview %p[0] [8] [1] : memref<4096xf32> to memref<8xf32, strided<[1]>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %y : memref<8xf32> to memref<8xf32, strided<[1]>>
  return %p : memref<4096xf32>
}

// CHECK-LABEL: func.func @kept_by_a_comment(
func.func @kept_by_a_comment(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: deliberate [kept]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32> // copyelim: keep
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @kept_by_an_attribute(
func.func @kept_by_an_attribute(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: deliberate [kept]
  linalg.copy {copyelim.keep} ins(%a : memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

func.func @rows_would_share_cache_sets(%a: memref<32x64x16xf32>, %wide: memref<64x1024xf32>, %odd: memref<64x1040xf32>) {
  %t = memref.alloc() : memref<64x16xf32>
  linalg.reduce { arith.addf } ins(%a : memref<32x64x16xf32>) outs(%t : memref<64x16xf32>) dimensions = [0]
  %x = memref.subview %wide[0, 0] [64, 16] [1, 1] : memref<64x1024xf32> to memref<64x16xf32, strided<[1024, 1]>>
  // WHY: :[[# @LINE + 1]]:3: deliberate [packing]
  memref.copy %t, %x : memref<64x16xf32> to memref<64x16xf32, strided<[1024, 1]>>
  %u = memref.alloc() : memref<64x16xf32>
  linalg.reduce { arith.addf } ins(%a : memref<32x64x16xf32>) outs(%u : memref<64x16xf32>) dimensions = [0]
  %y = memref.subview %odd[0, 0] [64, 16] [1, 1] : memref<64x1040xf32> to memref<64x16xf32, strided<[1040, 1]>>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %u, %y : memref<64x16xf32> to memref<64x16xf32, strided<[1040, 1]>>
  return
}

func.func @accumulators(%a: memref<1000x16xf32>, %b: memref<16x1000xf32>, %out: memref<16xf32>, %other: memref<16xf32>) {
  %t = memref.alloca() : memref<16xf32>
  linalg.reduce { arith.addf } ins(%a : memref<1000x16xf32>) outs(%t : memref<16xf32>) dimensions = [0]
  // WHY: :[[# @LINE + 1]]:3: deliberate [accumulator]
  memref.copy %t, %out : memref<16xf32> to memref<16xf32>
  %u = memref.alloca() : memref<16xf32>
  linalg.reduce { arith.addf } ins(%b : memref<16x1000xf32>) outs(%u : memref<16xf32>) dimensions = [1]
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %u, %other : memref<16xf32> to memref<16xf32>
  return
}

func.func @copy_stays_contiguous(%a: memref<8x8xf32>, %out: memref<8x16xf32>, %i: index, %x: f32) {
  %t = memref.alloc() : memref<8x8xf32>
  memref.copy %a, %t : memref<8x8xf32> to memref<8x8xf32>
  memref.store %x, %t[%i, %i] : memref<8x8xf32>
  %s = memref.subview %out[0, 0] [8, 8] [1, 1] : memref<8x16xf32> to memref<8x8xf32, strided<[16, 1]>>
  // WHY: :[[# @LINE + 1]]:3: deliberate [strided-copy]
  linalg.copy ins(%t : memref<8x8xf32>) outs(%s : memref<8x8xf32, strided<[16, 1]>>)
  return
}
