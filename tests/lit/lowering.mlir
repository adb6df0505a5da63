// RUN: copyelim analyze %s --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s | grep -v // | filecheck %s

// Each module has its own dialects, and may get its own pipeline.
!M = memref<8xf32>

// CHECK-LABEL: module @only_memref
// CHECK-NOT: {{linalg|scf|cf\.|memref\.subview}}
module @only_memref {
  memref.global "private" constant @zeros : !M = dense<0.0>

  func.func @no_fill(%out: !M) {
    %zeros = memref.get_global @zeros : !M
    // WHY: :[[# @LINE + 1]]:5: deliberate [lowering]
    memref.copy %zeros, %out : !M to !M
    return
  }

  func.func @no_guard(%a: !M, %b: !M, %i: index, %x: f32) -> f32 {
    %t = memref.alloc() : !M
    // WHY: :[[# @LINE + 1]]:5: needed [may-overlap]
    memref.copy %a, %t : !M to !M
    memref.store %x, %b[%i] : !M
    %y = memref.load %t[%i] : !M
    return %y : f32
  }

  func.func @no_subview(%a: memref<16xf32>, %i: index, %x: f32) -> f32 {
    %c0 = arith.constant 0 : index
    %t = memref.alloc() : !M
    %v = vector.transfer_read %a[%i], %x {in_bounds = [true]} : memref<16xf32>, vector<8xf32>
    // WHY: :[[# @LINE + 1]]:5: deliberate [lowering]
    vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<8xf32>, !M
    %y = memref.load %t[%i] : !M
    return %y : f32
  }
}

// CHECK-LABEL: module @with_cf
// CHECK-NOT: scf
// CHECK: cf.cond_br %overlap{{.*}}, [[FALLBACK:\^.*]], [[ON:\^.*]]
// CHECK: memref.copy
// CHECK-NOT: scf
module @with_cf {
  func.func @guard_of_blocks(%a: !M, %b: !M, %i: index, %x: f32) -> f32 {
    %ok = arith.cmpf ord, %x, %x : f32
    cf.assert %ok, "checked"
    %t = memref.alloc() : !M
    // WHY: :[[# @LINE + 1]]:5: guarded [forward-source]
    memref.copy %a, %t : !M to !M
    memref.store %x, %b[%i] : !M
    %y = memref.load %t[%i] : !M
    memref.dealloc %t : !M
    return %y : f32
  }
}
