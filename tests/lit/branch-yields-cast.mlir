// RUN: copyelim rewrite --distinct-args %s | grep -v '^//' | filecheck %s

!any = memref<4xf32, strided<[?], offset: ?>>

// CHECK-LABEL: @f
// CHECK-NEXT: scf.if %flag {
// CHECK-NEXT: linalg.negf {{.*}} outs(%out :
// CHECK: linalg.exp {{.*}} outs(%out :
// CHECK-NOT: memref.
func.func @f(%x: memref<4xf32>, %out: memref<4xf32>, %flag: i1) {
  %r = scf.if %flag -> !any {
    %a = memref.alloc() : memref<4xf32>
    linalg.negf ins(%x : memref<4xf32>) outs(%a : memref<4xf32>)
    %cast = memref.cast %a : memref<4xf32> to !any
    scf.yield %cast : !any
  } else {
    %a = memref.alloc() : memref<4xf32>
    linalg.exp ins(%x : memref<4xf32>) outs(%a : memref<4xf32>)
    %cast = memref.cast %a : memref<4xf32> to !any
    scf.yield %cast : !any
  }
  memref.copy %r, %out : !any to memref<4xf32>
  memref.dealloc %r : !any
  return
}
