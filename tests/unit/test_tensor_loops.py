"""The loops that the rules assume of a convolution are those that LLVM 19 gives it."""

import re
import shutil
import subprocess

import pytest

from copyelim.source.load import load_text
from copyelim.tensor import ops
from copyelim.tensor.loops import loops_of

LAYOUTS = [
    "1d_ncw_fcw",
    "1d_nwc_wcf",
    "2d_nchw_fchw",
    "2d_nhwc_hwcf",
    "2d_nhwc_fhwc",
    "3d_ndhwc_dhwcf",
    "3d_ncdhw_fcdhw",
]


def convolution(layout, *passes):
    type_ = f"tensor<{'?x' * (int(layout[0]) + 2)}f32>"
    text = f"""func.func @f(%a: {type_}) -> {type_} {{
      %r = linalg.conv_{layout} ins(%a, %a : {type_}, {type_}) outs(%a : {type_}) -> {type_}
      return %r : {type_}
    }}"""
    command = ["mlir-opt-19", *passes, "--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-print-debuginfo"]
    printed = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return next(op for op in load_text(printed).walk() if op.name.startswith("linalg."))


@pytest.mark.skipif(not shutil.which("mlir-opt-19"), reason="needs mlir-opt-19")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_convolution_has_the_loops_of_its_generic_form(layout):
    ours = loops_of(convolution(layout))
    maps = [subscripts for _, subscripts in ops.indexing_maps(convolution(layout, "--linalg-generalize-named-ops"))]
    plain = [[int(text[1:]) if re.fullmatch(r"d\d+", text) else None for text in own] for own in maps]
    sliding = {int(loop) for text in maps[0] if "+" in text for loop in re.findall(r"d(\d+)", text)}
    # Which of the result's loops is outermost changes no value, so those are compared by their role.
    theirs = dict(zip(plain[-1], ours.subscripts[-1], strict=True))
    assert [tuple(theirs.get(loop, loop) for loop in own) for own in plain] == list(ours.subscripts)
    assert {theirs.get(loop, loop) for loop in sliding} == ours.sliding
