"""Find the modules in a file: one, or the parts between `// -----` lines, or the dumps in a compiler's log."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from copyelim.source.bulk import Bulk
from copyelim.source.draft import Draft

_BANNER = re.compile(
    r"[^\S\n]*(?://\s*-+//\s*|(?://\s*)?\*\*\*\s)IR\sDump\s(After|Before)\s(.*?)\s*(?://-+\s*//|\*\*\*)\s*"
)
_PASS = re.compile(r"(.*?)(?: Failed)?(?:: ([\w-]+).*| \(([\w-]+)\).*| \('.*)?")
_MARKER = re.compile(r"[ \t]*// -----\s*")
_DEFINITION = re.compile(r"([#!][A-Za-z_][\w$-]*)\s*=|\b(?:func|global|module)\b[\w\s\"]*(@[\w$.-]+)")
_USE = re.compile(r"[#!@][A-Za-z_][\w$.-]*")
_STARTS_IR = re.compile(
    r'\s*(?:$|[#!][\w$-]+\s*=|%[\w$.:-]+\s*[=,]|"\w+\.[\w$.]+"\(|module\b|\w+\.[\w$.]+\s+[^\s:]|\{-#)'
)


@dataclass(frozen=True)
class Chunk:
    """Text that parses on its own."""

    text: str
    first_line: int = 1
    pass_name: str | None = None
    """The pass after which this was dumped."""
    start: int = 0
    """Its index in the text of the whole file."""


def find_chunks(text: str) -> tuple[Chunk, ...]:
    """The modules in `text`, in order."""
    banners = _banners(text)
    parts = _dumps(text, banners) if banners else _split(text)
    chunks, line, counted = [], 1, 0
    for start, end, pass_name in parts:
        line, counted = line + text.count("\n", counted, start), start
        chunks.append(Chunk(text[start:end], line, pass_name, start))
    return tuple(chunks)


def starts_with_banner(text: str) -> bool:
    """Whether `text` is a pass dump, which may show an op without its surroundings."""
    return _BANNER.match(text) is not None


def _lines_with(text: str, needle: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The lines that match. Searching for a plain string first is much faster on large files."""
    end = 0
    while (index := text.find(needle, end)) >= 0:
        end = text.find("\n", index) + 1 or len(text)
        if found := pattern.fullmatch(text, text.rfind("\n", 0, index) + 1, end):
            yield found


def _banners(text: str) -> list[re.Match[str]]:
    """The banners, but for those that someone left as a comment inside a module."""
    found: list[re.Match[str]] = []
    start = depth = 0
    for banner in _lines_with(text, "Dump", _BANNER):
        code = _code(text[start : banner.start() if depth else _ir_end(text, start, banner.start())]).code
        start, depth = banner.end(), max(0, depth + code.count("{") - code.count("}"))
        if not depth:
            found.append(banner)
    return found


def _dumps(text: str, banners: list[re.Match[str]]) -> Iterator[tuple[int, int, str | None]]:
    if end := _ir_end(text, 0, banners[0].start()):
        yield 0, end, None
    for banner, limit in zip(banners, [*(later.start() for later in banners[1:]), len(text)], strict=True):
        # The banner stays in the chunk where it is a comment, since it tells the reader that this may be a fragment.
        start = banner.start() if banner[0].lstrip().startswith("//") else banner.end()
        end = _ir_end(text, banner.end(), limit) or limit
        if any(text.find(kind, start, end) >= 0 for kind in ("memref<", "tensor<")):  # Or else it can hold no copy.
            yield start, end, _pass_name(banner)


def _pass_name(banner: re.Match[str]) -> str:
    found = _PASS.fullmatch(banner[2])
    name, flag = (found[1], found[2] or found[3]) if found else (banner[2], None)
    return ("before " if banner[1] == "Before" else "") + (f"{name} ({flag})" if flag else name)


def _ir_end(text: str, start: int, limit: int) -> int:
    """Where the IR from `start` gives way to other output, such as warnings and timings. 0 if there is none."""
    draft = _code(text[start:limit])
    depth = index = end = 0
    for line in draft.code.split("\n"):
        if depth <= 0 and not _STARTS_IR.match(line) and not (end and line[:1] in " \t{"):
            break
        index += len(line) + 1
        depth += sum(map(line.count, "{([")) - sum(map(line.count, "})]"))
        end = index if line.strip() else end
    return end and min(limit, start + draft.original_index(end))


def _code(text: str) -> Draft:
    return Draft(text).edited(Bulk(text).edits)


def _split(text: str) -> list[tuple[int, int, str | None]]:
    """Split at the markers, unless they only decorate one module: they are inside braces, or the parts share names."""
    whole: list[tuple[int, int, str | None]] = [(0, len(text), None)]
    bounds = [0, *(marker.start() for marker in _lines_with(text, "// -----", _MARKER)), len(text)]
    if len(bounds) == 2:
        return whole
    parts: list[tuple[int, int, str | None]] = []
    defined, borrowed, redefines = set[str](), set[str](), False
    start = depth = 0
    own, used = set[str](), set[str]()
    for begin, end in itertools.pairwise(bounds):
        code = _code(text[begin:end]).code
        depth += code.count("{") - code.count("}")
        own |= {alias or symbol for alias, symbol in _DEFINITION.findall(code)}
        used |= set(_USE.findall(code))
        if depth <= 0 or end == len(text):
            parts.append((start, end, None))
            redefines = redefines or bool(defined & own)
            defined |= own
            borrowed |= used - own
            start, depth, own, used = end, 0, set(), set()
    return whole if borrowed & defined and not redefines else parts
