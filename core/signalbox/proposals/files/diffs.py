"""Changes to files: making them and showing them."""

import difflib
from collections.abc import Iterable

from signalbox.model.proposal import FileChange
from signalbox.proposals.files.outline import split_lines
from signalbox.proposals.files.placement import inserted
from signalbox.textfiles import decode_exactly


def encoded(text: str, change: FileChange) -> bytes:
    # Markdown reads a character reference as the character that a legacy encoding lacks.
    return text.encode(change.encoding, "xmlcharrefreplace")


def created(path: str, text: str) -> FileChange:
    return FileChange(path=path, before=None, after=text.strip("\n") + "\n")


def unchanged(path: str, data: bytes) -> FileChange:
    text, encoding = decode_exactly(data)
    return FileChange(path=path, before=text, after=text, encoding=encoding)


def with_line(file: FileChange, guidance: str, topic: str) -> FileChange:
    return file.but(after=inserted(file.before or "", guidance, topic))


def with_instruction(path: str, data: bytes, guidance: str, topic: str) -> FileChange:
    return with_line(unchanged(path, data), guidance, topic)


def rewritten(path: str, data: bytes, new_text: str) -> FileChange:
    """Replace a file's text, keeping its encoding, byte-order mark and line endings."""
    before, encoding = decode_exactly(data)
    after = before[: len(before) - len(before.lstrip("\ufeff"))] + new_text.lstrip("\ufeff")
    if "\r\n" in before and "\r\n" not in after:
        after = after.replace("\n", "\r\n")
    return FileChange(path=path, before=before, after=after, encoding=encoding)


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
    name = f"{path}\t" if " " in path else path
    source = "/dev/null" if before is None else f"a/{name}"
    lines = difflib.unified_diff(split_lines(before or ""), split_lines(after), source, f"b/{name}")
    mode = "new file mode 100644\n" if before is None else ""
    head = f"diff --git a/{path} b/{path}\n{mode}"
    unended = "\n\\ No newline at end of file\n"
    return head + "".join(line if line.endswith("\n") else line + unended for line in lines)
