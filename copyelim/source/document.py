"""A file as the user saved it: its modules as text, and the way back to its bytes."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from copyelim.errors import CopyelimError
from copyelim.options import Options
from copyelim.source.bulk import SetAside
from copyelim.source.chunks import Chunk, find_chunks
from copyelim.source.limits import check_file_size

__all__ = ["Chunk", "Document", "open_document"]

HUGE = 128 << 20


@dataclass(frozen=True)
class Document:
    """The contents of one file."""

    data: bytes | str
    text: str
    """The text that line numbers refer to. For bytecode, that is its printed form."""
    chunks: tuple[Chunk, ...]
    finish: Callable[[bytes], bytes] | None = None
    """From the encoded text to the file, where they differ."""

    def assemble(self, texts: Sequence[str]) -> bytes:
        """The file again, with `texts` in place of the chunks."""
        unchanged = all(chunk.text == text for chunk, text in zip(self.chunks, texts, strict=True))
        if unchanged and isinstance(self.data, bytes):
            return self.data
        has_bom = self.data[:3] == codecs.BOM_UTF8 or self.data[:1] == "\ufeff"
        data = self._spliced(texts).encode("utf-8-sig" if has_bom else "utf-8", "surrogateescape")
        return self.finish(data) if self.finish else data

    def _spliced(self, texts: Sequence[str]) -> str:
        pieces, done = [], 0
        for chunk, text in zip(self.chunks, texts, strict=True):
            pieces += [self.text[done : chunk.start], text]
            done = chunk.start + len(chunk.text)
        return "".join(filter(None, [*pieces, self.text[done:]]))  # Joining a single piece does not copy it.


def open_document(data: bytes | str, name: str, options: Options) -> Document:
    """The contents `data` of the file `name`."""
    check_file_size(len(data), name)
    if isinstance(data, bytes) and data.startswith(b"ML\xefR"):
        from copyelim.source.bytecode import converter_for

        converter = converter_for(data, name, options)
        text = _decode(converter.to_text(data))
        return Document(data, text, (Chunk(text),), converter.to_bytecode)
    finish = None
    if isinstance(data, str):
        text = data.removeprefix("\ufeff")
    elif len(data) > HUGE and not data.isascii() and not options.bufferize:  # Bufferizing prints the constants anew.
        aside = SetAside(data)
        text, finish = _decode(aside.rest), aside.restore
    else:
        text = _decode(data)
    if "\0" in text[:1024]:
        raise CopyelimError(f"{name}: this is neither MLIR text in UTF-8 nor MLIR bytecode")
    return Document(data, text, find_chunks(text), finish)


def _decode(data: bytes) -> str:
    """MLIR allows any bytes in comments and strings, so those that are not UTF-8 are carried along."""
    return data.decode("utf-8-sig", "surrogateescape")
