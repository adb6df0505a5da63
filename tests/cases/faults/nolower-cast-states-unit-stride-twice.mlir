// Expected: still verifies after --expand-strided-metadata, which folds any cast into the load.
!Any = memref<8xf64, strided<[?], offset: ?>>
func.func @f(%a: memref<8xf64>, %out: memref<8xf64> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %any = memref.cast %a : memref<8xf64> to !Any
  %part = memref.subview %any[1] [7] [1] : !Any to memref<7xf64, strided<[?], offset: ?>>
  %t = memref.alloc() : memref<7xf64>
  memref.copy %part, %t : memref<7xf64, strided<[?], offset: ?>> to memref<7xf64>
  %u = memref.alloc() : memref<7xf64>
  memref.copy %t, %u : memref<7xf64> to memref<7xf64>
  %v = vector.load %u[%c0] : memref<7xf64>, vector<7xf64>
  vector.store %v, %out[%c0] : memref<8xf64>, vector<7xf64>
  memref.dealloc %u : memref<7xf64>
  memref.dealloc %t : memref<7xf64>
  return
}
