// Expected: the copy stays (transfer), as %dev is gpu.alloc memory.
!T = memref<32xf32>
func.func private @managed() -> !T {
  %m = gpu.alloc host_shared () : !T
  return %m : !T
}
func.func private @run(%dev: !T, %out: !T) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %v = memref.load %dev[%tx] : !T
    memref.store %v, %out[%tx] : !T
    gpu.terminator
  }
  return
}
func.func @f(%x: !T) -> !T {
  %host = memref.alloca() : !T
  linalg.add ins(%x, %x : !T, !T) outs(%host : !T)
  %dev = call @managed() : () -> !T
  %out = gpu.alloc host_shared () : !T
  memref.copy %host, %dev : !T to !T
  call @run(%dev, %out) : (!T, !T) -> ()
  gpu.dealloc %dev : !T
  return %out : !T
}
