// Expected: no leak. The loop runs zero times, so the input allocates only the buffer that it returns.
func.func @f(%a: memref<2xf32>) -> memref<2xf32> {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%f = arith.constant 1.0 : f32
%z0 = memref.load %a[%c0] : memref<2xf32>
%zz = arith.cmpf false, %z0, %f : f32
%n = arith.select %zz, %c2, %c0 : index
%s = memref.alloc() : memref<2xf32>
memref.copy %a, %s : memref<2xf32> to memref<2xf32>
scf.for %i = %c0 to %n step %c1 {
%t = memref.alloc() : memref<2xf32>
%v6_0 = memref.load %s[%c1] : memref<2xf32>
%w6_0 = arith.addf %v6_0, %f : f32
memref.store %w6_0, %t[%c0] : memref<2xf32>
%v6_1 = memref.load %s[%c0] : memref<2xf32>
%w6_1 = arith.addf %v6_1, %f : f32
memref.store %w6_1, %t[%c1] : memref<2xf32>
memref.copy %t, %s : memref<2xf32> to memref<2xf32>
}
return %s : memref<2xf32>
}
