// Expected: a barrier stays in the loop; iteration %i belongs to thread %i - %k, so out[i] changes hands.
!S = memref<64xf32, #gpu.address_space<workgroup>>
!G = memref<64xf32>
func.func @k(%in: !G {llvm.noalias}, %out: !G {llvm.noalias}) attributes {gpu.kernel, gpu.known_block_size = array<i32: 8, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %a = memref.alloc() : !S
  %b = memref.alloc() : !S
  gpu.barrier
  memref.copy %in, %a : !G to !S
  gpu.barrier
  scf.for %k = %c0 to %c4 step %c1 {
    %end = arith.addi %k, %c8 : index
    gpu.barrier
    memref.copy %a, %b : !S to !S
    gpu.barrier
    scf.forall (%i) = (%k) to (%end) step (1) {
      %v = memref.load %b[%i] : !S
      %o = memref.load %out[%i] : !G
      %s = arith.addf %v, %o : f32
      memref.store %s, %out[%i] : !G
    } {mapping = [#gpu.thread<x>]}
  }
  return
}
