"""Run what README.md and docs/ tell users to run, page by page, in a folder that holds only examples/.

`sh` blocks must succeed, or for the lint find something. `console` blocks must also print what they show, where a line
of `...` stands for any lines. `python` blocks of one page run as one program. With COPYELIM_UPDATE_DOCS=1, output that
differs is written to the page in full.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|bash|shell|console|python)\n(.*?)^```", re.M | re.S)
OURS = re.compile(r"(?:^|[|&;(] *)copyelim ", re.M)
NOT_RUN = re.compile(r"\b(?:pipx?|uvx?|venv|apt-get|pytest)\b|benchmarks|\.ci/")
ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if key not in ("FORCE_COLOR", "PYTHONDONTWRITEBYTECODE")},
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONUTF8": "1",
}


def commands(page):
    """(command, the output shown or None), in order."""
    for language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            found = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.M)
        else:
            found = [(line, None) for line in re.findall(r"(?:.*\\\n)*.+", body) if language != "python"]
        yield from ((command, shown) for command, shown in found if not NOT_RUN.search(command))


def program(page):
    blocks = [body for language, body in BLOCK.findall(page.read_text(encoding="utf-8")) if language == "python"]
    return "\n".join(blocks) if any(re.search(r"^import copyelim$", body, re.M) for body in blocks) else None


def missing_tool(command):
    needs = re.findall(r"\b(?:mlir|iree)-opt[\w-]*", command)
    needs += ["dot"] * bool(re.search(r"\.(svg|png|pdf)\b", command))
    needs += ["mlir-opt-22"] * bool(re.search(r"\bverify\b", command))
    return next((tool for tool in needs if not shutil.which(tool, path=ENVIRONMENT["PATH"])), None)


def matches(shown, output):
    lines = shown.rstrip("\n").split("\n")
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r"\n" for line in lines)
    return re.fullmatch(pattern, output.rstrip("\n") + "\n")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    # Dozens of commands start here. They share compiled modules, even where the checkout is read-only.
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPYCACHEPREFIX", str(tmp_path.parent / "pycache"))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(OURS.search(command) for command, _ in commands(page))], ids=lambda p: p.name
)
def test_documented_commands(page, folder):
    missing = set()
    for command, shown in list(commands(page)):
        if not OURS.search(command) and not re.match(r"(?:mlir|iree)-opt", command):
            continue
        if tool := missing_tool(command):
            missing.add(tool)
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        may_find = "copyelim analyze" in command and not re.search("baseline|--max-|--exit-zero", command)
        assert done.returncode in ((0, 1) if may_find or shown else (0,)), f"{command}\n{done.stdout}"
        assert "Traceback" not in done.stdout, command
        if shown is not None and not matches(shown, done.stdout):
            assert os.environ.get("COPYELIM_UPDATE_DOCS"), f"{command} now prints:\n{done.stdout}"
            text = page.read_text(encoding="utf-8")
            page.write_text(text.replace(f"$ {command}\n{shown}", f"$ {command}\n{done.stdout}"), encoding="utf-8")
    if missing:
        pytest.skip(f"ran all but the commands that need {', '.join(sorted(missing))}")


@pytest.mark.parametrize("page", [page for page in PAGES if program(page)], ids=lambda page: page.name)
def test_documented_python(page, folder):
    if "iree.compiler" in program(page):
        pytest.importorskip("iree.compiler")
    done = subprocess.run([sys.executable, "-c", program(page)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [*PAGES, ROOT / "examples/README.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}, anchor
