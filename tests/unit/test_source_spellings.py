"""Each entry of the table is read, and keeps its meaning."""

import re

import pytest
from source_support import generic, parse

from copyelim.source.bindings import load_bindings
from copyelim.source.respell_linalg import NAMED_ELEMENTWISE
from copyelim.source.respeller import is_used
from copyelim.source.spellings import SPELLINGS

CAME_WITH = {"inner_tiled": "iree_codegen.inner_tiled", "> indexing_maps": "linalg.contract"}


def in_function(body, element="f32"):
    return f"func.func @f(%m: memref<4x{element}>, %b: memref<4xi1>, %s: i8, %i: index) {{\n{body}\nreturn\n}}"


def ops(text):
    return re.findall(r'"(\w+\.[\w.]+)"\(', generic(parse(text)))[2:-1]


@pytest.mark.parametrize("spelling", SPELLINGS, ids=lambda spelling: spelling.title)
def test_sample_is_read(spelling):
    bindings = load_bindings()
    if bindings.package == "mlir" and re.search(r"\b(flow|hal|iree_\w+)\.", spelling.sample):
        pytest.skip("only IREE's bindings have these dialects")
    if "amdgpu." in spelling.sample and bindings.has_op("linalg.add"):
        pytest.skip("only the newest bindings read every version of amdgpu")
    if any(word in spelling.sample and not bindings.has_op(op) for word, op in CAME_WITH.items()):
        pytest.skip("these bindings are older than what the sample says")
    parsed = parse(spelling.module)
    located = re.findall(r'"[\w.]+"\(.* loc\("-":(\d+):(\d+)\)$', generic(parsed, enable_debug_info=True), re.M)
    assert located
    for line, column in located:
        index = parsed.offset(int(line), int(column))
        assert re.match(r'"?(\w+\.\w|return)', spelling.module[index:]), spelling.module[index:]


@pytest.mark.parametrize("name", NAMED_ELEMENTWISE)
def test_every_named_elementwise_op_is_read(name):
    element = "i32" if name.endswith("unsigned") else "f32"
    type_ = f"memref<4x{element}>"
    if name == "linalg.select":
        ins = f"%b, %m, %m : memref<4xi1>, {type_}, {type_}"
    elif re.search("add|sub|mul|div|max|min|powf", name):
        ins = f"%m, %m : {type_}, {type_}"
    else:
        ins = f"%m : {type_}"
    found = ops(in_function(f"{name} ins({ins}) outs(%m : {type_})", element))
    assert found[0] in (name, "linalg.generic")
    assert found[-1] == "linalg.yield"


@pytest.mark.parametrize(
    ("name", "element", "scalar"),
    [
        ("add", "f32", "arith.addf"),
        ("add", "i32", "arith.addi"),
        ("add", "i1", "arith.ori"),
        ("mul", "complex<f32>", "complex.mul"),
        ("div", "i32", "arith.divsi"),
        ("max", "f16", "arith.maximumf"),
        ("min", "i8", "arith.minsi"),
    ],
)
def test_named_op_has_its_true_body(name, element, scalar):
    type_ = f"memref<4x{element}>"
    assert ops(in_function(f"linalg.{name} ins(%m, %m : {type_}, {type_}) outs(%m : {type_})", element))[1] == scalar


def test_named_op_on_type_aliases():
    body = "linalg.exp {note} ins(%m : !t) // comment\n outs(%m : !t)"
    text = "!e = f32\n!t = memref<4x!e>\n" + in_function(body)
    assert ops(text)[1] == "math.exp"
    assert "note" in generic(parse(text))


def test_conversions_are_kept():
    assert "arith.sitofp" in ops(in_function("linalg.fill ins(%s : i8) outs(%m : memref<4xf32>)"))
    attributes = "{fun = #linalg.binary_fn<sub>, cast = #linalg.type_fn<cast_unsigned>}"
    body = f"linalg.elemwise_binary {attributes} ins(%m, %s : memref<4xf32>, i8) outs(%m : memref<4xf32>)"
    assert ops(in_function(body))[1:3] == ["arith.uitofp", "arith.subf"]


def test_transposed_matmul_keeps_its_maps():
    type_ = "memref<2x3xf32>"
    op = f"linalg.matmul_transpose_b ins(%a, %a : {type_}, {type_}) outs(%c : memref<2x2xf32>)"
    assert "(d1, d2)>" in generic(parse(f"func.func @f(%a: {type_}, %c: memref<2x2xf32>) {{ {op}\nreturn }}"))


@pytest.mark.parametrize("written", ["{note, alignment = 64 : i64}", "{alignment=64,note}", "alignment = 64 {note}"])
def test_alignment_is_kept(written):
    printed = generic(parse(in_function(f"%0 = memref.alloc(%i) {written} : memref<?xf32>")))
    assert "<{alignment = 64 : i64" in printed
    assert "{note}" in printed


def test_strings_and_comments_are_not_respelled():
    old = "memref.alloc() {alignment = 64 : i64} linalg.add loc(x) // y"
    parsed = parse(in_function(f'"my.op"() {{text = "{old}", name = "linalg.add"}} : () -> () // {old} "'))
    assert f'{{name = "linalg.add", text = "{old}"}}' in generic(parsed)


def test_dispatch_types_are_spelled_as_the_user_does():
    for dialect in ("flow", "iree_tensor_ext"):
        type_ = f"!{dialect}.dispatch.tensor<readonly:tensor<4xf32>>"
        parsed = parse(f"func.func private @f({type_})")
        assert type_ in parsed.spell(generic(parsed))


def test_inner_tiled_without_semantics():
    tiled = (spelling for spelling in SPELLINGS if "iree_codegen.inner_tiled" in spelling.ops)
    if not any(is_used(spelling, load_bindings("auto")) for spelling in tiled):
        pytest.skip("these bindings have no inner_tiled that needs respelling")
    text = """func.func @f(%a: vector<4xf16>, %c: vector<4xf32>) {
      %r = iree_codegen.inner_tiled ins(%a, %a) outs(%c) {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>,
        affine_map<() -> ()>], iterator_types = [], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>}
        : vector<4xf16>, vector<4xf16> into vector<4xf32>
      return
    }"""
    assert "distributed = true" in generic(parse(text))
