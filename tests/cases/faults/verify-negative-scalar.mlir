// Expected: different (f(-1) is 0 in BEFORE and -1 in AFTER).
func.func @f(%x: i32) -> i32 {
  %z = arith.constant 0 : i32
  %r = arith.maxsi %x, %z : i32
  return %r : i32
}
