// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// The channels are summed inside the window's loop, so one part after the other would round differently.
// CHECK-LABEL: @inner_reduction
// CHECK-NEXT: tensor.concat
func.func @inner_reduction(%a: tensor<1x5x8xf32>, %b: tensor<1x5x8xf32>, %k: tensor<3x16x2xf32>, %start: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %j = tensor.concat dim(2) %a, %b : (tensor<1x5x8xf32>, tensor<1x5x8xf32>) -> tensor<1x5x16xf32>
  %y = linalg.conv_1d_nwc_wcf ins(%j, %k : tensor<1x5x16xf32>, tensor<3x16x2xf32>) outs(%start : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %y : tensor<1x3x2xf32>
}

// CHECK-LABEL: @window_across_parts
// CHECK-NEXT: tensor.concat
func.func @window_across_parts(%a: tensor<2x1x8xf32>, %b: tensor<2x1x8xf32>, %image: tensor<1x1x17xf32>, %start: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %j = tensor.concat dim(2) %a, %b : (tensor<2x1x8xf32>, tensor<2x1x8xf32>) -> tensor<2x1x16xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%image, %j : tensor<1x1x17xf32>, tensor<2x1x16xf32>) outs(%start : tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  return %y : tensor<1x2x2xf32>
}

// CHECK-LABEL: @two_loops_along_the_parts
// CHECK-NEXT: tensor.concat
func.func @two_loops_along_the_parts(%a: tensor<8x16xf32>, %b: tensor<8x16xf32>, %start: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %j = tensor.concat dim(0) %a, %b : (tensor<8x16xf32>, tensor<8x16xf32>) -> tensor<16x16xf32>
  %y = linalg.matmul ins(%j, %j : tensor<16x16xf32>, tensor<16x16xf32>) outs(%start : tensor<16x16xf32>) -> tensor<16x16xf32>
  return %y : tensor<16x16xf32>
}

// CHECK-LABEL: @short_part
// CHECK-NEXT: tensor.concat
func.func @short_part(%a: tensor<4x16xf32>, %b: tensor<4x1xf32>, %w: tensor<17x2xf32>, %start: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %j = tensor.concat dim(1) %a, %b : (tensor<4x16xf32>, tensor<4x1xf32>) -> tensor<4x17xf32>
  %y = linalg.matmul ins(%j, %w : tensor<4x17xf32>, tensor<17x2xf32>) outs(%start : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @attribute_of_the_user
// CHECK-NEXT: tensor.concat
func.func @attribute_of_the_user(%a: tensor<4x8xf32>, %w: tensor<16x2xf32>, %start: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %j = tensor.concat dim(1) %a, %a : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x16xf32>
  %y = linalg.matmul {tiles = [4, 2, 16]} ins(%j, %w : tensor<4x16xf32>, tensor<16x2xf32>) outs(%start : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @slice_at_run_time
// CHECK-NEXT: tensor.concat
func.func @slice_at_run_time(%a: tensor<4xf32>, %b: tensor<4xf32>, %e: tensor<2xf32>, %i: index) -> tensor<2xf32> {
  %j = tensor.concat dim(0) %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %s = tensor.extract_slice %j[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %y = linalg.negf ins(%s : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// The concatenation is a snapshot of the memref.
// CHECK-LABEL: @part_is_overwritten
// CHECK: tensor.concat
// CHECK-NEXT: linalg.fill
func.func @part_is_overwritten(%m: memref<4xf32>, %z: f32) -> tensor<8xf32> {
  %a = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %j = tensor.concat dim(0) %a, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  linalg.fill ins(%z : f32) outs(%m : memref<4xf32>)
  %e = tensor.empty() : tensor<8xf32>
  %y = linalg.negf ins(%j : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// In the part, the update would reach the memref, which is read afterwards.
// CHECK-LABEL: @slice_is_updated
// CHECK: tensor.concat
func.func @slice_is_updated(%x: tensor<4xf32>, %z: f32, %i: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  linalg.fill ins(%z : f32) outs(%m : memref<4xf32>)
  %a = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %j = tensor.concat dim(0) %a, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %s = tensor.extract_slice %j[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %y = linalg.negf ins(%s : tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  %new = tensor.extract %y[%i] : tensor<4xf32>
  %old = memref.load %m[%c0] : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %new, %old : f32, f32
}

// The concatenation is needed anyway, so the computed operand goes into it.
// CHECK-LABEL: @also_returned
// CHECK: %j = tensor.insert_slice %x
// CHECK-NEXT: %y = linalg.abs ins(%j :
func.func @also_returned(%x: tensor<4xf32>, %out: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.negf ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %j = tensor.concat dim(0) %a, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %y = linalg.abs ins(%j : tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %y, %j : tensor<8xf32>, tensor<8xf32>
}

// A column of the first part falls into 8 cache sets, and one of the concatenation into all 64.
// CHECK-LABEL: @pitch_is_a_power_of_two
// CHECK-NEXT: tensor.concat
func.func @pitch_is_a_power_of_two(%x: tensor<2x80xf32>, %a: tensor<80x128xf32>, %b: tensor<80x8xf32>, %start: tensor<2x136xf32>) -> tensor<2x136xf32> {
  %j = tensor.concat dim(1) %a, %b : (tensor<80x128xf32>, tensor<80x8xf32>) -> tensor<80x136xf32>
  %y = linalg.matmul ins(%x, %j : tensor<2x80xf32>, tensor<80x136xf32>) outs(%start : tensor<2x136xf32>) -> tensor<2x136xf32>
  return %y : tensor<2x136xf32>
}
