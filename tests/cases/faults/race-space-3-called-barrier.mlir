// Expected: the copy stays (race); 32 threads share memory in space 3.
!S = memref<32xf32, 3>
func.func private @llvm.nvvm.read.ptx.sreg.tid.x() -> i32
func.func private @llvm.nvvm.barrier0()
func.func @k(%in: memref<32xf32> {llvm.noalias}, %out: memref<32xf32> {llvm.noalias}) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %ti = func.call @llvm.nvvm.read.ptx.sreg.tid.x() : () -> i32
  %t = arith.index_cast %ti : i32 to index
  %t1 = arith.addi %t, %c1 : index
  %n = arith.remui %t1, %c32 : index
  %cur = memref.alloc() : !S
  %old = memref.alloc() : !S
  %v = memref.load %in[%t] : memref<32xf32>
  memref.store %v, %cur[%t] : !S
  func.call @llvm.nvvm.barrier0() : () -> ()
  memref.copy %cur, %old : !S to !S
  func.call @llvm.nvvm.barrier0() : () -> ()
  %l = memref.load %old[%n] : !S
  %s = arith.addf %l, %v : f32
  memref.store %s, %cur[%t] : !S
  func.call @llvm.nvvm.barrier0() : () -> ()
  %r = memref.load %cur[%n] : !S
  memref.store %r, %out[%t] : memref<32xf32>
  return
}
