// Expected: the copy stays, as it does when %i comes from arith.select.
!G = memref<33xf32>
!S = memref<33xf32, #gpu.address_space<workgroup>>
func.func @f(%in: !G {llvm.noalias}, %out: !G {llvm.noalias}) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) workgroup(%cur : !S, %old : !S) {
    %c16 = arith.constant 16 : index
    %c47 = arith.constant 47 : index
    %low = arith.cmpi ult, %tx, %c16 : index
    cf.cond_br %low, ^other, ^high
  ^high:
    %m = arith.subi %c47, %tx : index
    %never = arith.cmpi ugt, %tx, %c47 : index
    cf.cond_br %never, ^other, ^join(%m : index)
  ^other:
    cf.cond_br %low, ^high, ^join(%tx : index)
  ^join(%i: index):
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
    gpu.barrier
    gpu.terminator
  }
  return
}
