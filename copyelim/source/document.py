"""A file as the user saved it: its modules as text, and the way back to its bytes."""

from __future__ import annotations

import codecs
from collections.abc import Sequence
from dataclasses import dataclass

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source.chunks import Chunk, find_chunks
from copyelim.source.limits import check_file_size

__all__ = ["Chunk", "Document", "open_document"]


@dataclass(frozen=True)
class Document:
    """A text file."""

    data: bytes | str
    text: str
    """The text that line numbers refer to."""
    chunks: tuple[Chunk, ...]

    def assemble(self, texts: Sequence[str]) -> bytes:
        """The file again, with `texts` in place of the chunks."""
        if isinstance(self.data, bytes) and all(c.text == text for c, text in zip(self.chunks, texts, strict=True)):
            return self.data
        has_bom = self.data[:3] == codecs.BOM_UTF8 or self.data[:1] == "\ufeff"
        return self._spliced(texts).encode("utf-8-sig" if has_bom else "utf-8", "surrogateescape")

    def _spliced(self, texts: Sequence[str]) -> str:
        pieces, done = [], 0
        for chunk, text in zip(self.chunks, texts, strict=True):
            pieces += [self.text[done : chunk.start], text]
            done = chunk.start + len(chunk.text)
        return "".join(filter(None, [*pieces, self.text[done:]]))


def open_document(data: bytes | str, name: str, options: Options) -> Document:
    """The contents `data` of the file `name`."""
    check_file_size(len(data), name)
    text = data.removeprefix("\ufeff") if isinstance(data, str) else data.decode("utf-8-sig", "surrogateescape")
    if "\0" in text[:1024]:
        raise CopyelimError(f"{name}: this is neither MLIR text in UTF-8 nor MLIR bytecode")
    return Document(data, text, find_chunks(text))
