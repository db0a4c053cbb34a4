"""Changes to files: making them, showing them, and carrying them over to a newer file."""

import difflib
import re
from collections.abc import Iterable

from signalbox.model.proposal import FileChange
from signalbox.textfiles import wide_encoding

_CONTEXT = 3


def decoded(data: bytes) -> tuple[str, str]:
    """A file's text, byte-order mark and all, and the encoding that gives the same bytes back."""
    for encoding in filter(None, (wide_encoding(data), "utf-8", "cp1252")):
        try:
            return data.decode(encoding), encoding
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1"), "latin-1"


def encoded(text: str, change: FileChange) -> bytes:
    # Markdown reads a character reference as the character that a legacy encoding lacks.
    return text.encode(change.encoding, "xmlcharrefreplace")


def appended(path: str, data: bytes | None, section: str) -> FileChange:
    """Add a section at the end, in the file's own line endings. Without data it is a new file."""
    lines = section.strip("\n") + "\n"
    if data is None:
        return FileChange(path=path, before=None, after=lines)
    before, encoding = decoded(data)
    newline = "\r\n" if before.count("\r\n") * 2 > before.count("\n") else "\n"
    plain = before.replace("\r\n", "\n").lstrip("\ufeff")
    trailing = len(plain) - len(plain.rstrip("\n"))
    gap = "\n" * max(0, 2 - trailing) if plain else ""
    after = before + (gap + lines).replace("\n", newline)
    return FileChange(path=path, before=before, after=after, encoding=encoding)


def rewritten(path: str, data: bytes, new_text: str) -> FileChange:
    """Replace a file's text, keeping its encoding, byte-order mark and line endings."""
    before, encoding = decoded(data)
    after = "\ufeff" * before.startswith("\ufeff") + new_text.lstrip("\ufeff")
    if "\r\n" in before and "\r\n" not in after:
        after = after.replace("\n", "\r\n")
    return FileChange(path=path, before=before, after=after, encoding=encoding)


def carried_over(change: FileChange, data: bytes | None) -> FileChange | None:
    """The same change to the file as it is now, or None if the lines around it have changed."""
    if data is None or change.before is None:
        return change if data is None and change.before is None else None
    current, encoding = decoded(data)
    if current == change.before:
        return change
    old, new, lines = _split(change.before), _split(change.after), _split(current)
    if "\r\n" not in current:  # Git may check out with CRLF what it stores with LF.
        old, new = ([line.replace("\r\n", "\n") for line in side] for side in (old, new))
    for hunk in difflib.SequenceMatcher(None, old, new, False).get_grouped_opcodes(_CONTEXT):
        expected = old[hunk[0][1] : hunk[-1][2]]
        starts = [n for n in range(len(lines) + 1) if lines[n : n + len(expected)] == expected]
        if hunk[-1][0] != "equal":  # It ends the file, and must still do so.
            starts = [n for n in starts if n + len(expected) == len(lines)]
        if len(starts) != 1:
            return None
        lines[starts[0] : starts[0] + len(expected)] = new[hunk[0][3] : hunk[-1][4]]
    return change.but(before=current, after="".join(lines), encoding=encoding)


def unified(changes: Iterable[FileChange]) -> str:
    return "".join(_diff(change.path, change.before, change.after) for change in changes)


def patch(changes: Iterable[FileChange]) -> bytes:
    """The diff of the files' bytes, as `git apply` takes it."""

    def raw(text: str, change: FileChange) -> str:
        return encoded(text, change).decode("utf-8", "surrogateescape")

    diffs = (_diff(c.path, c.before and raw(c.before, c), raw(c.after, c)) for c in changes)
    return "".join(diffs).encode("utf-8", "surrogateescape")


def _diff(path: str, before: str | None, after: str) -> str:
    # A tab tells `patch` where a name with spaces ends.
    name = path + "\t" * (" " in path)
    source = "/dev/null" if before is None else f"a/{name}"
    lines = difflib.unified_diff(_split(before or ""), _split(after), source, f"b/{name}")
    head = f"diff --git a/{path} b/{path}\n" + "new file mode 100644\n" * (before is None)
    unended = "\n\\ No newline at end of file\n"
    return head + "".join(line if line.endswith("\n") else line + unended for line in lines)


def _split(text: str) -> list[str]:
    """Lines as git sees them: `str.splitlines` also breaks at form feeds and the like."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)
