// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// CHECK-LABEL: @two_writers
// CHECK: %zero = linalg.fill
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty() {copyelim.own = {{[0-9]+}} : i64} : tensor<4x4xf32>
// CHECK-NEXT: %[[OWN:.*]] = linalg.fill {keeps = "attributes"} ins(%z : f32) outs(%[[EMPTY]] :
// CHECK-NEXT: %p = linalg.matmul {{.*}} outs(%[[OWN]] :
// CHECK-NEXT: %q = linalg.matmul {{.*}} outs(%zero :
func.func @two_writers(%x: tensor<4x4xf32>, %z: f32) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %e = tensor.empty() : tensor<4x4xf32>
  %zero = linalg.fill {keeps = "attributes"} ins(%z : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.matmul ins(%p, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %p, %q : tensor<4x4xf32>, tensor<4x4xf32>
}

// CHECK-LABEL: @writer_in_a_loop
// CHECK: scf.for
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty(%n) {copyelim.own
// CHECK-NEXT: %[[OWN:.*]] = linalg.fill ins(%z : f32) outs(%[[EMPTY]] :
// CHECK-NEXT: linalg.matvec {{.*}} outs(%[[OWN]] :
func.func @writer_in_a_loop(%a: tensor<?x4xf32>, %x: tensor<4xf32>, %z: f32, %n: index, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  %zero = linalg.fill ins(%z : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %y = linalg.matvec ins(%a, %x : tensor<?x4xf32>, tensor<4xf32>) outs(%zero : tensor<?xf32>) -> tensor<?xf32>
    %v = tensor.extract %y[%i] : tensor<?xf32>
    memref.store %v, %out[%i] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @splat_constant
// CHECK-NOT: dense<
// CHECK: %[[ONE:.*]] = arith.constant 1.000000e+00 : f32
// CHECK: linalg.fill ins(%[[ONE]] : f32)
func.func @splat_constant(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<4x4xf32>
  %p = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%ones : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %p : tensor<4x4xf32>
}

// CHECK-LABEL: @shared_bias
// CHECK-COUNT-2: linalg.broadcast ins(%b :
func.func @shared_bias(%x: tensor<4x4xf32>, %b: tensor<4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %e = tensor.empty() : tensor<4x4xf32>
  %bias = linalg.broadcast ins(%b : tensor<4xf32>) outs(%e : tensor<4x4xf32>) dimensions = [0]
  %p = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%bias : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.matmul ins(%p, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%bias : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %p, %q : tensor<4x4xf32>, tensor<4x4xf32>
}

// CHECK-LABEL: @other_memory_space
// CHECK-NOT: copyelim.own
func.func @other_memory_space(%x: tensor<4x4xf32>, %z: f32, %i: index) -> (f32, f32) {
  %e = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<4x4xf32>
  %zero = linalg.fill ins(%z : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.matmul ins(%p, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  %a = tensor.extract %p[%i, %i] : tensor<4x4xf32>
  %b = tensor.extract %q[%i, %i] : tensor<4x4xf32>
  return %a, %b : f32, f32
}

// CHECK-LABEL: @kept
// CHECK-NOT: copyelim.own
func.func @kept(%x: tensor<4x4xf32>, %z: f32) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %e = tensor.empty() : tensor<4x4xf32>
  %zero = linalg.fill ins(%z : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  // copyelim: keep
  %p = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.matmul ins(%p, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %p, %q : tensor<4x4xf32>, tensor<4x4xf32>
}
