"""Agents' words, made fit for a title or for a file that other agents will follow."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from signalbox.privacy import markdown_text

Sanitise = Callable[[str], str]

_LONGEST_QUOTE = 400
_JOINER = "\u2060"
# Persian and Indic scripts need their joiners. Every other unseen character can only hide text.
_SCRIPT_JOINER = re.compile(r"(?<=[^\x00-\x7f])[\u200c\u200d](?=[^\x00-\x7f])")
_SELECTORS = range(0xE0100, 0xE01F0)
CODE_SPAN = re.compile(r"(?<![`\\])`([^`\n]*[^`\s][^`\n]*)`(?!`)")
# A title becomes a commit's subject, where no escape works.
_IN_A_TITLE = (
    (r"\s*#(?=\d)", " no. "),
    (r"(?i)\b(gh)-(?=\d)", r"\1 "),
    (r"(?<!\w)@(?=\w)", f"@{_JOINER}"),
    (r"(?i)\[(skip[ -]\w+|\w+[ -]skip|no ci)\]", r"(\1)"),
    (r"<(?=[!/a-zA-Z])([^<>]*)>?", r"‹\1›"),
    (r"\]\(", "] ("),
)


def quotable(text: str, sanitise: Sanitise, limit: int = _LONGEST_QUOTE) -> str:
    """One short line with nothing private and nothing unseen. It is not escaped yet."""
    line = " ".join(sanitise(visible(text)).replace("[home]/", "~/").split())
    if len(line) <= limit:
        return line
    cut = line[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut) + "…"


def distinct_quotes(texts: Iterable[str], sanitise: Sanitise, most: int) -> list[str]:
    quotes: dict[str, str] = {}
    for text in texts:
        if len(quotes) < most and (quote := quotable(text, sanitise)):
            quotes.setdefault(quote.casefold().rstrip("."), quote)
    return list(quotes.values())


def title_text(line: str) -> str:
    """A line that closes no issue, notifies nobody and skips no check."""
    for pattern, replacement in _IN_A_TITLE:
        line = re.sub(pattern, replacement, line)
    return line.strip()


def file_text(line: str) -> str:
    """A line that stays text in a Markdown file. What is in a code span stays as it was typed."""
    # Claude Code runs !`command` when it loads a skill, so no "!" may touch a backtick.
    return _around_spans(line, _escaped).replace("!`", "! `")


def body_text(line: str) -> str:
    """A line that stays text on GitHub, with its code spans."""
    return _around_spans(line, lambda piece: _spaced_like(piece, markdown_text(piece)))


def code(text: str) -> str:
    """One span that the text cannot end."""
    line = " ".join(text.split())
    fence = "`" + max(re.findall("`+", line), key=len, default="")
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"


def spans(text: str) -> list[str]:
    return [span.strip() for span in CODE_SPAN.findall(text)]


def _around_spans(line: str, escape: Callable[[str], str]) -> str:
    pieces = enumerate(CODE_SPAN.split(line))
    return "".join(f"`{piece}`" if n % 2 else escape(piece) for n, piece in pieces).strip()


def _spaced_like(piece: str, text: str) -> str:
    if not text:
        return " " if piece else ""
    return (" " if piece[0].isspace() else "") + text + (" " if piece[-1].isspace() else "")


def _escaped(piece: str) -> str:
    # In CLAUDE.md an @ imports the file that follows it.
    text = markdown_text(piece).replace(_JOINER, "")
    # Agents would copy a backslash before these, and in a file they need none.
    text = re.sub(r"\\(\\|\$|:(?!//))", lambda m: m[0] if m[1] == "\\" else m[1], text)
    return _spaced_like(piece, re.sub(r"(?<!\w)@|(?<!\\)#(?=\d)", r"\\\g<0>", text))


def visible(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    needed = {match.start() for match in _SCRIPT_JOINER.finditer(text)}
    return "".join(
        char
        for place, char in enumerate(text)
        if char.isspace()
        or place in needed
        or (unicodedata.category(char) not in ("Cf", "Cc", "Cs") and ord(char) not in _SELECTORS)
    )
