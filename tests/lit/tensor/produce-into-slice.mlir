// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

// CHECK-LABEL: @pad
// CHECK: %[[SIZE:.*]] = arith.addi %n, %{{.*}} : index
// CHECK: %[[EMPTY:.*]] = tensor.empty(%[[SIZE]]) {copyelim.own
// CHECK-NEXT: %[[FILL:.*]] = linalg.fill ins(%z : f32) outs(%[[EMPTY]] :
// CHECK-NEXT: %[[SLICE:.*]] = tensor.extract_slice %[[FILL]][1] [%n] [1]
// CHECK-NEXT: %y = linalg.exp ins(%x : tensor<?xf32>) outs(%[[SLICE]] :
// CHECK-NEXT: %r = tensor.insert_slice %y into %[[FILL]][1] [%n] [1]
func.func @pad(%x: tensor<?xf32>, %n: index, %z: f32) -> tensor<?xf32> {
  %e = tensor.empty(%n) : tensor<?xf32>
  %y = linalg.exp ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.pad %y low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// The argument must be copied; the computed operands need not be, in whatever order they come.
// CHECK-LABEL: @concat
// CHECK: %[[HIGH:.*]] = tensor.extract_slice %{{.*}}[8] [4] [1]
// CHECK-NEXT: %a = linalg.exp ins(%x : tensor<4xf32>) outs(%[[HIGH]] :
// CHECK-NEXT: %[[ONE:.*]] = tensor.insert_slice %a
// CHECK-NEXT: %[[LOW:.*]] = tensor.extract_slice %[[ONE]][0] [4] [1]
// CHECK-NEXT: %b = linalg.abs ins(%x : tensor<4xf32>) outs(%[[LOW]] :
// CHECK-NEXT: %[[TWO:.*]] = tensor.insert_slice %b into %[[ONE]]
// CHECK-NEXT: %r = tensor.insert_slice %x into %[[TWO]][4] [4] [1]
func.func @concat(%x: tensor<4xf32>) -> tensor<12xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.abs ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.concat dim(0) %b, %x, %a : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<12xf32>
  return %r : tensor<12xf32>
}

// CHECK-LABEL: @tile_of_a_parallel_loop
// CHECK: %[[SLICE:.*]] = tensor.extract_slice %out[%i, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
// CHECK-NEXT: linalg.exp ins(%x : tensor<4xf32>) outs(%[[SLICE]] :
func.func @tile_of_a_parallel_loop(%x: tensor<4xf32>, %start: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %start) -> tensor<4x4xf32> {
    %e = tensor.empty() : tensor<4xf32>
    %row = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
    }
  }
  return %r : tensor<4x4xf32>
}

// CHECK-LABEL: @column
// CHECK-NOT: extract_slice
func.func @column(%x: tensor<4xf32>, %grid: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %y into %grid[0, 1] [4, 1] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// CHECK-LABEL: @producer_reads_the_destination
// CHECK: linalg.exp ins(%low : tensor<4xf32>) outs(%e :
func.func @producer_reads_the_destination(%all: tensor<8xf32>) -> tensor<8xf32> {
  %low = tensor.extract_slice %all[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%low : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %y into %all[1] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// LLVM 22 and older would copy the slice to collapse it.
// CHECK-LABEL: @flattened_elsewhere
// CHECK-NOT: extract_slice
func.func @flattened_elsewhere(%x: tensor<1x2x4xf32>, %grid: tensor<4x4x4xf32>, %i: index) -> (tensor<4x4x4xf32>, f32) {
  %e = tensor.empty() : tensor<1x2x4xf32>
  %y = linalg.exp ins(%x : tensor<1x2x4xf32>) outs(%e : tensor<1x2x4xf32>) -> tensor<1x2x4xf32>
  %flat = tensor.collapse_shape %y [[0, 1, 2]] : tensor<1x2x4xf32> into tensor<8xf32>
  %v = tensor.extract %flat[%i] : tensor<8xf32>
  %r = tensor.insert_slice %y into %grid[0, 0, 0] [1, 2, 4] [1, 1, 1] : tensor<1x2x4xf32> into tensor<4x4x4xf32>
  return %r, %v : tensor<4x4x4xf32>, f32
}

// The last state of a recurrence stays a result of its own, under `--eliminate-empty-tensors` too.
// CHECK-LABEL: @last_state_is_returned
// CHECK: %a = linalg.exp ins(%x : tensor<?xf32>) outs(%slice
// CHECK: %[[OWN:.*]] = bufferization.alloc_tensor(%n) : tensor<?xf32>
// CHECK-NEXT: %b = linalg.abs ins(%a : tensor<?xf32>) outs(%[[OWN]] :
func.func @last_state_is_returned(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %a = linalg.exp ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %b = linalg.abs ins(%a : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r, %b : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @nofold
// CHECK: tensor.pad
func.func @nofold(%x: tensor<4xf32>, %z: f32) -> tensor<6xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.pad %y nofold low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %r : tensor<6xf32>
}

// The operands go straight into the padded tensor, and not into a slice of it that is then put back.
// CHECK-LABEL: @padded_concat
// CHECK: %[[FILL:.*]] = linalg.fill
// CHECK-NEXT: tensor.extract_slice %[[FILL]][1] [4] [1]
// CHECK: %[[ONE:.*]] = tensor.insert_slice %a into %[[FILL]][1] [4] [1]
// CHECK-NEXT: tensor.extract_slice %[[ONE]][5] [4] [1]
// CHECK: %r = tensor.insert_slice %b into %[[ONE]][5] [4] [1]
// CHECK-NEXT: return %r
func.func @padded_concat(%x: tensor<4xf32>, %z: f32) -> tensor<10xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.exp ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.abs ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %j = tensor.concat dim(0) %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %r = tensor.pad %j low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<8xf32> to tensor<10xf32>
  return %r : tensor<10xf32>
}
