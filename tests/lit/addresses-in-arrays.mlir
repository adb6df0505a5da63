// RUN: copyelim analyze --distinct-args --all --exit-zero --format concise %s | filecheck %s

// Deallocation's helper gets addresses in an array, and only compares them.
func.func private @same(%addresses: memref<?xindex>, %i: index, %j: index) -> i1 {
  %p = memref.load %addresses[%i] : memref<?xindex>
  %q = memref.load %addresses[%j] : memref<?xindex>
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}

func.func private @pick(%addresses: memref<?xindex>, %i: index) -> index {
  %p = memref.load %addresses[%i] : memref<?xindex>
  return %p : index
}

// CHECK: removable [forward-destination] 16 B copied from %compared to %out
func.func @compared(%x: f32, %out: memref<4xf32>, %i: index) -> i1 {
  %compared = memref.alloc() : memref<4xf32>
  memref.store %x, %compared[%i] : memref<4xf32>
  memref.copy %compared, %out : memref<4xf32> to memref<4xf32>
  %array = memref.alloc() : memref<2xindex>
  %p = memref.extract_aligned_pointer_as_index %compared : memref<4xf32> -> index
  memref.store %p, %array[%i] : memref<2xindex>
  %cast = memref.cast %array : memref<2xindex> to memref<?xindex>
  %same = call @same(%cast, %i, %i) : (memref<?xindex>, index, index) -> i1
  return %same : i1
}

// CHECK: unknown [unknown-op] 16 B copied from %leaked to %out
func.func @leaked(%x: f32, %out: memref<4xf32>, %i: index) -> index {
  %leaked = memref.alloc() : memref<4xf32>
  memref.store %x, %leaked[%i] : memref<4xf32>
  memref.copy %leaked, %out : memref<4xf32> to memref<4xf32>
  %array = memref.alloc() : memref<2xindex>
  %p = memref.extract_aligned_pointer_as_index %leaked : memref<4xf32> -> index
  memref.store %p, %array[%i] : memref<2xindex>
  %cast = memref.cast %array : memref<2xindex> to memref<?xindex>
  %q = call @pick(%cast, %i) : (memref<?xindex>, index) -> index
  return %q : index
}
