// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// What execution cannot show: facts that are stated about one buffer must stay true of the one in its place.

// CHECK-LABEL: func.func @survivor_takes_the_stricter_alignment(
// CHECK: memref.alloc() {alignment = 128 : i64}
func.func @survivor_takes_the_stricter_alignment(%a: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() {alignment = 128 : i64} : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() {alignment = 16 : i64} : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %t, %p : memref<8xf32> to memref<8xf32>
  return %p : memref<8xf32>
}

// CHECK-LABEL: func.func @survivor_keeps_its_own(
// CHECK: memref.alloc() {alignment = 128 : i64}
func.func @survivor_keeps_its_own(%a: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() {alignment = 16 : i64} : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %p = memref.alloc() {alignment = 128 : i64} : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable
  memref.copy %t, %p : memref<8xf32> to memref<8xf32>
  return %p : memref<8xf32>
}

// CHECK-LABEL: func.func @source_gains_an_alignment(
// CHECK: %s = memref.alloc() {alignment = 64 : i64}
func.func @source_gains_an_alignment(%a: memref<8xf32>, %i: index) -> f32 {
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%s : memref<8xf32>)
  %t = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %s, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @assumption_does_not_move_to_the_argument(
// CHECK-NOT: assume_alignment %a
// CHECK: memref.load %a
func.func @assumption_does_not_move_to_the_argument(%a: memref<8xf32>, %i: index) -> f32 {
  %t = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  memref.assume_alignment %t, 64 : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @access_states_its_alignment(
func.func @access_states_its_alignment(%a: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = memref.load %t[%c0] {alignment = 64 : i64} : memref<8xf32>
  return %x : f32
}

// CHECK-LABEL: func.func private @wants_alignment(
func.func private @wants_alignment(%a: memref<8xf32> {llvm.align = 64 : i64}) {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @callee_states_an_alignment(
func.func @callee_states_an_alignment(%a: memref<8xf32>) {
  %t = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @wants_alignment(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @write_only_argument_would_be_read(
func.func @write_only_argument_would_be_read(%a: memref<8xf32>, %out: memref<8xf32> {llvm.writeonly}, %i: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  linalg.add ins(%t, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.store %v, %t[%i] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @write_access_argument_would_be_read(
func.func @write_access_argument_would_be_read(%a: memref<4x4xf32>, %out: memref<4x4xf32> {bufferization.access = "write"}) {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4x4xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<4x4xf32>)
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @write_only_argument_is_only_written(
func.func @write_only_argument_is_only_written(%a: memref<8xf32>, %out: memref<8xf32> {llvm.writeonly}) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}


// CHECK-LABEL: func.func @addresses_stay_different(
// CHECK: memref.extract_aligned_pointer_as_index %t
func.func @addresses_stay_different(%a: memref<8xf32>, %i: index) -> (i1, f32) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %p = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %t : memref<8xf32> -> index
  %same = arith.cmpi eq, %p, %q : index
  %x = memref.load %t[%i] : memref<8xf32>
  return %same, %x : i1, f32
}

// CHECK-LABEL: func.func @address_becomes_a_pointer(
func.func @address_becomes_a_pointer(%a: memref<8xf32>) -> index {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %p = memref.extract_aligned_pointer_as_index %t : memref<8xf32> -> index
  return %p : index
}

// CHECK-LABEL: func.func @free_is_never_pointed_at_an_argument(
// CHECK-NOT: memref.dealloc
func.func @free_is_never_pointed_at_an_argument(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: removable [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @load_is_marked_invariant(
func.func @load_is_marked_invariant(%a: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [fixed-buffers]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  %x = "memref.load"(%t, %c0) {invariant = true} : (memref<8xf32>, index) -> f32
  memref.store %v, %a[%i] : memref<8xf32>
  return %x : f32
}
