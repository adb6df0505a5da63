// RUN: copyelim rewrite %s | grep -v '^//' | filecheck %s

!any = memref<6xf32, strided<[1], offset: ?>>
!spread = memref<6xf32, strided<[2]>>

// CHECK-LABEL: @dynamic_layout
// CHECK: %[[NEW:.*]] = memref.alloc() : memref<6xf32>
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[NEW]]
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[CAST]] :
// CHECK-NEXT: return %[[CAST]]
func.func @dynamic_layout(%a: !any, %x: f32) -> !any {
  linalg.fill ins(%x : f32) outs(%a : !any)
  %r = bufferization.clone %a : !any to !any
  return %r : !any
}

// CHECK-LABEL: @layout_of_no_allocation
// CHECK: bufferization.clone
func.func @layout_of_no_allocation(%a: !spread, %x: f32) -> !spread {
  linalg.fill ins(%x : f32) outs(%a : !spread)
  %r = bufferization.clone %a : !spread to !spread
  return %r : !spread
}
