import contextlib
import gzip
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import CLEAN, MODEL, NEEDED, ROOT, redundant, run

import copyelim
from copyelim import batch
from copyelim.verify import FunctionCheck, Outcome, Verification

INVALID = "func.func @f() {\n  memref.copy %a\n}\n"
COMMAND = [sys.executable, "-m", "copyelim"]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.mlir").write_text(redundant())


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def findings(*arguments, **keywords):
    return json.loads(run("analyze", "--format", "json", *arguments, **keywords).stdout)["findings"]


def test_exit_statuses():
    put("clean.mlir", CLEAN)
    put("bad.mlir", INVALID)
    assert [run("analyze", name).exit_code for name in ("clean.mlir", NEEDED, "a.mlir", "bad.mlir")] == [0, 0, 1, 2]
    assert [run("analyze", "--exit-zero", name).exit_code for name in ("a.mlir", "bad.mlir")] == [0, 2]


def test_a_bad_file_does_not_hide_the_others():
    put("bad.mlir", INVALID)
    Path("empty").mkdir()
    result = run("analyze", "bad.mlir", "missing.mlir", "empty", "none*.mlir", "a.mlir")
    assert result.exit_code == 2
    assert "a.mlir:3:3: removable" in result.stdout
    for cause in ("bad.mlir:2:", "missing.mlir: cannot read", "empty: is a directory, with no .mlir", "none*.mlir"):
        assert cause in result.stderr


def test_directories_and_globs_give_each_file_once_in_a_stable_order():
    for name in ("ir/z.mlir", "ir/sub/b.mlir", "ir/.git/c.mlir", "ir/env/d.mlir", "ir/[x].mlir", "ir/notes.txt"):
        put(name, redundant())
    put("ir/env/pyvenv.cfg", "")
    expected = ["ir/[x].mlir", "ir/sub/b.mlir", "ir/z.mlir"]
    assert copyelim.find_files(["ir", "ir/z.mlir", "./ir/sub/../z.mlir"]) == expected
    assert copyelim.find_files(["ir/[x].mlir", "ir/s*/**/*.mlir"]) == expected[:2]
    assert [each["file"] for each in findings("ir", "--exclude", "sub", "--exclude", "ir/z.*")] == expected[:1]
    assert run("analyze", "ir", "-j", "2").stdout == run("analyze", "ir", "-j", "1").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches workers by fork")
def test_a_crash_of_a_worker_is_blamed_on_its_file(monkeypatch):
    real = Path.__fspath__
    parent = os.getpid()
    for name in "bcd":
        put(f"{name}.mlir", redundant())

    def fspath(path):
        if os.getpid() != parent and path.name == "b.mlir":
            os._exit(1)
        return real(path)

    monkeypatch.setattr(Path, "__fspath__", fspath)
    results = dict(copyelim.analyze_files(["a.mlir", "b.mlir", "c.mlir", "d.mlir"], jobs=2))
    assert "crashed" in str(results.pop("b.mlir"))
    assert [len(report.findings) for report in results.values()] == [1, 1, 1]


def test_an_internal_error_is_status_2_without_a_traceback(monkeypatch):
    monkeypatch.setattr(batch, "analyze", lambda *_, **__: 1 / 0)
    result = run("analyze", "a.mlir", env={"COPYELIM_DEBUG": None})
    assert result.exit_code == 2 and "a.mlir: internal error: ZeroDivisionError" in result.stderr


def test_standard_input():
    assert [each["file"] for each in findings("-", input=redundant())] == ["<stdin>"]
    assert [each["file"] for each in findings("-", "--stdin-filename", "x.mlir", input=redundant())] == ["x.mlir"]
    assert run("rewrite", "-", input=redundant()).stdout == run("rewrite", "a.mlir").stdout


def test_select_and_ignore():
    (rule,) = {each["rule"] for each in findings("a.mlir")}
    other = next(name for name in copyelim.rules() if name != rule)
    for flags, status in [
        (["--select", f"{other},{rule}"], 1),
        (["--select", other], 0),
        (["--ignore", rule], 0),
        (["--ignore", "all"], 0),
        (["--ignore", "all", "--select", rule], 1),
        (["--select", ""], 2),
    ]:
        assert run("analyze", "a.mlir", *flags).exit_code == status, flags
    assert run("rewrite", "a.mlir", "--ignore", "all").stdout == redundant()
    assert f"did you mean '{rule}'" in run("analyze", "a.mlir", "--select", rule[:-1]).stderr


def test_thresholds_and_budgets():
    assert [run("analyze", "a.mlir", "--min-bytes", size).exit_code for size in ("256", "1KiB", "big")] == [1, 0, 2]
    assert [run("analyze", NEEDED, "--max-copies", count).exit_code for count in "01"] == [1, 0]
    assert [run("analyze", NEEDED, "--max-bytes", size).exit_code for size in ("4095", "4KiB")] == [1, 0]


def test_a_baseline_fails_only_on_the_new_copy():
    assert run("analyze", "a.mlir", "--write-baseline", "b.json").exit_code == 0
    put("a.mlir", "// moved\n\n" + redundant(temporary="%renamed"))
    assert run("analyze", "a.mlir", "--baseline", "b.json").exit_code == 0
    put("a.mlir", redundant("g") + redundant())
    assert [each["function"] for each in findings("a.mlir", "--baseline", "b.json") if each["fails"]] == ["g"]


def test_no_baseline_is_written_from_a_partial_run():
    assert run("analyze", "a.mlir", "missing.mlir", "--write-baseline", "b.json").exit_code == 2
    assert not Path("b.json").exists()


def test_the_stored_baseline_of_version_1_is_still_read_and_written():
    stored = ROOT / "tests/unit/data/baseline-v1.json"
    shutil.copy(stored, "stored.json")
    shutil.copy(MODEL, "model.mlir")
    assert [each["waived_by"] for each in findings("model.mlir", "--baseline", "stored.json")] == ["baseline"] * 3
    run("analyze", "model.mlir", "--write-baseline", "new.json")
    # The context is only a hint, and changes with the rule that removes the copy.
    new, old = (re.sub(r'"[0-9a-f]{8}"', "HASH", path.read_text()) for path in (Path("new.json"), stored))
    assert new == old


@pytest.mark.parametrize(
    "marked",
    ["// copyelim: keep\n  memref.copy %x, %tmp :", "memref.copy %x, %tmp {copyelim.keep} :"],
)
def test_a_keep_mark_protects_a_copy_from_both_commands(marked):
    text = redundant().replace("memref.copy %x, %tmp :", marked)
    assert [each["status"] for each in findings("-", input=text)] == ["deliberate"]
    assert run("rewrite", "-", input=text).stdout == text


def test_a_report_never_replaces_an_input():
    put("passes.log", redundant())
    for command in (["analyze", "a.mlir", "-o", "a.mlir"], ["analyze", "passes.log", "-o", "./passes.log"]):
        assert run(*command).exit_code == 2
    assert Path("a.mlir").read_text() == Path("passes.log").read_text() == redundant()


@pytest.mark.parametrize(
    ("flags", "env", "coloured"),
    [
        ([], {}, False),
        ([], {"FORCE_COLOR": "1"}, True),
        ([], {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
        (["--color", "always"], {"NO_COLOR": "1"}, True),
    ],
)
def test_colour(flags, env, coloured):
    assert ("\x1b[" in run("analyze", "a.mlir", *flags, env=env).stdout) == coloured


def test_a_terminal_gets_colour_and_a_progress_bar():
    put("b.mlir", CLEAN)
    ours, theirs = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    with subprocess.Popen([*COMMAND, "analyze", "."], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while block := os.read(ours, 65536):
                shown += block
    os.close(ours)
    assert b"Analyzing" in shown and b"2/2" in shown and b"\x1b[1;31mremovable" in shown


def test_rewrite_prints_the_program_and_a_summary_apart():
    result = run("rewrite", "a.mlir")
    assert result.exit_code == 0 and "memref.copy" not in result.stdout and "memref.load %x" in result.stdout
    assert result.stderr.startswith("Removed 1 of 1 copy.")
    assert run("rewrite", "a.mlir", "-q").stderr == ""
    assert Path("a.mlir").read_text() == redundant()


def test_a_guard_comes_with_the_advice_on_distinct_args():
    assert "--distinct-args deletes the guarded copy outright" in run("rewrite", MODEL).stderr
    assert run("rewrite", MODEL, "--no-guards").stdout.count("memref.copy") == 1
    assert "memref.copy" not in run("rewrite", MODEL, "--distinct-args").stdout


def test_the_summary_of_a_rewrite_is_what_an_analysis_of_its_output_finds():
    result = copyelim.rewrite(MODEL)
    promised, found = result.report.summary, copyelim.analyze(result.text).summary
    assert (found.copies_before, found.bytes_before) == (promised.copies_after, promised.bytes_after)
    assert found.before == promised.after


def test_in_place_keeps_modes_and_links_and_leaves_clean_files_alone():
    put("clean.mlir", CLEAN)
    put("bad.mlir", INVALID)
    Path("a.mlir").rename("real.txt")
    Path("real.txt").chmod(0o640)
    Path("a.mlir").symlink_to("real.txt")
    inode = Path("clean.mlir").stat().st_ino
    assert run("rewrite", "-i", ".").exit_code == 2
    assert Path("a.mlir").is_symlink() and "memref.copy" not in Path("real.txt").read_text()
    assert Path("real.txt").stat().st_mode & 0o777 == 0o640
    assert Path("clean.mlir").stat().st_ino == inode
    assert sorted(os.listdir()) == ["a.mlir", "bad.mlir", "clean.mlir", "real.txt"]


def test_a_failure_leaves_the_output_intact(monkeypatch):
    put("bad.mlir", INVALID)
    put("out.mlir", "precious")
    assert run("rewrite", "bad.mlir", "-o", "out.mlir").exit_code == 2
    assert "no/out.mlir: cannot write: No such file" in run("rewrite", "a.mlir", "-o", "no/out.mlir").stderr

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    result = run("rewrite", "a.mlir", "-o", "out.mlir")
    assert result.exit_code == 2 and "No space left" in result.stderr
    assert Path("out.mlir").read_text() == "precious"
    assert sorted(os.listdir()) == ["a.mlir", "bad.mlir", "out.mlir"]


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert run("rewrite", "a.mlir", "-o", "pipe").exit_code == 0
    assert os.read(reader, 65536).startswith(b"func.func") and Path("pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize("flags", [["a.mlir", "b.mlir"], ["a.mlir", "-i", "-o", "x"], ["-", "-i"], [".", "-o", "x"]])
def test_rewrite_refuses_an_unclear_output(flags):
    put("b.mlir", redundant())
    assert run("rewrite", *flags).exit_code == 2
    assert Path("a.mlir").read_text() == redundant() and not Path("x").exists()


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_patch_applies_the_diff():
    original = redundant().replace("\n", "\r\n").rstrip().encode("utf-8-sig")
    Path("my ir.mlir").write_bytes(original)
    result = run("rewrite", "my ir.mlir", "--diff")
    assert Path("my ir.mlir").read_bytes() == original and result.stderr.startswith("Would remove 1")
    subprocess.run(["patch", "-p0", "--binary"], input=result.stdout_bytes, check=True, capture_output=True)
    assert Path("my ir.mlir").read_bytes() == copyelim.rewrite(original).data


@pytest.mark.parametrize(
    ("outcome", "flags", "status"),
    [
        (Outcome.SAME, [], 0),
        (Outcome.DIFFERENT, [], 1),
        (Outcome.DIFFERENT, ["--allow-unchecked"], 1),
        (Outcome.NOT_CHECKED, [], 2),
        (Outcome.NOT_CHECKED, ["--allow-unchecked"], 0),
    ],
)
def test_only_a_passed_verification_writes(monkeypatch, outcome, flags, status):
    answer = Verification((FunctionCheck("f", outcome, "the detail", 2048, 0),))
    monkeypatch.setattr("copyelim.verify.verify", lambda *_, **__: answer)
    result = run("rewrite", "a.mlir", "--verify", "-o", "out.mlir", *flags)
    assert (result.exit_code, Path("out.mlir").exists()) == (status, status == 0)
    assert f"{outcome.value}: the detail\n  copied 2 KiB -> 0 B" in result.stderr
    assert run("verify", "a.mlir", "a.mlir", *flags).exit_code == status


def test_verify_reports_invalid_input_at_its_line():
    put("bad.mlir", INVALID)
    result = run("verify", "a.mlir", "bad.mlir")
    assert result.exit_code == 2 and "bad.mlir:2:" in result.stderr


def test_explain_shows_the_witness_and_a_way_out():
    result = run("explain", f"{NEEDED}:4:3:")
    assert result.exit_code == 0
    for part in ("needed", "7 |     affine.store %value", "6 |     %value = affine.load", "help:"):
        assert part in result.stdout
    assert "nearest lines with one: 4" in run("explain", f"{NEEDED}:5").stderr
    assert run("explain", NEEDED).exit_code == 2


def test_a_pass_dump_names_the_pass_that_added_each_copy():
    passes = {each["target"]: each["first_pass"] for each in findings(ROOT / "examples/passes.log")}
    assert len(passes) == 3
    assert "buffer-results-to-out-params" in passes.pop("%arg3")
    assert all("one-shot-bufferize" in name for name in passes.values())


def test_graph_colours_copies_and_can_be_limited():
    put("two.mlir", redundant("first") + redundant("second"))
    assert run("graph", "two.mlir").stdout.count(": removable") == 2
    for limit in (["two.mlir", "--function", "second"], ["two.mlir:10"]):
        dot = run("graph", *limit).stdout
        assert "line 10: removable" in dot and "@first" not in dot
    assert run("graph", "two.mlir", "-o", "picture.bmp").exit_code == 2
    assert "must be bufferized first" in run("graph", ROOT / "examples/model.tensor.mlir:6").stderr


def test_rule_prints_the_documentation():
    listing = run("rule").stdout
    for name, doc in (copyelim.rules() | copyelim.reasons()).items():
        assert name in listing and doc in run("rule", name).stdout
    assert run("rule", "no-such-rule").exit_code == 2
    assert "\x1b[" in run("rule", next(iter(copyelim.rules())), "--color", "always").stdout


def test_the_page_on_rules_is_current():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert page == run("rule", "--all").stdout, "run: copyelim rule --all > docs/rules.md"


def test_version_names_the_bindings():
    assert run("--version").stdout == f"copyelim {copyelim.version()}\nbindings: {copyelim.describe_bindings()}\n"


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-Ximporttime", *COMMAND[1:], "analyze", "--help"], capture_output=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.decode().splitlines()}
    assert done.returncode == 0 and "click" in imported
    assert not imported & {"iree", "mlir", "networkx", "numpy", "islpy", "rich"}


def test_completion_offers_commands_and_rules():
    assert "_COPYELIM_COMPLETE" in run("completion", "zsh").stdout

    def offered(words):
        env = {"_COPYELIM_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        return subprocess.run(COMMAND, env=os.environ | env, capture_output=True, text=True).stdout.split()

    rule = next(iter(copyelim.rules()))
    assert offered("copyelim ana") == ["plain,analyze"]
    assert f"plain,x,{rule}" in offered(f"copyelim analyze --select x,{rule[:2]}")


def test_gzipped_files_are_read_and_written_by_their_names():
    Path("a.mlir.gz").write_bytes(gzip.compress(redundant().encode()))
    expected = run("rewrite", "a.mlir").stdout
    assert run("rewrite", "a.mlir.gz").stdout == expected != redundant()
    assert run("rewrite", "-i", "a.mlir.gz").exit_code == 0
    assert gzip.decompress(Path("a.mlir.gz").read_bytes()).decode() == expected


def test_a_truncated_gzip_file_is_an_error():
    Path("a.mlir.gz").write_bytes(gzip.compress(redundant().encode())[:-20])
    result = run("analyze", "a.mlir.gz")
    assert result.exit_code == 2 and "cannot decompress" in result.stderr
