import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import networkx
import pytest
from cli_support import ROOT, finding, report, section
from hypothesis import given, settings
from hypothesis import strategies as st

import copyelim
from copyelim import Amount, CopyelimError, Gates, Report, Section, Status, Step, Totals
from copyelim.report.diff import unified_diff

ODD = 'a [red]b[/red] {0} "q" \\N &lt; 50%0A,:\x1b[2J\n::error::x é\udcff.mlir'
WITNESS = (Step("definition", 1, 3, "def"), Step("write", 5, 3, "write"), Step("read", 6, 3, "read"))


def rendered(format, *reports, gates=None, **keywords):
    return copyelim.render(copyelim.lint(reports, gates), format, **keywords)


def test_a_diagnostic_underlines_the_op():
    copy = finding(87, 2**19, column=5, source="%alloc_1", target="%arg3", rule="forward-destination", message="why")
    lines = {87: "    memref.copy %alloc_1, %arg3 : memref<128x1024xf32> to memref<128x1024xf32>"}
    assert rendered("text", report(copy, name="model.mlir", lines=lines)).startswith(
        "model.mlir:87:5: removable [forward-destination] 512 KiB copied from %alloc_1 to %arg3\n"
        "   |\n"
        f"87 | {lines[87]}\n"
        "   |     ^^^^^^^^^^^\n"
        "   = why\n"
    )


def test_a_witness_is_shown_in_the_order_of_the_text():
    lines = {1: "  %b = memref.alloc()", 2: "\t memref.copy %a, %b", 5: "  memref.store", 6: "  %v = memref.load"}
    copy = finding(2, column=3, status=Status.NEEDED, rule="clobbered", witness=WITNESS, help="do less")
    text = rendered("text", report(copy, lines=lines), show_all=True)
    assert "\n".join(text.split("\n")[2:13]) == (
        "1 |   %b = memref.alloc()\n"
        "  |        ------------ the value is defined here\n"
        "2 |   memref.copy %a, %b\n"
        "  |   ^^^^^^^^^^^ the copy\n"
        "  :\n"
        "5 |   memref.store\n"
        "  |   ------------ this write would clobber it\n"
        "6 |   %v = memref.load\n"
        "  |        ----------- this read would see that\n"
        "  = readers can use %a\n"
        "  = help: do less"
    )


def test_a_long_line_is_cut_around_the_copy():
    line = "x " * 500 + "memref.copy " + "y" * 500
    shown, carets = rendered("text", report(finding(column=1001), lines={1: line})).split("\n")[2:4]
    assert len(shown) < 170
    assert shown.index("memref.copy") == carets.index("^" * 11)


def test_kept_copies_are_counted_unless_they_warn():
    quiet, loud = finding(1, status=Status.NEEDED), finding(2, status=Status.NEEDED, warning="uninitialised")
    lines = rendered("concise", report(quiet, loud)).split("\n")
    assert lines[0].startswith("a.mlir:2:1: needed") and lines[0].endswith("warning: uninitialised")
    assert lines[1] == "2 copies: 2 needed."


def test_dynamic_amounts_are_printed_as_products():
    copy = finding(size=Amount(4, ("%n",)), trips=Amount(8))
    assert "4 B * %n copied from %a to %b, 8 times (32 B * %n per call)" in rendered("concise", report(copy))


def test_the_summary_has_workgroup_bytes_barriers_and_the_advice_on_guards():
    kernel = Section(1, None, ("f",), (finding(status=Status.GUARDED),), Totals(2, 4096, 6), Totals(1, 2048, 5))
    text = rendered("text", Report("k.mlir", (kernel,)))
    assert re.search(r"workgroup bytes +4 KiB -> 2 KiB\n +barriers +6 -> 5\n", text)
    assert "--distinct-args deletes the guarded copy outright" in text


def test_a_dump_gets_a_table_with_bars():
    sections = section(finding(2), pass_name="A"), section(finding(5), finding(6, target="%c"), pass_name="B", line=4)
    text = rendered("text", Report("p.log", sections))
    assert re.search(r"1  A +1 +█{6} +256 B  █{6}\n +4  B +2  \+1  █{12} +512 B  █{12}\n", text)
    assert re.search(r"5  removable +256 B  after A +1\n +6  removable +256 B  after B +4\n", text)


def odd_report():
    copy = finding(function=ODD, source=ODD, message=ODD, origin=ODD, help=ODD, warning=ODD, witness=WITNESS)
    return report(copy, name=ODD, lines={1: ODD})


@pytest.mark.parametrize("format", ["text", "concise", "github"])
def test_names_stay_text(format):
    text = rendered(format, odd_report(), errors={"x" + ODD: ODD})
    assert "\x1b" not in text and "\n::error::x" not in text and "[red]b[/red]" in text
    text.encode()


def test_colour_adds_nothing_but_codes():
    coloured = rendered("text", odd_report(), color=True)
    assert "\x1b[1;31mremovable" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == rendered("text", odd_report())


def test_github_escapes_properties_and_messages(monkeypatch, tmp_path):
    (tmp_path / "build").mkdir()
    monkeypatch.chdir(tmp_path / "build")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    text = rendered("github", report(finding(3), name="a,b:c.mlir"), errors={"x.mlir": "x.mlir:7:2: error: bad\nop"})
    assert text.split("\n")[:2] == [
        "::error title=copyelim,file=build/x.mlir,line=7,col=2::x.mlir:7:2: error: bad%0Aop",
        "::error title=copyelim (forward-source),file=build/a%2Cb%3Ac.mlir,line=3,col=1::build/a,b:c.mlir:3:1: "
        "removable: 256 B copied from %25a to %25b%0Areaders can use %25a",
    ]


def test_json_has_every_copy_and_only_documented_keys():
    log = Report("p.log", (section(finding(status=Status.NEEDED), pass_name="A"),))
    document = json.loads(rendered("json", odd_report(), log, errors={"x": "bad"}))
    assert (document["version"], document["failed"]) == (1, True)
    assert [(each["file"], each["fails"]) for each in document["findings"]] == [(ODD, True), ("p.log", False)]

    def keys(value):
        children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        return {*(value if isinstance(value, dict) else ()), *(key for child in children for key in keys(child))}

    assert keys(document) <= set(re.findall(r"`(\w+)`", (ROOT / "docs/formats.md").read_text()))


def sarif_log():
    other = report(finding(9, 1), finding(10, status=Status.NEEDED, message="[a](1)"), name="/elsewhere/b c.mlir")
    gates = Gates(min_bytes=2, max_copies=1)
    return json.loads(rendered("sarif", odd_report(), other, gates=gates, show_all=True, errors={"x.mlir": "bad"}))


def test_sarif_has_levels_locations_and_failures():
    (run,) = sarif_log()["runs"]
    odd, needed, small = run["results"]
    assert [result["level"] for result in run["results"]] == ["error", "note", "note"]
    assert all(run["tool"]["driver"]["rules"][each["ruleIndex"]]["id"] == each["ruleId"] for each in run["results"])
    uris = [each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in (odd, needed)]
    assert re.fullmatch(r"[\w%./-]+", uris[0]) and uris[1] == "file:///elsewhere/b%20c.mlir"
    assert [each["physicalLocation"]["region"]["startLine"] for each in odd["relatedLocations"]] == [1, 5, 6]
    assert "{{0}}" in odd["message"]["text"] and "\\[a\\](1)" in needed["message"]["text"]
    assert small["suppressions"] == [{"kind": "external", "justification": "min-bytes"}]
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"] and len(invocation["toolExecutionNotifications"]) == 2


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="set SARIF_SCHEMA to the path of the SARIF 2.1.0 schema")
def test_sarif_follows_its_schema():
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    jsonschema.validate(sarif_log(), schema)
    jsonschema.validate(json.loads(rendered("sarif")), schema)


def patched(text, diff):
    """Apply a unified diff strictly: every position, count and context line must be right."""
    old, new, position = re.findall(r"[^\n]*\n|[^\n]+", text), [], 0
    diff = diff.replace("\n\\ No newline at end of file\n", "\0")
    for head, body in re.findall(r"(?:^|(?<=\0))@@ (.*) @@\n((?:[ +-][^\n\0]*[\n\0])*)", diff, re.M):
        (start, count), (new_start, new_count) = ([*map(int, side[1:].split(",")), 1][:2] for side in head.split())
        lines = re.findall(r"([ +-])([^\n\0]*\n?)\0?", body)
        start -= bool(count)
        new += old[position:start]
        assert len(new) == new_start - bool(new_count) and start >= position
        assert old[start : start + count] == [line for sign, line in lines if sign != "+"]
        new += [line for sign, line in lines if sign != "-"]
        assert len(new) == new_start - bool(new_count) + new_count
        position = start + count
    return "".join(new + old[position:])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=True), st.sampled_from([0, 1, 5, 400]), st.sampled_from([2, 20, 1000]))
def test_a_diff_turns_the_old_text_into_the_new(random, length, variety):
    old = [f"{random.randrange(variety)}\x0c\r\n" for _ in range(length)]
    new = [line for line in old if random.random() < 0.9]
    for _ in range(random.randrange(8)):
        new.insert(random.randrange(len(new) + 1), f"{random.randrange(variety)}\x0c\r\n")
    before, after = ("".join(lines) + random.choice(["", "end"]) for lines in (old, new))
    assert patched(before, unified_diff(before, after, "a.mlir")) == after


def test_a_diff_of_repetitive_text_holds_only_the_changed_lines():
    before = "".join(f"func @f{n} {{\n  alloc\n  copy\n  use\n}}\n" for n in range(500)) + "a\ncopy\nb\n" * 500
    diff = unified_diff(before, before.replace("  copy\n", "").replace("copy\n", ""), "a b.mlir").split("\n")
    assert diff[:2] == ['--- "a b.mlir"', '+++ "a b.mlir"']
    assert [line[1:].strip() for line in diff[2:] if line[:1] in ("+", "-")] == ["copy"] * 1000


def small_graph():
    graph = networkx.MultiDiGraph(name="a.mlir")
    for name, kind in {"a": "buffer", "b": "buffer", "c": "buffer", "view": "view", "unused": "view"}.items():
        graph.add_node(name, kind=kind, label=ODD, function="f", line=1, type="memref<4xf32>")
    graph.add_node("other", kind="buffer", label="%x", function="g", line=90, type="memref<4xf32>")
    graph.add_node("copy", kind="op", label="memref.copy", function="f", line=5, status=Status.REMOVABLE)
    graph.add_node("user", kind="op", label="user", function="f", line=6)
    graph.add_node("far", kind="op", label="far", function="f", line=7)
    edges = "b view view, b unused view, a copy read, copy view write, b user read, user c write, c far read"
    graph.add_edges_from((a, b, {"kind": kind}) for a, b, kind in map(str.split, edges.split(", ")))
    return graph


def test_a_neighbourhood_grows_with_depth():
    graph = small_graph()
    assert set(copyelim.neighbourhood(graph, 5, 0)) == {"copy", "a", "view", "b"}
    assert set(copyelim.neighbourhood(graph, 5, 1)) == {"copy", "a", "view", "b", "user"}
    assert set(copyelim.neighbourhood(graph, 5, 2)) == {"copy", "a", "view", "b", "user", "c", "far"}
    with pytest.raises(CopyelimError, match=r"a\.mlir:6: no copy starts on this line; nearest lines with one: 5"):
        copyelim.neighbourhood(graph, 6)


def test_a_neighbourhood_of_a_busy_buffer_stays_small_and_says_so():
    graph = small_graph()
    for line in range(100, 200):
        graph.add_node(line, kind="op", label="reader", function="f", line=line)
        graph.add_edge("a", line, kind="read")
    part = copyelim.neighbourhood(graph, 5)
    assert 122 in part and 123 not in part
    assert b"77 more ops" in copyelim.draw(part, "dot")


def test_one_function_is_cut_out():
    assert set(copyelim.function_graph(small_graph(), "@g")) == {"other"}
    with pytest.raises(CopyelimError, match="choose from f, g"):
        copyelim.function_graph(small_graph(), "main")


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_names_as_text():
    dot = copyelim.draw(small_graph(), "dot")
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=dot, capture_output=True, check=True).stdout)
    texts = [step["text"] for each in drawn["objects"] for step in each["_ldraw_"] if "text" in step]
    assert any(text.startswith('a [red]b[/red] {0} "q" \\N &lt; 50%0A') for text in texts)
    assert b"line 5: removable" in copyelim.draw(small_graph(), "svg")


def test_a_picture_without_graphviz_names_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CopyelimError, match="needs Graphviz"):
        copyelim.draw(small_graph(), "svg")


def test_a_witness_speaks_of_clobbering_only_in_a_conflict():
    copy = finding(2, column=3, status=Status.NEEDED, rule="part-of-buffer", witness=WITNESS)
    text = rendered("text", report(copy, lines=dict.fromkeys((1, 2, 5, 6), "  memref.op")), show_all=True)
    assert "it is written here" in text and "clobber" not in text
