"""Keep large constants away from the parser, which would hold several copies of each.

A constant is replaced by a stand-in named after its digest, so equal constants stay equal and unequal ones unequal.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator

from copyelim.source.draft import Draft, Edit
from copyelim.source.scan import Span

LARGE = 1 << 10
"""Characters from which a constant is masked."""
_BLOCK = 1 << 20
_LOOK_BACK = 1 << 12
_VECTOR = re.compile(r"\s*:\s*vector")
_CONSTANT = re.compile(r'dense<(?=[\["])')
_BLOB = re.compile(r'"0x[0-9A-Fa-f]{8}')
_STAND_IN = re.compile(r'dense_resource<masked__[0-9A-F]{40}>|"0x[0-9A-Fa-f]{8}[0-9A-F]{40}"')
_SET_ASIDE = re.compile(rb'dense_resource<aside__[0-9A-F]{40}>|"0x[0-9A-Fa-f]{8}[0-9A-F]{40}"')


class Bulk:
    """The large constants and resource blobs of one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.edits = [*self._constants(), *self._blobs()]
        self._spans = {edit.text: Span(edit.start, edit.end) for edit in self.edits}

    def restore(self, printed: str) -> str:
        """`printed` with the constants in place of their stand-ins."""

        def original(found: re.Match[str]) -> str:
            return self._spans[found[0]].of(self._text) if found[0] in self._spans else found[0]

        return _STAND_IN.sub(original, printed) if self._spans else printed

    def _constants(self) -> Iterator[Edit]:
        text, index = self._text, 0
        while (index := text.find("dense<", index)) >= 0:
            start, index = index, text.find(">", index) + 1 or len(text)
            if index - start <= LARGE or _VECTOR.match(text, index):  # Ops such as `cf.switch` need their vectors.
                continue
            if self._is_numbers(start, index) and self._is_code(start):
                yield Edit(start, index, f"dense_resource<masked__{self._digest(start, index)}>")

    def _blobs(self) -> Iterator[Edit]:
        text = self._text
        index = text.find("{-#")
        while index >= 0 and (found := _BLOB.search(text, index)):
            index = text.find('"', found.end()) + 1 or len(text)
            if index - found.start() > LARGE and text.find("\n", found.end(), index) < 0:
                yield Edit(found.start(), index, f'{found[0]}{self._digest(found.start(), index)}"')

    def _is_numbers(self, start: int, end: int) -> bool:
        """Whether this is one hex string or a list without strings and comments, so that the first `>` closes it."""
        text = self._text
        if not _CONSTANT.match(text, start) or text[end - 1] != ">":
            return False
        if text.startswith('"0x', start + 6):
            return text.find('"', start + 7, end) == end - 2
        return text[end - 2] == "]" and all(text.find(mark, start + 6, end) < 0 for mark in '"/<')

    def _is_code(self, index: int) -> bool:
        before = self._text[max(self._text.rfind("\n", 0, index) + 1, index - _LOOK_BACK) : index]
        return "//" not in before

    def _digest(self, start: int, end: int) -> str:
        digest = hashlib.sha1(usedforsecurity=False)
        for index in range(start, end, _BLOCK):
            digest.update(self._text[index : min(end, index + _BLOCK)].encode(errors="replace"))
        return digest.hexdigest().upper()


class SetAside:
    """A file's bytes without the large constants that fit on one line, so that all lines keep their numbers.

    One wide character makes Python store a whole text in two or four bytes a character. This spares the constants that.
    """

    def __init__(self, data: bytes) -> None:
        text = data.decode("latin-1")  # One character for each byte.
        edits = [
            Edit(start, end, stand_in.replace("masked__", "aside__"))
            for start, end, stand_in, _ in Bulk(text).edits
            if text.find("\n", start, end) < 0
        ]
        self.rest = Draft(text).edited(edits).text.encode("latin-1")
        self._constants = {edit.text.encode(): memoryview(data)[edit.start : edit.end] for edit in edits}

    def restore(self, rest: bytes) -> bytes:
        pieces: list[bytes | memoryview] = []
        done = 0
        for found in _SET_ASIDE.finditer(rest):
            pieces += rest[done : found.start()], self._constants.get(found[0], found[0])
            done = found.end()
        return b"".join([*pieces, rest[done:]])
