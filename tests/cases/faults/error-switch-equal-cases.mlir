// Expected: no traceback (mlir-opt-22 verifies this; LLVM IR forbids equal cases).
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %n: index, %c: i1) {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c8 = arith.constant 8 : index
%k = arith.index_cast %n : index to i32
%t = memref.alloc() : memref<8xf32>
%v = memref.load %x[%c0] : memref<8xf32>
memref.store %v, %t[%c1] : memref<8xf32>
%w = memref.load %x[%c1] : memref<8xf32>
memref.store %w, %t[%c0] : memref<8xf32>
memref.copy %t, %y : memref<8xf32> to memref<8xf32>
memref.dealloc %t : memref<8xf32>
cf.switch %k : i32, [default: ^a, 1: ^b, 1: ^a]
^b:
cf.br ^a
^a:
return
}
