"""Cut real files into programs: each entry point, with all that it refers to."""

import math
import re
from pathlib import Path

from stock import GENERIC, run_passes

from copyelim.verify.symbols import split

_TESTS = Path(__file__).parents[2]
SEED_FOLDERS = (_TESTS / "lit", _TESTS / "cases", _TESTS.parent / "examples")
# Larger programs take too long to compile, and larger buffers to run.
_MOST_LINES, _MOST_ELEMENTS = 200, 1 << 14


def load_seeds(folders, exclude=()):
    """{name: program in generic form} for the `.mlir` files in these folders, without those under `exclude`."""
    excluded = [folder.resolve() for folder in exclude]
    paths = [path for folder in folders for path in sorted(folder.rglob("*.mlir"))]
    paths = [path for path in paths if not any(map(path.resolve().is_relative_to, excluded))]
    parts = [(path, part) for path in paths for part in re.split("// ---+", path.read_text(errors="replace"))]
    seeds = {}
    for (path, _), body in zip(parts, run_passes([part + "\n" for _, part in parts], GENERIC), strict=True):
        module = split("\n" + re.sub(r"^(?=.)", "  ", body, flags=re.MULTILINE) + "})")
        for entry in module.entry_points():
            symbols = module.reachable([entry])
            if all(symbol.is_function or symbol.op == "memref.global" for symbol in symbols):
                text = _prefixed("".join(symbol.text for symbol in symbols), [symbol.name for symbol in symbols])
                if _is_small(text) and "dense_resource" not in text:
                    seeds.setdefault(text, f"{path.name}:{entry}")
    return {name: text for text, name in seeds.items()}


def _prefixed(text, names):
    """`text` with the first of its symbols called `@p_main` and public, and the others `@p_s1` and so on."""
    new = {name: f"p_s{number}" if number else "p_main" for number, name in enumerate(names)}
    text = re.sub(r'(@|sym_name = ")([\w$.-]+)', lambda found: found[1] + new.get(found[2], found[2]), text)
    return text.replace('"p_main", sym_visibility = "private"', '"p_main"')


def _is_small(text):
    shapes = re.findall(r"(?:memref|tensor)<((?:[\d?]+x)+)", text)
    sizes = (math.prod(map(int, re.findall(r"\d+", shape))) for shape in set(shapes))
    return text.count("\n") <= _MOST_LINES and max(sizes, default=0) <= _MOST_ELEMENTS
