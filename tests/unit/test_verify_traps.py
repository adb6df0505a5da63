"""Every trap's wrong rewrite is rejected, and neither the trap itself nor our rewrite of it is."""

import re
from pathlib import Path

import pytest

from copyelim.engine import process
from copyelim.options import Options
from copyelim.verify import Outcome, verify

TRAPS = Path(__file__).parents[1] / "cases" / "traps"
NAMES = sorted(path.name.removesuffix(".wrong.mlir") for path in TRAPS.glob("*.wrong.mlir"))


def trap(name, suffix=""):
    return (TRAPS / f"{name}{suffix}.mlir").read_text()


def outcomes(after, options):
    """The check of each trap against `after(name)`. They share one module, which compiles much sooner than 53."""

    def module(text_of):
        return "".join(re.sub(r"([@#])(?=\w)", rf"\1t{n}_", text_of(name)) for n, name in enumerate(NAMES))

    return dict(zip(NAMES, verify(module(trap), module(after), options=options).functions, strict=True))


def unlike(checks, outcome):
    return {name: check.detail for name, check in checks.items() if check.outcome is not outcome}


def test_every_wrong_rewrite_is_rejected():
    assert len(NAMES) == 53
    assert unlike(outcomes(lambda name: trap(name, ".wrong"), Options()), Outcome.DIFFERENT) == {}


def test_distinct_args_excuses_only_the_rewrites_that_need_an_overlap():
    checks = outcomes(lambda name: trap(name, ".wrong"), Options(distinct_args=True))
    assert list(unlike(checks, Outcome.DIFFERENT)) == [name for name in NAMES if name.startswith("overlapping-args-")]


def test_every_trap_equals_itself():
    assert unlike(outcomes(trap, Options()), Outcome.SAME) == {}


@pytest.mark.parametrize("options", [Options(), Options(distinct_args=True)], ids=["default", "distinct-args"])
def test_our_rewrite_of_every_trap_verifies(options):
    checks = outcomes(lambda name: process(trap(name), f"{name}.mlir", options, write=True)[1], options)
    assert unlike(checks, Outcome.SAME) == {}
