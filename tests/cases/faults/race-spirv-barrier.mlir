// Expected: the copy stays (race); %t is the thread id, of 32.
!S = memref<32xf32, #spirv.storage_class<Workgroup>>

func.func @k(%in: memref<32xf32> {llvm.noalias}, %out: memref<32xf32> {llvm.noalias}, %t: index)  {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  
  %t1 = arith.addi %t, %c1 : index
  %n = arith.remui %t1, %c32 : index
  %cur = memref.alloc() : !S
  %old = memref.alloc() : !S
  %v = memref.load %in[%t] : memref<32xf32>
  memref.store %v, %cur[%t] : !S
  spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
  memref.copy %cur, %old : !S to !S
  spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
  %l = memref.load %old[%n] : !S
  %s = arith.addf %l, %v : f32
  memref.store %s, %cur[%t] : !S
  spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
  %r = memref.load %cur[%n] : !S
  memref.store %r, %out[%t] : memref<32xf32>
  return
}
