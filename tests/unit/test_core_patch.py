"""The output is the user's text with edits. Every rewrite here also passes the check of the patched text."""

import re

import pytest

import copyelim
from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source.reader import read

PAD = """\
func.func @pad(%i: index, %v: f32) -> memref<10xf32> {
  %t = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  memref.store %v, %t[%i] : memref<8xf32>
  %p = memref.alloc() : memref<10xf32>
  %x = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  memref.copy %t, %x : memref<8xf32> to memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}
"""
PADDED = """\
func.func @pad(%i: index, %v: f32) -> memref<10xf32> {
  %p = memref.alloc() {alignment = 64 : i64} : memref<10xf32>
  %x = memref.subview %p[1] [8] [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 1>>
  memref.store %v, %x[%i] : memref<8xf32, strided<[1], offset: 1>>
  return %p : memref<10xf32>
}
"""
GUARDED = """\
func.func @guarded(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %v: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  memref.copy %a, %t : memref<8xf32> to memref<8xf32>
  linalg.fill ins(%v : f32) outs(%b : memref<8xf32>)
  %x = memref.load %t[%i] : memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return %x : f32
}
"""
SWAPPED = """\
func.func @swapped(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%s : memref<4x4xf32>) permutation = [1, 0]
  scf.for %i = %c1 to %n step %c1 {
    linalg.transpose ins(%s : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
    memref.copy %t, %s : memref<4x4xf32> to memref<4x4xf32>
  }
  return %s : memref<4x4xf32>
}
"""
every_kind_of_edit = pytest.mark.parametrize("text", [PAD, GUARDED, SWAPPED], ids=["moved", "guarded", "rebuilt"])


def rewritten(text):
    result = copyelim.rewrite(text)
    assert result.changed
    return result.text


def printed(text, **flags):
    return read(text, "in.mlir", Options()).module.operation.get_asm(**flags)


def test_ops_move_and_change_and_the_rest_stays():
    assert rewritten(PAD) == PADDED


@every_kind_of_edit
@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n"), ("\n", " \n")], ids=["crlf", "trailing-space"])
def test_line_ends(text, old, new):
    result = rewritten(text.replace(old, new))
    assert result.replace(new, old) == rewritten(text)
    assert new == " \n" or result.count("\n") == result.count(new)


@every_kind_of_edit
@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace(" : ", "\n      : ").replace(" = memref", " =\n    memref"),
        lambda text: text.replace(", ", ",").replace(" = ", "=").replace(" : ", ":"),
        lambda text: text.replace("\n", ' // } %t memref<8xf32> "ü {\n'),
        lambda text: text.replace("\n", "\n  // %t = { ^bb1\n\n"),
        lambda text: re.sub(r"(%\w+) = memref", r"\1 // =\n = // %\n memref", text),
        lambda text: text.replace("%t", "%t.0-$").replace("%p", "%0").replace("%s ", "%7 ").replace("%s\n", "%7\n"),
        lambda text: printed(text, print_generic_op_form=True),
        lambda text: printed(text, enable_debug_info=True),
        lambda text: printed(text, enable_debug_info=True, use_local_scope=True, print_generic_op_form=True),
        lambda text: "!v = memref<8xf32>\n!w = !v\n" + text.replace("memref<8xf32>", "!w"),
    ],
    ids=[
        "one-line",
        "tabs",
        "wrapped",
        "tight",
        "trailing-comments",
        "comment-lines",
        "split-results",
        "odd-names",
        "generic",
        "locations",
        "generic-locations",
        "aliases",
    ],
)
def test_spelling_does_not_change_the_result(text, respell):
    assert printed(rewritten(respell(text))) == printed(rewritten(text))


@every_kind_of_edit
def test_comments_survive(text):
    lines = text.splitlines()
    result = rewritten("".join(f"// above {n}\n{line} // beside {n}\n" for n, line in enumerate(lines)))
    assert sorted(re.findall(r"// above (\d+)", result), key=int) == [str(n) for n in range(len(lines))]
    untouched = [n for n, line in enumerate(lines) if line in rewritten(text).splitlines()]
    assert all(f"// beside {n}\n" in result for n in untouched)


def test_comments_and_strings_are_not_searched_for_names():
    store = 'memref.store %v, %t[%i] {note = "%t memref<8xf32>"} // %t memref<8xf32>\n    : memref<8xf32>'
    text = PAD.replace("memref.store %v, %t[%i] : memref<8xf32>", store)
    result = copyelim.rewrite(text, Options(inert_attributes=("note",))).text
    assert 'memref.store %v, %x[%i] {note = "%t memref<8xf32>"} // %t memref<8xf32>\n    : memref<8xf32, str' in result


def test_alias_stays_where_the_type_does():
    result = rewritten("!big = memref<10xf32>\n" + PAD.replace("memref<10xf32>", "!big"))
    assert result == "!big = memref<10xf32>\n" + PADDED.replace("memref<10xf32>", "!big")


def test_hoisted_op_is_renamed_where_a_region_uses_its_name():
    loop = "scf.execute_region {\n %p = arith.negf %v : f32\n memref.store %p, %t[%i] : memref<8xf32>\n scf.yield }"
    result = rewritten(PAD.replace("memref.store %v, %t[%i] : memref<8xf32>", loop))
    name = re.search(r"(%\w+) = memref.alloc", result)[1]
    assert name != "%p"
    assert f"return {name} :" in result
    assert "memref.store %p, %x[%i]" in result


def test_longer_name_is_no_collision():
    store = "%pp = arith.negf %v : f32\n  memref.store %pp"
    assert "%p = memref.alloc" in rewritten(PAD.replace("memref.store %v", store))


def test_new_names_avoid_those_of_an_earlier_run():
    first = re.search(r"%address\w+", rewritten(GUARDED))[0]
    assert f"return {first} :" in rewritten(GUARDED.replace("%x", first))


def test_locations_stay_with_their_ops_and_new_ops_get_one():
    lines = GUARDED.splitlines()
    body = [f'{line} loc("model.py":{number}:1)' for number, line in enumerate(lines[1:-1], 1)]
    result = rewritten("\n".join([lines[0], *body, lines[-1]]) + "\n")
    assert re.search(r'memref.copy .* loc\("model.py":2:1\)\n', result)
    assert re.search(r'memref.load .* loc\("model.py":4:1\)\n', result)
    assert all(" loc(" in line for line in result.splitlines() if "arith." in line)


def test_a_faulty_patch_is_never_written(monkeypatch):
    from copyelim import engine

    monkeypatch.setattr(engine, "patch", lambda *_: PADDED.replace("%p[1]", "%p[2]").replace("offset: 1", "offset: 2"))
    with pytest.raises(CopyelimError, match="failed its check"):
        copyelim.rewrite(PAD)
