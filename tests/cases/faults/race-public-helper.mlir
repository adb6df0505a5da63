// Expected: the copy stays (race), as it does when the helper is private and its caller is in sight.
!G = memref<8xf32>
func.func @snapshot(%buf: !G) -> f32 {
  %tid = gpu.thread_id x
  %t = memref.alloca() : !G
  memref.copy %buf, %t : !G to !G
  gpu.barrier
  %v = memref.load %t[%tid] : !G
  return %v : f32
}
