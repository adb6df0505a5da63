"""What `analyze` says about tensor IR, and that `rewrite` keeps to it."""

import os
import re
import signal

import pytest

from copyelim.engine import process
from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.report.diagnostic import headline
from copyelim.results import Amount, Status
from copyelim.source.bindings import load_bindings
from copyelim.source.load import load
from copyelim.source.reader import read
from copyelim.tensor import bufferizer, ops, split, units

T = "tensor<4x4xf32>"
MATMUL = f"linalg.matmul ins(%x, %x : {T}, {T}) outs({{}} : {T}) -> {T}"
SHARED_FILL = f"""\
func.func @f(%x: {T}, %z: f32) -> ({T}, {T}) {{
  %e = tensor.empty() : {T}
  %zero = linalg.fill ins(%z : f32) outs(%e : {T}) -> {T}
  %p = {MATMUL.format("%zero")}
  %q = linalg.matmul ins(%p, %x : {T}, {T}) outs(%zero : {T}) -> {T}
  return %p, %q : {T}, {T}
}}
"""
UPDATES_ARGUMENT = f"""\
func.func @f(%x: {T}, %start: {T}) -> ({T}, {T}) {{
  %p = {MATMUL.format("%start")}
  return %p, %start : {T}, {T}
}}
"""
STORES_RESULT = f"""\
func.func @f(%x: {T}, %out: memref<4x4xf32>) {{
  %e = tensor.empty() : {T}
  %y = linalg.transpose ins(%x : {T}) outs(%e : {T}) permutation = [1, 0]
  bufferization.materialize_in_destination %y in writable %out : ({T}, memref<4x4xf32>) -> ()
  return
}}
"""


def analyze(text, **options):
    section, same = process(text, "in.mlir", Options(**options), write=False)
    assert same == text
    return section.findings


def rewrite(text, **options):
    return process(text, "in.mlir", Options(**options), write=True)[1]


def copies_after(text, before=""):
    """The copies that a pipeline of the user's own makes."""
    bindings = load_bindings("auto")
    module = bindings.ir.Module.parse(text, bindings.context())
    passes = (
        f"builtin.module({before}one-shot-bufferize{{bufferize-function-boundaries}},canonicalize,cse,canonicalize)"
    )
    bindings.passmanager.PassManager.parse(passes, module.context).run(module.operation)
    return str(module).count("memref.copy")


def layers(count):
    lines = [f"func.func @f(%x0: {T}, %z: f32) -> {T} {{", f"%e = tensor.empty() : {T}"]
    lines.append(f"%zero = linalg.fill ins(%z : f32) outs(%e : {T}) -> {T}")
    lines += (f"%x{i + 1} = {MATMUL.format('%zero').replace('%x', f'%x{i}')}" for i in range(count))
    return "\n".join([*lines, f"return %x{count} : {T}", "}\n"])


def test_a_conflict_has_its_size_and_witness():
    [finding] = analyze(UPDATES_ARGUMENT)
    assert (finding.status, finding.rule, finding.op) == (Status.NEEDED, "tensor-conflict", "linalg.matmul")
    assert (finding.line, finding.column, finding.source, finding.size) == (2, 8, "%start", Amount(64))
    assert [(step.role, step.line) for step in finding.witness] == [("definition", 1), ("write", 2), ("read", 3)]


def test_a_copy_in_a_loop_counts_its_trips_and_run_time_size():
    [finding] = analyze("""\
func.func @f(%t: tensor<?xf32>, %z: f32, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %u = tensor.insert %z into %t[%i] : tensor<?xf32>
    %v = tensor.extract %u[%c0] : tensor<?xf32>
    memref.store %v, %out[%i] : memref<8xf32>
  }
  return
}
""")
    assert (finding.size, finding.trips) == (Amount(4, ("dim(%t, 0)",)), Amount(8))
    assert finding.message == "line 6 would overwrite %t, which line 6 reads in the next iteration"


def test_bufferization_options_change_the_prediction():
    text = UPDATES_ARGUMENT.replace("%p, %start :", "%p, %x :")
    assert analyze(text) == ()
    [finding] = analyze(text, bufferize_options="")
    assert finding.rule == "read-only-source"
    assert "bufferize-function-boundaries" in finding.help


@pytest.mark.parametrize("options", ["no-such-option", "a}, cse{", "test-analysis-only"])
def test_bad_bufferization_options_are_an_error(options):
    with pytest.raises(CopyelimError, match="--bufferize-options"):
        analyze(SHARED_FILL, bufferize_options=options)


def test_help_names_an_upstream_option_that_avoids_the_copy():
    [finding] = analyze(f"""\
func.func @f(%x: {T}, %i: index) -> f32 {{
  %flat = tensor.collapse_shape %x [[0, 1]] : {T} into tensor<16xf32>
  %v = tensor.extract %flat[%i] : tensor<16xf32>
  return %v : f32
}}
""")
    assert finding.rule == "tensor-layout"
    assert "function-boundary-type-conversion=identity-layout-map avoids this copy" in finding.help


def test_help_names_what_removes_a_copy_to_an_argument():
    [finding] = analyze(STORES_RESULT)
    assert (finding.status, finding.rule) == (Status.NEEDED, "destination-in-use")
    assert "--distinct-args" in finding.help
    assert "--bufferize" in finding.help
    assert [finding.status for finding in analyze(STORES_RESULT, distinct_args=True)] == [Status.REMOVABLE]
    assert [finding.status for finding in analyze(STORES_RESULT, bufferize=True)] == [Status.GUARDED]


def test_an_op_without_a_model_is_unknown_and_hides_no_other_copy():
    text = SHARED_FILL.replace("  return", f'  "my.print"(%x) : ({T}) -> ()\n  return')
    assert [(f.op, f.status) for f in analyze(text)] == [("linalg.matmul", "removable"), ("my.print", "unknown")]


def test_a_function_that_does_not_bufferize_hides_no_other():
    broken = f"""\
func.func @g(%x: {T}, %z: f32, %i: index) -> ({T}, {T}) {{
  %y = tensor.insert %z into %x[%i, %i] : {T}
  %c = arith.constant dense<1.0> : {T}
  %r = bufferization.materialize_in_destination %y in %c : ({T}, {T}) -> {T}
  return %r, %c : {T}, {T}
}}
"""
    found = analyze(SHARED_FILL + broken)
    assert [(finding.function, finding.status) for finding in found] == [("f", "removable"), ("g", "unknown")]


def test_only_selected_rules_run():
    assert rewrite(SHARED_FILL, rules=("produce-into-slice",)) == SHARED_FILL
    assert [finding.status for finding in analyze(SHARED_FILL, rules=("produce-into-slice",))] == [Status.NEEDED]


@pytest.mark.parametrize("before", ["", "canonicalize,cse,"])
def test_an_own_fill_survives_cleanups(before):
    output = rewrite(SHARED_FILL)
    assert (copies_after(SHARED_FILL, before), copies_after(output, before)) == (1, 0)
    assert analyze(output) == ()
    assert rewrite(output) == output


def test_fills_that_cse_would_merge_are_kept_apart_in_a_rewritten_function():
    twin = f"  %twin = linalg.fill ins(%z : f32) outs(%e : {T}) -> {T}\n  %r = {MATMUL.format('%twin')}\n"
    text = SHARED_FILL.replace("  return %p,", f"{twin}  return %r,")
    assert copies_after(rewrite(text), "canonicalize,cse,") == 0


def test_to_tensor_is_generic_where_the_text_does_not_show_its_syntax():
    assert '"bufferization.to_tensor"(%out) <{restrict, writable}>' in rewrite(STORES_RESULT, distinct_args=True)


def test_to_tensor_follows_the_syntax_of_llvm_19():
    text = STORES_RESULT.replace(f"%x: {T}", "%in: memref<4x4xf32>")
    text = text.replace("  %e =", "  %x = bufferization.to_tensor %in restrict : memref<4x4xf32>\n  %e =")
    assert "to_tensor %out restrict writable : memref<4x4xf32>\n" in rewrite(text, distinct_args=True)


def test_windows_give_the_answer_of_the_whole_function(monkeypatch):
    text = layers(30)
    whole = analyze(text)
    monkeypatch.setattr(units, "LONG", 12)
    monkeypatch.setattr(units, "WINDOW", 3)
    assert [(f.line, f.status) for f in analyze(text)] == [(f.line, f.status) for f in whole]
    output = rewrite(text)
    assert (len(whole), copies_after(output), rewrite(output)) == (29, 0, output)


@pytest.mark.parametrize(("longest", "is_whole"), [(units.LONGEST, True), (4, False)])
def test_a_window_grows_to_hold_a_concatenation_with_its_operands(monkeypatch, longest, is_whole):
    count, joined = 12, "tensor<48x4xf32>"
    steps = (f"%v{step} = linalg.matmul ins(%x, %x : {T}, {T}) outs(%zero : {T}) -> {T}" for step in range(count))
    text = f"""\
func.func @f(%x: {T}, %z: f32) -> {joined} {{
  %e = tensor.empty() : {T}
  %zero = linalg.fill ins(%z : f32) outs(%e : {T}) -> {T}
  {" ".join(steps)}
  %r = tensor.concat dim(0) {", ".join(f"%v{step}" for step in range(count))} : ({", ".join([T] * count)}) -> {joined}
  return %r : {joined}
}}
"""
    with monkeypatch.context() as patch:
        for name, value in {"LONG": 12, "WINDOW": 3, "LONGEST": longest}.items():
            patch.setattr(units, name, value)
        output = rewrite(text)
    assert (copies_after(output) == 0) == is_whole


def test_a_concatenation_of_very_many_operands_is_left_alone():
    count = split.MOST_INSERTIONS + 1
    joined = f"tensor<{4 * count}xf32>"
    text = f"""\
func.func @f(%z: f32) -> {joined} {{
  %t = tensor.splat %z : tensor<4xf32>
  %r = tensor.concat dim(0) {", ".join(["%t"] * count)} : ({", ".join(["tensor<4xf32>"] * count)}) -> {joined}
  return %r : {joined}
}}
"""
    assert {(finding.status, finding.rule) for finding in analyze(text)} == {(Status.UNKNOWN, "limit")}


def test_bufferize_gives_memrefs_and_reports_the_users_lines():
    [finding] = analyze(SHARED_FILL, bufferize=True)
    assert (finding.line, finding.column, finding.op, finding.status) == (4, 8, "memref.copy", Status.REMOVABLE)
    output = rewrite(SHARED_FILL, bufferize=True)
    assert not re.search(r"tensor<|memref\.copy", output)
    assert rewrite(output, bufferize=True) == output


def test_bufferize_honours_a_keep_comment():
    text = SHARED_FILL.replace("  %p =", "  // copyelim: keep\n  %p =")
    assert [finding.rule for finding in analyze(text, bufferize=True)] == ["kept"]


def test_bufferize_names_the_line_that_fails():
    text = STORES_RESULT.replace("  %e =", f"  %t = bufferization.to_tensor %out : memref<4x4xf32> to {T}\n  %e =")
    with pytest.raises(CopyelimError, match=r"in.mlir:2:\d+: cannot bufferize: .*restrict"):
        analyze(text.replace("ins(%x", "ins(%t"), bufferize=True)


def test_a_crash_of_the_passes_is_an_unknown_finding(monkeypatch):
    real = bufferizer.run

    def run(passes, operation, bindings):
        if "@crashes" in str(operation):
            os.kill(os.getpid(), signal.SIGKILL)
        real(passes, operation, bindings)

    monkeypatch.setattr(bufferizer, "run", run)
    first, second = analyze(SHARED_FILL.replace("@f", "@crashes") + SHARED_FILL)
    assert (first.status, second.status) == (Status.UNKNOWN, Status.REMOVABLE)
    assert "crash" in first.message


def test_a_dispatch_without_subspans_is_unknown():
    binding = f"!flow.dispatch.tensor<writeonly:{T}>"
    [finding] = analyze(f"""\
func.func @f(%x: {T}, %out: {binding}) {{
  flow.dispatch.tensor.store %x, %out, offsets = [0, 0], sizes = [4, 4], strides = [1, 1] : {T} -> {binding}
  return
}}
""")
    assert (finding.status, finding.line) == (Status.UNKNOWN, 2)
    assert headline(finding) == "copies of `flow.dispatch.tensor.store` cannot be predicted"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("// copyelim: keep\n" + SHARED_FILL, (Status.DELIBERATE, "kept")),
        (SHARED_FILL + '"enzyme.autodiff"() {fn = @f} : () -> ()\n', (Status.UNKNOWN, "differentiated")),
    ],
    ids=["kept", "differentiated"],
)
def test_a_frozen_function_stays_as_it_is(text, verdict):
    assert [(finding.status, finding.rule) for finding in analyze(text)] == [verdict]
    assert process(text, "in.mlir", Options(), write=True)[1] == text


def test_no_linalg_op_is_added_to_a_module_without_any():
    text = f"""\
func.func @f(%z: f32, %i: index) -> {T} {{
  %ones = arith.constant dense<1.0> : {T}
  %r = tensor.insert %z into %ones[%i, %i] : {T}
  return %r : {T}
}}
"""
    assert [finding.status for finding in analyze(text)] == [Status.NEEDED]
    assert analyze(text + SHARED_FILL.replace("@f", "@g"))[0].rule == "own-fill"


BRANCHES = "".join(
    f"%t{n + 1} = scf.if %c -> {T} {{ %u = tensor.insert %z into %t{n}[%i, %i] : {T} scf.yield %u : {T} }} "
    f"else {{ scf.yield %t{n} : {T} }}\n"
    for n in range(40)
)


def test_a_loop_is_seen_to_carry_a_tensor_through_a_chain_of_branches():
    text = f"""\
func.func @f(%c: i1, %z: f32, %i: index, %n: index, %start: {T}) {{
  %r = scf.for %k = %i to %n step %n iter_args(%t0 = %start) -> {T} {{
    {BRANCHES}
    scf.yield %t40 : {T}
  }}
  return
}}
"""
    parsed = read(text, "in.mlir", Options())
    loop = next(op for op in load(parsed.module).walk() if op.name == "scf.for")
    assert ops.updated(loop.result) is loop.operands[-1]


def test_a_chain_of_branches_is_walked_once():
    text = f"""\
func.func @f(%c: i1, %z: f32, %i: index, %n: index, %out: memref<4x4xf32>) {{
  %e = tensor.empty() : {T}
  %t0 = linalg.fill ins(%z : f32) outs(%e : {T}) -> {T}
  {BRANCHES}
  bufferization.materialize_in_destination %t40 in restrict writable %out : ({T}, memref<4x4xf32>) -> ()
  return
}}
"""
    assert [finding.rule for finding in analyze(text)] == ["thread-destination"]


@pytest.mark.parametrize("binding", [0, 1])
def test_subspans_of_one_binding_overlap_whatever_their_flags(binding):
    if not load_bindings("auto").has_dialect("hal"):
        pytest.skip("needs IREE's dialects")
    layout = "#hal.pipeline.layout<bindings = [{0}, {0}]>".format("#hal.pipeline.binding<storage_buffer>")
    text = f"""\
func.func @f(%x: {T}) {{
  %c0 = arith.constant 0 : index
  %in = hal.interface.binding.subspan layout({layout}) binding({binding}) offset(%c0) flags(ReadOnly) : memref<f32>
  %out = hal.interface.binding.subspan layout({layout}) binding(0) offset(%c0) : memref<4x4xf32>
  %e = tensor.empty() : {T}
  %y = linalg.transpose ins(%x : {T}) outs(%e : {T}) permutation = [1, 0]
  %old = memref.load %in[] : memref<f32>
  %u = tensor.insert %old into %y[%c0, %c0] : {T}
  bufferization.materialize_in_destination %u in restrict writable %out : ({T}, memref<4x4xf32>) -> ()
  return
}}
"""
    output = process(text, "in.mlir", Options(), write=True)[1]
    assert ("to_tensor" in output.partition("memref.load")[0]) == (binding == 1)
