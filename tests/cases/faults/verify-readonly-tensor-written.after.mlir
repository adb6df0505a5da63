// Expected: different (AFTER writes and returns an argument that is not writable).
func.func @f(%t: memref<4xf32, strided<[?], offset: ?>>, %v: f32) -> memref<4xf32, strided<[?], offset: ?>> {
  %c0 = arith.constant 0 : index
  memref.store %v, %t[%c0] : memref<4xf32, strided<[?], offset: ?>>
  return %t : memref<4xf32, strided<[?], offset: ?>>
}
