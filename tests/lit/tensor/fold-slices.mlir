// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// CHECK-LABEL: @round_trip
// CHECK-NEXT: %[[TILE:.*]] = tensor.extract_slice %t[%i] [%n] [1]
// CHECK-NEXT: %y = linalg.add ins(%[[TILE]], %x : tensor<?xf32>, tensor<?xf32>) outs(%[[TILE]] :
// CHECK-NEXT: %r = tensor.insert_slice %y into %t[%i] [%n] [1]
func.func @round_trip(%t: tensor<?xf32>, %x: tensor<?xf32>, %i: index, %n: index) -> tensor<?xf32> {
  %a = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %b = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %y = linalg.add ins(%b, %x : tensor<?xf32>, tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  %whole = tensor.insert_slice %y into %a[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  %r = tensor.insert_slice %whole into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @sizes_may_differ
// CHECK: tensor.insert_slice %x into %a[0] [%m] [1]
func.func @sizes_may_differ(%t: tensor<?xf32>, %x: tensor<?xf32>, %i: index, %n: index, %m: index) -> tensor<?xf32> {
  %a = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %part = tensor.insert_slice %x into %a[0] [%m] [1] : tensor<?xf32> into tensor<?xf32>
  %r = tensor.insert_slice %part into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @written_twice
// CHECK-NEXT: %r = tensor.insert_slice %y into %t[%i] [4] [1]
func.func @written_twice(%t: tensor<8xf32>, %x: tensor<4xf32>, %y: tensor<4xf32>, %i: index) -> tensor<8xf32> {
  %first = tensor.insert_slice %x into %t[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %r = tensor.insert_slice %y into %first[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @unit_dimension
// CHECK-NEXT: %flat = tensor.extract_slice %t[0, %i, 0] [4, 1, 4] [1, 1, 1] : tensor<4x4x4xf32> to tensor<4x4xf32>
func.func @unit_dimension(%t: tensor<4x4x4xf32>, %i: index) -> tensor<4x4xf32> {
  %plane = tensor.extract_slice %t[0, %i, 0] [4, 1, 4] [1, 1, 1] : tensor<4x4x4xf32> to tensor<4x1x4xf32>
  %flat = tensor.collapse_shape %plane [[0, 1], [2]] : tensor<4x1x4xf32> into tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %y = linalg.exp ins(%flat : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}
