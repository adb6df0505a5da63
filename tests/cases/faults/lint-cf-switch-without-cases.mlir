// Expected: removable also after mlir-opt-22 --convert-scf-to-cf.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %i = %c0 to %c8 step %c1 {
    %v = memref.load %x[%i] : memref<8xf32>
    %w = arith.addf %v, %v : f32
    memref.store %w, %t[%i] : memref<8xf32>
  }
  memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  scf.index_switch %k
  default {
    scf.yield
  }
  return
}
