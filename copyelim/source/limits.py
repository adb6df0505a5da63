"""Refuse input that would exhaust the stack of MLIR's recursive parser, or the memory."""

from __future__ import annotations

import contextlib

from copyelim.errors import CopyelimError
from copyelim.source.draft import Draft
from copyelim.source.scan import ALIAS_USE, Malformed, aliases

MAX_FILE_BYTES = 4 << 30
MAX_CODE_BYTES = 256 << 20
"""Of one module, without its large constants."""
MAX_NESTING = 200
MAX_OPERATORS = 1000
"""In one affine expression."""
MAX_ALIAS_BYTES = 16 << 20
"""Of one alias, written out."""

_MARKS = bytes.maketrans(b"[{<]}>-*", b"((()))++")
_UNMARKED = bytes(set(range(256)) - set(b"()[]{}<>+-*,:="))


def check_file_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise CopyelimError(f"{name}: the file is over the limit of {MAX_FILE_BYTES >> 30} GiB; split it")


def check_limits(draft: Draft, name: str) -> None:
    """Raise unless the parser can take `draft`."""
    if len(draft.text) > MAX_CODE_BYTES:
        raise CopyelimError(
            f"{name}: the module is over the limit of {MAX_CODE_BYTES >> 20} MiB without its constants; split it"
        )
    code = draft.code.encode(errors="replace").replace(b"->", b"").replace(b"<=", b"")
    code = code.replace(b"mod", b"+").replace(b"div", b"+")
    marks = code.translate(_MARKS, _UNMARKED)
    if _nests_too_deep(marks.translate(None, b"+,:=")):
        raise CopyelimError(f"{name}: brackets and regions nest deeper than the limit of {MAX_NESTING} levels")
    if b"+" * (MAX_OPERATORS + 1) in marks.translate(None, b"()"):
        raise CopyelimError(f"{name}: an affine expression has more than the limit of {MAX_OPERATORS} operators")
    with contextlib.suppress(Malformed):
        _check_aliases(draft, name)


def _nests_too_deep(brackets: bytes) -> bool:
    """Each pass removes the innermost pairs. What remains at the end was never closed."""
    for depth in range(MAX_NESTING + 1):
        if b"()" not in brackets:
            return depth + brackets.count(b"(") > MAX_NESTING
        brackets = brackets.replace(b"()", b"")
    return True


def _check_aliases(draft: Draft, name: str) -> None:
    """Aliases of aliases nest without brackets, and can double in size at each step."""
    measures: dict[str, tuple[int, int]] = {}
    for alias, span in aliases(draft).items():
        used = [measures[use] for use in ALIAS_USE.findall(draft.code, *span) if use in measures]
        depth = 1 + max((depth for depth, _ in used), default=0)
        size = span.end - span.start + sum(size for _, size in used)
        if depth > MAX_NESTING:
            raise CopyelimError(f"{name}: the alias {alias} nests deeper than the limit of {MAX_NESTING} levels")
        if size > MAX_ALIAS_BYTES and used:
            raise CopyelimError(f"{name}: the alias {alias} expands beyond the limit of {MAX_ALIAS_BYTES >> 20} MiB")
        measures[alias] = depth, size
