// Expected: not slower.
!T = memref<4xi32>
func.func @f(%in: !T, %out: !T) {
  %state = memref.alloca() : !T
  %next = memref.alloca() : !T
  memref.copy %in, %state : !T to !T
  affine.for %i = 0 to 2000001 {
    affine.for %j = 0 to 4 {
      %a = affine.load %state[%j] : !T
      %b = affine.load %state[(%j + 1) mod 4] : !T
      %s = arith.addi %a, %b : i32
      affine.store %s, %next[%j] : !T
    }
    memref.copy %next, %state : !T to !T
  }
  memref.copy %state, %out : !T to !T
  return
}
