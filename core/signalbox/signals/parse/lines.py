"""Streams a file's lines in bounded memory, keeping a bookmark to resume from."""

import zlib
from collections.abc import Iterator
from typing import IO

from signalbox.model.intake import Bookmark
from signalbox.textfiles import decode, encoding_of

_BLOCK = 1024 * 1024


class Lines:
    """Iterates over decoded lines with their ends. Of one far over `longest` bytes, its start."""

    def __init__(self, file: IO[bytes], longest: int, resume: Bookmark | None = None) -> None:
        file.seek(0)
        self._file = file
        self._encoding = _wide_encoding(file.read(64))
        # A character takes up to four bytes, so what is kept of a long line is still too long.
        self._longest = 4 * longest + 16
        start = (
            resume if resume and _checksum(file, resume.offset) == resume.checksum else Bookmark()
        )
        self.offset, self.number, self.checksum = start
        """What has been given so far: bytes, complete lines, and the bytes' CRC-32."""
        self.before: tuple[int, int, int] = start
        """The same three, before the latest line."""
        self.encodings: set[str] = set()
        """What the lines beyond ASCII were read as."""
        file.seek(self.offset)

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.offset, self.number, self.checksum)

    def __iter__(self) -> Iterator[str]:
        while raw := self._file.readline(self._longest):
            self.before = (self.offset, self.number, self.checksum)
            if self._encoding or raw[-1] != 10:
                yield self._finish(raw)
                continue
            self.offset += len(raw)
            self.number += 1
            self.checksum = zlib.crc32(raw, self.checksum)
            yield self._decode(raw)

    def _finish(self, raw: bytes) -> str:
        """Read on to the true end of a line: in UTF-16 a newline's byte can be half a character."""
        newline = "\n".encode(self._encoding or "utf-8")
        kept = bytearray()
        while raw:
            raw += self._file.read(-len(raw) % len(newline))
            self.offset += len(raw)
            self.checksum = zlib.crc32(raw, self.checksum)
            if raw.endswith(newline):
                self.number += 1
                return self._decode(bytes(kept + raw))
            if len(kept) < self._longest:
                kept += raw
            raw = self._file.readline(self._longest)
        return self._decode(bytes(kept))

    def _decode(self, raw: bytes) -> str:
        if self._encoding:
            return raw.decode(self._encoding, "replace").lstrip("\ufeff")
        if raw.isascii():
            return raw.decode()
        text, encoding = decode(raw)
        self.encodings.add(encoding)
        return text


def _wide_encoding(head: bytes) -> str | None:
    """Lines must be told apart before they are decoded, and in UTF-16 a newline is two bytes."""
    encoding = encoding_of(head)
    return encoding if encoding.startswith(("utf-16", "utf-32")) else None


def _checksum(file: IO[bytes], length: int) -> int | None:
    """Of the file's first bytes, which tells a grown file from an edited one."""
    file.seek(0)
    checksum = 0
    while length and (block := file.read(min(length, _BLOCK))):
        checksum, length = zlib.crc32(block, checksum), length - len(block)
    return None if length else checksum
