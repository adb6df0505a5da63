// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args --select forward-source | grep -v // | filecheck %s

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>

// CHECK-LABEL: func.func @read_only(
// CHECK-NEXT: linalg.add ins(%a, %b :
// CHECK-NEXT: return
func.func @read_only(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.add ins(%t, %b : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @chain(
// CHECK-NEXT: memref.load %a[%i]
func.func @chain(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  memref.copy %a, %s : memref<8xf32> to memref<8xf32>
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @dead_source_is_reused(
// CHECK: memref.store %v, %s[%i]
func.func @dead_source_is_reused(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  %x1 = memref.load %t[%j] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_written_after_the_last_read(
func.func @source_written_after_the_last_read(%a: memref<8xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return %x1 : f32
}

// CHECK-LABEL: func.func @other_part_of_the_source_written(
func.func @other_part_of_the_source_written(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %c4 = arith.constant 4 : index
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %t = memref.alloc() : memref<4xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  memref.store %v, %a[%c4] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<4xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_updated_at_the_same_index(
// CHECK-NEXT: linalg.add ins(%a, %b : {{.*}} outs(%a :
func.func @source_updated_at_the_same_index(%a: memref<8xf32>, %b: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.add ins(%t, %b : memref<8xf32>, memref<8xf32>) outs(%a : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @loop_updates_at_the_same_index(
func.func @loop_updates_at_the_same_index(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %x = memref.load %t[%k] : memref<8xf32>
    %y = arith.addf %x, %x : f32
    memref.store %y, %a[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_reads_ahead(
func.func @loop_reads_ahead(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c7 step %c1 {
    %p = arith.addi %k, %c1 : index
    %x = memref.load %t[%p] : memref<8xf32>
    memref.store %x, %a[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @read_and_write_on_different_branches(
func.func @read_and_write_on_different_branches(%a: memref<8xf32>, %i: index, %c: i1) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.if %c {
    linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  } else {
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @free_moves_down(
// CHECK: memref.load %s[%i]
// CHECK-NEXT: memref.dealloc %s
// CHECK-NEXT: return
func.func @free_moves_down(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %s : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @later_value_stays_in_the_temporary(
// CHECK: memref.load %a[%i]
// CHECK-NEXT: outs(%t :
// CHECK-NEXT: memref.load %t[%i]
func.func @later_value_stays_in_the_temporary(%a: memref<8xf32>, %b: memref<8xf32>, %i: index) -> (f32, f32) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  linalg.add ins(%b, %b : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x2 = memref.load %t[%i] : memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @later_value_is_computed_from_this_one(
// CHECK: linalg.add ins(%a, %b : {{.*}} outs(%t :
// CHECK-NEXT: memref.load %t[%i]
func.func @later_value_is_computed_from_this_one(%a: memref<8xf32>, %b: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.add ins(%t, %b : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @temporary_outside_the_loop(
func.func @temporary_outside_the_loop(%a: memref<4x8xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c4 step %c1 {
    %x = memref.subview %a[%k, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    // CHECK-NOT: memref.copy
    // WHY: :[[# @LINE + 1]]:5: removable [forward-source]
    memref.copy %x, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @source_written(
func.func @source_written(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %a[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_written_through_a_select(
func.func @source_written_through_a_select(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %j: index, %c: i1, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  %r = arith.select %c, %a, %b : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %r[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_written_in_a_loop(
func.func @source_written_in_a_loop(%a: memref<8xf32>, %i: index, %j: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %n step %c1 {
    %x1 = memref.load %t[%i] : memref<8xf32>
    memref.store %v, %a[%j] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @source_written_earlier_in_the_same_branch(
func.func @source_written_earlier_in_the_same_branch(%a: memref<8xf32>, %i: index, %j: index, %c: i1, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.if %c {
    memref.store %v, %a[%j] : memref<8xf32>
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @source_written_in_the_other_region_of_a_while(
func.func @source_written_in_the_other_region_of_a_while(%a: memref<8xf32>, %c: i1, %i: index, %j: index, %v: f32) {
  %false = arith.constant false
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = scf.while (%go = %c) : (i1) -> i1 {
    %x1 = memref.load %t[%i] : memref<8xf32>
    scf.condition(%go) %go : i1
  } do {
  ^bb0(%again: i1):
    memref.store %v, %a[%j] : memref<8xf32>
    scf.yield %false : i1
  }
  return
}

// CHECK-LABEL: func.func @loop_reads_behind(
func.func @loop_reads_behind(%a: memref<8xf32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c1 to %c8 step %c1 {
    %p = arith.subi %k, %c1 : index
    %x = memref.load %t[%p] : memref<8xf32>
    memref.store %x, %a[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_writes_before_it_reads(
func.func @loop_writes_before_it_reads(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %a[%k] : memref<8xf32>
    %x = memref.load %t[%k] : memref<8xf32>
    memref.store %x, %out[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @parallel_loop_reads_ahead(
func.func @parallel_loop_reads_ahead(%a: memref<8xf32>) {
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.forall (%k) in (7) {
    %p = arith.addi %k, %c1 : index
    %x = memref.load %t[%p] : memref<8xf32>
    memref.store %x, %a[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @shifted_copy(
func.func @shifted_copy(%a: memref<8xf32>) {
  %x = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %a[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  %t = memref.alloc() : memref<4xf32>
  // CHECK: memref.copy %x, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %x, %t : memref<4xf32, strided<[1]>> to memref<4xf32>
  // CHECK: memref.copy %t, %y
  memref.copy %t, %y : memref<4xf32> to memref<4xf32, strided<[1], offset: 1>>
  return
}

// CHECK-LABEL: func.func @transposed_in_place(
func.func @transposed_in_place(%a: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<4x4xf32> to memref<4x4xf32>
  linalg.transpose ins(%t : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [1, 0]
  return
}

// CHECK-LABEL: func.func @transposed_view_in_place(
func.func @transposed_view_in_place(%a: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<4x4xf32> to memref<4x4xf32>
  %x = memref.transpose %a (d0, d1) -> (d1, d0) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  linalg.add ins(%t, %t : memref<4x4xf32>, memref<4x4xf32>) outs(%x : memref<4x4xf32, strided<[1, 4]>>)
  return
}

// CHECK-LABEL: func.func @matmul_in_place(
func.func @matmul_in_place(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<4x4xf32> to memref<4x4xf32>
  linalg.matmul ins(%t, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// CHECK-LABEL: func.func @reduction_in_place(
func.func @reduction_in_place(%a: memref<4xf32>, %b: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%t, %b : memref<4xf32>, memref<4x4xf32>) outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  }
  return
}

// CHECK-LABEL: func.func @reversed_in_place(
func.func @reversed_in_place(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (7 - d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%t : memref<8xf32>) outs(%a : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: func.func @two_outputs_become_one(
func.func @two_outputs_become_one(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%t, %a : memref<8xf32>, memref<8xf32>) {
  ^bb0(%x: f32, %y: f32):
    %sum = arith.addf %x, %x : f32
    linalg.yield %sum, %x : f32, f32
  }
  return
}

// CHECK-LABEL: func.func @swap_through_snapshots(
// CHECK: memref.copy %b, %t
// CHECK-NEXT: memref.copy %a, %b
// CHECK-NEXT: memref.copy %t, %a
func.func @swap_through_snapshots(%a: memref<8xf32>, %b: memref<8xf32>) {
  %s = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<8xf32>
  memref.copy %a, %s : memref<8xf32> to memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %b, %t : memref<8xf32> to memref<8xf32>
  memref.copy %s, %b : memref<8xf32> to memref<8xf32>
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_written_and_the_caller_reads(
func.func @temporary_written_and_the_caller_reads(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @temporary_written_and_the_source_read(
func.func @temporary_written_and_the_source_read(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> (f32, f32) {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %s[%i] : memref<8xf32>
  %x2 = memref.load %t[%i] : memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @partial_overwrite_leaves_the_source_needed(
func.func @partial_overwrite_leaves_the_source_needed(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  memref.store %v, %s[%c0] : memref<8xf32>
  %x2 = memref.load %s[%i] : memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @temporary_written_in_a_loop(
func.func @temporary_written_in_a_loop(%a: memref<8xf32>, %i: index, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<8xf32>
    // CHECK: memref.copy %s, %t
    // WHY: :[[# @LINE + 1]]:5: needed [clobbered]
    memref.copy %s, %t : memref<8xf32> to memref<8xf32>
    memref.store %v, %t[%k] : memref<8xf32>
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @written_elements_vary(
func.func @written_elements_vary(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %v, %t[%k] : memref<8xf32>
    %x1 = memref.load %t[%i] : memref<8xf32>
  }
  %x2 = memref.load %s[%c3] : memref<8xf32>
  return %x2 : f32
}

// CHECK-LABEL: func.func @constant_is_never_written(
func.func @constant_is_never_written(%i: index, %j: index, %v: f32) -> f32 {
  %g = memref.get_global @table : memref<2xf32>
  %t = memref.alloc() : memref<2xf32>
  // CHECK: memref.copy %g, %t
  memref.copy %g, %t : memref<2xf32> to memref<2xf32>
  memref.store %v, %t[%j] : memref<2xf32>
  %x1 = memref.load %t[%i] : memref<2xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_freed_in_a_branch(
func.func @source_freed_in_a_branch(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  scf.if %c {
    memref.dealloc %s : memref<8xf32>
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @argument_freed(
func.func @argument_freed(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %a : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @source_reallocated(
func.func @source_reallocated(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  %r = memref.realloc %s : memref<8xf32> to memref<16xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @free_sinks_past_a_branch(
// CHECK: memref.load %s[%i]
// CHECK-NEXT: memref.dealloc %s
func.func @free_sinks_past_a_branch(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %s : memref<8xf32>
  cf.br ^next
^next:
  %x = memref.load %t[%i] : memref<8xf32>
  return %x : f32
}

// The loop has two entries, so the blocks stay as they are.
// CHECK-LABEL: func.func @source_freed_before_a_branch(
func.func @source_freed_before_a_branch(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %s : memref<8xf32>
  cf.cond_br %c, ^left, ^right
^left:
  cf.cond_br %c, ^next, ^right
^right:
  cf.cond_br %c, ^left, ^next
^next:
  %x = memref.load %t[%i] : memref<8xf32>
  return %x : f32
}

// CHECK-LABEL: func.func @returned(
func.func @returned(%a: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  return %t : memref<8xf32>
}

// CHECK-LABEL: func.func @read_under_another_name(
func.func @read_under_another_name(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %r = arith.select %c, %t, %b : memref<8xf32>
  %x1 = memref.load %r[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @copy_fills_a_part(
func.func @copy_fills_a_part(%a: memref<4xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  %x = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  // CHECK: memref.copy %a, %x
  // WHY: :[[# @LINE + 1]]:3: needed [part-of-buffer]
  memref.copy %a, %x : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @copy_is_conditional(
func.func @copy_is_conditional(%a: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  scf.if %c {
    // CHECK: memref.copy %a, %t
    // WHY: :[[# @LINE + 1]]:5: needed [live-range]
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @read_in_the_next_iteration(
func.func @read_in_the_next_iteration(%a: memref<8xf32>, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<8xf32>)
  scf.for %k = %c0 to %n step %c1 {
    %x1 = memref.load %t[%i] : memref<8xf32>
    // CHECK: memref.copy %a, %t
    // WHY: :[[# @LINE + 1]]:5: needed [live-range]
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @handed_on(
func.func @handed_on(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %c: i1) -> f32 {
  %r = scf.if %c -> (memref<8xf32>) {
    %t = memref.alloc() : memref<8xf32>
    // CHECK: memref.copy %a, %t
    // WHY: :[[# @LINE + 1]]:5: needed [live-range]
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
    scf.yield %t : memref<8xf32>
  } else {
    scf.yield %b : memref<8xf32>
  }
  %x1 = memref.load %r[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @read_in_a_sibling_block(
func.func @read_in_a_sibling_block(%a: memref<8xf32>, %i: index) -> f32 {
  cf.br ^first
^first:
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.load %a
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  cf.br ^second
^second:
  %x = memref.load %t[%i] : memref<8xf32>
  return %x : f32
}

// CHECK-LABEL: func.func @atomic_update(
func.func @atomic_update(%a: memref<8xf32>, %i: index, %v: f32) {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  %x = memref.atomic_rmw addf %v, %t[%i] : (f32, memref<8xf32>) -> f32
  return
}

// CHECK-LABEL: func.func @target_is_a_global(
func.func @target_is_a_global(%a: memref<2xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %g = memref.get_global @variable : memref<2xf32>
  // CHECK: memref.copy %a, %g
  memref.copy %a, %g : memref<2xf32> to memref<2xf32>
  %x1 = memref.load %g[%i] : memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%g : memref<2xf32>)
  return %x1 : f32
}

memref.global "private" @variable : memref<2xf32> = dense<0.0>

// CHECK-LABEL: func.func @source_is_written_after_the_read_in_one_branch(
func.func @source_is_written_after_the_read_in_one_branch(%a: memref<8xf32>, %i: index, %j: index, %c: i1, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.if %c {
    %x1 = memref.load %t[%i] : memref<8xf32>
    memref.store %v, %a[%j] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_writes_behind_its_read(
func.func @loop_writes_behind_its_read(%a: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c7 step %c1 {
    memref.store %v, %a[%k] : memref<8xf32>
    %p = arith.addi %k, %c1 : index
    %x = memref.load %t[%p] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @later_loop_reads_only_its_own_writes(
func.func @later_loop_reads_only_its_own_writes(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  memref.store %v, %a[%j] : memref<8xf32>
  scf.for %k = %c0 to %c4 step %c1 {
    memref.store %v, %t[%k] : memref<8xf32>
    %x2 = memref.load %t[%k] : memref<8xf32>
  }
  return %x1 : f32
}

// CHECK-LABEL: func.func @restored_in_the_same_branch(
func.func @restored_in_the_same_branch(%a: memref<8xf32>, %j: index, %c: i1, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  scf.if %c {
    memref.store %v, %a[%j] : memref<8xf32>
    // CHECK: memref.copy
    memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @noalias_argument_freed(
func.func @noalias_argument_freed(%a: memref<8xf32> {llvm.noalias}, %i: index) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.dealloc %a : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @unknown_stride(
func.func @unknown_stride(%a: memref<8xf32, strided<[?]>>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %a, %t
  // WHY: :[[# @LINE + 1]]:3: deliberate [packing]
  memref.copy %a, %t : memref<8xf32, strided<[?]>> to memref<8xf32>
  linalg.add ins(%t, %t : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @elements_are_memrefs(
func.func @elements_are_memrefs(%a: memref<2xmemref<8xf32>>, %i: index) {
  %t = memref.alloc() : memref<2xmemref<8xf32>>
  // CHECK: memref.copy %a, %t
  memref.copy %a, %t : memref<2xmemref<8xf32>> to memref<2xmemref<8xf32>>
  %r = memref.load %t[%i] : memref<2xmemref<8xf32>>
  %x = memref.load %r[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_is_written_while_the_vector_waits(
func.func @temporary_is_written_while_the_vector_waits(%a: memref<8xf32>, %i: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<8xf32>
  %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x1 = memref.load %t[%i] : memref<8xf32>
  // CHECK: vector.transfer_write %x, %t[%c0]
  vector.transfer_write %x, %t[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  %x2 = memref.load %t[%i] : memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @vector_of_unknown_length(
func.func @vector_of_unknown_length(%a: memref<8xf32>, %i: index, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %length = arith.maxsi %n, %c0 : index
  %size = arith.minsi %length, %c4 : index
  %t = memref.alloc(%size) : memref<?xf32>
  %mask = vector.create_mask %n : vector<4xi1>
  %x = vector.transfer_read %a[%c2], %zero, %mask {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
  // CHECK: vector.transfer_write %x, %t[%c0], %mask
  vector.transfer_write %x, %t[%c0], %mask {in_bounds = [true]} : vector<4xf32>, memref<?xf32>
  %x1 = memref.load %t[%i] : memref<?xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @two_dead_outputs_become_one(
func.func @two_dead_outputs_become_one(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() : memref<8xf32>
  // CHECK: memref.copy %s, %t
  // WHY: :[[# @LINE + 1]]:3: needed [clobbered]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%t, %s : memref<8xf32>, memref<8xf32>) {
  ^bb0(%x: f32, %y: f32):
    memref.store %x, %a[%c0] : memref<8xf32>
    linalg.yield %y, %x : f32, f32
  }
  return
}

// CHECK-LABEL: func.func @unit_dimension_may_have_any_stride(
func.func @unit_dimension_may_have_any_stride(%a: memref<1x8xf32>, %b: memref<1x8xf32>) {
  %t = memref.alloc() : memref<1x8xf32>
  // CHECK-NOT: memref.copy
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<1x8xf32> to memref<1x8xf32>
  %x = memref.subview %a[0, 0] [1, 8] [2, 1] : memref<1x8xf32> to memref<1x8xf32, strided<[16, 1]>>
  linalg.add ins(%t, %b : memref<1x8xf32>, memref<1x8xf32>) outs(%x : memref<1x8xf32, strided<[16, 1]>>)
  return
}
