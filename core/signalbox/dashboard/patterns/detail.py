"""One entry: its evidence, its occurrences over time, its fix and its history."""

from functools import partial

import streamlit as st

from signalbox.dashboard import filters, links, text, times
from signalbox.dashboard.clusters.related import show_related
from signalbox.dashboard.patterns import entry_labels, moves, observed, occurrences, progress
from signalbox.dashboard.sessions import moments
from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.entry import Entry, EntryKind
from signalbox.model.words import counted
from signalbox.registry.queries import get_entry
from signalbox.triage.entry_queries import observed_problem

_EXAMPLES_AT_FIRST = 6
_MOST_SKILL_LINKS = 8
# Streamlit keeps the scroll position of the list that the entry was opened from.
_SCROLL_TO_TOP = "<script>document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)</script>"


def show(home: Home, actor: Actor, entry_id: str) -> None:
    back = partial(filters.put, entry=None)
    with st.container(gap=None):
        st.button("All patterns", icon=":material/arrow_back:", type="tertiary", on_click=back)
        st.html(_SCROLL_TO_TOP, unsafe_allow_javascript=True)
    try:
        entry = get_entry(home, entry_id)
    except NotFoundError:
        text.error(f"No entry is named {entry_id}.")
        return
    with st.container(gap="xsmall"):
        entry_labels.badges(entry)
        st.header(text.with_code(entry.pattern_summary), anchor=False)
        owner = f" · owner {entry.owner}" if entry.owner else ""
        st.caption(
            text.escape(f"{entry.entry_id} · detected {times.full(entry.detected_at)}{owner}")
        )
    moves.for_one(home, actor, entry)
    main, side = st.columns([2, 1], gap="medium")
    with main:
        problem = observed_problem(home, entry)
        if problem and entry.kind is EntryKind.OBSERVED:
            observed.show_figures(problem)
            observed.show_examples(problem)
            moments.show_all(home, entry.group_id or "")
            occurrences.show(home, entry)
            _ways_on(entry)
        else:
            _figures(entry)
            occurrences.show(home, entry)
            _evidence(entry)
            _ways_on(entry)
            if problem:
                observed.show_examples(problem)
        show_related(home, actor, entry)
    with side:
        progress.show(home, entry)


def _figures(entry: Entry) -> None:
    evidence = entry.evidence
    with st.container(horizontal=True, border=True):
        if entry.kind is EntryKind.STALE_TOOL:
            st.metric("Routines", f"{evidence.signal_count:,}", help="Those that name the tool.")
        else:
            st.metric("Runs", f"{evidence.signal_count:,}", help="Retries count once.")
            st.metric("Skills", len(evidence.affected_skills) or "none named")
        for label, moment in (
            ("First seen", evidence.first_seen),
            ("Last seen", evidence.last_seen),
        ):
            st.metric(label, times.ago(moment), help=times.full(moment))


def _evidence(entry: Entry) -> None:
    is_drift = entry.kind is EntryKind.STALE_TOOL
    other_title = "Routines that name it" if is_drift else "Evidence"
    st.subheader("In the agents’ words" if entry.group_id else other_title, anchor=False)
    with st.container(gap="xsmall", key="quotes"):
        for example in entry.examples[:_EXAMPLES_AT_FIRST] or [entry.history[0].reason or ""]:
            text.plain(example)
    if more := entry.examples[_EXAMPLES_AT_FIRST:]:
        with st.expander(f"{len(more)} more", type="compact"), st.container(key="more-quotes"):
            for example in more:
                text.plain(example)
    if run_ids := entry.evidence.representative_run_ids:
        with st.expander(counted(len(run_ids), "example run"), type="compact"):
            for run_id in run_ids:
                links.link(run_id, "inbox", "search", view="signals", q=run_id, older="1")


def _ways_on(entry: Entry) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if entry.group_id and not entry.is_retired:
            links.group(entry.group_id, "All its notes, and why they are grouped")
        if entry.kind is EntryKind.STALE_TOOL:
            links.link("Probe again", "routines", "build")
        else:
            for skill in entry.evidence.affected_skills[:_MOST_SKILL_LINKS]:
                links.skill(skill)
