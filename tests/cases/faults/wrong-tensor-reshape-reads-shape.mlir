// Expected: 3, 2.
func.func @f(%x: memref<12xf32> {llvm.noalias}) -> (index, index) {
  %c0 = arith.constant 0 : index
  %s1 = arith.constant dense<[3, 4]> : tensor<2xindex>
  %s2 = arith.constant dense<[2, 6]> : tensor<2xindex>
  %shape = memref.alloc() : memref<2xindex>
  bufferization.materialize_in_destination %s1 in writable %shape : (tensor<2xindex>, memref<2xindex>) -> ()
  %a = memref.reshape %x(%shape) : (memref<12xf32>, memref<2xindex>) -> memref<?x?xf32>
  %m = memref.dim %a, %c0 : memref<?x?xf32>
  bufferization.materialize_in_destination %s2 in writable %shape : (tensor<2xindex>, memref<2xindex>) -> ()
  %b = memref.reshape %x(%shape) : (memref<12xf32>, memref<2xindex>) -> memref<?x?xf32>
  %n = memref.dim %b, %c0 : memref<?x?xf32>
  memref.dealloc %shape : memref<2xindex>
  return %m, %n : index, index
}
