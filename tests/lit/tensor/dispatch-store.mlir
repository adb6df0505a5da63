// RUN: copyelim rewrite %s | grep -v ^// | filecheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, ReadOnly>, #hal.pipeline.binding<storage_buffer>]>
!input = !flow.dispatch.tensor<readonly:tensor<8xf32>>
!output = !flow.dispatch.tensor<writeonly:tensor<2x4xf32>>

// The new load is spelled as the store is.
// CHECK-LABEL: @through_expand_shape
// CHECK: %[[TARGET:.*]] = flow.dispatch.tensor.load %out, offsets = [0, 0], sizes = [2, 4], strides = [1, 1] : !flow.
// CHECK-NEXT: %[[FLAT:.*]] = tensor.collapse_shape %[[TARGET]]
// CHECK-NEXT: linalg.exp ins(%x : tensor<8xf32>) outs(%[[FLAT]] :
func.func @through_expand_shape() {
  %in = hal.interface.binding.subspan layout(#layout) binding(0) flags(ReadOnly) : !input
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !output
  %x = flow.dispatch.tensor.load %in, offsets = [0], sizes = [8], strides = [1] : !input -> tensor<8xf32>
  %e = tensor.empty() : tensor<8xf32>
  %y = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %grid = tensor.expand_shape %y [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  flow.dispatch.tensor.store %grid, %out, offsets = [0, 0], sizes = [2, 4], strides = [1, 1] : tensor<2x4xf32> -> !output
  return
}

// CHECK-LABEL: @dynamic_binding
// CHECK: %[[TARGET:.*]] = flow.dispatch.tensor.load %out, offsets = [0, 0], sizes = [%n, 4], strides = [1, 1] : {{.*}}{%n} -> tensor<?x4xindex>
// CHECK: linalg.index
func.func @dynamic_binding(%n: index, %all: index) {
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !flow.dispatch.tensor<writeonly:tensor<?x4xindex>>{%n}
  %e = tensor.empty(%all) : tensor<?xindex>
  %y = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%e : tensor<?xindex>) {
  ^bb0(%unused: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<?xindex>
  %grid = tensor.expand_shape %y [[0, 1]] output_shape [%n, 4] : tensor<?xindex> into tensor<?x4xindex>
  flow.dispatch.tensor.store %grid, %out, offsets = [0, 0], sizes = [%n, 4], strides = [1, 1] : tensor<?x4xindex> -> !flow.dispatch.tensor<writeonly:tensor<?x4xindex>>{%n}
  return
}

// CHECK-LABEL: @bindings_may_overlap
// CHECK-NOT: load %out
func.func @bindings_may_overlap() {
  %in = hal.interface.binding.subspan layout(#layout) binding(1) : !input
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !output
  %x = flow.dispatch.tensor.load %in, offsets = [0], sizes = [8], strides = [1] : !input -> tensor<8xf32>
  %e = tensor.empty() : tensor<8xf32>
  %y = linalg.exp ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %grid = tensor.expand_shape %y [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  flow.dispatch.tensor.store %grid, %out, offsets = [0, 0], sizes = [2, 4], strides = [1, 1] : tensor<2x4xf32> -> !output
  return
}
