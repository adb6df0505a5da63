"""Input at and beyond the limits, and damaged input, end in a result or a clear error."""

import random
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from source_support import STAGED, UNSTAGED, generic, parse

import copyelim
from copyelim import CopyelimError, engine
from copyelim.source import document, limits
from copyelim.source.bulk import LARGE
from copyelim.source.spellings import SPELLINGS


def attribute(value, aliases=""):
    return f'{aliases}"my.op"() {{a = {value}}} : () -> ()\n'


def nested(depth):
    start, rest = STAGED.replace("  return %x", "  return %z").split("\n", 1)
    body, end = rest.split("  return")
    constants = "%z = arith.constant 0.0 : f32\n%c = arith.constant true\n"
    return f"{start}\n{constants}" + "scf.if %c {\n" * depth + body + "}\n" * depth + f"return{end}"


def chain(length, link):
    return "#a0 = 1\n" + "".join(f"#a{index + 1} = {link.format(f'#a{index}')}\n" for index in range(length))


BEYOND = {
    "regions": (lambda: nested(100_000), "nest deeper"),
    "unclosed": (lambda: attribute("[" * 1_000_000), "nest deeper"),
    "types": (lambda: attribute("tuple<" * 100_000 + ">" * 100_000), "nest deeper"),
    "sum": (lambda: attribute(f"affine_map<(d) -> ({' + '.join(['d'] * 200_000)})>"), "affine expression"),
    "division": (lambda: attribute(f"affine_map<(d) -> (d{' floordiv 2' * 200_000})>"), "affine expression"),
    "alias chain": (lambda: attribute("#a50000", chain(50_000, "[{}]")), "alias #a200 nests deeper"),
    "alias doubling": (lambda: attribute("#a60", chain(60, "[{0}, {0}]")), "expands beyond"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def run_capped(text):
    command = [sys.executable, "-c", "from copyelim.cli import main; main()", "rewrite", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, preexec_fn=cap)


@pytest.mark.parametrize("case", BEYOND)
def test_beyond_the_limits(case):
    make, message = BEYOND[case]
    done = run_capped(make())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in " ".join(done.stderr.split())


def test_at_the_limits():
    terms = " + ".join(["d"] * limits.MAX_OPERATORS)
    text = nested(limits.MAX_NESTING - 2) + attribute(f"affine_map<(d) -> ({terms})>")
    done = run_capped(text)
    assert done.returncode == 0, done.stderr
    assert "memref.copy" not in done.stdout


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_CODE_BYTES"])
def test_size_limits(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(CopyelimError, match="over the limit"):
        copyelim.analyze(STAGED)


def constants(last):
    def table(name, value):
        return f"memref.global constant @{name} : memref<{LARGE}xi8> = {value} {{alignment = 64 : i64}}\n"

    digits = "01" * (LARGE - 1) + f"0{last}"
    tables = table("a", f'dense<"0x{digits}">') + table("b", f"dense<[{'1, ' * (LARGE - 1)}{last}]>")
    blob = f'{{-#\n dialect_resources: {{ builtin: {{ w: "0x01000000{digits}" }} }}\n#-}}\n'
    return tables + table("c", "dense_resource<w>") + table("splat", "dense<7>"), blob


def test_large_constants_never_reach_the_parser():
    tables, blob = constants(2)
    parsed = parse(tables + blob)
    printed = parsed.module.operation.get_asm(print_generic_op_form=True)
    assert len(parsed.draft.text) < 1000
    assert "dense<7>" in printed
    assert all(constant in parsed.spell(printed) for constant in re.findall(r'"0x\w+"|\[1, .*\]', tables + blob))
    assert generic(parsed) == generic(parse(tables + blob)) != generic(parse("".join(constants(3))))
    assert copyelim.rewrite(tables + STAGED + blob).text == tables + UNSTAGED + blob


def test_huge_text_with_wide_characters(monkeypatch):
    monkeypatch.setattr(document, "HUGE", 0)
    tables, blob = constants(2)
    before, after = (f"// 🙂\n{tables}{body}{blob}".encode("utf-8-sig") for body in (STAGED, UNSTAGED))
    assert len(document.open_document(before, "in.mlir", copyelim.Options()).text) < 1200
    result = copyelim.rewrite(before)
    assert result.data == after
    assert [finding.line for finding in result.report.findings] == [8]


TOKEN = re.compile(r'\s+|//[^\n]*|"[^"\n]*"|[%#!@^]?[\w.$]+|.')
NOISE = [*'(){}[]<>,:="%#!\\é\0\r', "\n", " ", "//", "// c\n", " loc(unknown)", "->", "ins", "{-#", "\n// -----\n"]
SEEDS = [STAGED, *(spelling.module for spelling in SPELLINGS if not spelling.crashes)]
TRAPS = sorted((Path(__file__).parents[1] / "cases" / "traps").glob("*.mlir"))


def mutate(text, chance):
    tokens = TOKEN.findall(text)
    for _ in range(chance.randint(1, 3)):
        index, kind = chance.randrange(len(tokens)), chance.randrange(7)
        if kind == 0:
            tokens[index] = ""
        elif kind == 1:
            tokens[index] += chance.choice(NOISE)
        elif kind == 2:
            tokens[index] = chance.choice([token for token in tokens if token[:1] == tokens[index][:1]])
        else:  # Changes of layout keep the text valid, so they reach the patcher.
            for space in (at for at, token in enumerate(tokens) if token.isspace() and chance.random() < 0.2):
                tokens[space] += chance.choice(["\n", "\t", "\r\n", ' // %x } "é\n'])
    return "".join(tokens)


def fuzz(seed):
    chance = random.Random(seed)
    text = mutate(chance.choice(SEEDS) if seed % 2 else chance.choice(TRAPS).read_text(), chance)
    try:
        engine.process(text, "in.mlir", copyelim.Options(distinct_args=bool(seed & 2)), write=True)
    except CopyelimError as error:
        assert re.match(r"in\.mlir:\d+:\d+: ", str(error)), text
        return "error"
    return "result"


def test_mutated_text():
    outcomes = [fuzz(seed) for seed in range(200)]
    assert min(outcomes.count("error"), outcomes.count("result")) > 40
