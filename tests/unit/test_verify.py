"""What `verify` sees, what it forgives, and what it declines to judge."""

import shutil

import pytest

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.verify import Outcome, verify

SAME, DIFFERENT, NOT_CHECKED = Outcome.SAME, Outcome.DIFFERENT, Outcome.NOT_CHECKED
M, D, S = "memref<4xf32>", "memref<?xf32>", "memref<4xf32, strided<[?], offset: ?>>"
CONSTANTS = """
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%one = arith.constant 1.0 : f32
"""
SYMBOLS = f"""
memref.global @shared : {M} = dense<0.0>
memref.global "private" @hidden : {M} = dense<0.0>
memref.global "private" constant @table : {M} = dense<2.0>
func.func private @external({M})
func.func private @stack() -> {M} {{
  %s = memref.alloca() : {M}
  return %s : {M}
}}
"""
ALLOC, FREE = f"%t = memref.alloc() : {M}\n", f"memref.dealloc %t : {M}\n"


def copy(source, target, source_type=M, target_type=M):
    return f"memref.copy {source}, {target} : {source_type} to {target_type}\n"


def fill(target, type_=M):
    return f"linalg.fill ins(%one : f32) outs({target} : {type_})\n"


def loop(body, bound="%n", step="%c1"):
    return f"scf.for %i = %c0 to {bound} step {step} {{\n{body}}}\n"


def returns(value, type_):
    return f"return {value} : {type_}\n"


def get(name):
    return f"%g = memref.get_global @{name} : {M}\n"


def load(source, type_=M, index="%c0"):
    return f"%x = memref.load {source}[{index}] : {type_}\n"


def dims():
    return f"%n = memref.dim %a, %c0 : {D}\n%m = memref.dim %b, %c0 : {D}\n"


X = returns("%x", "f32")
STAGED = ALLOC + copy("%a", "%t") + copy("%t", "%b") + FREE
READ_LATE = ALLOC + copy("%a", "%t") + fill("%b") + load("%t") + FREE + X
EXTRACT = f"""
%tensor = bufferization.to_tensor %m restrict : {M} to tensor<4xf32>
%x = tensor.extract %tensor[%c0] : tensor<4xf32>
"""
TWO = f"(%a: {M}, %b: {M})"

# name: (signature, body before, body after, outcome, part of the detail)
CASES = {
    "private_global": ("()", get("hidden") + fill("%g"), "", DIFFERENT, "@hidden[0] is 1.0 in BEFORE and 0.0"),
    "argument_overlaps_global": (
        f"(%a: {M}) -> f32",
        get("shared") + load("%a") + fill("%g") + X,
        get("shared") + fill("%g") + load("%a") + X,
        DIFFERENT,
        "%arg0 at @shared",
    ),
    "independent_sizes": (
        f"(%a: {D}, %b: {D}) -> index",
        dims() + returns("%n", "index"),
        dims() + returns("%m", "index"),
        DIFFERENT,
        "of shape",
    ),
    "zero_trips": (f"(%a: {M}, %n: index)", loop(fill("%a")), fill("%a"), DIFFERENT, "%arg1 = 0"),
    "dynamic_stride": (
        f"(%a: {S}) -> f32",
        load("%a", S, "%c1") + X,
        f"%r = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [1] : {S} to {M}\n"
        + load("%r", M, "%c1")
        + X,
        DIFFERENT,
        "with strides",
    ),
    "strided_staging": (
        f"(%a: {S}) -> {M}",
        ALLOC + f"%u = memref.alloca() : {M}\n" + copy("%a", "%u", S) + copy("%u", "%t") + returns("%t", M),
        ALLOC + copy("%a", "%t", S) + returns("%t", M),
        SAME,
        "inputs",
    ),
    "created_overlap": (TWO, STAGED, copy("%a", "%b"), DIFFERENT, "partly overlap"),
    "created_strided_overlap": (
        f"(%a: {S}, %b: {M})",
        ALLOC + copy("%a", "%t", S) + copy("%t", "%b") + FREE,
        copy("%a", "%b", S),
        DIFFERENT,
        "partly overlap",
    ),
    "noalias": (f"(%a: {M} {{llvm.noalias}}, %b: {M}) -> f32", READ_LATE, fill("%b") + load("%a") + X, SAME, ""),
    "leak": (TWO, STAGED, STAGED.replace(FREE, ""), DIFFERENT, "AFTER leaks 16 bytes"),
    "no_frees_yet": (
        f"(%a: {M})",
        ALLOC + fill("%t"),
        ALLOC + fill("%t") + f"%u = memref.alloc() : {M}\n" + fill("%u"),
        SAME,
        "",
    ),
    "double_free": (TWO, STAGED, STAGED + FREE, DIFFERENT, "frees a buffer twice"),
    "free_of_global": ("()", "", get("table") + f"memref.dealloc %g : {M}\n", DIFFERENT, "not a heap allocation"),
    "write_after_free": (TWO, STAGED, STAGED + fill("%t"), DIFFERENT, "writes freed memory"),
    "freed_result": (f"() -> {M}", ALLOC + returns("%t", M), ALLOC + FREE + returns("%t", M), DIFFERENT, "freed"),
    "dead_frame": (
        "() -> f32",
        ALLOC + load("%t") + FREE + X,
        f"%t = func.call @stack() : () -> {M}\n" + load("%t") + X,
        DIFFERENT,
        "reads stack memory",
    ),
    "result_becomes_argument": (
        f"(%a: {M}) -> {M}",
        ALLOC + copy("%a", "%t") + returns("%t", M),
        returns("%a", M),
        DIFFERENT,
        "a new allocation in BEFORE and a view of %arg0",
    ),
    "results_share": (
        f"() -> ({M}, {M})",
        ALLOC + f"%u = memref.alloc() : {M}\n" + returns("%t, %u", f"{M}, {M}"),
        ALLOC + returns("%t, %t", f"{M}, {M}"),
        DIFFERENT,
        "a view of result 0",
    ),
    "constant_written": ("()", "", get("table") + fill("%g"), DIFFERENT, "writes a constant"),
    "input_written_and_restored": (
        f"(%a: {M})",
        "",
        load("%a") + f"memref.store %x, %a[%c0] : {M}\n",
        DIFFERENT,
        "AFTER writes %arg0[0], which BEFORE never writes",
    ),
    "uninitialised_is_ignored": (f"(%a: {M})", ALLOC + copy("%t", "%a") + FREE, fill("%a"), SAME, ""),
    "uninitialised_behind_a_maximum": (
        "() -> f32",
        ALLOC + load("%t") + FREE + "%y = arith.maxnumf %x, %one : f32\n" + returns("%y", "f32"),
        "%y = arith.constant 7.0 : f32\n" + returns("%y", "f32"),
        SAME,
        "",
    ),
    "sign_of_zero": (
        "() -> f32",
        "%x = arith.constant 0.0 : f32\n" + X,
        "%x = arith.constant -0.0 : f32\n" + X,
        DIFFERENT,
        "0.0 in BEFORE and -0.0 in AFTER",
    ),
    "mismatched_sizes_are_discarded": (
        f"(%a: {D}, %b: {D})",
        f"linalg.negf ins(%a : {D}) outs(%b : {D})\n" + fill("%a", D) + fill("%b", D),
        fill("%a", D) + fill("%b", D),
        SAME,
        "discarded",
    ),
    "size_is_found": (
        f"(%a: {D})",
        f"%s = memref.cast %a : {D} to memref<37xf32>\n" + fill("%s", "memref<37xf32>"),
        fill("%a", D),
        SAME,
        "",
    ),
    "always_fails": (
        "()",
        '%no = arith.constant false\ncf.assert %no, "never true"\n',
        "",
        NOT_CHECKED,
        'BEFORE fails the check "never true"',
    ),
    "division_by_zero_is_discarded": (
        "(%n: index) -> index",
        "%q = arith.divui %c1, %n : index\n" + returns("%q", "index"),
        "%q = arith.divui %c1, %n : index\n" + returns("%q", "index"),
        SAME,
        "discarded",
    ),
    "never_ends": (f"(%a: {M})", fill("%a"), "cf.br ^spin\n^spin:\ncf.br ^spin\n^end:\n", DIFFERENT, "does not finish"),
    "narrow_types": (
        "(%h: f16, %b: bf16, %i: i8, %f: i1) -> (i1, bf16, i8, f16)",
        "%s = arith.addf %b, %b : bf16\n" + returns("%f, %s, %i, %h", "i1, bf16, i8, f16"),
        "%s = arith.addf %h, %h : f16\n%d = arith.addf %b, %b : bf16\n"
        + returns("%f, %d, %i, %s", "i1, bf16, i8, f16"),
        DIFFERENT,
        "result 3",
    ),
    "rank_zero_and_memory_space": (
        "(%a: memref<f32, 1>, %b: memref<f32>)",
        copy("%a", "%b", "memref<f32, 1>", "memref<f32>"),
        "",
        DIFFERENT,
        "%arg1 is",
    ),
    "tensor_in_place": (
        "(%a: tensor<4xf32>) -> tensor<4xf32>",
        "%e = tensor.empty() : tensor<4xf32>\n%r = linalg.negf ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>)"
        " -> tensor<4xf32>\n" + returns("%r", "tensor<4xf32>"),
        "%r = arith.negf %a : tensor<4xf32>\n" + returns("%r", "tensor<4xf32>"),
        SAME,
        "",
    ),
    "restrict_on_own_allocation": (
        TWO + " -> f32",
        ALLOC + copy("%a", "%t") + fill("%b") + EXTRACT.replace("%m", "%t") + X,
        fill("%b") + EXTRACT.replace("%m", "%a") + X,
        DIFFERENT,
        "%arg1",
    ),
    "restrict_on_an_argument": (
        TWO + " -> f32",
        EXTRACT.replace("%m", "%a") + fill("%b") + X,
        fill("%b") + EXTRACT.replace("%m", "%a") + X,
        SAME,
        "",
    ),
    "tensor_value": (
        "(%a: tensor<4xf32>) -> tensor<4xf32>",
        "%r = tensor.insert %one into %a[%c1] : tensor<4xf32>\n" + returns("%r", "tensor<4xf32>"),
        returns("%a", "tensor<4xf32>"),
        DIFFERENT,
        "result 0[1] is 1.0",
    ),
    "counted": (
        f"(%a: {M} {{llvm.noalias}}, %b: {M})",
        STAGED
        + f"linalg.copy ins(%a : {M}) outs(%b : {M})\n"
        + f"linalg.negf ins(%a : {M}) outs(%b : {M})\n"
        + f"%v = vector.transfer_read %a[%c0], %one : {M}, vector<4xf32>\n"
        + f"vector.transfer_write %v, %b[%c0] : vector<4xf32>, {M}\n",
        copy("%a", "%b"),
        SAME,
        "",
    ),
}
UNRUNNABLE = {
    "unknown_op": (f"(%a: {M})", f'"acme.scramble"(%a) : ({M}) -> ()\n', "", NOT_CHECKED, "acme.scramble"),
    "fine": (f"(%a: {M})", fill("%a"), fill("%a"), SAME, ""),
    "no_body": (f"(%a: {M})", f"func.call @external(%a) : ({M}) -> ()\n", "", NOT_CHECKED, "@external is declared"),
    "unranked": ("(%a: memref<*xf32>)", "", "", NOT_CHECKED, "memref<*xf32>"),
}


def function(name, signature, body):
    return f"func.func @{name}{signature} {{{CONSTANTS}{body}{'' if 'return ' in body else 'return'}\n}}\n"


def run(cases, **settings):
    sides = [SYMBOLS + "".join(function(name, case[0], case[side]) for name, case in cases.items()) for side in (1, 2)]
    return verify(*sides, **settings)


@pytest.fixture(scope="module")
def checks():
    return {check.name: check for cases in (CASES, UNRUNNABLE) for check in run(cases).functions}


@pytest.mark.parametrize("name", [*CASES, *UNRUNNABLE])
def test_outcome(checks, name):
    *_, outcome, detail = (CASES | UNRUNNABLE)[name]
    assert checks[name].outcome is outcome, checks[name].detail
    assert detail in checks[name].detail


def test_bytes_copied_and_peak_heap(checks):
    check = checks["counted"]
    assert (check.copied_before, check.copied_after, check.peak_before, check.peak_after) == (64, 16, 16, 0)
    assert check.seconds_before is None


def test_distinct_args_and_timing():
    verification = run({"main": CASES["created_overlap"]}, options=Options(distinct_args=True), timed=True)
    [check] = verification.functions
    assert verification.complete and not verification.differs
    assert check.seconds_before > 0 and check.seconds_after > 0


def test_a_changed_interface_is_a_difference():
    before = function("gone", "()", "") + function("changed", f"(%a: {M})", "")
    verification = verify(before, function("changed", f"(%a: {D})", ""))
    assert [check.detail for check in verification.functions] == ["AFTER does not define it", "its signature changed"]
    assert verification.differs


def test_without_a_toolchain_nothing_passes(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    verification = run({"main": UNRUNNABLE["fine"]})
    [check] = verification.functions
    assert (check.name, check.outcome, verification.complete) == ("main", NOT_CHECKED, False)
    assert "no mlir-opt is on PATH" in check.detail


def test_a_toolchain_path_is_not_given_to_a_shell(tmp_path):
    directory = tmp_path / "my tools; $(false)"
    directory.mkdir()
    (directory / "mlir-opt").symlink_to(shutil.which("mlir-opt-22"))
    assert run({"main": UNRUNNABLE["fine"]}, toolchain=str(directory)).complete


def test_a_toolchain_that_does_not_exist_is_an_error(tmp_path):
    with pytest.raises(CopyelimError, match="neither a program nor a directory"):
        run({"main": UNRUNNABLE["fine"]}, toolchain=str(tmp_path / "missing"))


@pytest.mark.parametrize("side", ["BEFORE", "AFTER"])
def test_invalid_text_is_an_error(side):
    texts = [function("main", "()", ""), "func.func @main( {"]
    with pytest.raises(CopyelimError, match=side):
        verify(*(texts if side == "AFTER" else texts[::-1]))


def test_nested_functions_are_not_checked():
    text = f"module {{ module @inner {{ {function('main', '()', '')} }} }}"
    [check] = verify(text, text).functions
    assert (check.name, check.outcome) == ("main", NOT_CHECKED)


def test_resources_are_read():
    def module(data):
        return (
            f'memref.global "private" constant @weights : memref<1xf32> = dense_resource<blob>\n'
            f"{function('main', '() -> f32', get('weights') + load('%g') + X).replace(M, 'memref<1xf32>')}"
            f'{{-#\n dialect_resources: {{ builtin: {{ blob: "0x04000000{data}" }} }}\n#-}}\n'
        )

    [check] = verify(module("0000803F"), module("00000040")).functions
    assert "result 0 is 1.0 in BEFORE and 2.0 in AFTER" in check.detail
