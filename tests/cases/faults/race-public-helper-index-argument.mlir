// Expected: the copy stays: a caller in another module passes %i = gpu.thread_id x (32 threads).
!G = memref<33xf32>
!S = memref<33xf32, #gpu.address_space<workgroup>>
func.func @f(%in: !G {llvm.noalias}, %out: !G {llvm.noalias}, %i: index) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %cur = memref.alloc() : !S
  %old = memref.alloc() : !S
    %n = arith.addi %i, %c1 : index
    %v = memref.load %in[%i] : !G
    memref.store %v, %cur[%i] : !S
    gpu.barrier
    memref.copy %cur, %old : !S to !S
    gpu.barrier
    %l = memref.load %old[%n] : !S
    %s = arith.addf %l, %v : f32
    memref.store %s, %cur[%i] : !S
    gpu.barrier
    %r = memref.load %cur[%n] : !S
    memref.store %r, %out[%i] : !G
  return
}
