// Expected: x += y, also when x and y overlap.
func.func @f(%x: memref<4xf32>, %y: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  %even = memref.subview %t[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  scf.for %i = %c0 to %c4 step %c2 {
    %a = memref.subview %x[%i] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
    %b = memref.subview %y[%i] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
    %c = memref.subview %even[%i] [2] [1] : memref<4xf32, strided<[2]>> to memref<2xf32, strided<[2], offset: ?>>
    linalg.add ins(%a, %b : memref<2xf32, strided<[1], offset: ?>>, memref<2xf32, strided<[1], offset: ?>>) outs(%c : memref<2xf32, strided<[2], offset: ?>>)
  }
  memref.copy %even, %x : memref<4xf32, strided<[2]>> to memref<4xf32>
  memref.dealloc %t : memref<8xf32>
  return
}
