// RUN: copyelim rewrite %s | grep -v // | filecheck %s

!shared = memref<4xf32, #gpu.address_space<workgroup>>
!private = memref<4xf32, #gpu.address_space<private>>

gpu.module @kernels {
  // One that was unused before stays.
  // CHECK: @lists(%in: memref<4xf32>) workgroup(%idle: !shared) kernel {
  // CHECK-NEXT: gpu.return
  gpu.func @lists(%in: memref<4xf32>) workgroup(%first: !shared, %idle: !shared, %last: !shared) private(%own: !private) kernel {
    memref.copy %in, %first : memref<4xf32> to !shared
    memref.copy %in, %last : memref<4xf32> to !shared
    memref.copy %in, %own : memref<4xf32> to !private
    gpu.return
  }

  // CHECK: ^bb0(%in: memref<4xf32>, %idle: !private):
  // CHECK: workgroup_attributions = 0
  "gpu.func"() <{function_type = (memref<4xf32>) -> ()}> ({
  ^bb0(%in: memref<4xf32>, %dead: !shared, %idle: !private):
    "memref.copy"(%in, %dead) : (memref<4xf32>, !shared) -> ()
    "gpu.return"() : () -> ()
  }) {sym_name = "generic_form", workgroup_attributions = 1 : i64} : () -> ()
}

// CHECK: %sz = %n) {
func.func @launch(%in: memref<4xf32>, %n: index, %x: f32) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) workgroup(%dead: !shared) {
    memref.copy %in, %dead : memref<4xf32> to !shared
    memref.store %x, %in[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}
