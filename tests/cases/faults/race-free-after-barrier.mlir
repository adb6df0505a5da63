// Expected: a barrier stays between the load through %p (thread 0's %mine) and the dealloc.
!G = memref<8xf32>
!S = memref<8xf32, #gpu.address_space<workgroup>>
!Slot = memref<memref<8xf32>, #gpu.address_space<workgroup>>
func.func @k(%in: !G {llvm.noalias}, %out: !G {llvm.noalias}) attributes {gpu.kernel, gpu.known_block_size = array<i32: 8, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %tid = gpu.thread_id x
  %first = arith.cmpi eq, %tid, %c0 : index
  %a = memref.alloc() : !S
  %b = memref.alloc() : !S
  %slot = memref.alloc() : !Slot
  %mine = memref.alloc() : !G
  linalg.fill ins(%one : f32) outs(%mine : !G)
  scf.if %first {
    memref.store %mine, %slot[] : !Slot
  }
  memref.store %one, %a[%tid] : !S
  gpu.barrier
  %p = memref.load %slot[] : !Slot
  %v = memref.load %p[%tid] : !G
  gpu.barrier
  memref.copy %a, %b : !S to !S
  gpu.barrier
  %w = memref.load %b[%tid] : !S
  memref.dealloc %mine : !G
  %s = arith.addf %v, %w : f32
  memref.store %s, %out[%tid] : !G
  return
}
