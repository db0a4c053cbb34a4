"""The one place where text from signals, files and people is made safe to show.

Nearly every Streamlit label renders Markdown, and would fetch an image that a signal names.
"""

import html
import textwrap

import streamlit as st

from signalbox.model.gist import shorten as shorten
from signalbox.privacy import markdown_text, terminal_text


def escape(value: object, limit: int | None = None) -> str:
    """One inert line for a label, heading, caption, help or toast. Apply it once, last."""
    return markdown_text(shorten(str(value), limit) if limit else str(value))


def with_code(sentence: str, limit: int | None = None) -> str:
    """As `escape`, but what stands between backticks is set as code, where nothing is markup."""
    line = terminal_text(shorten(sentence, limit) if limit else sentence)
    parts = line.split("`")
    if len(parts) % 2 == 0 or "\n" in line or not all(parts[1:-1]):
        return escape(line)
    return "".join(f"`{part}`" if n % 2 else _spaced(part) for n, part in enumerate(parts))


def for_chart(value: object, limit: int = 200, wrap: int | None = None) -> str:
    """Inert in Plotly's names, ticks and hover text, which render a subset of HTML."""
    line = shorten(terminal_text(str(value)), limit)
    lines = textwrap.wrap(line, wrap) if wrap else [line]
    return "<br>".join(html.escape(part, quote=False).replace("%{", "%&#123;") for part in lines)


def plain(value: object) -> None:
    """Show text as written, line breaks included."""
    st.text(terminal_text(str(value)))


def field(label: str, value: object) -> None:
    """Text as written under a small label of ours. Nothing, if there is none."""
    if value not in (None, ""):
        with st.container(gap=None):
            st.caption(label)
            plain(value)


def error(problem: object) -> None:
    st.error(with_code(str(problem)), icon=":material/error:")


def _spaced(prose: str) -> str:
    """Escaped, with the spaces at its ends that escaping drops."""
    before, after = (" " if end == " " else "" for end in (prose[:1], prose[-1:]))
    return before + escape(prose) + after
