"""Keeps text as text in Markdown, spreadsheets and terminals."""

import re

# GitHub and Streamlit look for mentions, references, links and emoji after backslashes are gone,
# so those are broken up with a character that has no width.
_JOINER = "\u2060"

_ESCAPE_SEQUENCE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_UNSEEN = f"{_ESCAPE_SEQUENCE}|{_CONTROL}"

# After a colon: neither a time nor a version such as node:18 can be an emoji or a directive.
_NOT_A_NUMBER = r"(?=\S)(?!(?<=\d:)\d\d(?![^\W_Z])|(?<=[^\W_]:)\d[\w.-]*+(?!:))"
# Inside a word, as in mcp__server__tool, underscores are no emphasis.
_INSIDE_A_WORD = r"(?<=[^\W_])_++(?=[^\W_])"
_SYNTAX = (
    r"[\\`*\[\]<>|~$]|&(?=#?\w{1,32};)|_|(?<!\S)#|^[-+=]"
    rf"|:{_NOT_A_NUMBER}"
)
_LIST_NUMBER = r"^(\d+)([.)])(?!\S)"
_FOUND_IN_PLAIN_TEXT = (
    rf"(?i)@(?=\S)(?!(?<=[^\W_]@)\d+(?:\.\d+)*+(?![\w-]|\.\S))|#(?=\d)|\bgh-(?=\d)|www(?=\.)|:{_NOT_A_NUMBER}|(?=\\\$)"
    # Streamlit turns a lone --, ->, <- or >= into a dash, an arrow or a sign.
    r"|(?<!\S)(?:\\?-(?=-(?!\S)|\\>)|\\[<>~](?=[-=]))"
)


def markdown_text(text: str) -> str:
    """The text on one line, inert in CommonMark, GitHub and Streamlit. Apply it once, last."""
    line = " ".join(terminal_text(" ".join(text.split())).split())
    line = re.sub(f"({_INSIDE_A_WORD})|{_SYNTAX}", lambda found: found[1] or f"\\{found[0]}", line)
    line = re.sub(_LIST_NUMBER, r"\1\\\2", line)
    return re.sub(_FOUND_IN_PLAIN_TEXT, rf"\g<0>{_JOINER}", line)


def spreadsheet_text(text: str) -> str:
    """The text as a cell that a spreadsheet will not run as a formula."""
    starts_formula = re.match("[\t\r\n]|[\\s\x00-\x1f\ufeff]*[-=+@\uff1d\uff0b\uff0d\uff20]", text)
    return f"'{text}" if starts_formula else text


def terminal_text(text: str) -> str:
    """The text without escape sequences, direction overrides, or controls but newline and tab."""
    return re.sub(_UNSEEN, "", re.sub("\r\n?", "\n", text))
