// One of each op that takes a memref and has a model.
!M = memref<8xf32>
!Q = memref<8x8xf32>
!I = memref<8xi32>
!S = memref<8x8xf16, #gpu.address_space<workgroup>>
!G = memref<8x8xf16, #gpu.address_space<global>>
!V = vector<4xf32>
!K = vector<4xi1>
!A = !gpu.mma_matrix<8x8xf32, "COp">

func.func @memref(%m: !M, %n: !M, %q: !Q, %b: memref<64xi8>, %tag: !I, %shape: memref<1xindex>, %i: index, %f: f32) {
  %0 = memref.load %m[%i] : !M
  memref.store %f, %m[%i] : !M
  memref.copy %m, %n : !M to !M
  %1 = memref.atomic_rmw addf %f, %m[%i] : (f32, !M) -> f32
  %2 = memref.generic_atomic_rmw %m[%i] : !M {
  ^bb0(%x: f32):
    memref.atomic_yield %x : f32
  }
  memref.prefetch %m[%i], read, locality<1>, data : !M
  %3 = memref.dim %m, %i : !M
  %4 = memref.rank %m : !M
  %5 = memref.cast %m : !M to memref<?xf32>
  %6 = memref.subview %m[0] [4] [1] : !M to memref<4xf32, strided<[1]>>
  %7 = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : !M into memref<2x4xf32>
  %8 = memref.collapse_shape %q [[0, 1]] : !Q into memref<64xf32>
  %9 = memref.transpose %q (i, j) -> (j, i) : !Q to memref<8x8xf32, strided<[1, 8]>>
  %10 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : !M to memref<4xf32>
  %11 = memref.view %b[%i][] : memref<64xi8> to !M
  %12 = memref.reshape %q(%shape) : (!Q, memref<1xindex>) -> memref<64xf32>
  %13 = memref.memory_space_cast %m : !M to memref<8xf32, 1>
  %14 = memref.assume_alignment %m, 16 : !M
  %15:2 = memref.distinct_objects %m, %n : !M, !M
  %16:4 = memref.extract_strided_metadata %m : !M -> memref<f32>, index, index, index
  %17 = memref.extract_aligned_pointer_as_index %m : !M -> index
  memref.dma_start %m[%i], %n[%i], %i, %tag[%i] : !M, !M, !I
  memref.dma_wait %tag[%i], %i : !I
  %18 = memref.realloc %n : !M to memref<16xf32>
  memref.dealloc %m : !M
  return
}

func.func @affine(%m: !M, %n: !M, %tag: !I, %i: index, %f: f32, %v: !V) {
  %0 = affine.load %m[%i] : !M
  affine.store %f, %m[%i] : !M
  %1 = affine.vector_load %m[0] : !M, !V
  affine.vector_store %v, %m[%i] : !M, !V
  affine.prefetch %m[%i], read, locality<1>, data : !M
  affine.dma_start %m[%i], %n[%i], %tag[%i], %i : !M, !M, !I
  affine.dma_wait %tag[%i], %i : !I
  return
}

func.func @vector(%m: !M, %i: index, %f: f32, %v: !V, %k: !K, %at: vector<4xindex>) {
  %0 = vector.load %m[%i] : !M, !V
  vector.store %v, %m[%i] : !M, !V
  %1 = vector.transfer_read %m[%i], %f : !M, !V
  vector.transfer_write %v, %m[%i], %k : !V, !M
  %2 = vector.maskedload %m[%i], %k, %v : !M, !K, !V into !V
  vector.maskedstore %m[%i], %k, %v : !M, !K, !V
  %3 = vector.expandload %m[%i], %k, %v : !M, !K, !V into !V
  vector.compressstore %m[%i], %k, %v : !M, !K, !V
  %4 = vector.gather %m[%i] [%at], %k, %v : !M, vector<4xindex>, !K, !V into !V
  vector.scatter %m[%i] [%at], %k, %v : !M, vector<4xindex>, !K, !V
  return
}

func.func @bufferization(%m: !M, %n: !M, %c: i1) {
  %0 = bufferization.clone %m : !M to !M
  %1 = bufferization.to_tensor %m restrict writable : !M to tensor<8xf32>
  %2 = bufferization.to_buffer %1 read_only : tensor<8xf32> to !M
  %3 = bufferization.dealloc (%0 : !M) if (%c) retain (%n : !M)
  return
}

func.func @linalg(%m: !M, %n: !M, %q: !Q, %r: !Q, %p: memref<2x4xf32>, %w: memref<1xf32>, %f: f32) {
  linalg.fill ins(%f : f32) outs(%m : !M)
  linalg.copy ins(%m : !M) outs(%n : !M)
  linalg.matmul ins(%q, %q : !Q, !Q) outs(%r : !Q)
  linalg.conv_1d ins(%m, %w : !M, memref<1xf32>) outs(%n : !M)
  linalg.transpose ins(%q : !Q) outs(%r : !Q) permutation = [1, 0]
  linalg.broadcast ins(%m : !M) outs(%r : !Q) dimensions = [0]
  linalg.reduce { arith.addf } ins(%q : !Q) outs(%m : !M) dimensions = [0]
  linalg.softmax dimension(0) ins(%m : !M) outs(%n : !M)
  linalg.pack %m inner_dims_pos = [0] inner_tiles = [4] into %p : !M -> memref<2x4xf32>
  linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %m : memref<2x4xf32> -> !M
  return
}

func.func @host(%m: !M, %n: !M, %f: f32) {
  gpu.memcpy %m, %n : !M, !M
  gpu.memset %m, %f : !M, f32
  gpu.dealloc %m : !M
  return
}

func.func @device(%m: !M, %d: !I, %q: !Q, %s: !S, %g: !G, %i: index, %j: i32, %f: f32) {
  %0 = gpu.subgroup_mma_load_matrix %q[%i, %i] {leadDimension = 8 : index} : !Q -> !A
  gpu.subgroup_mma_store_matrix %0, %q[%i, %i] {leadDimension = 8 : index} : !A, !Q
  %1 = "nvgpu.ldmatrix"(%s, %i, %i) <{numTiles = 1 : i32, transpose = false}> : (!S, index, index) -> vector<1x2xf16>
  %2 = nvgpu.device_async_copy %g[%i, %i], %s[%i, %i], 8 : !G to !S
  %3 = amdgpu.fat_raw_buffer_cast %m : !M to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  %4 = amdgpu.transpose_load %s[%i, %i] : !S -> vector<4xf16>
  %5 = amdgpu.global_transpose_load %g[%i, %i] : !G -> vector<8xf16>
  amdgpu.gather_to_lds %g[%i, %i], %s[%i, %i] : f32, !G, !S
  amdgpu.global_load_async_to_lds %g[%i, %i], %s[%i, %i] : f32, !G, !S
  %6 = amdgpu.raw_buffer_load {boundsCheck = true} %m[%j] : !M, i32 -> f32
  amdgpu.raw_buffer_store {boundsCheck = true} %f -> %m[%j] : f32 -> !M, i32
  %7 = amdgpu.raw_buffer_atomic_fadd boundsCheck(true) %f -> %m[%j] : f32 -> !M, i32
  %8 = amdgpu.raw_buffer_atomic_fmax boundsCheck(true) %f -> %m[%j] : f32 -> !M, i32
  %9 = amdgpu.raw_buffer_atomic_smax boundsCheck(true) %j -> %d[%j] : i32 -> !I, i32
  %10 = amdgpu.raw_buffer_atomic_umin boundsCheck(true) %j -> %d[%j] : i32 -> !I, i32
  %11 = amdgpu.raw_buffer_atomic_cmpswap boundsCheck(true) %f, %f -> %m[%j] : f32 -> !M, i32
  return
}

#qk = affine_map<(m, k, l, n) -> (m, k)>
#lk = affine_map<(m, k, l, n) -> (l, k)>
#ln = affine_map<(m, k, l, n) -> (l, n)>
#scale = affine_map<(m, k, l, n) -> ()>
#mn = affine_map<(m, k, l, n) -> (m, n)>
func.func @iree(%m: !M, %n: !M, %d: !I, %e: !I, %q: !Q, %r: !Q, %sum: memref<f32>, %image: memref<1x4x4x2xf32>,
                %columns: memref<1x2x8xf32>, %i: index, %f: f32) {
  iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%m, %d : !M, !I) outs(%n : !M) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  }
  iree_linalg_ext.gather dimension_map = [0] ins(%m, %d : !M, !I) outs(%n : !M)
  iree_linalg_ext.map_store %m into %n {
  ^bb0(%x: index):
    %on = arith.constant true
    iree_linalg_ext.yield %x, %on : index, i1
  } : !M into !M
  iree_linalg_ext.map_load %m into %n {
  ^bb0(%x: index):
    iree_linalg_ext.yield %x, %f : index, f32
  } : !M into !M
  iree_linalg_ext.sort dimension(0) ins(%m : !M) outs(%n : !M) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    iree_linalg_ext.yield %less : i1
  }
  iree_linalg_ext.scan dimension(0) inclusive(true) ins(%m : !M) outs(%n, %sum : !M, memref<f32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  }
  iree_linalg_ext.topk dimension(0) ins(%m : !M) outs(%n, %e : !M, !I) {
  ^bb0(%x: f32, %y: f32):
    %more = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %more : i1
  }
  iree_linalg_ext.fft ins(%i : index) outs(%m, %n : !M, !M)
  iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2] offsets = [0, %i, 0]
    output_sizes = [[1], [3, 3], [2, 2, 2]] batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2]
    output_perm = [0, 1, 2] ins(%image : memref<1x4x4x2xf32>) outs(%columns : memref<1x2x8xf32>)
  iree_linalg_ext.attention {indexing_maps = [#qk, #lk, #ln, #scale, #mn]}
    ins(%q, %q, %q, %f : !Q, !Q, !Q, f32) outs(%r : !Q) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  }
  iree_codegen.ukernel.generic "f" ins(%m : !M) outs(%n : !M) (%i : index)
  %0 = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<8, 4>] : !M
  return
}
