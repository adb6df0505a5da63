// RUN: copyelim analyze %s --all --exit-zero --sort line --format concise | filecheck %s --check-prefix=WHY
// RUN: copyelim rewrite %s | grep -v // | filecheck %s

// Behind a guard, an update in place reads and writes through one value, and the fallback copies in first.

// CHECK-LABEL: func.func @update(
// CHECK: [[BUFFER:%.*]] = scf.if [[OVERLAP:%[^ ]*]] ->
// CHECK: scf.if [[OVERLAP]] {
// CHECK-NEXT: memref.copy %out, [[BUFFER]]
// CHECK-NEXT: }
// CHECK-NEXT: linalg.add ins([[BUFFER]], %a : {{.*}} outs([[BUFFER]] :
// CHECK-NEXT: scf.if [[OVERLAP]] {
// CHECK-NEXT: memref.copy [[BUFFER]], %out
func.func @update(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%out, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @round_trip_copies_in_once(
// CHECK: memref.copy %out
// CHECK-NOT: memref.copy
// CHECK: scf.for
func.func @round_trip_copies_in_once(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [round-trip]
  memref.copy %out, %t : memref<8xf32> to memref<8xf32>
  scf.for %k = %c0 to %c4 step %c1 {
    %x = memref.load %out[%k] : memref<8xf32>
    %y = memref.load %a[%k] : memref<8xf32>
    %z = arith.addf %x, %y : f32
    memref.store %z, %t[%k] : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: guarded [round-trip]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @loop_update(
// CHECK: [[BUFFER:%.*]] = scf.if
// CHECK: memref.load [[BUFFER]][%k]
// CHECK: memref.store %z, [[BUFFER]][%k]
func.func @loop_update(%a: memref<8xf32>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  scf.for %k = %c0 to %c8 step %c1 {
    %x = memref.load %out[%k] : memref<8xf32>
    %y = memref.load %a[%k] : memref<8xf32>
    %z = arith.addf %x, %y : f32
    memref.store %z, %t[%k] : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @snapshot_is_read_while_its_source_is_written(
func.func @snapshot_is_read_while_its_source_is_written(%a: memref<8xf32>, %b: memref<8xf32>, %j: index, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %b[%j] : memref<8xf32>
  linalg.add ins(%t, %b : memref<8xf32>, memref<8xf32>) outs(%a : memref<8xf32>)
  return
}

// CHECK-LABEL: func.func @host_may_change_before_it_is_read(
func.func @host_may_change_before_it_is_read(%a: memref<4xf32>, %out: memref<8xf32>, %i: index, %v: f32) {
  %t = memref.alloc() : memref<8xf32>
  %x = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %y = memref.subview %t[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %high = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32, strided<[1]>>)
  memref.store %v, %a[%i] : memref<4xf32>
  linalg.add ins(%high, %a : memref<4xf32, strided<[1], offset: 4>>, memref<4xf32>) outs(%y : memref<4xf32, strided<[1], offset: 4>>)
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @temporary_still_holds_an_older_value(
func.func @temporary_still_holds_an_older_value(%a: memref<8xf32>, %b: memref<8xf32>, %out: memref<8xf32>, %i: index, %v: f32) -> (f32, f32) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%b, %b : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.store %v, %t[%i] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  linalg.map { arith.addf } ins(%t, %out : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %x2 = memref.load %a[%i] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: needed [may-overlap]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x1, %x2 : f32, f32
}

// CHECK-LABEL: func.func @host_is_also_read_by_an_op_that_writes_elsewhere(
// CHECK-NOT: memref.copy %out
// CHECK: linalg.add
func.func @host_is_also_read_by_an_op_that_writes_elsewhere(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %j: index) {
  %t = memref.alloc() : memref<8xf32>
  %x = memref.load %out[%i] : memref<8xf32>
  %s = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  memref.store %x, %t[%j] : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: func.func @other_part_of_the_host_is_read(
// CHECK-NOT: memref.copy %low
// CHECK: linalg.add ins(%high, %a
func.func @other_part_of_the_host_is_read(%a: memref<4xf32>, %out: memref<8xf32>) {
  %low = memref.subview %out[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%high, %a : memref<4xf32, strided<[1], offset: 4>>, memref<4xf32>) outs(%t : memref<4xf32>)
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %low : memref<4xf32> to memref<4xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @host_is_written_by_another_op(
func.func @host_is_written_by_another_op(%a: memref<8xf32>, %out: memref<8xf32>, %i: index, %j: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded
  memref.copy %out, %t : memref<8xf32> to memref<8xf32>
  %x = memref.load %t[%i] : memref<8xf32>
  memref.store %x, %a[%j] : memref<8xf32>
  %x1 = memref.load %t[%i] : memref<8xf32>
  memref.store %v, %out[%j] : memref<8xf32>
  return %x1 : f32
}

// CHECK-LABEL: func.func @host_is_read_before_the_value_is_whole(
// CHECK-NOT: memref.copy %out
// CHECK: scf.for
func.func @host_is_read_before_the_value_is_whole(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<8xf32>
  memref.store %v, %t[%c0] : memref<8xf32>
  %x = memref.load %out[%c7] : memref<8xf32>
  scf.for %k = %c1 to %c8 step %c1 {
    %y = memref.load %a[%k] : memref<8xf32>
    memref.store %y, %t[%k] : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: guarded [forward-destination]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return %x : f32
}

// CHECK-LABEL: func.func @update_in_two_steps(
func.func @update_in_two_steps(%a: memref<8xf32>, %out: memref<8xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<8xf32>
  // WHY: :[[# @LINE + 1]]:3: guarded [round-trip]
  memref.copy %out, %t : memref<8xf32> to memref<8xf32>
  memref.store %v, %t[%c0] : memref<8xf32>
  scf.for %k = %c1 to %c4 step %c1 {
    %x = memref.load %out[%k] : memref<8xf32>
    %y = memref.load %a[%k] : memref<8xf32>
    %z = arith.addf %x, %y : f32
    memref.store %z, %t[%k] : memref<8xf32>
  }
  // WHY: :[[# @LINE + 1]]:3: guarded [round-trip]
  memref.copy %t, %out : memref<8xf32> to memref<8xf32>
  return
}
