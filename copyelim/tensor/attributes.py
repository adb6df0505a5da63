"""The attributes that the tensor rules understand."""

from __future__ import annotations

from copyelim.ir.nodes import Op
from copyelim.tensor.source import TAG

_SLICE = "static_offsets static_sizes static_strides"
_INHERENT = {
    "arith": "value",
    "bufferization": "restrict writable memory_space",
    "flow": _SLICE,
    "iree_tensor_ext": _SLICE,
    "linalg": "indexing_maps iterator_types permutation dimensions strides dilations cast kind fun "
    "linalg.memoized_indexing_maps",
    "memref": "alignment",
    "tensor": f"{_SLICE} reassociation static_output_shape static_low static_high nofold dim {TAG}",
}


def foreign(op: Op) -> set[str]:
    """The op's other attributes. A rule that spells the op anew would lose them."""
    return op.attrs.keys() - {"operandSegmentSizes", *_INHERENT.get(op.name.partition(".")[0], "").split()}
