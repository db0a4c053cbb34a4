"""Settling a group that needs review, in one click."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from signalbox.dashboard import links, text
from signalbox.dashboard.clusters.outcome import correction_button, merge_button, merge_outcome
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.entry import Status
from signalbox.model.pattern import Pattern
from signalbox.triage.group_actions import confirm_group, keep_apart
from signalbox.triage.group_queries import GroupRow, groups_named


def settle(home: Home, actor: Actor, pattern: Pattern, group_id: str) -> None:
    named = filter(None, [group_id, pattern.close_group_id, *pattern.with_group_ids])
    rows = groups_named(home, named)
    if not rows or rows[0].group_id != group_id:
        return  # It was regrouped after the report.
    group, *others = rows
    if others and pattern.close_group_id:
        _beside_an_entry(home, actor, group, others[0])
    elif others:
        _across_dimensions(home, actor, group, others)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            _confirm("It is one problem", home, actor, [group])
            links.group(group_id, "Read or split")


def _beside_an_entry(home: Home, actor: Actor, group: GroupRow, close: GroupRow) -> None:
    name = close.entry_id or "the other"
    text.plain(f"{name} ({close.status}): {text.shorten(close.summary, 200)}")
    if close.status is Status.WONT_FIX:
        st.caption(text.escape(merge_outcome([group, close])))
    with st.container(horizontal=True, vertical_alignment="center"):
        key = f"part-{group.group_id}"
        merge_button(f"Part of {name}", home, actor, [group, close], key=key, help=None)
        _confirm("A problem of its own", home, actor, [group, close], apart_from=[close.group_id])
        links.group(group.group_id, "Read or split")


def _across_dimensions(
    home: Home, actor: Actor, group: GroupRow, others: Sequence[GroupRow]
) -> None:
    other_ids, seen = [other.group_id for other in others], [group, *others]
    with st.container(gap="xxsmall"):
        for row in seen:
            label = f"{row.dimension}, {row.runs_in_words}: {text.shorten(row.summary, 110)}"
            links.group(row.group_id, label)
    with st.container(horizontal=True):
        _confirm("Register as one", home, actor, seen, together_with=other_ids)
        correction_button(
            "Different problems",
            home,
            partial(keep_apart, home, group.group_id, *other_ids, actor=actor),
            "They stay apart.",
            actor=actor,
            key=f"spread-{group.group_id}",
            seen=seen,
        )


def _confirm(
    label: str, home: Home, actor: Actor, seen: Sequence[GroupRow], **others: Sequence[str]
) -> None:
    group_id = seen[0].group_id
    confirm = partial(confirm_group, home, group_id, line=None, actor=actor, at=None, **others)
    key = f"take-{group_id}"
    correction_button(
        label, home, confirm, "Confirmed.", actor=actor, key=key, seen=seen, icon="check"
    )
