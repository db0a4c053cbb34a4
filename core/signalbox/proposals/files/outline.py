"""A Markdown file's sections and blocks, by line."""

import re
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\ufeff?\s*---[ \t]*\r?\n.*?^(?:---|\.\.\.)[ \t]*\r?$\n?", re.S | re.M)
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")


class Block(NamedTuple):
    kind: str
    """markdown-it's name, such as `paragraph` or `bullet_list`."""
    start: int
    end: int
    """The line after its last one that is not blank."""


class MarkdownSection(NamedTuple):
    level: int
    """0 for what comes before any heading."""
    title: str
    end_of_heading: int
    blocks: list[Block]
    """Its own, up to the next heading of any level."""


def split_lines(text: str) -> list[str]:
    """Lines as git sees them: `str.splitlines` also breaks at form feeds and the like."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def front_matter_of(text: str) -> str:
    found = _FRONT_MATTER.match(text)
    return found[0] if found else ""


@lru_cache(maxsize=8)  # Many drafts go to one file.
def sections_of(text: str) -> list[MarkdownSection]:
    lines, skipped = split_lines(text), len(split_lines(front_matter_of(text)))
    body = "\n" * skipped + "".join(lines[skipped:]).lstrip("\ufeff").replace("\r", "")
    tokens = _PARSER.parse(body)
    sections = [MarkdownSection(0, "", skipped, [])]
    for place, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        if token.type == "heading_open":
            sections.append(MarkdownSection(int(token.tag[1]), tokens[place + 1].content, end, []))
        else:
            sections[-1].blocks.append(Block(token.type.removesuffix("_open"), start, end))
    return sections
