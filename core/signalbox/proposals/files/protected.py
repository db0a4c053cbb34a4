"""The parts of an instruction file in which a new line would be lost, or would not always hold."""

import re
from functools import lru_cache

from signalbox.proposals.files.outline import split_lines

_COMMENT = re.compile(r"\s*<!--(.*)-->\s*")
_OPENS = re.compile(r"(?i)(?<![a-z])(?:start|begin)(?![a-z])")
_CLOSES = re.compile(r"(?i)(?<![a-z])(?:end|stop)(?![a-z])|^\s*/")
_TAG = re.compile(r"\s*<(/?)([a-zA-Z][\w-]*)(?:\s[^<>]*)?>\s*")
_GENERATED = re.compile(
    r"(?im)^\W*(?:this (?:file )?(?:is|was) )?(?:auto\w*[- ]?)?generated\b(?: file| by| from|\W*$"
    r"|.*do not edit)|\bdo not (?:edit|modify)(?: this file| directly| by hand| manually|\W*$)"
)
_HEAD_LINES = 8


@lru_cache(maxsize=8)
def protected_blocks(text: str) -> list[range]:
    """Return the places between a tool's two markers, or between a tag and its closing tag."""
    lines = [line.lstrip("\ufeff") for line in split_lines(text)]
    blocks: list[range] = []
    opened: dict[str, int] = {}
    for number, line in enumerate(lines):
        if tag := _TAG.fullmatch(line):
            name, closes = tag[2], bool(tag[1])
        elif comment := _COMMENT.fullmatch(line):
            closes = bool(_CLOSES.search(comment[1])) and not _OPENS.search(comment[1])
            words = re.findall(r"\w+", _CLOSES.sub("", _OPENS.sub("", comment[1])).lower())
            name = f"comment {words[:1]}"
        else:
            continue
        if not closes:
            opened.setdefault(name, number)
        elif (start := opened.pop(name, None)) is not None:
            blocks.append(range(start + 1, number + 1))
    return blocks


def source_of_generated(text: str) -> str | None:
    """Return the file that this one is generated from, "" if it names none, or else None."""
    blocks = protected_blocks(text)
    lines = enumerate(split_lines(text)[:_HEAD_LINES])
    head = "".join(line for n, line in lines if not any(n in b or n + 1 in b for b in blocks))
    if not _GENERATED.search(head):
        return None
    source = re.search(r"(?i)\b(?:from|source:?|edit) [`'\"]?(?:\./)?([\w./-]+\.md)\b", head)
    return source[1] if source else ""
