// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim analyze %s --distinct-args --inert-attributes my.tag --exit-zero --sort line --format concise | filecheck %s --check-prefix=INERT

!M = memref<8xf32>

func.func @copy_with_an_attribute(%a: !M, %i: index) -> f32 {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 2]]:3: unknown [unknown-op]
  // INERT: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t {my.tag} : !M to !M
  %x = memref.load %t[%i] : !M
  return %x : f32
}

func.func @load_with_an_attribute(%a: !M, %i: index) -> f32 {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 2]]:3: unknown [unknown-op]
  // INERT-NOT: :[[# @LINE + 1]]:3:
  memref.copy %a, %t : !M to !M
  %x = memref.load %t[%i] {my.volatile} : !M
  return %x : f32
}

func.func @load_with_a_property_that_is_dropped(%a: !M, %i: index) -> f32 {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: unknown [unknown-op]
  memref.copy %a, %t : !M to !M
  %x = "memref.load"(%t, %i) <{from_the_future = true}> : (!M, index) -> f32
  return %x : f32
}

func.func @loop_with_an_attribute(%a: !M, %out: !M, %n: index) {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 2]]:3: unknown [unknown-op]
  // INERT: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : !M to !M
  scf.for %i = %n to %n step %n {
    %x = memref.load %t[%i] : !M
    memref.store %x, %out[%i] : !M
  } {my.tag}
  return
}

func.func @transfer_under_way(%a: !M, %far: memref<8xf32, 1>, %tag: memref<1xi32>, %i: index, %x: f32) {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: needed [asynchronous]
  memref.copy %a, %t : !M to !M
  memref.dma_start %t[%i], %far[%i], %i, %tag[%i] : !M, memref<8xf32, 1>, memref<1xi32>
  memref.store %x, %a[%i] : !M
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  return
}

func.func @unknown_memory_space(%out: memref<8xf32, 7>, %x: f32) attributes {gpu.kernel} {
  %t = memref.alloc() : memref<8xf32, 7>
  %i = gpu.thread_id x
  memref.store %x, %t[%i] : memref<8xf32, 7>
  // WHY: :[[# @LINE + 1]]:3: unknown [memory-space]
  memref.copy %t, %out : memref<8xf32, 7> to memref<8xf32, 7>
  return
}
