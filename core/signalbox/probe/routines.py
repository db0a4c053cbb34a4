"""The tool names in a routine.

Front matter is read line by line and not as YAML: a description with a colon makes it invalid, and
agents run such files all the same. It also lets a name be replaced where it stands.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

Host = Literal["claude", "copilot"]

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
# A field runs on over indented lines, list items, comments, blank lines and a closing bracket.
_TOOL_FIELD = re.compile(
    r"""^["']?(?:(?:dis)?allowed[-_]?)?tools["']?[ \t]*:(.*(?:\n(?:[ \t\]#\r-].*)?$)*)""",
    re.MULTILINE | re.IGNORECASE,
)
_TOKEN = re.compile(r"[()]|(?<!\S)#.*|[\w*][\w.*/:-]*")
_IN_BODY = re.compile(r"(?<![\w-])mcp__[A-Za-z0-9][\w*-]*(?:\.[A-Za-z_][\w*-]*)*")
_NO_TOOL = {"*", "all", "none", "null", "inherit", "true", "false"}


class Mention(NamedTuple):
    name: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.name)


def hosts_of(path: Path) -> tuple[Host, ...]:
    """Whose tool names a routine may use. A skill outside `.claude/` may be meant for either."""
    name, is_in_claude = path.name.lower(), ".claude" in path.parts[-4:]
    if name.endswith(".agent.md") and not is_in_claude:
        return ("copilot",)
    return ("claude", "copilot") if name == "skill.md" and not is_in_claude else ("claude",)


def routine_name(path: Path) -> str:
    is_skill = path.name.lower() == "skill.md"
    return (path.parent.name if is_skill else path.name.partition(".")[0]).lower()


def mentions(text: str) -> list[Mention]:
    text = re.sub(r"\r(?!\n)", "\n", text)  # Keeps every position.
    block = _FRONT_MATTER.match(text)
    listed = [mention for field in _tool_fields(text) for mention in _listed(text, *field.span(1))]
    in_body = [
        _trimmed(text, match) for match in _IN_BODY.finditer(text, block.end() if block else 0)
    ]
    return listed + in_body


def renamed(text: str, old: str, new: str) -> str:
    """Return the routine with one tool's new name wherever it is a tool's name, and only there."""
    block = _FRONT_MATTER.match(text)
    head, body = text[: block.end() if block else 0], text[block.end() if block else 0 :]
    for field in reversed(_tool_fields(head)):
        head = _renamed_in_list(head, field, old, new)
    name = re.escape(old)
    # A name such as `Task` is also a plain word.
    is_distinctive = old.startswith("mcp__") or re.search(r"[a-z][A-Z]|_", old)
    named = name if is_distinctive else rf"(?<=`){name}(?=`)|{name}(?= tool\b)"
    return head + re.sub(rf"(?<![\w/-])(?:{named})(?![\w/-]|\.\w)", lambda _: new, body)


def forbidden_tools(text: str) -> set[str]:
    """Return the tools that the routine's front matter disallows."""
    fields = (f for f in _tool_fields(text) if f[0].lstrip("\"'").lower().startswith("dis"))
    return {mention.name for field in fields for mention in _listed(text, *field.span(1))}


def _tool_fields(text: str) -> list[re.Match[str]]:
    text = re.sub(r"\r(?!\n)", "\n", text)  # Keeps every position.
    block = _FRONT_MATTER.match(text)
    return list(_TOOL_FIELD.finditer(text, block.start(1), block.end(1))) if block else []


def _renamed_in_list(text: str, field: re.Match[str], old: str, new: str) -> str:
    """Rename the tool in one list, or drop it if the list has its new name already."""
    listed = list(_listed(text, *field.span(1)))
    has_new = any(each.name == new and text[each.end : each.end + 1] != "(" for each in listed)
    for each in reversed(listed):
        before, after = text[: each.start], text[each.end :]
        if each.name == old and has_new and not after.startswith("("):
            text = _without_item(before, after)
        elif each.name == old:
            text = before + new + after
    return text


def _without_item(before: str, after: str) -> str:
    """Join the text around a list's item, less its quotes and one separator."""
    if before[-1:] in "\"'" and after[:1] == before[-1:]:
        before, after = before[:-1], after[1:]
    if own_line := re.search(r"\r?\n[ \t]*- +$", before):
        return before[: own_line.start()] + after
    if following := re.match(r",\s*|[ \t]+(?=\w)", after):
        return before + after[following.end() :]
    return re.sub(r",?\s*$", "", before) + after


def _listed(text: str, start: int, end: int) -> Iterator[Mention]:
    """Names outside parentheses, where `Bash(gh pr:*)` keeps its argument."""
    depth, position = 0, start
    while token := _TOKEN.search(text, position, end):
        word, position = token[0], token.end()
        if word in "()":
            depth = max(0, depth + (1 if word == "(" else -1))
        elif depth and word.startswith("#"):
            position = token.start() + 1  # Part of an argument, and no comment.
        elif not depth and not word.startswith("#") and word.lower() not in _NO_TOOL:
            yield Mention(word.rstrip(":"), token.start())


def _trimmed(text: str, match: re.Match[str]) -> Mention:
    """Without the Markdown emphasis that closes around it."""
    opening = text[max(0, match.start() - 3) : match.start()]
    stars = len(opening) - len(opening.rstrip("*"))
    return Mention(match[0].removesuffix("*" * stars).rstrip("-"), match.start())
