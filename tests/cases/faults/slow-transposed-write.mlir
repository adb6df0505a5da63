// Expected: not slower.
!tile = memref<128x32xf32, strided<[1024, 1], offset: ?>>
func.func @f(%a: memref<32x128xf32>, %out: memref<128x1024xf32>) {
  %t = memref.alloc() : memref<128x32xf32>
  affine.for %k = 0 to 1024 step 32 {
    linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]} ins(%a : memref<32x128xf32>) outs(%t : memref<128x32xf32>) {
    ^bb0(%x: f32, %c: f32):
      %s = arith.addf %x, %x : f32
      linalg.yield %s : f32
    }
    %tile = memref.subview %out[0, %k] [128, 32] [1, 1] : memref<128x1024xf32> to !tile
    linalg.copy ins(%t : memref<128x32xf32>) outs(%tile : !tile)
  }
  memref.dealloc %t : memref<128x32xf32>
  return
}
