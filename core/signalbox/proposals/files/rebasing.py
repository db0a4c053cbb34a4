"""Carries a change over to a file that has changed since, and says when two changes meet."""

import difflib
from typing import NamedTuple

from signalbox.model.proposal import FileChange
from signalbox.proposals.files.outline import split_lines
from signalbox.textfiles import decode_exactly

CONTEXT = 3


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


def carried_over(
    change: FileChange, data: bytes | None, context: int = CONTEXT
) -> FileChange | None:
    """Return None if its own lines, or the `context` lines around it, were changed or removed.

    Lines that were added are no obstacle.
    """
    if data is None or change.before is None:
        return change if data is None and change.before is None else None
    current, encoding = decode_exactly(data)
    if current == change.before:
        return change
    old, new = _like(current, change.before), _like(current, change.after)
    lines = _ended(current)
    theirs = _hunks(old, lines)
    for ours in reversed(_hunks(old, new)):
        if not (moved := _moved(ours, theirs, context)):
            return None
        lines[moved.start : moved.end] = moved.lines
    after = "".join(lines)
    after = after if change.after.endswith("\n") else after.rstrip("\r\n")
    return change.but(before=current, after=after, encoding=encoding)


def meets(change: FileChange, other: str) -> bool:
    """Whether git might see a conflict between the change and that version of its file."""
    old = _like(other, change.before or "")
    theirs = _hunks(old, _ended(other))
    # One line more than git's own reach, as it may take another of two blank lines for the new one.
    return any(
        ours.start <= hunk.end + 1 and hunk.start <= ours.end + 1
        for ours in _hunks(old, _like(other, change.after))
        for hunk in theirs
    )


def _moved(ours: _Hunk, theirs: list[_Hunk], context: int) -> _Hunk | None:
    start, lines = ours.start, ours.lines
    for hunk in theirs:
        is_near = hunk.start < ours.end + context and ours.start - context < hunk.end
        if (is_near and hunk.end > hunk.start) or ours.start < hunk.start < ours.end:
            return None
        if ours.start == ours.end == hunk.start == hunk.end:
            passed, lines = _beside(ours.lines, hunk.lines)
            if not any(map(str.strip, lines)):
                return None  # The file has it by now.
            start += passed
        elif hunk.end <= ours.start:
            start += len(hunk.lines) - (hunk.end - hunk.start)
    return _Hunk(start, start + ours.end - ours.start, lines)


def _beside(ours: list[str], theirs: list[str]) -> tuple[int, list[str]]:
    """Both add at one place. Gives how many of their lines come first, and what is left of ours."""
    opening = next((line for line in ours if line.strip()), "")
    start = 0
    if opening.startswith("#"):
        if opening not in theirs:
            return len(theirs), ours
        start, ours = theirs.index(opening) + 1, ours[ours.index(opening) + 1 :]
        ours = ours[1:] if ours and not ours[0].strip() else ours
    if set(filter(str.strip, ours)) <= set(theirs):
        return 0, []
    end = next((n for n in range(start, len(theirs)) if theirs[n].startswith("#")), len(theirs))
    while end > start and not theirs[end - 1].strip():
        end -= 1
    return end, ours


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    hunks: list[_Hunk] = []
    for tag, start, end, first, last in difflib.SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        if tag == "equal":
            continue
        lines = new[first:last]
        # An added paragraph takes the blank line before it, whichever one the matcher chose.
        if tag == "insert" and start and not old[start - 1].strip() and old[start - 1] == lines[-1]:
            start, end, lines = start - 1, end - 1, [lines[-1], *lines[:-1]]
        hunks.append(_Hunk(start, end, lines))
    return hunks


def _like(current: str, text: str) -> list[str]:
    """Git may check out with CRLF what it stores with LF."""
    return _ended(text if "\r\n" in current else text.replace("\r\n", "\n"))


def _ended(text: str) -> list[str]:
    newline = "\r\n" if "\r\n" in text else "\n"
    return [line if line.endswith("\n") else line + newline for line in split_lines(text)]
