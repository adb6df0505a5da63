// Expected: not slower.
!T = memref<4096x1xf32>
!col = memref<4096x1xf32, strided<[256, 1]>>
#id = affine_map<(i, j) -> (i, j)>
func.func @f(%a: !T, %b: !T, %out: memref<4096x256xf32>) {
  %t = memref.alloc() : !T
  linalg.add ins(%a, %b : !T, !T) outs(%t : !T)
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%a : !T) outs(%t : !T) {
  ^bb0(%x: f32, %c: f32):
    %s = arith.mulf %x, %c : f32
    linalg.yield %s : f32
  }
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%a : !T) outs(%t : !T) {
  ^bb0(%x: f32, %c: f32):
    %s = arith.addf %x, %c : f32
    linalg.yield %s : f32
  }
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%a : !T) outs(%t : !T) {
  ^bb0(%x: f32, %c: f32):
    %s = arith.mulf %x, %c : f32
    linalg.yield %s : f32
  }
  %col = memref.subview %out[0, 0] [4096, 1] [1, 1] : memref<4096x256xf32> to !col
  linalg.copy ins(%t : !T) outs(%col : !col)
  memref.dealloc %t : !T
  return
}
