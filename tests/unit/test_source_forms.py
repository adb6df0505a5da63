"""The forms in which users have their IR."""

import io

import pytest
from source_support import STAGED, UNSTAGED, needs, opt, parse

import copyelim
from copyelim import CopyelimError, Options
from copyelim.source.bindings import load_bindings
from copyelim.source.document import open_document

BLOB = '{-#\n  dialect_resources: { builtin: { w: "0x040000000000803F" } }\n#-}\n'
GLOBAL = "memref.global constant @{} : memref<1xf32> = dense_resource<{}> {{alignment = 64 : i64}}\n"
FORMS = {
    "bare function": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip().encode(),
    "unindented": lambda text: text.replace("  ", "").encode(),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "wrapped": lambda text: text.replace(" : ", "\n      : ").encode(),
    "non-ASCII": lambda text: f'// 日本語 🙂\nmodule attributes {{my.name = "é"}} {{ {text}}}'.encode(),
    "Latin-1 comment": lambda text: f"// café\n{text}".encode("latin-1"),
    "comments": lambda text: text.replace("  return", '  // memref.copy %a, %b { " loc(\n  return').encode(),
    "nested modules": lambda text: f"module @a {{ module @b {{\n{text}}} }}\n".encode(),
    "resources": lambda text: (GLOBAL.format("a", "w") + GLOBAL.format("b", "__elided__") + text + BLOB).encode(),
    "split": lambda text: f"{text}\n// -----\n\n{text}// -----\n".encode(),
    "split with CRLF": lambda text: f"{text}// -----\n{text}".replace("\n", "\r\n").encode("utf-8-sig"),
}


def lines(data):
    return [(section.pass_name, [f.line for f in section.findings]) for section in copyelim.analyze(data).sections]


@pytest.mark.parametrize("form", FORMS)
def test_everything_else_stays_as_it_is(form):
    assert copyelim.rewrite(FORMS[form](STAGED)).data == FORMS[form](UNSTAGED)
    assert copyelim.rewrite(FORMS[form](UNSTAGED)).data == FORMS[form](UNSTAGED)


def test_several_ops_on_a_line():
    assert copyelim.rewrite(STAGED.replace("\n", "")).text.split() == UNSTAGED.replace("\n", "").split()


@pytest.mark.parametrize("data", [b"", b"\n", b"// nothing", b"\xef\xbb\xbf", b"// -----\n"])
def test_empty_files(data):
    assert copyelim.rewrite(data).data == data


@pytest.mark.parametrize("data", [STAGED.encode("utf-16"), b"\x7fELF\0\0"])
def test_other_files_are_refused(data):
    with pytest.raises(CopyelimError, match="neither MLIR text in UTF-8 nor MLIR bytecode"):
        copyelim.analyze(data)


def test_parts_count_lines_in_the_whole_file():
    assert lines(f"{STAGED}// -----\n{STAGED}") == [(None, [3]), (None, [10])]


@pytest.mark.parametrize(
    "text",
    [
        f"module {{\n// -----\n{STAGED}}}\n",
        f"module {{\n// -----// IR Dump After CSE (cse) //----- //\n{STAGED}}}\n",
        "!t = f32\n// -----\nfunc.func private @f(!t)\n",
        "func.func private @f()\n// -----\nfunc.func @g() {\n  call @f() : () -> ()\n  return\n}\n",
    ],
)
def test_a_marker_inside_one_module_does_not_split_it(text):
    assert [chunk.text for chunk in open_document(text, "in.mlir", Options()).chunks] == [text]


def log(text):
    return (
        "[1/3] compiling model.mlir\n"
        f"// -----// IR Dump After Canonicalizer (canonicalize) //----- //\n{text}\n"
        "model.mlir:3:1: warning: something\nfunc.func @staged() {\n^\n"
        f"// -----// IR Dump After CSEPass: cse{{option=1}} //----- //\n{text}\n"
        "// -----// IR Dump After Lower (lower) //----- //\nmy.syntax that nobody reads\n\n"
        f"// -----// IR Dump Before Inliner (inline) ('func.func' operation: @staged) //----- //\n{text}"
        "===----===\n  Total Execution Time: 0.1 seconds\n"
    )


def test_pass_dumps():
    passes = ["Canonicalizer (canonicalize)", "CSEPass (cse)", "before Inliner (inline)"]
    assert lines(log(STAGED)) == list(zip(passes, [[5], [16], [27]], strict=True))
    assert copyelim.rewrite(log(STAGED)).text == log(UNSTAGED)


def test_only_a_dump_may_use_undeclared_symbols():
    uses = "{\n  call @elsewhere(%i) : (index) -> ()\n  %g = memref.get_global @g : memref<4xf32>\n"
    text = STAGED.replace("{\n", uses)
    assert lines("// -----// IR Dump After CSE (cse) //----- //\n" + text) == [("CSE (cse)", [6])]
    with pytest.raises(CopyelimError, match="does not reference a valid"):
        copyelim.analyze(text)


def test_bytecode_of_the_bindings():
    written = io.BytesIO()
    parse(STAGED).module.operation.write_bytecode(written)
    result = copyelim.rewrite(written.getvalue())
    assert result.data.startswith(b"ML\xefR")
    text = open_document(result.data, "out.mlirbc", Options()).text
    assert "memref.load %arg0" in text
    assert "memref.copy" not in text
    assert copyelim.rewrite(result.data).data == result.data
    with pytest.raises(CopyelimError, match="the bytecode does not load"):
        copyelim.analyze(written.getvalue()[:-40])


@needs("mlir-opt-22")
@pytest.mark.parametrize("tool", [None, "mlir-opt-22"])
def test_bytecode_of_another_version(tool):
    result = copyelim.rewrite(opt("mlir-opt-22", STAGED, "--emit-bytecode"), Options(opt_tool=tool))
    assert result.data.startswith(b"ML\xefR")
    assert opt("mlir-opt-22", result.data) == opt("mlir-opt-22", UNSTAGED)


def test_bytecode_of_a_version_that_is_not_installed():
    with pytest.raises(CopyelimError, match=r"(?s)bytecode of LLVM 7,.*--opt-tool"):
        copyelim.analyze(b"ML\xefR\rMLIR7.0.0\0")


@pytest.mark.skipif(load_bindings().package == "mlir", reason="only IREE's bindings have the hal dialect")
@pytest.mark.parametrize(
    "around",
    ["hal.executable @e {{\n{}}}\n", "// -----// IR Dump After Translate (translate) //----- //\n{}"],
    ids=["whole", "dumped alone"],
)
def test_executables(around):
    def executable(text):
        return around.format(f'hal.executable.variant @v target(<"a", "b">) {{\n builtin.module {{\n{text} }}\n}}\n')

    assert copyelim.rewrite(executable(STAGED)).text == executable(UNSTAGED)
