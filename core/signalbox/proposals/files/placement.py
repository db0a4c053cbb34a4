"""Puts an instruction where a reader would look for it, in the file's own style."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from signalbox.proposals.files.outline import Block, MarkdownSection, sections_of, split_lines
from signalbox.proposals.files.protected import protected_blocks
from signalbox.proposals.wording.safe_text import CODE_SPAN, spans
from signalbox.proposals.wording.terms import shared, terms

SHARED_SECTION = "Gotchas"

_CATCH_ALL = re.compile(
    r"(?i)(?:\w+ )?(?:gotchas|troubleshooting|pitfalls|known issues|mistakes|caveats|tips|notes"
    r"|rules)"
)
_ABOUT_STYLE = re.compile(
    r"(?i)\bcod(?:e|ing) (?:style|conventions?|standards?|guidelines|quality)\b|\bstyle guide\b"
    r"|^(?:style|conventions)$"
)
_NO_PLACE_FOR_ADVICE = re.compile(r"(?i)examples?\b|licen[cs]e$|references|changelog|.*contents")
_BULLET = re.compile(r" {0,3}[-*+] +")
_STARTS_A_BLOCK = re.compile(r"\s*(?:[-*+>#|=]|\d+[.)]|```|~~~|<)")
_WRAPPED_WIDTHS = range(60, 125)
_MOST_WRAPPED_LINES = 4
_HEADING_WEIGHT, _PROGRAM_WEIGHT, _COMMAND_WEIGHT, _ENOUGH = 3, 2, 3, 3
_BYTES_READ = 32_768  # Codex reads no more of a file than this.
_ONLY_A_POINTER = re.compile(
    r"\s*[-*+] +(?:[^:]{0,40}: )?\**(?:\[[^\]]+\]\(|https?://|`[\w.-]*/[^` ]*`\W)"
)
_GLUE = "\0"
_MET_BY = "\nIt was met by "


def topic_of(summary: str, commands: Sequence[str]) -> str:
    """Return what places a finding's instruction: its summary, and the command that failed."""
    return _MET_BY.join([summary, *commands])


def inserted(text: str, guidance: str, topic: str) -> str:
    """The text with the guidance in it. Guidance under a heading of its own goes at the end."""
    lines, guidance = split_lines(text), guidance.strip()
    sections = sections_of(text)
    width, top = _width(sections, lines), _top_level(sections)

    def is_fit(place: int) -> bool:
        return is_read(text, place, guidance)

    # A new section goes at the end or, where that is not read, as late as it can.
    starts = [s.end_of_heading - 1 for s in sections if s.level == top]
    starts = [place for place in starts if lines[place].startswith("#")]
    end = next(filter(is_fit, [len(lines), *reversed(starts), sections[0].end_of_heading]), 0)
    open_to_it = [s for s in sections if _takes_advice(s, lines) and is_fit(_last_block(s).end)]
    topic, _, failed = topic.partition(_MET_BY)
    if guidance.startswith("#"):
        place, added = end, ["", *guidance.split("\n")]
    elif (block := _block_that_gives(failed, open_to_it, lines)) and is_fit(block.end):
        place, added = _after(block, lines, guidance, width)
    elif section := _section_for(sections, open_to_it, lines, guidance, topic):
        place, added = _after(_last_block(section), lines, guidance, width)
    else:
        marker = next((m[0].lstrip() for m in map(_BULLET.match, lines) if m), "- ")
        place, added = (
            end,
            ["", f"{'#' * top} {SHARED_SECTION}", "", *_styled(guidance, marker, width)],
        )
    return _spliced(text, place, added)


def is_read(text: str, place: int, guidance: str) -> bool:
    """Whether every agent would read guidance after so many lines, and no tool would remove it."""
    size = len(("".join(split_lines(text)[:place]) + guidance).encode(errors="replace")) + 100
    return size <= _BYTES_READ and not any(place in block for block in protected_blocks(text))


def _last_block(section: MarkdownSection) -> Block:
    """A closing rule does not count. An empty section has only its heading."""
    heading = Block("heading", section.end_of_heading - 1, section.end_of_heading)
    return next((block for block in reversed(section.blocks) if block.kind != "hr"), heading)


def _takes_advice(section: MarkdownSection, lines: list[str]) -> bool:
    """A section that ends in a list of links or folders does not, nor one that ends in a marker."""
    last = section.blocks[-1] if section.blocks else None
    if _NO_PLACE_FOR_ADVICE.match(section.title) or (last and last.kind == "html_block"):
        return False
    items = [line for line in lines[last.start : last.end] if _BULLET.match(line)] if last else []
    return 2 * sum(bool(_ONLY_A_POINTER.match(item)) for item in items) <= len(items)


def _section_for(
    sections: list[MarkdownSection],
    among: list[MarkdownSection],
    lines: list[str],
    guidance: str,
    topic: str,
) -> MarkdownSection | None:
    top = _top_level(sections)
    # Under a file's title stands what the project is.
    first = next((s for s in sections if s.level), None)
    usable = [s for s in among if s.level >= top and not (s.level == 1 and s is first)]
    # What the whole file is about tells none of its sections from another.
    wanted = terms(topic, guidance) - terms(*(s.title for s in sections if s.level < top))
    commands = [span for span in spans(guidance) if " " in span]
    programs = {command.split()[0] for command in commands}
    if programs:
        wanted |= terms("commands")

    def score(section: MarkdownSection) -> float:
        # A folder in a heading says what the section describes, not where advice on paths goes.
        title = terms(re.sub(r"\S*/\S*/\S*", "", section.title))
        body = "".join(line for block in section.blocks for line in lines[block.start : block.end])
        named = len(shared(title, wanted))
        runs_it = any(re.search(rf"(?m)(?:`|^\s*){re.escape(name)} ", body) for name in programs)
        return (
            _HEADING_WEIGHT * named * (0.5 + 0.5 * named / max(len(title), 1))
            + (_PROGRAM_WEIGHT if runs_it else 0)
            + (_COMMAND_WEIGHT if any(command in body for command in commands) else 0)
            + 2 * len(shared(wanted, terms(body))) / max(len(wanted), 1)
        )

    if "lint rule" in topic:  # It is about writing code, whatever words it shares with a heading.
        best = next((s for s in usable if _ABOUT_STYLE.search(s.title)), None)
        best = best or next((s for s in usable if "lint" in s.title.lower()), None)
    else:
        best = max((s for s in usable if score(s) >= _ENOUGH), key=score, default=None)
    if best:
        return best
    return next((s for s in usable if s.level == top and _CATCH_ALL.fullmatch(s.title)), None)


def _block_that_gives(command: str, among: list[MarkdownSection], lines: list[str]) -> Block | None:
    """Return where agents are first given the command, which is where they need the advice."""
    words = [re.escape(word) for word in command.split() if word != "run"]
    gives_it = re.compile(rf"(?m)(?:`|^\s*|&& ){'(?: run)? '.join(words)}(?![\w:-])")
    for section in among if len(words) > 1 else ():
        for block, following in zip_longest(section.blocks, section.blocks[1:]):
            text = "".join(lines[block.start : block.end])
            if section.level and gives_it.search(text):
                found: Block = following if following and text.rstrip().endswith(":") else block
                return found
    return None


def _after(
    block: Block, lines: list[str], guidance: str, width: int | None
) -> tuple[int, list[str]]:
    marker = _BULLET.match(lines[block.start]) if block.kind == "bullet_list" else None
    if not marker:
        return block.end, ["", *_styled(guidance, "", width)]
    items = [n for n in range(block.start + 1, block.end) if lines[n].startswith(marker[0])]
    is_loose = items and not lines[items[-1] - 1].strip()
    return block.end, [*([""] if is_loose else []), *_styled(guidance, marker[0], width)]


def _styled(guidance: str, marker: str, width: int | None) -> list[str]:
    first, *rest = guidance.split("\n")
    if _STARTS_A_BLOCK.match(first) and not first.startswith("**"):
        return [first, *rest]  # A reviewer wrote a list or a code block.
    indent = " " * len(marker)
    first, *wrapped = _wrapped(first, width - len(marker)) if width and not rest else [first]
    return [marker + first, *(indent + line if line else "" for line in (*wrapped, *rest))]


def _wrapped(line: str, width: int) -> list[str]:
    glued = CODE_SPAN.sub(lambda span: span[0].replace(" ", _GLUE), line)
    lines = textwrap.wrap(glued, width, break_long_words=False, break_on_hyphens=False)
    if len(lines) > _MOST_WRAPPED_LINES or any(map(_STARTS_A_BLOCK.match, lines[1:])):
        return [line]
    return [each.replace(_GLUE, " ") for each in lines]


def _width(sections: list[MarkdownSection], lines: list[str]) -> int | None:
    """The column at which the file's prose is wrapped, if it is."""
    prose = [
        [len(line.rstrip()) for line in lines[block.start : block.end]]
        for section in sections
        for block in section.blocks
        if block.kind == "paragraph"
    ]
    widest = max((width for paragraph in prose for width in paragraph), default=0)
    is_broken = any(width > 0.8 * widest for paragraph in prose for width in paragraph[:-1])
    return widest if is_broken and widest in _WRAPPED_WIDTHS else None


def _top_level(sections: list[MarkdownSection]) -> int:
    """That of the file's main sections. A single first-level heading is its title."""
    return 1 if sum(section.level == 1 for section in sections) > 1 else 2


def _spliced(text: str, place: int, added: list[str]) -> str:
    lines = split_lines(text)
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    head, tail = "".join(lines[:place]), "".join(lines[place:])
    if not added[0] and not (place and lines[place - 1].strip("\ufeff \t\r\n")):
        added = added[1:]
    if tail and lines[place].strip():
        added = [*added, ""]
    if head.lstrip("\ufeff") and not head.endswith("\n"):
        head += newline
    return head + "".join(line + newline for line in added) + tail
