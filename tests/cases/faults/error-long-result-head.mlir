// Expected: a rewrite, as without the comment.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>, %n: index, %c: i1) {
  %t = // a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment a long comment 
 memref.alloc() : memref<8xf32>
  linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.copy %t, %y : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}
