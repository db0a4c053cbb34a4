"""What waits for a person on other pages."""

from typing import NamedTuple

import streamlit as st

from signalbox.cycle.queries import last_report
from signalbox.dashboard import links, palette, text
from signalbox.home import Home
from signalbox.model.entry import Entry, Status
from signalbox.model.words import counted
from signalbox.proposals.review.queries import count_waiting
from signalbox.registry.queries import list_entries
from signalbox.triage.entry_queries import by_priority, costs_of, unregistered

_MOST_LISTED = 3


class Waiting(NamedTuple):
    patterns: list[Entry]
    groups: int
    drafts: int


def look(home: Home) -> Waiting:
    detected = [entry for entry in list_entries(home) if entry.status is Status.DETECTED]
    report = last_report(home)
    groups = len(unregistered(home, report).to_review) if report else 0
    return Waiting(by_priority(detected, costs_of(home, detected)), groups, count_waiting(home))


def show_links(waiting: Waiting) -> None:
    if waiting.patterns:
        label = counted(len(waiting.patterns), "new pattern")
        links.link(label, "patterns", "repeat", status="detected")
    if waiting.groups:
        label = f"{counted(waiting.groups, 'group')} to review"
        links.link(label, "patterns", "bubble_chart", view="review")
    if waiting.drafts:
        links.link(f"{counted(waiting.drafts, 'draft')} to review", "proposals", "rate_review")


def show_patterns(waiting: Waiting) -> None:
    """The first few that nobody has looked at."""
    if not waiting.patterns:
        return
    st.header("New patterns", anchor=False)
    with st.container(border=True, gap="xsmall", key="new-patterns"):
        for entry in waiting.patterns[:_MOST_LISTED]:
            with st.container(
                horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False
            ):
                st.markdown(palette.badge(entry.severity.lower()), width=92)
                links.link(
                    text.shorten(entry.pattern_summary, 120) + " ›",
                    "patterns",
                    entry=entry.entry_id,
                )
        if more := waiting.patterns[_MOST_LISTED:]:
            links.link(f"{len(more):,} more", "patterns", "arrow_forward", status="detected")
