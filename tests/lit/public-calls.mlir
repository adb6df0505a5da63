// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

// A public function has a summary too. But `--distinct-args` says nothing about the calls that are in sight.

// CHECK-LABEL: func.func @reads(
func.func @reads(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<8xf32>
  return
}

// CHECK-LABEL: func.func @caller(
func.func @caller(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  func.call @reads(%t) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @snapshot(
func.func @snapshot(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-source]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%one : f32) outs(%b : memref<8xf32>)
  %x1 = memref.load %t[%c1] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @passes_one_buffer_twice(
func.func @passes_one_buffer_twice(%a: memref<8xf32>) -> f32 {
  %r = func.call @snapshot(%a, %a) : (memref<8xf32>, memref<8xf32>) -> f32
  return %r : f32
}
