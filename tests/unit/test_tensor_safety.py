"""Tensor rewrites that would be wrong in ways that `verify` may not show, next to similar ones that are right."""

import re
from pathlib import Path

import pytest

import copyelim
from copyelim.options import Options

FAULTS = Path(__file__).parents[1] / "cases" / "faults"
T, D, M = "tensor<8xf32>", "tensor<?xf32>", "memref<8xf32>"
EXP = f"%e = tensor.empty() : {T}\n%a = linalg.exp ins(%x : {T}) outs(%e : {T}) -> {T}\n"
FREE = f"bufferization.dealloc_tensor %a : {T}"
ASSERT = 'cf.assert %ok, "guard"'


def fault(name):
    return (FAULTS / f"wrong-tensor-{name}.mlir").read_text()


def rewritten(text, **options):
    return re.sub(r"//.*", "", copyelim.rewrite(text, Options(**options)).text)


# What the rewritten code must still hold.
KEPT = {
    "if-branch-sizes": r"(?s)outs\(%e : tensor<\?xf32>\) \{",
    "if-branch-sizes-slice": r"linalg\.exp .* outs\(%e :",
    "to-buffer-after-copy": r"linalg\.copy",
    "to-buffer-after-staging": r"to_tensor %tmp",
    "dealloc-after-copy": r"linalg\.copy",
    "dealloc-after-pad": r"tensor\.pad",
    "argument-read-sinks-fusion": r"(?s)%tmp.*linalg\.fill.*to_tensor %tmp",
    "argument-read-sinks-canonicalize": r"(?s)materialize_in_destination.*linalg\.fill",
    "call-result-overlaps": r"linalg\.transpose .* outs\(%e :",
    "reshape-reads-shape": r"materialize_in_destination %s1",
}


@pytest.mark.parametrize("name", KEPT)
def test_a_fault_stays_away(name):
    assert re.search(KEPT[name], rewritten(fault(name)))


@pytest.mark.parametrize(("size", "is_threaded"), [("%n", True), ("%k", False)])
def test_a_source_above_a_branch_needs_the_size_of_every_branch(size, is_threaded):
    text = f"""func.func @f(%c: i1, %n: index, %k: index, %x: {D}, %v: f32, %out: {D}) -> {D} {{
      %e = tensor.empty(%n) : {D}
      %a = linalg.exp ins(%x : {D}) outs(%e : {D}) -> {D}
      %r = scf.if %c -> {D} {{
        scf.yield %a : {D}
      }} else {{
        %e2 = tensor.empty({size}) : {D}
        %b = linalg.fill ins(%v : f32) outs(%e2 : {D}) -> {D}
        scf.yield %b : {D}
      }}
      %o = bufferization.materialize_in_destination %r in %out : ({D}, {D}) -> {D}
      return %o : {D}
    }}"""
    assert ("outs(%e :" not in rewritten(text)) == is_threaded


@pytest.mark.parametrize(
    ("use", "is_removed"),
    [
        ("", True),
        (f"%w = tensor.cast %a : {T} to {D}\n bufferization.dealloc_tensor %w : {D}", False),
        (f"%w = arith.select %c, %a, %x : {T}\n {FREE.replace('%a', '%w')}", False),
        (f"%w = bufferization.alloc_tensor() : {T}\n {FREE.replace('%a', '%w')}", True),
    ],
    ids=["none", "view", "select", "unrelated"],
)
def test_only_values_come_to_share_a_buffer(use, is_removed):
    text = f"""func.func @f(%x: {T}, %c: i1) -> {T} {{
      {EXP}
      %e2 = tensor.empty() : {T}
      %copy = linalg.copy ins(%a : {T}) outs(%e2 : {T}) -> {T}
      {use}
      return %copy : {T}
    }}"""
    assert ("linalg.copy" not in rewritten(text)) == is_removed


@pytest.mark.parametrize(
    ("body", "is_threaded"),
    [("{\n return\n}", True), (f"{{\n {FREE}\n return\n}}", False), ("", False)],
    ids=["harmless", "freeing", "declaration"],
)
def test_a_call_is_as_good_as_its_callee(body, is_threaded):
    text = f"""func.func @f(%x: {T}, %out: {T}) -> {T} {{
      {EXP}
      %r = bufferization.materialize_in_destination %a in %out : ({T}, {T}) -> {T}
      func.call @g(%r) : ({T}) -> ()
      return %x : {T}
    }}
    func.func private @g(%a: {T}) {body}"""
    assert ("outs(%out" in rewritten(text)) == is_threaded


@pytest.mark.parametrize("distinct_args", [False, True])
def test_an_argument_is_read_later_only_if_nothing_may_write_it(distinct_args):
    text = f"""func.func @f(%x: {T}, %m: {M}, %z: f32, %i: index) -> f32 {{
      {EXP}
      %tmp = memref.alloc() : {M}
      bufferization.materialize_in_destination %a in writable %tmp : ({T}, {M}) -> ()
      linalg.fill ins(%z : f32) outs(%m : {M})
      %t = bufferization.to_tensor %tmp restrict : {M} to {T}
      %v = tensor.extract %t[%i] : {T}
      return %v : f32
    }}"""
    assert ("%tmp" not in rewritten(text, distinct_args=distinct_args)) == distinct_args


def test_a_memref_is_not_read_in_place_beside_the_result_of_a_call():
    text = f"""func.func private @get() -> {T}
    func.func @f(%m: {M}, %z: f32, %i: index) -> (f32, {T}) {{
      %lent = call @get() : () -> {T}
      %b = memref.alloc() : {M}
      memref.copy %m, %b : {M} to {M}
      %t = bufferization.to_tensor %b restrict : {M} to {T}
      %u = tensor.insert %z into %lent[%i] : {T}
      %v = tensor.extract %t[%i] : {T}
      return %v, %u : f32, {T}
    }}"""
    assert "memref.copy" in rewritten(text)


@pytest.mark.parametrize("guard", [ASSERT, f"scf.if %ok {{\n {ASSERT}\n}}"], ids=["plain", "nested"])
@pytest.mark.parametrize(
    "offset",
    ["affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%i, %n]", "arith.addi %i, %n : index"],
    ids=["division", "sum"],
)
def test_a_destination_stays_below_its_guard(offset, guard):
    text = f"""func.func @f(%x: {T}, %ok: i1, %i: index, %n: index, %j: index) -> (f32, {T}) {{
      %big = tensor.empty() : tensor<64xf32>
      {EXP}
      %early = tensor.extract %a[%j] : {T}
      {guard}
      %at = {offset}
      %part = tensor.extract_slice %big[%at] [8] [1] : tensor<64xf32> to {T}
      %r = bufferization.materialize_in_destination %a in %part : ({T}, {T}) -> {T}
      return %early, %r : f32, {T}
    }}"""
    assert re.search(r"(?s)cf\.assert.*%at = .*%part = ", rewritten(text))
    assert "outs(%part" in rewritten(text.replace(guard, ""))
