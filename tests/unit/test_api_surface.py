import gc
import pickle
import re

import networkx
import pytest
from cli_support import CLEAN, MODEL, ROOT, redundant

import copyelim
from copyelim import CopyelimError, Options, Status, live
from copyelim.ir.nodes import Op
from copyelim.source.bindings import load_bindings

RESOURCES = """
{-#
  dialect_resources: { builtin: { weights: "0x040000000000803F00000040", "odd name": "0x040000000000404000008040" } }
#-}
"""


def test_text_bytes_and_paths_give_the_same_answer():
    reports = [copyelim.analyze(source, name="m") for source in (MODEL, MODEL.read_text(), MODEL.read_bytes())]
    assert reports[0] == reports[1] == reports[2] == pickle.loads(pickle.dumps(reports[0]))
    assert [finding.line for finding in reports[0].findings] == [7, 15, 17]


def test_rewrite_says_whether_it_changed_anything():
    first = copyelim.rewrite(redundant())
    second = copyelim.rewrite(first.text)
    assert first.changed and not second.changed and second.text == first.text


def test_misuse_names_the_cause():
    with pytest.raises(CopyelimError, match=r"pathlib\.Path"):
        copyelim.analyze(str(MODEL))
    with pytest.raises(CopyelimError, match="unknown rule"):
        copyelim.analyze(CLEAN, Options(rules=("nonsense",)))
    with pytest.raises(TypeError, match="not int"):
        copyelim.analyze(3)


def test_the_graph_is_networkx_and_shows_the_last_dump():
    for source in (MODEL, ROOT / "examples/passes.log"):
        graph = copyelim.alias_graph(source)
        assert isinstance(graph, networkx.MultiDiGraph)
        copies = {data["line"]: data["status"] for data in graph.nodes.values() if data.get("status")}
        assert copies == {finding.line: finding.status for finding in copyelim.analyze(source).findings}


def test_every_public_function_is_documented():
    page = (ROOT / "docs/api.md").read_text()
    assert [name for name in copyelim.__all__ if name.islower() and not re.search(rf"[`.]{name}\b", page)] == []


@pytest.fixture
def parse():
    ir = load_bindings("auto").ir
    context = ir.Context()
    return lambda text: ir.Module.parse(text, context)


def asm(op):
    return op.operation.get_asm(enable_debug_info=True, use_local_scope=True)


def test_a_live_module_is_rewritten_in_place(parse):
    text = redundant().replace("[%i] : memref<64xf32>", '[%i] : memref<64xf32> loc("model.py":12:7)')
    module = parse(CLEAN + text.replace("to memref<64xf32>", 'to memref<64xf32> loc("model.py":11:1)'))
    clean, function = module.body.operations
    untouched = clean.regions[0].blocks[0].operations[0]

    (finding,) = copyelim.analyze(module).findings
    assert (finding.status, finding.origin) == (Status.REMOVABLE, "model.py:11:1")
    assert "memref.copy" in str(module)

    assert copyelim.rewrite(module).changed
    assert module.operation.verify() and "memref.copy" not in str(module)
    assert re.search(r'memref\.load %arg0.* loc\("model\.py":12:7\)', asm(function))
    assert list(module.body.operations) == [clean, function]
    assert clean.regions[0].blocks[0].operations[0] == untouched
    load_bindings("auto").passmanager.PassManager.parse("builtin.module(cse)", module.context).run(module.operation)
    assert not copyelim.rewrite(module).changed


def test_a_live_module_keeps_its_resources(parse):
    constants = (
        "  %w = arith.constant dense_resource<weights> : tensor<2xf32>\n"
        '  %o = arith.constant {note = "dense_resource<x>"} dense_resource<"odd name"> : tensor<2xf32>\n'
    )
    text = 'memref.global "private" constant @w : memref<2xf32> = dense_resource<weights>\n'
    text += redundant().replace("  return", constants + "  return")
    try:
        module = parse(text + RESOURCES)
    except load_bindings("auto").ir.MLIRError:
        # Old bindings have no quoted keys.
        module = parse((text + RESOURCES).replace('"odd name"', "odd"))
    before = str(module)
    assert copyelim.rewrite(module).changed
    assert str(module).partition("{-#")[2] == before.partition("{-#")[2] != ""
    assert re.findall("dense_resource<.*?>", str(module)) == re.findall("dense_resource<.*?>", before)


def test_new_ops_in_a_live_module_get_a_location_of_the_input(parse):
    module = parse(re.sub(r" \{alignment = 64 : i64\}|linalg\.map[^}]*\}", "", MODEL.read_text()))
    locations = set(re.findall(r"loc\(.*?\)", asm(module)))
    assert copyelim.rewrite(module).report.summary.guards == 1
    assert module.operation.verify()
    assert set(re.findall(r"loc\(.*?\)", asm(module))) <= locations | {"loc(unknown)"}


def test_an_update_adds_removes_and_keeps_symbols_in_nested_modules(parse):
    def nested(*parts):
        return f"module @outer {{ module @inner {{ {' '.join(parts)} }} }}"

    module = parse(nested('memref.global "private" @gone : memref<1xf32>', CLEAN, redundant()))
    target = parse(nested("func.func private @first()", CLEAN, "func.func private @second()", redundant(elements=8)))
    live.update(module, live.printed(target))
    assert module.operation.verify() and str(module) == str(target)


def test_an_update_that_cannot_be_read_changes_nothing(parse):
    module = parse(redundant())
    before = asm(module)
    with pytest.raises(CopyelimError, match="unchanged"):
        live.update(module, "nonsense")
    assert asm(module) == before


def test_nothing_keeps_the_ir_of_an_analysed_module():
    def live_ops():
        gc.collect()
        return sum(isinstance(thing, Op) for thing in gc.get_objects())

    tiled = """func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %n: index) {
      %size = affine.min affine_map<()[s0] -> (s0, 4)>()[%n]
      %x = memref.subview %a[0] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
      memref.copy %x, %b : memref<?xf32, strided<[1]>> to memref<?xf32>
      return
    }"""
    before = live_ops()
    assert copyelim.analyze(tiled).findings
    assert live_ops() == before
