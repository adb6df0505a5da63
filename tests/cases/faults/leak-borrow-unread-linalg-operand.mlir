// Expected: no leak for %c = true on a heap that reuses addresses. The linalg body never reads %a, which the caller has
// freed.
func.func private @g(%a: memref<4xf32>, %c: i1) -> memref<4xf32> {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c3 = arith.constant 3 : index
%k = arith.constant 7.0 : f32
%o = memref.alloca() : memref<4xf32>
linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->(i)>], iterator_types=["parallel"]} ins(%a : memref<4xf32>) outs(%o : memref<4xf32>) {
^bb0(%p: f32, %q: f32):
linalg.yield %k : f32
}
%r = scf.if %c -> memref<4xf32> {
%n = memref.alloc() : memref<4xf32>
linalg.fill ins(%k : f32) outs(%n : memref<4xf32>)
scf.yield %n : memref<4xf32>
} else {
%cl = bufferization.clone %a : memref<4xf32> to memref<4xf32>
scf.yield %cl : memref<4xf32>
}
return %r : memref<4xf32>
}
func.func @f(%c: i1) -> f32 {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c3 = arith.constant 3 : index
%k = arith.constant 7.0 : f32
%x = memref.alloc() : memref<4xf32>
linalg.fill ins(%k : f32) outs(%x : memref<4xf32>)
scf.if %c {
memref.dealloc %x : memref<4xf32>
}
%r = func.call @g(%x, %c) : (memref<4xf32>, i1) -> memref<4xf32>
%v = memref.load %r[%c0] : memref<4xf32>
memref.dealloc %r : memref<4xf32>
scf.if %c {
} else {
memref.dealloc %x : memref<4xf32>
}
return %v : f32
}
