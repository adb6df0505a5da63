// Two matrix products that start from one zero tensor, with padding between them.
func.func @model(%x: tensor<64x120xf32>, %w1: tensor<120x120xf32>, %w2: tensor<128x120xf32>) -> tensor<64x120xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x120xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x120xf32>) -> tensor<64x120xf32>
  %hidden = linalg.matmul ins(%x, %w1 : tensor<64x120xf32>, tensor<120x120xf32>)
                          outs(%zeros : tensor<64x120xf32>) -> tensor<64x120xf32>
  %padded = tensor.pad %hidden low[0, 0] high[0, 8] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<64x120xf32> to tensor<64x128xf32>
  %result = linalg.matmul ins(%padded, %w2 : tensor<64x128xf32>, tensor<128x120xf32>)
                          outs(%zeros : tensor<64x120xf32>) -> tensor<64x120xf32>
  return %result : tensor<64x120xf32>
}
