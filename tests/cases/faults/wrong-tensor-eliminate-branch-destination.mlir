// Expected: %m[0] gets an old element of %m. The destination is the tensor of %m behind an scf.if, which hazards()
// skips.
func.func @f(%a: tensor<8xf32>, %m: memref<8xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7.0 : f32
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32> to tensor<8xf32>
  %cond = arith.cmpi ult, %n, %c2 : index
  %d = scf.if %cond -> tensor<8xf32> {
    %u = tensor.insert %k into %t[%c0] : tensor<8xf32>
    scf.yield %u : tensor<8xf32>
  } else {
    scf.yield %t : tensor<8xf32>
  }
  %e = tensor.empty() : tensor<8xf32>
  %x0 = linalg.add ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %p = tensor.extract %x0[%c1] : tensor<8xf32>
  %big = arith.cmpf ogt, %p, %k : f32
  %j = arith.select %big, %c1, %c2 : index
  %v = memref.load %m[%j] : memref<8xf32>
  %x = tensor.insert %v into %x0[%c0] : tensor<8xf32>
  %e2 = tensor.empty() : tensor<8xf32>
  %c = linalg.copy ins(%x : tensor<8xf32>) outs(%e2 : tensor<8xf32>) -> tensor<8xf32>
  %s = bufferization.materialize_in_destination %c in %d : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  bufferization.materialize_in_destination %s in writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  return %v : f32
}
