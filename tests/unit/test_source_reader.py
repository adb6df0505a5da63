"""Positions, locations, masks, other dialects and errors."""

import re

import pytest
from source_support import STAGED, UNSTAGED, generic, needs, opt, parse

import copyelim
from copyelim import CopyelimError, OpEffects, Options
from copyelim.source.bindings import load_bindings
from copyelim.source.effects import parse_effects
from copyelim.source.reader import read


def findings(text, **options):
    return [finding for section in copyelim.analyze(text, Options(**options)).sections for finding in section.findings]


def before_return(text, line):
    return text.replace("  return", f"  {line}\n  return")


def test_positions_survive_respelling_locations_and_non_ascii_text():
    text = (
        'func.func @f(%a: index loc("é.py":1:1), %b: index) { "my.op"() '
        + '{s = "日本"} : () -> () loc("x") %m = memref.alloc() {alignment = 64 : i64} : memref<4xf32> '
        + "memref.dealloc %m : memref<4xf32> return }"
    )
    parsed = parse(text)
    places = re.findall(r'loc\("-":([1-9]\d*):(\d+)\)', generic(parsed, enable_debug_info=True))
    words = [re.match(r"[^ (:]+", text[parsed.offset(int(line), int(column)) :])[0] for line, column in places]
    assert words == ["%a", "%b", '"my.op"', "memref.alloc", "memref.dealloc", "return", "func.func"]


@pytest.mark.parametrize(
    ("location", "origin"),
    [
        ('loc("model.py":7:3)', "model.py:7:3"),
        ("loc(#late)", "late.py:1:2"),
        ('loc(fused<"meta.py">[unknown, "relu"(#late), "b.py":9:9])', "late.py:1:2"),
        ('loc(callsite("callee.py":4:5 at "caller.py":6:7))', "callee.py:4:5"),
        ('loc("d\\C3\\A9j\\C3\\A0 (1).py":4:5 to 6:7)', "déjà (1).py:4:5"),
        ('loc("only a name")', "only a name"),
        ("loc(unknown)", None),
        ("", None),
    ],
)
def test_origin(location, origin):
    text = STAGED.replace("to memref<4xf32>", f"to memref<4xf32> {location}").replace("\n}", '\n} loc("f.py":1:1)')
    (finding,) = findings(text + '#late = loc("late.py":1:2)\n')
    assert (finding.line, finding.column, finding.origin) == (3, 3, origin)


@pytest.mark.parametrize(
    "attributes",
    [
        'my.spec = #dlti.target_system_spec<"CPU" : #dlti.no_such_attribute<1>>',
        'dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"cache" = 32 : i32>>',
        "my.info = #iree_codegen.translation_info<pipeline = NoSuchPipeline workgroup_size = [64, 1, 1]>",
        "my.type = !gpu.no_such_type<4>",
    ],
)
def test_rejected_attributes_are_masked(attributes):
    def module(body):
        return f"module attributes {{{attributes}}} {{\n{body}}}\n"

    assert copyelim.rewrite(module(STAGED)).text == module(UNSTAGED)


@pytest.mark.parametrize(
    "type_", ['memref<4xf32, #my.sram<"a">>', "memref<4xf32, #gpu.no_such_space>", "memref<4x!my.t>"]
)
def test_unknown_memory_spaces_and_element_types(type_):
    parsed = parse(f"func.func private @f({type_})")
    assert f"({type_})" in parsed.spell(generic(parsed))


def test_a_copy_between_unknown_memory_spaces_stays():
    text = STAGED.replace("i64} : memref<4xf32>", "i64} : !t").replace("to memref<4xf32>", "to !t")
    text = "#sram = #my.sram\n!t = memref<4xf32, #sram>\n" + text.replace("[%i] : memref<4xf32>", "[%i] : !t")
    assert [finding.status.value for finding in findings(text)] == ["deliberate"]


@pytest.mark.parametrize("name", ["linalgx.brgemm", "linalg.no_such_op"])
@pytest.mark.parametrize(
    "rest",
    [
        "ins(%in : memref<4xf32>) outs(%tmp : memref<4xf32>)",
        "{flag} dimension(1) ins(%in : memref<4xf32>)\n outs(%tmp : memref<4xf32>) permutation = [0]",
        "ins(%in : memref<4xf32>) outs(%tmp : memref<4xf32>) { ^bb0(%a: f32): linalg.yield %a : f32 }",
    ],
)
def test_unknown_structured_op_is_opaque(name, rest):
    text = STAGED.replace("  %x =", f"  {name} {rest}\n  %x =")
    parsed = parse(text)
    assert f'"{name}"(%arg0, %0)' in parsed.spell(generic(parsed))
    assert [finding.status.value for finding in findings(text)] == ["unknown"]


def test_declared_effects_turn_unknown_into_an_answer():
    line = '"my.peek"(%tmp) : (memref<4xf32>) -> ()'
    text = before_return(STAGED, line)
    assert not copyelim.rewrite(text).changed
    needs_alignment = Options(effects=parse_effects({"my.peek": {"reads": [0]}}))
    assert [finding.rule for finding in copyelim.analyze(text, needs_alignment).findings] == ["layout"]
    options = Options(effects=parse_effects({"my.peek": {"reads": [0], "any-alignment": True}}))
    assert copyelim.rewrite(text, options).text == before_return(UNSTAGED, line.replace("%tmp", "%in"))


def test_effects_table():
    entry = {"reads": [1, 0], "overwrites": [2], "views": [{"result": 0, "operand": 2}], "any-layout": True}
    assert parse_effects({"my.op": entry}) == (OpEffects("my.op", (0, 1), (), (2,), ((0, 2),), True),)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"my": {"op": {"reads": [0]}}}, "in quotes"),
        ({"my.op": [0]}, "must be a table"),
        ({"my.op": {"read": [0]}}, "unknown key `read`"),
        ({"my.op": {"reads": [-1]}}, "operand numbers"),
        ({"my.op": {"writes": [True]}}, "operand numbers"),
        ({"my.op": {"reads": [0], "overwrites": [0]}}, "operand 0 is in both"),
        ({"my.op": {"views": [0]}}, "result = 0"),
        ({"my.op": {"any-layout": 1}}, "true or false"),
    ],
)
def test_bad_effects_table(table, message):
    with pytest.raises(CopyelimError, match=message):
        parse_effects(table)


def test_errors_are_at_the_users_position():
    text = STAGED.replace("memref<4xf32>\n  memref.copy %in,", "memref<4xf32> memref.copy %é,")
    with pytest.raises(CopyelimError, match=r"^in\.mlir:11:7[67]: "):
        read(text, "in.mlir", Options(), first_line=10)
    with pytest.raises(CopyelimError, match=r"^in\.mlir:3:3: 'memref.copy' op requires the same"):
        parse(STAGED.replace("%in: memref<4xf32>", "%in: memref<5xf32>").replace("%tmp : memref<4", "%tmp : memref<5"))


def test_unknown_syntax_names_the_op_and_the_way_out():
    with pytest.raises(CopyelimError, match=r"(?s)^in\.mlir:5:3: .*'my\.peek'.*--opt-tool"):
        parse(before_return(STAGED, "my.peek %tmp : memref<4xf32>"))


def test_a_pasted_character_is_named():
    with pytest.raises(CopyelimError, match=r"^in\.mlir:5:9: unexpected character '\\xa0'"):
        parse(STAGED.replace("return ", "return\xa0"))


def test_bindings_are_named():
    assert re.fullmatch(r"(iree-base-compiler|upstream mlir\.ir) \d+\.\d+\S*", load_bindings().description)
    with pytest.raises(CopyelimError, match="auto, upstream or iree"):
        load_bindings("other")


FOREIGN = """\
// A comment that the tool would drop.
%one = index.constant   1
  omp.parallel { omp.barrier
    omp.terminator }
  %token = async.execute { async.yield }
  async.await %token : !async.token"""


def with_foreign(text):
    return text.replace("{\n", "{\n" + FOREIGN + "\n", 1)


@needs("mlir-opt-22")
def test_opt_tool_keeps_the_users_lines():
    text = with_foreign(STAGED)
    result = copyelim.rewrite(text, Options(opt_tool="mlir-opt-22"))
    assert result.text == with_foreign(UNSTAGED)
    assert [(finding.line, finding.source) for finding in result.report.sections[0].findings] == [(9, "%in")]
    assert b"omp.parallel" in opt("mlir-opt-22", result.text)


@needs("mlir-opt-22")
def test_opt_tool_errors_are_at_the_users_position():
    with pytest.raises(CopyelimError, match=r"^in\.mlir:4:20: mlir-opt-22: use of undeclared SSA value"):
        parse(STAGED.replace("load %tmp", "load %other"), opt_tool="mlir-opt-22")


@pytest.mark.parametrize(
    ("tool", "message"), [("./absent", "cannot run"), ("false", "status 1"), ("true", "did not print")]
)
def test_broken_opt_tool(tool, message):
    with pytest.raises(CopyelimError, match=message):
        parse(STAGED, opt_tool=tool)
