// Expected: no new race; thread t reads what thread t+1 wrote, so a barrier stays between the store and the load.
!V = memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
!S = memref<8xf32, #gpu.address_space<workgroup>>
memref.global "private" constant @table : memref<4xindex> = dense<[0, 1, 2, 3]>
func.func private @slot(%m: memref<4xindex>) -> index {
  %t = gpu.thread_id x
  %i = memref.load %m[%t] : memref<4xindex>
  return %i : index
}
func.func @k(%in: memref<8xf32>, %out: memref<8xf32>) attributes {gpu.known_block_size = array<i32: 4, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0.0 : f32
  %t = gpu.thread_id x
  %a = memref.alloc() : !S
  %dead = memref.alloc() : !S
  %mine = memref.subview %dead[%t] [1] [1] : !S to !V
  %src = memref.alloc() : !S
  %from = memref.subview %src[%t] [1] [1] : !S to !V
  %x = memref.load %in[%t] : memref<8xf32>
  %t1 = arith.addi %t, %c1 : index
  memref.store %z, %a[%t1] : !S
  memref.store %x, %src[%t] : !S
  %g = memref.get_global @table : memref<4xindex>
  %i = func.call @slot(%g) : (memref<4xindex>) -> index
  gpu.barrier
  memref.store %x, %a[%i] : !S
  memref.copy %from, %mine : !V to !V
  gpu.barrier
  %j = arith.addi %i, %c1 : index
  %y = memref.load %a[%j] : !S
  memref.store %y, %out[%t] : memref<8xf32>
  return
}
