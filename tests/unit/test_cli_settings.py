import dataclasses
import json
import re
from pathlib import Path

import pytest
from cli_support import ROOT, redundant, run

import copyelim
from copyelim import CopyelimError, OpEffects, Settings, load_settings
from copyelim.cli import main


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.mlir").write_text(redundant())


def test_flags_win():
    Path("pyproject.toml").write_text('[tool.copyelim]\nmin-bytes = "1KiB"\nformat = "json"\n')
    result = run("analyze", "a.mlir")
    assert result.exit_code == 0 and json.loads(result.stdout)["findings"][0]["waived_by"] == "min-bytes"
    assert run("analyze", "a.mlir", "--min-bytes", "0").exit_code == 1
    assert run("analyze", "a.mlir", "--isolated").exit_code == 1


def test_a_flag_undoes_a_setting():
    Path("copyelim.toml").write_text('exit-zero = true\nignore = ["all"]\n')
    assert run("analyze", "a.mlir", "--no-exit-zero").exit_code == 0
    assert run("analyze", "a.mlir", "--select", "all").exit_code == 0
    assert run("analyze", "a.mlir", "--select", "all", "--no-exit-zero").exit_code == 1


def test_the_nearest_file_with_settings_is_read_and_paths_start_there(tmp_path, monkeypatch):
    Path("sub").mkdir()
    Path("sub/pyproject.toml").write_text("[tool.other]\nbroken")
    Path("pyproject.toml").write_text("[tool.copyelim]\njobs = 7\n")
    Path("copyelim.toml").write_text('baseline = "b.json"\nopt-tool = "bin/my-opt"\ntoolchain = "mlir-opt-22"\n')
    monkeypatch.chdir("sub")
    assert load_settings() == Settings(
        baseline="../b.json", opt_tool=str(tmp_path / "bin/my-opt"), toolchain="mlir-opt-22"
    )
    assert load_settings("../pyproject.toml") == Settings(jobs=7)


def test_a_baseline_in_the_settings_can_be_created_and_disregarded():
    Path("copyelim.toml").write_text('baseline = "b.json"\n')
    assert "--write-baseline" in run("analyze", "a.mlir").stderr
    assert run("analyze", "a.mlir", "--write-baseline", "b.json").exit_code == 0
    assert run("analyze", "a.mlir").exit_code == 0
    assert run("analyze", "a.mlir", "--no-baseline").exit_code == 1


def test_exclude_is_relative_to_the_settings_file(monkeypatch):
    for name in ("x/gen/a.mlir", "x/y/gen/a.mlir", "x/b.tensor.mlir"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("copyelim.toml").write_text('exclude = ["x/gen/", "*.tensor.mlir"]\n')
    monkeypatch.chdir("x")
    assert copyelim.find_files(["."], load_settings().exclude) == ["y/gen/a.mlir"]
    assert copyelim.find_files(["gen/a.mlir"], load_settings().exclude) == ["gen/a.mlir"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("distinct_args = true", "unknown key 'distinct_args'; did you mean 'distinct-args'"),
        ("no-guards = true", "did you mean 'guards'"),
        ('distinct-args = "false"', "distinct-args: expected true or false, found 'false'"),
        ("max-copies = true", "max-copies: expected a whole number"),
        ("min-bytes = -1", "min-bytes: expected a whole number"),
        ('max-bytes = "lots"', "not a size"),
        ('select = "dead-copy"', "expected a list of strings"),
        ('ignore = ["nonsense"]', "unknown rule 'nonsense'"),
        ('format = "xml"', "expected one of text"),
        ('[ops."my.op"]\nread = [0]', "unknown key"),
        ("jobs = ", "invalid TOML"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(content, cause):
    Path("copyelim.toml").write_text(content)
    result = run("analyze", "a.mlir")
    assert result.exit_code == 2 and "copyelim.toml: " in result.stderr and cause in result.stderr


def test_a_misnamed_table_is_not_passed_over():
    Path("pyproject.toml").write_text("[copyelim]\nguards = false\n")
    with pytest.raises(CopyelimError, match=r"\[tool\.copyelim\]"):
        load_settings()


def test_settings_are_read_as_people_save_them():
    Path("copyelim.toml").write_bytes("[tool.copyelim]\r\nguards = false # é\r\n".encode("utf-8-sig"))
    assert load_settings() == Settings(guards=False)
    Path("copyelim.toml").write_bytes("guards = false".encode("utf-16"))
    with pytest.raises(CopyelimError, match="save it as UTF-8"):
        load_settings()


def test_declared_effects_turn_unknown_into_an_answer():
    relu = OpEffects("accel.relu", (0,), (), (1,), any_alignment=True)
    assert load_settings(ROOT / "examples/copyelim.toml").ops == (relu,)
    load = "%v = memref.load %tmp[%i] : memref<64xf32>"
    Path("a.mlir").write_text(redundant().replace(load, '%v = "my.sum"(%tmp) : (memref<64xf32>) -> f32'))
    assert "1 unknown" in run("analyze", "a.mlir").stdout
    Path("copyelim.toml").write_text('[ops."my.sum"]\nreads = [0]\n')
    assert "1 removable" in run("analyze", "a.mlir").stdout


def test_every_key_is_documented_and_is_a_flag():
    keys = {field.name.replace("_", "-") for field in dataclasses.fields(Settings)}
    page = (ROOT / "docs/cli.md").read_text()
    assert keys == set(re.findall(r"^\| `([a-z][a-z-]*)` \|", page.partition("## Settings")[2], re.M))
    flags = {flag for command in main.commands.values() for param in command.params for flag in param.opts}
    assert {f"--{key}" for key in keys - {"ops"}} <= flags
    for key in keys:
        Path("copyelim.toml").write_text(f"{key} = 1979-05-27")
        with pytest.raises(CopyelimError, match=f"{key}: expected"):
            load_settings()
