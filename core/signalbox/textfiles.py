"""Reads text however it was saved, and writes files whole or not at all."""

import codecs
import os
from contextlib import suppress
from pathlib import Path

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_STRAY_BYTES = "signalbox.windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec of text that starts with these bytes, if it is either."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Mostly-ASCII text in UTF-16 has a zero in every other byte.
    even, odd = head[0:64:2], head[1:64:2]
    if odd.count(0) * 2 > len(odd) and even.count(0) * 4 < len(even):
        return "utf-16-le"
    if odd and even.count(0) * 2 > len(even) and odd.count(0) * 4 < len(odd):
        return "utf-16-be"
    return None


def decode_text(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, without its byte-order mark. Never fails.

    Windows-1252 is tried byte by byte, since Windows tools append it to files that began as UTF-8.
    Line ends are left as they are.
    """
    encoding = wide_encoding(data)
    text = data.decode(encoding, "replace") if encoding else data.decode("utf-8", _STRAY_BYTES)
    return text.lstrip("\ufeff")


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
