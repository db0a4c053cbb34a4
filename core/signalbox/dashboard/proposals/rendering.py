"""A proposal's badges and its rendered text."""

import html
import re

import streamlit as st
from markdown_it import MarkdownIt

from signalbox.dashboard import palette, text
from signalbox.model.proposal import ProposalKind, State
from signalbox.privacy import terminal_text
from signalbox.proposals.review.queries import ProposalView

KINDS = {
    ProposalKind.PULL_REQUEST: "change",
    ProposalKind.ISSUE: "issue",
    ProposalKind.NEW_SKILL: "new skill",
}

_KIND_ICONS = {
    ProposalKind.PULL_REQUEST: "difference",
    ProposalKind.ISSUE: "adjust",
    ProposalKind.NEW_SKILL: "add_circle",
}
_STATES: dict[State, tuple[palette.Tone, str]] = {
    State.DRAFT: (palette.WAITING, "rate_review"),
    State.APPROVED: (palette.WARNING, "sync_problem"),
    State.OPEN: (palette.ACTIVE, "call_split"),
    State.MERGED: (palette.GOOD, "merge"),
    State.DONE: (palette.GOOD, "check"),
    State.CLOSED: (palette.NEUTRAL, "close"),
    State.REJECTED: (palette.NEUTRAL, "thumb_down"),
    State.WITHDRAWN: (palette.NEUTRAL, "undo"),
}
# Links, images and HTML are shown as their source, so a reviewer sees all that they approve.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(
    ["link", "image", "autolink", "reference"]
)
_LINE_KINDS = {"+": "added", "-": "removed", "@": "place"}
_STYLE = """<style>
.proposal-body { overflow-wrap: anywhere }
.proposal-body :is(h1, h2, h3) { font-size: 1rem; font-weight: 600; margin: 1rem 0 .25rem }
.proposal-body > :first-child { margin-top: 0 }
.proposal-body :is(p, ul, ol) { margin: 0 0 .5rem }
.proposal-body :is(ul, ol) { padding-left: 1.25rem }
.proposal-body blockquote { margin: 0; padding-left: .75rem; border-left: 3px solid #8b94a566 }
.proposal-body code { font-size: .85em; white-space: pre-wrap }
.proposal-diff { border: 1px solid #8b94a544; border-radius: .5rem; overflow: hidden }
.proposal-diff > b { display: block; padding: .5rem .75rem; background: #8b94a51a }
.proposal-diff > div { font: .8rem/1.6 "Source Code Pro", monospace; white-space: pre-wrap;
    overflow-wrap: anywhere; padding: 0 .75rem 0 calc(.75rem + 1ch); text-indent: -1ch }
.proposal-diff .added { background: #30a46c26 }
.proposal-diff .removed { background: #e5484d26 }
.proposal-diff .place { opacity: .6 }
</style>"""


def show_badges(view: ProposalView) -> None:
    badges = [
        palette.badge(view.state, *_STATES[view.state]),
        palette.badge(KINDS[view.kind], icon=_KIND_ICONS[view.kind]),
    ]
    if view.severity:
        badges.append(palette.badge(view.severity))
    if view.needs_answer and view.state is State.DRAFT:
        badges.append(palette.badge("needs an answer", palette.WARNING, "help"))
    if view.already_said:
        badges.append(palette.badge("already in the file", icon="rule"))
    if view.written_by:
        badges.append(palette.badge(f"written by {view.written_by}", icon="smart_toy"))
    if view.edited_by:
        badges.append(palette.badge(f"edited by {view.edited_by}", icon="edit"))
    palette.show_badges(*badges)


def show_change(view: ProposalView) -> None:
    """All that an approval covers: the body, and beside it the diff and what it will cost."""
    body, change = st.columns(2) if view.diff else (st.container(), None)
    with body.container(border=True):
        _show_body(view.body)
    if not change:
        return
    with change:
        show_diff(view.diff)
        st.caption(text.escape(view.price))
        if view.contradicted:
            st.warning("The evidence contradicts these lines, which the diff leaves as they are.")
        for line in view.contradicted:
            text.field(text.escape(f"{line.path}, line {line.number}"), line.text)


def _show_body(body: str) -> None:
    st.html(f'<div class="proposal-body">{_MARKDOWN.render(terminal_text(body))}</div>{_STYLE}')


def show_diff(diff: str) -> None:
    """Prose in a pale green is hard to read, so changed lines are marked by their background."""
    files = re.split(r"(?m)^diff --git .*\n", terminal_text(diff.replace("\r", "")))[1:]
    for file in files:
        name, _, hunks = file.partition("+++ b/")[2].partition("\n")
        lines = "".join(
            f'<div class="{_LINE_KINDS.get(line[:1], "")}">{html.escape(line)}</div>'
            for line in hunks.rstrip("\n").split("\n")
        )
        st.html(f'<div class="proposal-diff"><b>{html.escape(name)}</b>{lines}</div>{_STYLE}')


def headline(view: ProposalView) -> str:
    """The title without the prefix that every title has. Not escaped."""
    return view.title.removeprefix("[Agent Signal] ")
