module {
  func.func @model(%arg0: memref<64x120xf32>, %arg1: memref<120x120xf32>, %arg2: memref<128x120xf32>, %arg3: memref<64x120xf32>) {
    %cst = arith.constant 0.000000e+00 : f32
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<64x120xf32>
    linalg.fill ins(%cst : f32) outs(%alloc : memref<64x120xf32>)
    %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<64x120xf32>
    memref.copy %alloc, %alloc_0 : memref<64x120xf32> to memref<64x120xf32>
    linalg.matmul ins(%arg0, %arg1 : memref<64x120xf32>, memref<120x120xf32>) outs(%alloc_0 : memref<64x120xf32>)
    %alloc_1 = memref.alloc() {alignment = 64 : i64} : memref<64x128xf32>
    linalg.map outs(%alloc_1 : memref<64x128xf32>)
      (%init: f32) {
        linalg.yield %cst : f32
      }
    %subview = memref.subview %alloc_1[0, 0] [64, 120] [1, 1] : memref<64x128xf32> to memref<64x120xf32, strided<[128, 1]>>
    memref.copy %alloc_0, %subview : memref<64x120xf32> to memref<64x120xf32, strided<[128, 1]>>
    linalg.matmul ins(%alloc_1, %arg2 : memref<64x128xf32>, memref<128x120xf32>) outs(%alloc : memref<64x120xf32>)
    memref.copy %alloc, %arg3 : memref<64x120xf32> to memref<64x120xf32>
    memref.dealloc %alloc : memref<64x120xf32>
    memref.dealloc %alloc_0 : memref<64x120xf32>
    memref.dealloc %alloc_1 : memref<64x128xf32>
    return
  }
}

