"""The final check notices each way in which a valid text can differ from the IR that was meant."""

import pytest

from copyelim.errors import CopyelimError
from copyelim.ir.edit import Journal
from copyelim.options import Options
from copyelim.source.check import check
from copyelim.source.load import load
from copyelim.source.reader import read

MEANT = """
func.func @f(%a: i32, %b: i32) {
  %c = arith.constant 1 : i32
  %pair:2 = "my.pair"(%a, %b) : (i32, i32) -> (i32, i32)
  %unused = "my.one"(%pair#0) : (i32) -> i8
  %r = "my.regions"() ({
    "my.first"() : () -> ()
  }, {
  ^bb0(%x: i16):
    "my.second"() : () -> ()
  ^bb1:
    "my.third"() : () -> ()
  }, {}) {after = 1} : () -> f32
  "my.leaf"() : () -> ()
  return
}
"my.early"(%late, %later) : (i1, i1) -> ()
%late = "my.late"() : () -> i1
%later = "my.late"() : () -> i1
"""
FIRST = '"my.first"() : () -> ()'
LEAF = '"my.leaf"() : () -> ()'
CHANGES = {
    "name": ("my.leaf", "my.other"),
    "property": ("constant 1", "constant 2"),
    "attribute after regions": ("after = 1", "after = 2"),
    "added attribute": ('"my.leaf"()', '"my.leaf"() {more}'),
    "operand": ("(%a, %b)", "(%b, %a)"),
    "number of a result": ("%pair#0", "%pair#1"),
    "added operand": (LEAF, '"my.leaf"(%a) : (i32) -> ()'),
    "operand from further down": ("(%late, %later)", "(%later, %late)"),
    "result type": ("-> i8", "-> i9"),
    "result type after regions": ("-> f32", "-> f64"),
    "added result": (LEAF, '%new = "my.leaf"() : () -> i1'),
    "argument type": ("%x: i16", "%x: i17"),
    "added argument": ("%x: i16", "%x: i16, %y: i16"),
    "first argument": (FIRST, f"^bb0(%y: i16): {FIRST}"),
    "op at the end of a block": (FIRST, f"{FIRST} {FIRST}"),
    "op at the end of the module": ('%later = "my.late"() : () -> i1', f'%later = "my.late"() : () -> i1 {LEAF}'),
    "only op of a region": (FIRST, ""),
    "only op of a block": (FIRST, "^bb0:"),
    "empty block": (", {})", ", {^bb0:})"),
    "border of blocks": ("^bb1:", ""),
    "added block": (FIRST, f"{FIRST} ^bb1: {FIRST}"),
    "added region": (", {})", ", {}, {})"),
    "first region": ('"my.leaf"()', '"my.leaf"() ({})'),
}


def compare(text, meant):
    check(text, load(read(meant, "in.mlir", Options()).module), Journal(), "in.mlir", Options())


@pytest.mark.parametrize("change", CHANGES)
def test_a_difference_is_noticed_from_both_sides(change):
    changed = MEANT.replace(*CHANGES[change])
    with pytest.raises(CopyelimError, match=r"failed its check.*meant"):
        compare(changed, MEANT)
    compare(changed.replace("%pair", "%two"), changed)
    with pytest.raises(CopyelimError, match=r"failed its check.*meant"):
        compare(MEANT, changed)


def test_invalid_text_fails():
    with pytest.raises(CopyelimError, match=r"failed its check.*as rewritten:\d+"):
        compare(MEANT.replace("constant 1 : i32", "addi %a, %a : f32"), MEANT)
