// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s
// RUN: copyelim rewrite %s --ignore read-parts | grep -v ^// | filecheck %s --check-prefix=OFF

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// The sum goes on where the first part left it.
// CHECK-LABEL: @reduction
// CHECK: %[[TOP:.*]] = tensor.extract_slice %w[0, 0] [16, 2] [1, 1]
// CHECK-NEXT: %[[SUM:.*]] = linalg.matmul ins(%x, %[[TOP]] : tensor<4x16xf32>, tensor<16x2xf32>) outs(%start :
// CHECK-NEXT: %[[REST:.*]] = tensor.extract_slice %w[16, 0] [8, 2] [1, 1]
// CHECK-NEXT: %y = linalg.matmul ins(%h, %[[REST]] : tensor<4x8xf32>, tensor<8x2xf32>) outs(%[[SUM]] :
// CHECK-NEXT: return %y
// OFF-LABEL: @reduction
// OFF-NEXT: tensor.concat
func.func @reduction(%x: tensor<4x16xf32>, %h: tensor<4x8xf32>, %w: tensor<24x2xf32>, %start: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %j = tensor.concat dim(1) %x, %h : (tensor<4x16xf32>, tensor<4x8xf32>) -> tensor<4x24xf32>
  %y = linalg.matmul ins(%j, %w : tensor<4x24xf32>, tensor<24x2xf32>) outs(%start : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @channels_of_a_convolution
// CHECK-NOT: tensor.concat
// CHECK: tensor.extract_slice %k[0, 8, 0] [2, 8, 3] [1, 1, 1]
// CHECK-NEXT: %y = linalg.conv_1d_ncw_fcw {strides = dense<2> : vector<1xi64>} ins(%b,
func.func @channels_of_a_convolution(%a: tensor<1x8x5xf32>, %b: tensor<1x8x5xf32>, %k: tensor<2x16x3xf32>, %start: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %j = tensor.concat dim(1) %a, %b : (tensor<1x8x5xf32>, tensor<1x8x5xf32>) -> tensor<1x16x5xf32>
  %y = linalg.conv_1d_ncw_fcw {strides = dense<2> : vector<1xi64>} ins(%j, %k : tensor<1x16x5xf32>, tensor<2x16x3xf32>) outs(%start : tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  return %y : tensor<1x2x2xf32>
}

// A rotary embedding swaps the halves of each row. The index along the row stays what it was.
// CHECK-LABEL: @equal_halves
// CHECK: %[[TABLE:.*]] = tensor.expand_shape %sin {{\[\[}}0, 1]] output_shape [2, 4]
// CHECK: ins(%negated, %low, %[[TABLE]] :
// CHECK-NEXT: ^bb0(%[[FIRST:.*]]: f64, %[[SECOND:.*]]: f64, %{{.*}}: f64, %{{.*}}: f64):
// CHECK-NEXT: %[[WHICH:.*]] = linalg.index 1
// CHECK: arith.select %{{.*}}, %[[SECOND]], %[[FIRST]] : f64
// CHECK: %[[START:.*]] = arith.muli %[[WHICH]], %
// CHECK-NEXT: %[[WITHIN:.*]] = linalg.index 2
// CHECK-NEXT: arith.addi %[[START]], %[[WITHIN]]
// CHECK: %y = tensor.collapse_shape %{{.*}} : tensor<3x2x4xf64> into tensor<3x8xf64>
func.func @equal_halves(%x: tensor<3x8xf64>, %sin: tensor<8xf64>) -> tensor<3x8xf64> {
  %low = tensor.extract_slice %x[0, 0] [3, 4] [1, 1] : tensor<3x8xf64> to tensor<3x4xf64>
  %high = tensor.extract_slice %x[0, 4] [3, 4] [1, 1] : tensor<3x8xf64> to tensor<3x4xf64>
  %half = tensor.empty() : tensor<3x4xf64>
  %negated = linalg.negf ins(%high : tensor<3x4xf64>) outs(%half : tensor<3x4xf64>) -> tensor<3x4xf64>
  %j = tensor.concat dim(1) %negated, %low : (tensor<3x4xf64>, tensor<3x4xf64>) -> tensor<3x8xf64>
  %e = tensor.empty() : tensor<3x8xf64>
  %y = linalg.generic {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%j, %sin : tensor<3x8xf64>, tensor<8xf64>) outs(%e : tensor<3x8xf64>) {
  ^bb0(%a: f64, %s: f64, %out: f64):
    %column = linalg.index 1 : index
    %integer = arith.index_cast %column : index to i32
    %real = arith.sitofp %integer : i32 to f64
    %product = arith.mulf %a, %s : f64
    %sum = arith.addf %product, %real : f64
    linalg.yield %sum : f64
  } -> tensor<3x8xf64>
  return %y : tensor<3x8xf64>
}

// A channel shuffle. The view has a dimension that runs over the parts already.
// CHECK-LABEL: @through_a_view
// CHECK: %[[A:.*]] = tensor.expand_shape %a {{.*}} into tensor<1x3x4xi32>
// CHECK-NEXT: %[[B:.*]] = tensor.expand_shape %b {{.*}} into tensor<1x3x4xi32>
// CHECK: %y = linalg.generic {{.*}} ins(%[[A]], %[[B]] : {{.*}} outs(%e :
// CHECK: linalg.index 1
func.func @through_a_view(%a: tensor<3x4xi32>, %b: tensor<3x4xi32>) -> tensor<3x2x4xi32> {
  %j = tensor.concat dim(0) %a, %b : (tensor<3x4xi32>, tensor<3x4xi32>) -> tensor<6x4xi32>
  %view = tensor.expand_shape %j [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xi32> into tensor<2x3x4xi32>
  %e = tensor.empty() : tensor<3x2x4xi32>
  %y = linalg.transpose ins(%view : tensor<2x3x4xi32>) outs(%e : tensor<3x2x4xi32>) permutation = [1, 0, 2]
  return %y : tensor<3x2x4xi32>
}

// CHECK-LABEL: @unequal_parts
// CHECK: %[[LEFT:.*]] = tensor.extract_slice %{{.*}}[0, 0] [4, 1] [1, 1]
// CHECK-NEXT: linalg.transpose ins(%a : tensor<1x4xf32>) outs(%[[LEFT]] : tensor<4x1xf32>) permutation = [1, 0]
// CHECK: %[[RIGHT:.*]] = tensor.extract_slice %{{.*}}[0, 1] [4, 2] [1, 1]
// CHECK-NEXT: linalg.transpose ins(%b : tensor<2x4xf32>) outs(%[[RIGHT]] : tensor<4x2xf32>) permutation = [1, 0]
// CHECK-NEXT: %y = tensor.insert_slice
func.func @unequal_parts(%a: tensor<1x4xf32>, %b: tensor<2x4xf32>) -> tensor<4x3xf32> {
  %j = tensor.concat dim(0) %a, %b : (tensor<1x4xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  %e = tensor.empty() : tensor<4x3xf32>
  %y = linalg.transpose ins(%j : tensor<3x4xf32>) outs(%e : tensor<4x3xf32>) permutation = [1, 0]
  return %y : tensor<4x3xf32>
}

// CHECK-LABEL: @sizes_at_run_time
// CHECK-NOT: tensor.concat
// CHECK: linalg.negf ins(%a :
// CHECK: linalg.negf ins(%b :
func.func @sizes_at_run_time(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %j = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %n = tensor.dim %j, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %y = linalg.negf ins(%j : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @slice_of_one_part
// CHECK-NEXT: %s = tensor.extract_slice %b[1] [2] [2] : tensor<4xf32> to tensor<2xf32>
func.func @slice_of_one_part(%a: tensor<4xf32>, %b: tensor<4xf32>, %e: tensor<2xf32>) -> tensor<2xf32> {
  %j = tensor.concat dim(0) %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %s = tensor.extract_slice %j[5] [2] [2] : tensor<8xf32> to tensor<2xf32>
  %y = linalg.negf ins(%s : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// Both operands can be computed in place, which leaves the reader as it is.
// CHECK-LABEL: @nothing_to_copy
// CHECK: %y = linalg.abs ins(%j :
func.func @nothing_to_copy(%x: tensor<4xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.negf ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.abs ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %j = tensor.concat dim(0) %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %y = linalg.abs ins(%j : tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// The elements 1, 4, 7 and 10.
// CHECK-LABEL: @slice_across_parts
// CHECK-NEXT: tensor.extract_slice %a[1] [2] [3] : tensor<5xf32> to tensor<2xf32>
// CHECK-NEXT: tensor.extract_slice %c[0] [2] [3] : tensor<4xf32> to tensor<2xf32>
// CHECK-NOT: tensor.concat
func.func @slice_across_parts(%a: tensor<5xf32>, %b: tensor<2xf32>, %c: tensor<4xf32>) -> tensor<4xf32> {
  %j = tensor.concat dim(0) %a, %b, %c : (tensor<5xf32>, tensor<2xf32>, tensor<4xf32>) -> tensor<11xf32>
  %s = tensor.extract_slice %j[1] [4] [3] : tensor<11xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.negf ins(%s : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// The casts hide lengths that the slice needs.
// CHECK-LABEL: @roll
// CHECK-NOT: tensor.concat
// CHECK: tensor.extract_slice %front[1] [2] [1]
func.func @roll(%x: tensor<8xf32>, %e: tensor<2xf32>) -> tensor<2xf32> {
  %back = tensor.extract_slice %x[7] [1] [1] : tensor<8xf32> to tensor<1xf32>
  %front = tensor.extract_slice %x[0] [7] [1] : tensor<8xf32> to tensor<7xf32>
  %a = tensor.cast %back : tensor<1xf32> to tensor<?xf32>
  %b = tensor.cast %front : tensor<7xf32> to tensor<?xf32>
  %j = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<8xf32>
  %s = tensor.extract_slice %j[2] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %y = linalg.negf ins(%s : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
