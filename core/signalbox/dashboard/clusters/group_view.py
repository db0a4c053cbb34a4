"""One group: its notes, why each is there, and the corrections that it allows."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from signalbox.dashboard import filters, links, palette, tables, text, typed
from signalbox.dashboard.clusters.outcome import correction_button, merge_button, merge_outcome
from signalbox.dashboard.clusters.requests import show_decision
from signalbox.dashboard.sessions import moments
from signalbox.home import Home
from signalbox.mining.requests import UNCONFIRMED
from signalbox.model.actor import Actor
from signalbox.model.group import Tier
from signalbox.model.words import counted, listed
from signalbox.triage import group_actions as corrections
from signalbox.triage.group_actions import Corrected
from signalbox.triage.group_queries import GroupRow, NoteRow, groups_named, notes_of
from signalbox.triage.map_queries import groups_near

_PAGE = 20
_SETTLED = {Tier.JUDGE: "settled by the judge", Tier.PERSON: "settled by a person"}


def show_group(home: Home, actor: Actor, group: GroupRow) -> None:
    others = groups_near(home, group.dimension, group.group_id)
    with st.container(border=True, key="group"):
        _heading(group)
        is_a_request = group.review == UNCONFIRMED and not group.entry_id
        if is_a_request:
            show_decision(home, actor, group.group_id)
        with st.container(horizontal=True):
            if not is_a_request:
                _confirm(home, actor, group)
            _rename(home, actor, group)
            _merge(home, actor, group, others)
        listing = st.container()
        notes = notes_of(home, group.group_id, _PAGE, filters.page(group.wordings, _PAGE))
        with listing:
            _notes(home, actor, group, notes, others)
        moments.show_all(home, group.group_id)
        tables.export_button([note.model_dump() for note in notes], "notes")


def _heading(group: GroupRow) -> None:
    st.subheader(text.with_code(group.summary, 200), anchor=False)
    badges = [palette.badge(palette.explained(group.dimension))]
    if group.status:
        badges.append(palette.badge(group.status))
    if group.settled_by in _SETTLED:
        badges.append(palette.badge(_SETTLED[group.settled_by], palette.CHECKING, "verified"))
    palette.show_badges(*badges)
    counts = [group.runs_in_words, counted(group.wordings, "wording")]
    st.caption(text.escape(" · ".join(filter(None, [*counts, listed(group.skills)]))))
    if group.entry_id:
        links.entry(group.entry_id)
    elif group.review:
        needs = f"{group.review} It is not registered until you settle it."
        st.warning(text.escape(needs), icon=":material/rate_review:")


def _confirm(home: Home, actor: Actor, group: GroupRow) -> None:
    correction_button(
        "Confirm",
        home,
        partial(corrections.confirm_group, home, group.group_id, actor=actor),
        "Confirmed as one problem.",
        actor=actor,
        key="confirm",
        seen=[group],
        icon="check",
        help="These notes are one concrete problem. Only a person can move them afterwards.",
        type="primary" if group.review else "secondary",
    )


def _rename(home: Home, actor: Actor, group: GroupRow) -> None:
    def rename() -> Corrected:
        return corrections.rename_group(home, group.group_id, name.text, actor=actor)

    with st.popover("Rename", icon=":material/edit:", key=f"rename-{group.group_id}"):
        name = typed.field("Summary", f"summary-{group.group_id}", group.summary, width=520)
        correction_button(
            "Save", home, rename, "Renamed.", actor=actor, key="name", seen=[group], sends=[name]
        )


def _merge(home: Home, actor: Actor, group: GroupRow, others: Mapping[str, str]) -> None:
    key = f"merge-{group.group_id}"
    menu = st.popover("Merge with…", icon=":material/merge:", disabled=not others, key=key)
    with menu, st.container(width=520):
        label = "Group, the most alike first"
        chosen = _choose_group(label, others, f"{key}-with", "Type to search")
        if not (other := groups_named(home, filter(None, [chosen]))):
            st.button("Merge", disabled=True)
            return
        pair = [*other, group]
        st.caption(text.escape(merge_outcome(pair) or "Neither has an entry yet."))
        merge_button("Merge", home, actor, pair, key="merge-now", follow=True, help=None, icon=None)


def _notes(
    home: Home, actor: Actor, group: GroupRow, notes: Sequence[NoteRow], others: Mapping[str, str]
) -> None:
    keys = {note.note_id: f"ticked-{group.group_id}-{note.note_id}" for note in notes}
    into_key = f"move-into-{group.group_id}"

    def take_out() -> Corrected:
        ticked = [note_id for note_id, key in keys.items() if st.session_state.get(key)]
        into = st.session_state[into_key]
        moved = corrections.split_group(home, group.group_id, ticked, into=into, actor=actor)
        st.session_state.update({into_key: None, **dict.fromkeys(keys.values(), False)})
        return moved

    with st.container():
        for note in notes:
            _note(note, keys[note.note_id])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose_group("Move the ticked notes to", others, into_key, "A new group")
        correction_button(
            "Split off",
            home,
            take_out,
            "Moved out of this group.",
            actor=actor,
            key="split",
            seen=[group],
            icon="call_split",
        )


@st.fragment
def _note(note: NoteRow, key: str) -> None:
    """A fragment, so that a tick does not redraw the map."""
    with st.container(gap=None):
        st.checkbox(text.with_code(note.text, 600), key=key, persist_state="session")
        st.caption(text.with_code(f"{note.runs_in_words} · {note.why}", 200))


def _choose_group(label: str, names: Mapping[str, str], key: str, placeholder: str) -> str | None:
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for group_id, name in names.items():
        # Streamlit tells options apart by their labels.
        short = text.shorten(name, 120)
        labels[group_id] = f"{short} ({group_id})" if short in taken else short
        taken.add(short)
    return st.selectbox(
        label,
        list(labels),
        None,
        format_func=typed.steady_labels(key, labels).__getitem__,
        key=key,
        placeholder=placeholder,
        persist_state="session",
    )
