"""Finding routines, and the tool names in them.

Front matter is read line by line and not as YAML: a description with a colon makes it invalid, and
agents run such files all the same. It also lets a name be replaced where it stands.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_SKIPPED = {".git", ".signalbox", ".venv", "__pycache__", "node_modules", "site-packages"}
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


def find_routines(root: Path) -> list[Path]:
    if root.is_file():
        return [root]
    found, base = [], root.resolve()
    linked: set[Path] = set()

    def is_new(folder: Path) -> bool:
        """Skills are often links to a shared folder. Each such folder is entered once."""
        if not folder.is_symlink():
            return folder.name not in _SKIPPED
        target = folder.resolve()
        is_known = target in linked or target.is_relative_to(base) or base.is_relative_to(target)
        linked.add(target)
        return not is_known

    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = [name for name in subfolders if is_new(Path(folder, name))]
        found += [Path(folder, name) for name in names if _is_routine(folder, name.lower())]
    return sorted(found)


def is_for_copilot(path: Path) -> bool:
    return path.name.lower().endswith(".agent.md") and ".claude" not in path.parts


def routine_name(path: Path) -> str:
    is_skill = path.name.lower() == "skill.md"
    return (path.parent.name if is_skill else path.name.partition(".")[0]).lower()


def mentions(text: str) -> list[Mention]:
    text = re.sub(r"\r(?!\n)", "\n", text)  # Keeps every position.
    block = _FRONT_MATTER.match(text)
    fields = _TOOL_FIELD.finditer(text, block.start(1), block.end(1)) if block else ()
    listed = [mention for field in fields for mention in _listed(text, *field.span(1))]
    in_body = [
        _trimmed(text, match) for match in _IN_BODY.finditer(text, block.end() if block else 0)
    ]
    return listed + in_body


def renamed(text: str, old: str, new: str) -> str:
    """The routine with one tool's name replaced wherever it is a tool's name, and only there."""
    for mention in reversed(mentions(text)):
        if mention.name == old:
            text = text[: mention.start] + new + text[mention.end :]
    return text


def _is_routine(folder: str, name: str) -> bool:
    folders = folder.replace(os.sep, "/") + "/"
    in_claude = "/.claude/agents/" in folders or "/.claude/commands/" in folders
    return name == "skill.md" or name.endswith(".agent.md") or (in_claude and name.endswith(".md"))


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
