import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from signalbox.privacy import markdown_text, spreadsheet_text, terminal_text

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~$#!&;:-+=.@ \n1a", "http://", "www.", "amp", "    ", "é"]


def rendered(source):
    opening, inline, _ = MARKDOWN.parse(source)
    assert opening.type == "paragraph_open"
    assert {child.type for child in inline.children} == {"text"}
    return "".join(child.content for child in inline.children)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join).filter(str.strip))
def test_markdown_shows_the_same_text_and_nothing_else(text):
    assert rendered(markdown_text(text)).replace("\u2060", "") == " ".join(text.split())


def test_nothing_is_left_for_github_or_streamlit_to_find_after_parsing():
    text = "Closes #12, GH-3, a/b#4 @kim k@a.io https://a.io www.a.io"
    text += " :tada: :100: :red[x] $x$ a -> b -- c"
    shown = rendered(markdown_text(text))
    assert not re.search(r"#\d|GH-\d|@\w|://|www\.|:\w|\s\$|->|--", shown)


def test_tool_names_and_versions_can_be_copied():
    text = "mcp__github__issue_read needs lodash@4.17.21 on node:18."
    assert markdown_text(text) == text


def test_ordinary_text_is_unchanged():
    text = "No tsg_gap docs (v1.2) for C# & multi-module builds at 10:30:00Z: use --force!"
    assert markdown_text(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\tx", "\uff1d1"])
def test_a_formula_becomes_text(text):
    assert spreadsheet_text(text) == f"'{text}"


def test_other_cells_are_unchanged():
    assert [spreadsheet_text(text) for text in ("", "a=b")] == ["", "a=b"]


def test_terminal_text_cannot_move_the_cursor_or_set_the_title():
    assert terminal_text("\x1b[2Ja\x1b]0;title\x07b\x08\x9b\u202ec\r\nd\te\x1b") == "abc\nd\te"
