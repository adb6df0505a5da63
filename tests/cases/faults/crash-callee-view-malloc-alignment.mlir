// Expected: a sum; malloc aligns %t to 16.
func.func private @g(%b: memref<32xi8>) -> f32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = memref.view %b[%c0][] : memref<32xi8> to memref<2xvector<4xf32>>
  %x = memref.load %v[%c0] : memref<2xvector<4xf32>>
  %y = memref.load %v[%c1] : memref<2xvector<4xf32>>
  %z = arith.addf %x, %y : vector<4xf32>
  %r = vector.reduction <add>, %z : vector<4xf32> into f32
  return %r : f32
}
func.func @f(%packet: memref<64xi8>) -> f32 {
  %c1 = arith.constant 1 : index
  %body = memref.view %packet[%c1][] : memref<64xi8> to memref<32xi8>
  %t = memref.alloc() : memref<32xi8>
  memref.copy %body, %t : memref<32xi8> to memref<32xi8>
  %r = func.call @g(%t) : (memref<32xi8>) -> f32
  memref.dealloc %t : memref<32xi8>
  return %r : f32
}
