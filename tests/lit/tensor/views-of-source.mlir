// A tensor that is computed in a slice may still be read through views. LLVM 22 must agree that no copy is left.
// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s
// RUN: copyelim rewrite %s | mlir-opt-22 --canonicalize --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --cse --canonicalize | filecheck %s --check-prefix=BUFFERS

// BUFFERS: func.func @reshaped_later
// BUFFERS-NOT: memref.copy

// CHECK-LABEL: @reshaped_later
// CHECK: %b = linalg.abs
// CHECK-NEXT: tensor.insert_slice %a
func.func @reshaped_later(%x: tensor<8xf32>, %z: f32) -> (tensor<10xf32>, tensor<2x4xf32>) {
  %e = tensor.empty() : tensor<8xf32>
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %p = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<8xf32> to tensor<10xf32>
  %rows = tensor.expand_shape %a [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  %f = tensor.empty() : tensor<2x4xf32>
  %b = linalg.abs ins(%rows : tensor<2x4xf32>) outs(%f : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %p, %b : tensor<10xf32>, tensor<2x4xf32>
}

// CHECK-LABEL: @strided_shortcut
// CHECK: %y = linalg.conv_1d
// CHECK-NEXT: %[[PART:.*]] = tensor.extract_slice %p[3] [3] [2] : tensor<10xf32> to tensor<3xf32>
// CHECK-NEXT: linalg.add ins(%y, %[[PART]] :
func.func @strided_shortcut(%x: tensor<8xf32>, %k: tensor<8xf32>, %start: tensor<3xf32>, %z: f32) -> tensor<3xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %skip = tensor.extract_slice %a[2] [3] [2] : tensor<8xf32> to tensor<3xf32>
  %p = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<8xf32> to tensor<10xf32>
  %y = linalg.conv_1d ins(%p, %k : tensor<10xf32>, tensor<8xf32>) outs(%start : tensor<3xf32>) -> tensor<3xf32>
  %r = linalg.add ins(%y, %skip : tensor<3xf32>, tensor<3xf32>) outs(%y : tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// CHECK-LABEL: @collapsed_elsewhere
// CHECK: %flat = tensor.extract_slice %y[0, 0] [1, 4] [1, 1] : tensor<1x4xf32> to tensor<4xf32>
func.func @collapsed_elsewhere(%x: tensor<1x4xf32>, %grid: tensor<4x8xf32>, %i: index) -> (tensor<4x8xf32>, f32) {
  %e = tensor.empty() : tensor<1x4xf32>
  %y = linalg.exp ins(%x : tensor<1x4xf32>) outs(%e : tensor<1x4xf32>) -> tensor<1x4xf32>
  %flat = tensor.collapse_shape %y [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
  %v = tensor.extract %flat[%i] : tensor<4xf32>
  %r = tensor.insert_slice %y into %grid[0, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<4x8xf32>
  return %r, %v : tensor<4x8xf32>, f32
}

// CHECK-LABEL: @stack
// CHECK-NOT: expand_shape
// CHECK: tensor.insert_slice %b into %{{.*}}[0, 1, 0] [3, 1, 4] [1, 1, 1] : tensor<3x4xf32> into tensor<3x2x4xf32>
func.func @stack(%x: tensor<3x4xf32>) -> tensor<3x2x4xf32> {
  %e = tensor.empty() : tensor<3x4xf32>
  %a = linalg.exp ins(%x : tensor<3x4xf32>) outs(%e : tensor<3x4xf32>) -> tensor<3x4xf32>
  %b = linalg.abs ins(%x : tensor<3x4xf32>) outs(%e : tensor<3x4xf32>) -> tensor<3x4xf32>
  %c = tensor.expand_shape %a [[0], [1, 2]] output_shape [3, 1, 4] : tensor<3x4xf32> into tensor<3x1x4xf32>
  %d = tensor.expand_shape %b [[0], [1, 2]] output_shape [3, 1, 4] : tensor<3x4xf32> into tensor<3x1x4xf32>
  %r = tensor.concat dim(1) %c, %d : (tensor<3x1x4xf32>, tensor<3x1x4xf32>) -> tensor<3x2x4xf32>
  return %r : tensor<3x2x4xf32>
}

// CHECK-LABEL: @stack_by_insertion
// CHECK: %r = tensor.insert_slice %a into %all[0, %i, 0] [3, 1, 4] [1, 1, 1] : tensor<3x4xf32> into tensor<3x2x4xf32>
func.func @stack_by_insertion(%x: tensor<3x4xf32>, %all: tensor<3x2x4xf32>, %i: index) -> tensor<3x2x4xf32> {
  %e = tensor.empty() : tensor<3x4xf32>
  %a = linalg.exp ins(%x : tensor<3x4xf32>) outs(%e : tensor<3x4xf32>) -> tensor<3x4xf32>
  %c = tensor.expand_shape %a [[0], [1, 2]] output_shape [3, 1, 4] : tensor<3x4xf32> into tensor<3x1x4xf32>
  %r = tensor.insert_slice %c into %all[0, %i, 0] [3, 1, 4] [1, 1, 1] : tensor<3x1x4xf32> into tensor<3x2x4xf32>
  return %r : tensor<3x2x4xf32>
}
