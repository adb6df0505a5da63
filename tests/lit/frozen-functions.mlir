// RUN: copyelim analyze %s --distinct-args --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s --distinct-args | grep -v // | filecheck %s

!M = memref<8xf32>
!Tail = memref<8xf32, strided<[1], offset: 8>>

// CHECK-LABEL: func.func private @called_by_it(%a: !M,
// CHECK: memref.copy
func.func private @called_by_it(%a: !M, %i: index) -> f32 {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: unknown [differentiated]
  memref.copy %a, %t : !M to !M
  %x = memref.load %t[%i] : !M
  return %x : f32
}

func.func private @differentiated(%a: !M, %i: index) -> f32 {
  %x = call @called_by_it(%a, %i) : (!M, index) -> f32
  return %x : f32
}

func.func @gradient(%a: memref<16xf32>, %b: !M, %i: index) -> (f32, f32) {
  "gradient.backprop"(%b) {callee = @differentiated} : (!M) -> ()
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: removable [forward-source]
  memref.copy %b, %t : !M to !M
  %x = memref.load %t[%i] : !M
  %s = memref.subview %a[8] [8] [1] : memref<16xf32> to !Tail
  %u = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: needed [layout]
  memref.copy %s, %u : !Tail to !M
  %y = call @called_by_it(%u, %i) : (!M, index) -> f32
  return %x, %y : f32, f32
}

func.func private @__enzyme_autodiff((!M, index) -> f32)

func.func private @given_to_enzyme(%a: !M, %i: index) -> f32 {
  %t = memref.alloc() : !M
  // WHY: :[[# @LINE + 1]]:3: unknown [differentiated]
  memref.copy %a, %t : !M to !M
  %x = memref.load %t[%i] : !M
  return %x : f32
}

func.func @calls_enzyme() {
  %f = constant @given_to_enzyme : (!M, index) -> f32
  call @__enzyme_autodiff(%f) : ((!M, index) -> f32) -> ()
  return
}

module attributes {copyelim.keep} {
  func.func @in_a_module(%a: !M) {
    // WHY: :[[# @LINE + 1]]:5: deliberate [kept]
    memref.copy %a, %a : !M to !M
    return
  }
}

module {
  func.func private @given_as_a_value(%a: !M) {
    // WHY: :[[# @LINE + 1]]:5: unknown [differentiated]
    memref.copy %a, %a : !M to !M
    return
  }

  func.func @passes_it() {
    %f = func.constant @given_as_a_value : (!M) -> ()
    "enzyme.autodiff"(%f) : ((!M) -> ()) -> ()
    return
  }
}

func.func @by_attribute(%a: !M) attributes {copyelim.keep} {
  // WHY: :[[# @LINE + 1]]:3: deliberate [kept]
  memref.copy %a, %a : !M to !M
  return
}

// copyelim: keep
func.func @by_comment(%a: !M) {
  // WHY: :[[# @LINE + 1]]:3: deliberate [kept]
  memref.copy %a, %a : !M to !M
  return
}

func.func @only_one_copy(%a: !M) attributes {note = "// copyelim: keep"} {
  // WHY: :[[# @LINE + 1]]:3: deliberate [kept]
  memref.copy %a, %a : !M to !M  // copyelim: keep

  // WHY: :[[# @LINE + 1]]:3: removable [self-copy]
  memref.copy %a, %a : !M to !M
  return
}
