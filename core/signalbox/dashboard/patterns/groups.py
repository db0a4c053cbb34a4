"""Groups that are not registered: those to review, slow burners, and the monitored."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, empty, filters, links, palette, tables, text, times
from signalbox.dashboard.clusters.reviews import settle
from signalbox.dashboard.clusters.suggestions import show_suggestions
from signalbox.dashboard.patterns import entry_labels
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.time import now
from signalbox.triage.entry_actions import register_group

_PAGE = 10


def to_review(home: Home, actor: Actor, patterns: list[Pattern]) -> None:
    st.caption(
        "These have recurred often enough, but may mix different problems, be part of an entry, "
        "or be spread over several headings. Each waits until a person or the judge settles it."
    )
    _cards(home, actor, patterns, "No group needs a review.")
    asked = {i for pattern in patterns for i in (pattern.group_id, *pattern.with_group_ids)}
    show_suggestions(home, actor, asked=asked)


def slow_burners(home: Home, actor: Actor, patterns: list[Pattern]) -> None:
    st.caption("These reach their threshold over 30 days, but in no single window.")
    _cards(home, actor, patterns, "Nothing is recurring slowly.")


def monitored(home: Home, actor: Actor, patterns: list[Pattern], more: int) -> None:
    st.caption("These are one run short of their threshold. A forecast assumes the present rate.")
    _cards(home, actor, patterns, "No group is close to its threshold.")
    if more:
        st.caption(f"{more:,} more are monitored. The setting `monitoring_limit` caps this list.")


def _cards(home: Home, actor: Actor, patterns: list[Pattern], clear: str) -> None:
    if not patterns:
        empty.all_clear(clear, "Each cycle looks again.")
        return
    cards = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        offset = filters.page(len(patterns), _PAGE, "group_page")
        tables.export_button([_row(pattern) for pattern in patterns], "groups")
    with cards:
        for pattern in patterns[offset : offset + _PAGE]:
            _card(home, actor, pattern, str(pattern.group_id))


def _card(home: Home, actor: Actor, pattern: Pattern, group_id: str) -> None:
    needs_review = pattern.state is PatternState.NEEDS_REVIEW
    badges = [palette.badge(pattern.severity.lower())]
    if crossing := pattern.expected_crossing:
        when = f"around {times.day(crossing)}" if crossing > now() else "with its next run"
        badges.append(palette.badge(f"likely to cross {when}", palette.WAITING, "trending_up"))
    with st.container(border=True, horizontal=not needs_review, vertical_alignment="center"):
        with st.container(gap="xxsmall", key=None if needs_review else f"entry-{group_id}"):
            st.markdown(" ".join([*badges, entry_labels.term(pattern.dimension)]))
            st.markdown(f"**{text.with_code(pattern.summary, 300)}**")
            st.caption(
                text.escape(pattern.detail or entry_labels.reach(pattern.count, pattern.skills))
            )
        if needs_review:
            settle(home, actor, pattern, group_id)
            return
        links.group(group_id, "Read the notes")
        actions.button(
            "Register",
            partial(register_group, home, group_id, actor=actor),
            lambda entry: f"Registered as {entry.entry_id}.",
            key=f"take-{group_id}",
            actor=actor,
            role=Role.REVIEWER,
            icon="add",
        )


def _row(pattern: Pattern) -> dict[str, object]:
    return {
        "Summary": pattern.summary,
        "Dimension": pattern.dimension,
        "Runs": pattern.count,
        "Skills": pattern.skills,
        "Detail": pattern.detail,
        "Expected crossing": pattern.expected_crossing,
    }
