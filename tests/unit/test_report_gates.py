import json
from pathlib import Path

import pytest
from cli_support import finding, report, section

import copyelim
from copyelim import Amount, CopyelimError, Gates, Report, Status, Traffic
from copyelim.report.amounts import format_bytes, parse_bytes


def failing(reports, **gates):
    return [entry.finding.line for entry in copyelim.lint(reports, Gates(**gates)).entries if entry.fails]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_only_redundant_copies_fail():
    findings = [finding(line, status=status) for line, status in enumerate(Status, 1)]
    assert failing([report(*findings)]) == [1, 2]
    assert failing([report(*findings, guards=False)]) == [1]


def test_ranking_counts_trips_and_puts_dynamic_amounts_first():
    findings = finding(1, 1000), finding(2, 16, trips=Amount(100)), finding(3, Amount(4, ("%n",))), finding(4, 1000)
    assert failing([report(*findings)]) == [3, 2, 1, 4]
    assert [entry.finding.line for entry in copyelim.lint([report(*findings)], by_line=True).entries] == [1, 2, 3, 4]


def test_min_bytes_is_per_call_and_never_hides_a_dynamic_copy():
    findings = finding(1, 1023), finding(2, 1024), finding(3, 16, trips=Amount(64)), finding(4, Amount(4, ("%n",)))
    assert sorted(failing([report(*findings)], min_bytes=1024)) == [2, 3, 4]


def test_budgets_count_needed_copies_of_all_files():
    reports = [report(finding(status=Status.NEEDED)), report(finding(size=Amount(8, ("%n",)), status=Status.UNKNOWN))]
    assert not copyelim.lint(reports, Gates(max_copies=2, max_bytes=264)).failed
    assert copyelim.lint(reports, Gates(max_copies=1)).over_budget == ("2 copies, and max-copies is 1",)
    assert copyelim.lint(reports, Gates(max_bytes=263)).failed
    assert copyelim.lint(reports, Gates(max_copies=0)).failed


def test_summary_counts_fills_and_guards_apart():
    findings = finding(1, 1, becomes_fill=True), finding(2, 2), finding(3, 4, status=Status.GUARDED)
    findings += (finding(4, 8, status=Status.NEEDED),)
    summary = report(*findings).summary
    assert (summary.copies_before, summary.copies_after, summary.fills, summary.guards) == (4, 2, 1, 1)
    assert (summary.bytes_before, summary.bytes_after) == (Traffic(15), Traffic(8))
    assert report(*findings, guards=False).summary.bytes_after == Traffic(12)


@pytest.mark.parametrize(
    ("text", "count"), [("4096", 4096), ("4KiB", 4096), ("4k", 4096), ("4 kB", 4000), ("1.5MiB", 1536 * 1024)]
)
def test_sizes_are_read(text, count):
    assert parse_bytes(text) == count


@pytest.mark.parametrize("text", ["", "-1", "4 pages", "1,5MB", "1e3", "nan"])
def test_other_sizes_are_refused(text):
    with pytest.raises(CopyelimError, match="not a size"):
        parse_bytes(text)


def test_sizes_are_printed():
    assert [format_bytes(n) for n in (0, 1023, 1024, 1536, 2**19, 2**50)] == [
        "0 B", "1023 B", "1 KiB", "1.5 KiB", "512 KiB", "1024 TiB"
    ]  # fmt: skip


def accept(*reports, path="baseline.json"):
    copyelim.write_baseline(path, reports)
    return copyelim.read_baseline(path)


def test_baseline_survives_new_names_lines_and_rules():
    baseline = accept(report(finding(3)))
    assert failing([report(finding(90, source="%x", target="%y", rule="dead-copy"))], baseline=baseline) == []


@pytest.mark.parametrize("change", [{"function": "g"}, {"source_type": "memref<9xf32>"}, {"op": "linalg.copy"}])
def test_baseline_does_not_cover_another_copy(change):
    assert failing([report(finding(3, **change))], baseline=accept(report(finding(3)))) == [3]


def test_baseline_blames_the_alike_copy_with_new_surroundings():
    baseline = accept(report(finding(5), lines={4: "  linalg.fill ins(%c) outs(%a)"}))
    now = report(finding(2), finding(8), lines={1: "linalg.matmul", 7: "linalg.fill ins(%cst_1) outs(%z) // moved"})
    assert failing([now], baseline=baseline) == [2]


def test_baseline_counts_what_has_gone():
    baseline = accept(report(finding(1), finding(2)), report(finding(1), name="other.mlir"))
    assert copyelim.lint([report(finding(1))], Gates(baseline=baseline)).gone == 1


def test_baseline_paths_do_not_depend_on_the_working_directory(monkeypatch):
    Path("ir/x").mkdir(parents=True)
    accept(report(finding(), name="ir/a.mlir"), report(name="ir/x/a.mlir"))
    monkeypatch.chdir("ir")
    baseline = copyelim.read_baseline("../baseline.json")
    assert failing([report(finding(), name="a.mlir")], baseline=baseline) == []
    assert failing([report(finding(), name="x/a.mlir")], baseline=baseline) == [1]


def test_baseline_follows_a_moved_folder_but_is_not_used_twice():
    baseline = accept(report(finding(), name="old/x/a.mlir"), report(name="old/y/a.mlir"))
    moved = [report(finding(1), name="new/x/a.mlir"), report(finding(2), name="new/y/a.mlir")]
    assert failing(moved, baseline=baseline) == [2]
    both = [report(finding(1), name="new/x/a.mlir"), report(finding(2), name="old/x/a.mlir")]
    assert failing(both, baseline=baseline) == [1]


def test_writing_a_baseline_keeps_files_that_were_not_in_the_run():
    Path("kept.mlir").touch()
    accept(report(finding(), name="kept.mlir"), report(finding(), name="deleted.mlir"))
    assert list(accept(report(finding())).files) == ["a.mlir", "kept.mlir"]


def test_writing_a_baseline_never_overwrites_another_kind_of_file():
    Path("a.mlir").write_text("module {}")
    with pytest.raises(CopyelimError, match="not overwritten"):
        copyelim.write_baseline("a.mlir", [report()])
    assert Path("a.mlir").read_text() == "module {}"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "not a copyelim baseline"),
        ("[]", "not a copyelim baseline"),
        ('{"format": "copyelim-baseline", "version": 2, "files": {}}', "format version 2"),
        ('{"format": "copyelim-baseline", "version": 1, "files": []}', "damaged"),
        ('{"format": "copyelim-baseline", "version": 1, "files": {"a": [{"op": 1}]}}', "damaged"),
    ],
)
def test_bad_baselines_name_the_cause(content, cause):
    Path("b.json").write_text(content)
    with pytest.raises(CopyelimError, match=cause):
        copyelim.read_baseline("b.json")


def test_baseline_is_read_as_windows_saves_it():
    baseline = accept(report(finding()))
    Path("baseline.json").write_bytes(Path("baseline.json").read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert copyelim.read_baseline("baseline.json") == baseline


def dump(*sections):
    return Report("passes.log", sections)


def test_lint_judges_the_last_dump_of_each_function():
    log = dump(
        section(finding(1), finding(2, function="g"), pass_name="A", functions=("f", "g"), allocations=(2, 0)),
        section(pass_name="B"),
    )
    assert failing([log]) == [2]
    # The allocations of @g alone are not known.
    assert log.summary.before is None


def test_parts_of_a_split_file_do_not_supersede_each_other():
    assert failing([dump(section(finding(1)), section(finding(2)))]) == [1, 2]


def test_history_lines_up_a_pipeline_that_is_dumped_function_by_function():
    f, g = finding(1, 100), finding(2, 10, function="g")
    log = dump(
        section(f, g, pass_name="Bufferize", functions=("f", "g")),
        section(finding(3, 100), pass_name="CSE"),
        section(pass_name="Clean"),
        section(finding(4, 10, function="g"), pass_name="CSE", functions=("g",)),
        section(
            finding(5, 10, function="g"), finding(6, 1, function="g", target="%c"), pass_name="Pad", functions=("g",)
        ),
        section(
            finding(7, 10, function="g"), finding(8, 1, function="g", target="%c"), pass_name="Clean", functions=("g",)
        ),
    )
    stages = [(stage.pass_name, stage.copies, stage.bytes.known) for stage in log.history.stages]
    assert stages == [("Bufferize", 2, 110), ("CSE", 2, 110), ("Pad", 3, 111), ("Clean", 2, 11)]
    assert [log.first_pass(each) for each in log.findings] == ["Bufferize", "Pad"]
    assert json.loads(copyelim.render(copyelim.lint([log]), "json"))["findings"][1]["first_pass"] == "Pad"


def test_history_follows_a_copy_that_is_tiled_and_forgets_one_that_went():
    tiled = finding(3, 64, trips=Amount(4), op="linalg.copy", source_type="memref<16xf32>", source="%tile")
    log = dump(section(finding(1), pass_name="A"), section(tiled, pass_name="Tile"))
    assert log.first_pass(tiled) == "A"
    log = dump(section(finding(1), pass_name="A"), section(pass_name="B"), section(finding(3), pass_name="A"))
    assert log.history.first_seen[finding(3)] is log.history.stages[2]
