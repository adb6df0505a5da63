"""`verify` passes nothing that it did not compare: other entry points, effects, state, heaps and alignments."""

from pathlib import Path

import pytest

from copyelim.verify import Outcome, verify

SAME, DIFFERENT, NOT_CHECKED = Outcome.SAME, Outcome.DIFFERENT, Outcome.NOT_CHECKED
FAULTS = Path(__file__).parents[1] / "cases" / "faults"
M = "memref<8xf32>"
OK = "func.func @ok() {\n return\n}\n"
BODY = "(%x: f32) -> f32 {\n %y = arith.OP %x, %x : f32\n return %y : f32\n}\n"
TO_TENSOR = f"%t = bufferization.to_tensor SOURCE restrict : {M} to tensor<8xf32>"
SNAPSHOT = f"%b = memref.alloc() : {M}\n memref.copy %a, %b : {M} to {M}\n" + TO_TENSOR.replace("SOURCE", "%b")


def versions(text, hole="OP", old="mulf", new="addf"):
    return text.replace(hole, old), text.replace(hole, new)


def fault(name):
    before, after = FAULTS / f"verify-{name}.mlir", FAULTS / f"verify-{name}.after.mlir"
    return before.read_text(), (after if after.exists() else before).read_text()


def aligned_load(attributes):
    text = f"""func.func @f(%a: {M} {attributes}) -> f32 {{
      %c0 = arith.constant 0 : index
      %v = vector.load %a[%c0] ALIGNMENT : {M}, vector<4xf32>
      %x = vector.reduction <add>, %v : vector<4xf32> into f32
      return %x : f32
    }}"""
    return versions(text, "ALIGNMENT", "", "{alignment = 16 : i64}")


def leaking(old, new):
    """The function frees one buffer, so that it is past deallocation, and leaks others."""
    text = f"func.func @f() {{\n %t = memref.alloc() : {M}\n memref.dealloc %t : {M}\n LEAK\n return\n}}"
    return versions(text, "LEAK", old, new)


def read_in_place(reader, late_reader):
    """`%a` is overwritten between the two readers, which only matters once they are folded into one."""
    text = f"""func.func @f(%a: {M} {{llvm.noalias}}, %i: index) -> f32 {{
      %zero = arith.constant 0.0 : f32
      TENSOR
      {reader}
      linalg.fill ins(%zero : f32) outs(%a : {M})
      {late_reader}
      %x = tensor.extract %s[%i] : tensor<8xf32>
      return %x : f32
    }}"""
    return versions(text, "TENSOR", SNAPSHOT, TO_TENSOR.replace("SOURCE", "%a"))


COUNTER = """memref.global "private" @count : memref<index> = dense<0>
func.func @f() -> index {
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %g = memref.get_global @count : memref<index>
  %old = memref.load %g[] : memref<index>
  %new = arith.addi %old, %one : index
  memref.store %new, %g[] : memref<index>
  %capped = arith.minsi %new, %three : index
  return RESULT : index
}"""
FREE_UNLESS_SAME = f"""%p = memref.extract_aligned_pointer_as_index %t : {M} -> index
  %q = memref.extract_aligned_pointer_as_index %u : {M} -> index
  %other = arith.cmpi ne, %p, %q : index
  scf.if %other {{ memref.dealloc %u : {M} }}"""
REALLOCATES = f"""func.func @f() {{
  %t = memref.alloc() : {M}
  memref.dealloc %t : {M}
  %u = memref.alloc() : {M}
  END
  return
}}"""
ADDRESS = f"""func.func @f() -> index {{
  FIRST
  %t = memref.alloc() : {M}
  %p = memref.extract_aligned_pointer_as_index %t : {M} -> index
  return %p : index
}}"""
LOCAL = """func.func @f(%x: f32) -> f32 {
  %t = memref.alloca() {alignment = 16 : i64} : memref<f32 SPACE>
  memref.store %x, %t[] : memref<f32 SPACE>
  %y = memref.load %t[] : memref<f32 SPACE>
  return %y : f32
}"""
MAY_LEAK = """%u = memref.alloc() : memref<i8>
  %byte = memref.load %u[] : memref<i8>
  %zero = arith.constant 0 : i8
  %frees = arith.cmpi sgt, %byte, %zero : i8
  scf.if %frees { memref.dealloc %u : memref<i8> }"""
WRITES_BASE = """func.func @f(%a: memref<4xf32, strided<[1], offset: 4>>, %x: f32) {
  %base, %o, %n, %s = memref.extract_strided_metadata %a
    : memref<4xf32, strided<[1], offset: 4>> -> memref<f32>, index, index, index
  STORE
  return
}"""
RARE_CALL = f"""func.func private @g{BODY}
func.func @f(%x: f32) -> f32 {{
  %rare = arith.cmpf uno, %x, %x : f32
  %r = scf.if %rare -> f32 {{
    %y = func.call @g(%x) : (f32) -> f32
    scf.yield %y : f32
  }} else {{
    scf.yield %x : f32
  }}
  return %r : f32
}}"""
# `alignment = 64` is newer than the toolchain, so the text goes through the bindings.
BIG_RESOURCE = f"""memref.global "private" constant @w : memref<256xi32> = dense_resource<blob> alignment = 64
func.func @f() -> i32 {{
  %last = arith.constant 255 : index
  %w = memref.get_global @w : memref<256xi32>
  %x = memref.load %w[%last] : memref<256xi32>
  return %x : i32
}}
{{-# dialect_resources: {{ builtin: {{ blob: "0x04000000{"00000000" * 255}LAST000000" }} }} #-}}"""


# name: (both versions, the check's name, its outcome, part of its detail)
def restricting(source):
    """Only an overlap of the first two arguments tells the versions apart."""
    promise = f"%s = {source}\n" + TO_TENSOR.replace("SOURCE", "%s")
    helper = f"func.func private @same(%m: {M}) -> {M} {{\n return %m : {M}\n}}"
    text = f"func.func @f(%a: {M}, %b: {M}, %c: {M}) {{\n{promise}\n BODY\n return\n}}\n{helper}"
    exp = f"linalg.exp ins(%a : {M}) outs(%b : {M})"
    staged = f"%r = memref.alloca() : {M}\n{exp.replace('%b', '%r')}\nmemref.copy %r, %b : {M} to {M}"
    return versions(text, "BODY", staged, exp)


CLAMPED_SIZE = """func.func @f(%x: i32) -> index {
  %zero = arith.constant 0 : index
  %n = arith.index_cast %x : i32 to index
  %clamped = arith.maxsi %n, %zero : index
  %t = memref.alloca(SIZE) : memref<?xf32>
  %size = memref.dim %t, %zero : memref<?xf32>
  return %size : index
}"""
CASES = {
    "result_strides": (fault("result-strides"), "f", DIFFERENT, "strides [1] in BEFORE and [2] in AFTER"),
    "escaped_global": (fault("escaped-private-global"), "read", DIFFERENT, "@buffer and writing to the results"),
    "equal_escaped_global": (fault("escaped-private-global")[:1] * 2, "read", SAME, ""),
    "global_made_constant": (fault("global-made-constant"), "read", SAME, ""),
    "global_made_mutable": (fault("global-made-constant")[::-1], "read", SAME, ""),
    "public_global_made_constant": (
        [text.replace('"private" ', "") for text in fault("global-made-constant")],
        "read",
        DIFFERENT,
        "constant in only one version",
    ),
    "read_only_tensor": (fault("readonly-tensor-written"), "f", DIFFERENT, "%arg0[0]"),
    "equal_read_only_tensor": (fault("readonly-tensor-written")[:1] * 2, "f", SAME, ""),
    "negative_scalar": (fault("negative-scalar"), "f", DIFFERENT, "%arg0 = -"),
    "no_negative_size": (versions(CLAMPED_SIZE, "SIZE", "%n", "%clamped"), "f", SAME, ""),
    "unrelated_restrict": (fault("unrelated-restrict"), "g", DIFFERENT, "%arg1 4 bytes after %arg0"),
    "restrict_on_another_view": (restricting(f"memref.cast %c : {M} to {M}"), "f", DIFFERENT, "%arg1"),
    "restrict_on_a_view": (restricting(f"memref.cast %a : {M} to {M}"), "f", SAME, ""),
    "restrict_of_unknown_origin": (restricting(f"call @same(%c) : ({M}) -> {M}"), "f", SAME, "overlap not tried"),
    "big_constant": (fault("big-constant"), "f", SAME, ""),
    "big_resource": (versions(BIG_RESOURCE, "LAST", "01", "02"), "f", DIFFERENT, "1 in BEFORE and 2 in AFTER"),
    "two_results": (fault("two-results"), "f", SAME, ""),
    "c_interface": (fault("skips-c-interface"), "g", DIFFERENT, "result 0"),
    "gpu_module": (fault("skips-gpu-module"), "g", NOT_CHECKED, "top level"),
    "address_taken": (
        versions(
            f"func.func private @g{BODY}func.func @f() {{\n %g = func.constant @g : (f32) -> f32\n return\n}}",
        ),
        "g",
        DIFFERENT,
        "result 0",
    ),
    "named_by_the_module": (
        versions(f"module attributes {{acme.entry = @g}} {{\n{OK}func.func private @g{BODY}}}"),
        "g",
        DIFFERENT,
        "result 0",
    ),
    "uncalled": (versions(f"{OK}func.func private @g{BODY}"), "g", DIFFERENT, "result 0"),
    "callee_that_never_runs": (versions(RARE_CALL), "f", NOT_CHECKED, "no input reaches @g"),
    "llvm_function": (
        versions(f"{OK}llvm.func @g{BODY}".replace("return %y", "llvm.return %y")),
        "g",
        NOT_CHECKED,
        "top level",
    ),
    "new_function": ((OK, OK + OK.replace("@ok", "@g")), "g", NOT_CHECKED, "only AFTER"),
    "made_private": ((OK, OK.replace("@ok", "private @ok")), "ok", DIFFERENT, "visibility"),
    "initial_value": (
        versions(f"{OK}memref.global @g : {M} = dense<X>", "X", "1.0", "2.0"),
        "g",
        NOT_CHECKED,
        "differs",
    ),
    "unknown_top_level_op": (versions(OK + '"acme.table"() {mode = "OP"} : () -> ()'), "<op 1>", NOT_CHECKED, "acme"),
    "module_attribute": (
        versions(f'module attributes {{acme.mode = "OP"}} {{\n{OK}}}'),
        "<module>",
        NOT_CHECKED,
        "attributes",
    ),
    "libc_output": (fault("libc-output"), "f", NOT_CHECKED, "@putchar"),
    "libc_arithmetic": (
        versions(
            "func.func private @OP(f32) -> f32\n"
            "func.func @f(%x: f32) -> f32 {\n %y = call @OP(%x) : (f32) -> f32\n return %y : f32\n}",
            old="sinf",
            new="cosf",
        ),
        "f",
        DIFFERENT,
        "result 0",
    ),
    "llvm_state": (
        versions(
            "llvm.mlir.global private @s(0.0 : f32) : f32\n"
            "func.func @f(%x: f32) {\n %p = llvm.mlir.addressof @s : !llvm.ptr\n"
            " %y = arith.OP %x, %x : f32\n llvm.store %y, %p : f32, !llvm.ptr\n return\n}"
        ),
        "f",
        NOT_CHECKED,
        "@s is a mutable",
    ),
    "larger_leak": (fault("larger-leak"), "f", DIFFERENT, "AFTER leaks 16384 bytes, and BEFORE 16"),
    "more_leaks": (
        leaking(f"%a = memref.alloc() : {M}", "%a = memref.alloc() : memref<f32>\n%b = memref.alloc() : memref<f32>"),
        "f",
        DIFFERENT,
        "AFTER leaks 2 buffers",
    ),
    "padding_is_no_leak": (
        leaking(f"%a = memref.alloc() : {M}", f"%a = memref.alloc() {{alignment = 64 : i64}} : {M}"),
        "f",
        SAME,
        "",
    ),
    "leak_that_depends_on_uninitialised_memory": (leaking(MAY_LEAK, MAY_LEAK), "f", SAME, ""),
    "state_across_functions": (fault("private-global-state"), "get", DIFFERENT, "after calling @set"),
    "state_across_calls": (versions(COUNTER, "RESULT", "%new", "%capped"), "f", DIFFERENT, "@f, then @f, then @f"),
    "equal_state": (versions(COUNTER, "RESULT", "%new", "%new"), "f", SAME, ""),
    "address_reused": (
        versions(REALLOCATES, "END", f"memref.dealloc %u : {M}", FREE_UNLESS_SAME),
        "f",
        DIFFERENT,
        "reuses addresses: AFTER leaks 32 bytes",
    ),
    "reuse_hides_no_stale_pointer": (
        versions(REALLOCATES, "END", FREE_UNLESS_SAME, f"memref.copy %t, %u : {M} to {M}\n{FREE_UNLESS_SAME}"),
        "f",
        DIFFERENT,
        "reads freed memory",
    ),
    "address_as_a_result": (versions(ADDRESS, "FIRST", f"%u = memref.alloc() : {M}", ""), "f", SAME, ""),
    "stack_in_another_memory_space": (versions(LOCAL, "SPACE", ", 5", ""), "f", SAME, ""),
    "misaligned_argument": (aligned_load(""), "f", DIFFERENT, "%arg0 misaligned"),
    "promised_alignment": (aligned_load("{llvm.align = 16 : i64}"), "f", SAME, ""),
    "skipped_by_the_offset": (
        versions(WRITES_BASE, "STORE", "memref.store %x, %base[] : memref<f32>", ""),
        "f",
        DIFFERENT,
        "the memory before %arg0",
    ),
    "folded_read": (
        read_in_place(
            "%e = tensor.empty() : tensor<16xf32>\n"
            "%k = tensor.insert_slice %t into %e[0] [8] [1] : tensor<8xf32> into tensor<16xf32>",
            "%s = tensor.extract_slice %k[0] [8] [1] : tensor<16xf32> to tensor<8xf32>",
        ),
        "f",
        DIFFERENT,
        "after canonicalization",
    ),
    "fused_read": (
        read_in_place("%k = arith.mulf %t, %t : tensor<8xf32>", "%s = arith.addf %k, %k : tensor<8xf32>"),
        "f",
        DIFFERENT,
        "after fusion",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_outcome(case):
    texts, name, outcome, detail = CASES[case]
    [check] = [check for check in verify(*texts).functions if check.name == name]
    assert check.outcome is outcome, check.detail
    assert detail in check.detail


def test_what_is_equal_or_private_needs_no_verdict():
    rest = f'func.func private @g{BODY}memref.global @v : {M} = dense<1.0>\n"acme.table"() : () -> ()\n'
    main = f"func.func @f(%a: {M}) {{\n TEMPORARY\n return\n}}\n" + rest.replace("OP", "addf")
    before, after = versions(main, "TEMPORARY", f"%t = memref.alloca() : {M}", "")
    verification = verify(before + f'memref.global "private" @unused : {M} = dense<1.0>', after)
    assert [(check.name, check.outcome) for check in verification.functions] == [("f", SAME)]
