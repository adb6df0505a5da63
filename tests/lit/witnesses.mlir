// RUN: copyelim analyze %s --distinct-args --all --sort line --format github | filecheck %s

// A needed copy names three lines: where the value is defined, the write, and the read. In this format each
// copy is one line of output, in which `%0A` stands for a line break.

func.func @clobbered(%a: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // CHECK: (clobbered){{.*}},line=[[# @LINE + 4]],
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %a[%j] : memref<8xf32>
  %x = memref.load %t[%i] : memref<8xf32>
  return %x : f32
}

func.func @target_is_still_read(%out: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  // CHECK-NEXT: (clobbered){{.*}},line=[[# @LINE + 7]],
  // CHECK-SAME: %0Aline [[# @LINE - 2]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  %t = memref.alloc() : memref<8xf32>
  memref.store %v, %t[%j] : memref<8xf32>
  %x = memref.load %out[%i] : memref<8xf32>
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x : f32
}

func.func @part_of_buffer(%a: memref<4xf32>, %i: index) -> f32 {
  // CHECK-NEXT: (part-of-buffer){{.*}},line=[[# @LINE + 6]],
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 4]]:
  // CHECK-SAME: %0Aline [[# @LINE + 4]]:
  %t = memref.alloc() : memref<8xf32>
  %part = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  memref.copy %a, %part : memref<4xf32> to memref<4xf32, strided<[1]>>
  %x = memref.load %t[%i] : memref<8xf32>
  return %x : f32
}

func.func @fixed_buffers(%a: memref<8xf32>, %out: memref<8xf32>) {
  // CHECK-NEXT: (fixed-buffers){{.*}},line=[[# @LINE + 4]],
  // CHECK-SAME: %0Aline [[# @LINE - 2]]:
  // CHECK-SAME: %0Aline [[# @LINE + 2]]:
  // CHECK-SAME: %0Aline [[# @LINE + 2]]:
  memref.copy %a, %out : memref<8xf32> to memref<8xf32>
  return
}

func.func @live_range(%a: memref<8xf32>, %c: i1, %i: index) -> f32 {
  // CHECK-NEXT: (live-range){{.*}},line=[[# @LINE + 6]],
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 4]]:
  // CHECK-SAME: %0Aline [[# @LINE + 5]]:
  %t = memref.alloc() : memref<8xf32>
  scf.if %c {
    memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  }
  %x = memref.load %t[%i] : memref<8xf32>
  return %x : f32
}

func.func @layout(%a: memref<2x4xf32, strided<[8, 1]>>, %i: index) -> f32 {
  // CHECK-NEXT: (layout){{.*}},line=[[# @LINE + 5]],
  // CHECK-SAME: %0Aline [[# @LINE - 2]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 4]]:
  %t = memref.alloc() : memref<2x4xf32>
  memref.copy %a, %t : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
  %flat = memref.collapse_shape %t [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %x = memref.load %flat[%i] : memref<8xf32>
  return %x : f32
}

func.func @defined_late(%out: memref<8xindex>, %i: index, %j: index) {
  // CHECK-NEXT: (defined-late){{.*}},line=[[# @LINE + 8]],
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 5]]:
  %t = memref.alloc() : memref<1xindex>
  memref.store %j, %t[%i] : memref<1xindex>
  %at = memref.load %t[%i] : memref<1xindex>
  %slot = memref.subview %out[%at] [1] [1] : memref<8xindex> to memref<1xindex, strided<[1], offset: ?>>
  memref.copy %t, %slot : memref<1xindex> to memref<1xindex, strided<[1], offset: ?>>
  return
}

func.func @uninitialised(%out: memref<8xf32>) {
  // CHECK-NEXT: (uninitialised){{.*}},line=[[# @LINE + 5]],
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  %t = memref.alloc() : memref<8xf32>
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

func.func @parallel(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  scf.forall (%k) in (4) {
    // CHECK-NEXT: (parallel){{.*}},line=[[# @LINE + 6]],
    // CHECK-SAME: %0Aline [[# @LINE + 3]]:
    // CHECK-SAME: %0Aline [[# @LINE + 3]]:
    // CHECK-SAME: %0Aline [[# @LINE + 3]]:
    %t = memref.alloc() : memref<4x4xf32>
    linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
    memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  }
  return
}

func.func @checked_first(%a: memref<8xf32>, %c: i1, %i: index, %v: f32) {
  // CHECK-NEXT: (checked-first){{.*}},line=[[# @LINE + 7]],
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  // CHECK-SAME: %0Aline [[# @LINE + 3]]:
  %t = memref.alloc() : memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  cf.assert %c, "checked"
  memref.copy %t, %a : memref<8xf32> to memref<8xf32>
  return
}
