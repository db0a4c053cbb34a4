"""Reads text however it was saved, and writes files whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path

# Each further encoding is a further way to misread a short file. Offered Windows-1251, chardet
# reads `año` as Russian.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("ascii", "cp1252", "cp932", "gb18030", "cp949"),
)


def encoding_of(data: bytes) -> str:
    """Return the codec of text that a person or a shell saved. It leaves a byte-order mark in."""
    import chardet  # The hook imports this module, and seldom needs that.

    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    name = (found["encoding"] or "utf-8").removesuffix("-sig").replace("ascii", "utf-8")
    return f"{name}-{'le' if data[0] == 0xFF else 'be'}" if name in ("utf-16", "utf-32") else name


def decode(data: bytes) -> tuple[str, str]:
    """Return the text without its byte-order mark, and the codec that it was read in."""
    encoding = encoding_of(data)
    return data.decode(encoding, "replace").lstrip("\ufeff"), encoding


def decode_text(data: bytes) -> str:
    """Return the text, however it was saved. Line ends are left as they are."""
    return decode(data)[0]


def decode_exactly(data: bytes) -> tuple[str, str]:
    """Return the text, byte-order mark and all, and a codec that gives the same bytes back."""
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace")
    if text.encode(encoding, "replace") == data:
        return text, encoding
    return data.decode("latin-1"), "latin-1"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, keeping its mode and making its folder. Text is UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                draft.chmod(path.stat().st_mode & 0o777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
