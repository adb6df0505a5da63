// Expected: the copy stays (race), as with a plain gpu.barrier. The 8 threads are one subgroup.
!G = memref<8xf32>
func.func private @snapshot(%buf: !G) -> f32 {
  %tid = gpu.thread_id x
  %t = memref.alloca() : !G
  memref.copy %buf, %t : !G to !G
  "gpu.barrier"() <{scope = #gpu.barrier_scope<subgroup>}> : () -> ()
  %v = memref.load %t[%tid] : !G
  return %v : f32
}
func.func @k(%buf: !G {llvm.noalias}, %out: !G {llvm.noalias}) attributes {gpu.kernel, gpu.known_block_size = array<i32: 8, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>} {
  %c7 = arith.constant 7 : index
  %zero = arith.constant 0.0 : f32
  %me = gpu.thread_id x
  %r = arith.subi %c7, %me : index
  %old = call @snapshot(%buf) : (!G) -> f32
  memref.store %zero, %buf[%r] : !G
  memref.store %old, %out[%me] : !G
  return
}
