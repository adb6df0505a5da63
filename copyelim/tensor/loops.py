"""Which loop of a linalg op runs along each dimension of its operands."""

from __future__ import annotations

import re
from dataclasses import dataclass

from copyelim.ir.nodes import Op
from copyelim.ops.linalg import loop_lanes
from copyelim.tensor import ops
from copyelim.tensor.ops import shaped

Subscripts = tuple[int | None, ...]
"""For each dimension its loop. None stands for the index 0, or for a convolution's sliding window."""

_CONVOLUTION = re.compile(r"linalg\.conv_\dd_(nc[dhw]+|n[dhw]+c)_([fcdhw]+)")


@dataclass(frozen=True, slots=True)
class Loops:
    """The loops of an op with one result, numbered from the outermost."""

    subscripts: tuple[Subscripts, ...]
    sizes: tuple[int | None, ...]
    sliding: frozenset[int] = frozenset()
    """Those that also move a window, so that they cannot be cut by slicing the dimensions that name them."""

    @property
    def reductions(self) -> list[int]:
        """The loops that come back to the same element of the result."""
        return [loop for loop, size in enumerate(self.sizes) if loop not in self.subscripts[-1] and size != 1]


def loops_of(op: Op) -> Loops | None:
    """None unless the op is a linalg op with one result, whose subscripts are known."""
    if not (op.name.startswith("linalg.") and op.regions and len(op.results) == 1 and ops.is_structured(op)):
        return None
    shapes = [shaped(operand.type).shape for operand in op.operands]
    if layouts := _CONVOLUTION.fullmatch(op.name):
        found, sliding = _convolution(*layouts.groups())
    else:
        found, sliding = loop_lanes(op.name, op.raw, list(map(len, shapes)))[1], frozenset()
    subscripts = tuple(own for own in found if own is not None)
    if len(subscripts) != len(shapes):
        return None
    sizes: dict[int, int | None] = {}
    for own, shape in zip(subscripts, shapes, strict=True):
        for loop, size in zip(own, shape, strict=True):
            if loop is not None and sizes.get(loop) is None:
                sizes[loop] = size
    return Loops(subscripts, tuple(sizes[loop] for loop in range(len(sizes))), sliding)


def _convolution(image: str, kernel: str) -> tuple[tuple[Subscripts | None, ...], frozenset[int]]:
    """Lower-case letters are the result's loops and the channel, and capitals the kernel's window."""
    result, space = image.replace("c", "f"), image.strip("nc")
    kernel = kernel.translate(str.maketrans(space, space.upper()))
    # LLVM 19 sums this one over the channels innermost, and LLVM 22 outermost. The first allows fewer cuts.
    summed = "DHWc" if image == "ncdhw" else kernel.replace("f", "")
    number = (result + summed).index
    windowed = tuple(None if letter in space else number(letter) for letter in image)
    subscripts = windowed, tuple(map(number, kernel)), tuple(map(number, result))
    return subscripts, frozenset(map(number, space + space.upper()))
