"""Small programs and hand-made reports for the tests of the command line and the reports."""

from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from copyelim import Amount, Finding, Report, Section, Status, Totals
from copyelim.cli import main

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "examples" / "model.mlir"
NEEDED = ROOT / "examples" / "needed.mlir"

CLEAN = "func.func @clean() {\n  return\n}\n"


def redundant(function="f", elements=64, temporary="%tmp"):
    """A function whose one copy, on line 3, is removable whatever its argument is."""
    type_ = f"memref<{elements}xf32>"
    return f"""func.func @{function}(%x: {type_}, %i: index) -> f32 {{
  {temporary} = memref.alloc() : {type_}
  memref.copy %x, {temporary} : {type_} to {type_}
  %v = memref.load {temporary}[%i] : {type_}
  memref.dealloc {temporary} : {type_}
  return %v : f32
}}
"""


def run(*arguments, input=None, env=None):
    environment = {"NO_COLOR": None, "FORCE_COLOR": None, "GITHUB_WORKSPACE": None, "COPYELIM_DEBUG": "1"} | (env or {})
    return CliRunner().invoke(main, [str(a) for a in arguments], input=input, env=environment, catch_exceptions=False)


def finding(line=1, size=256, **fields):
    plain = Finding(
        status=Status.REMOVABLE,
        rule="forward-source",
        message="readers can use %a",
        function="f",
        op="memref.copy",
        line=line,
        column=1,
        source="%a",
        target="%b",
        source_type="memref<64xf32>",
        target_type="memref<64xf32>",
        size=size if isinstance(size, Amount) else Amount(size),
    )
    return replace(plain, **fields)


def section(*findings, pass_name=None, functions=("f",), line=1, allocations=(0, 0)):
    return Section(line, pass_name, functions, findings, Totals(allocations[0]), Totals(allocations[1]))


def report(*findings, name="a.mlir", **fields):
    return Report(name, (section(*findings),), **fields)
